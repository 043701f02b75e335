package flat

import (
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/memweir/memweir/internal/tempfile"
)

// A Writer takes a file's arrays. Their elements must hold no pointer, string or slice. Write reports the first error.
type Writer struct {
	file    io.Writer
	chunk   []byte // what is not yet written
	written int64
	table   []span
	sums    []uint32
	err     error
}

// Write makes the file at path from the arrays that fill puts. The file and a new folder are private
// to the user. The file appears whole or not at all, and the next Write to path clears what a kill left.
func Write(path string, fill func(*Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := tempfile.Create(filepath.Dir(path), filepath.Base(path)+PartialSuffix)
	if err != nil {
		return err
	}
	defer file.Discard()
	w := &Writer{file: file, chunk: make([]byte, 0, chunkBytes)}
	if err := fill(w); err != nil {
		return err
	}
	if err := w.finish(); err != nil {
		return err
	}
	return file.Publish(path)
}

// PartialSuffix and digits follow a file's name while it is being written.
const PartialSuffix = ".partial"

// Put starts an array with values.
func Put[T any](w *Writer, values []T) {
	w.write(make([]byte, -w.written&(alignment-1)))
	w.table = append(w.table, span{offset: w.written})
	Append(w, values)
}

// Append adds values to the array that was started last.
func Append[T any](w *Writer, values []T) {
	data := bytesOf(values)
	w.write(data)
	w.table[len(w.table)-1].length += int64(len(data))
}

// PutValue writes one value as an array.
func PutValue[T any](w *Writer, value T) { Put(w, []T{value}) }

func (w *Writer) write(data []byte) {
	w.written += int64(len(data))
	for len(data) > 0 {
		n := min(len(data), chunkBytes-len(w.chunk))
		w.chunk, data = append(w.chunk, data[:n]...), data[n:]
		if len(w.chunk) == chunkBytes {
			w.flush()
		}
	}
}

func (w *Writer) flush() {
	if len(w.chunk) > 0 && w.err == nil {
		w.sums = append(w.sums, crc32.Checksum(w.chunk, castagnoli))
		_, w.err = w.file.Write(w.chunk)
	}
	w.chunk = w.chunk[:0]
}

func (w *Writer) finish() error {
	Put(w, w.table)
	w.flush()
	if w.err != nil {
		return w.err
	}
	end := []footer{{table: w.table[len(w.table)-1], magic: magic}}
	_, err := w.file.Write(append(bytesOf(w.sums), bytesOf(end)...))
	return err
}
