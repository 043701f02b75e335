// Package flat keeps arrays of numbers in an immutable file that is mapped, not parsed, so that
// processes share its pages. Such a file is a cache for one machine: it has that machine's byte order.
//
// A file is its arrays, each aligned to a cache line; a table of their places; a checksum for
// each chunk of all that; and a footer.
package flat

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sync/errgroup"
)

const (
	magic      = 0x6d656d7765697201
	alignment  = 64
	chunkBytes = 256 << 10 // fits a core's cache

	// unmapDelay covers a call that still reads an array after its last use of the File.
	unmapDelay = time.Minute
)

// ErrDamaged means that a file is not as it was written.
var ErrDamaged = errors.New("the file is damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

type span struct{ offset, length int64 }

type footer struct {
	table span
	magic uint64
}

// A File is an open, verified file. Its arrays are read-only, and valid while the File is reachable,
// so whatever keeps one must keep the File too. It is unmapped once nothing does.
type File struct {
	handle *os.File
	opened fs.FileInfo
	data   []byte
	table  []span
}

// Open checks every byte of the file at path against its checksums, and maps it.
func Open(path string) (_ *File, err error) {
	handle, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = handle.Close() // only read
			err = fmt.Errorf("open %s: %w", path, err)
		}
	}()
	f := &File{handle: handle}
	if f.opened, err = handle.Stat(); err != nil {
		return nil, err
	}
	table, err := verify(handle, f.opened.Size())
	if err != nil {
		return nil, err
	}
	if f.data, err = mapFile(handle, int(f.opened.Size())); err != nil {
		return nil, err
	}
	f.table = view[span](f.data[table.offset:][:table.length])
	runtime.AddCleanup(f, func(data []byte) { time.AfterFunc(unmapDelay, func() { unmap(data) }) }, f.data)
	return f, nil
}

// verify returns the table's place. It reads the file rather than its mapping, which then holds only the pages in use.
func verify(file io.ReaderAt, size int64) (span, error) {
	end := make([]footer, 1)
	footerAt := size - int64(unsafe.Sizeof(end[0]))
	if _, err := file.ReadAt(bytesOf(end), footerAt); err != nil {
		return span{}, ErrDamaged
	}
	table := end[0].table
	covered := table.offset + table.length
	chunks := (covered + chunkBytes - 1) / chunkBytes
	if end[0].magic != magic || table.offset < 0 || table.length < 0 || covered < 0 || covered+4*chunks != footerAt {
		return span{}, ErrDamaged
	}
	sums := make([]uint32, chunks)
	if _, err := file.ReadAt(bytesOf(sums), covered); err != nil {
		return span{}, err
	}
	var readers errgroup.Group
	var taken atomic.Int64
	for range min(int64(runtime.GOMAXPROCS(0)), chunks) {
		readers.Go(func() error {
			buffer := make([]byte, chunkBytes)
			for i := taken.Add(1) - 1; i < chunks; i = taken.Add(1) - 1 {
				chunk := buffer[:min(chunkBytes, covered-i*chunkBytes)]
				if _, err := file.ReadAt(chunk, i*chunkBytes); err != nil || crc32.Checksum(chunk, castagnoli) != sums[i] {
					return ErrDamaged
				}
			}
			return nil
		})
	}
	return table, readers.Wait()
}

// Size returns the file's length in bytes.
func (f *File) Size() int64 { return f.opened.Size() }

// Intact reports whether nothing has written to the file since it was opened. If something has, its
// arrays must not be read again. Removing or replacing the file does no harm.
func (f *File) Intact() bool {
	now, err := f.handle.Stat()
	return errors.Is(err, os.ErrClosed) || err == nil && now.Size() == f.opened.Size() && now.ModTime().Equal(f.opened.ModTime())
}

// IsAt reports whether the path still names this file.
func (f *File) IsAt(path string) bool {
	named, err := os.Stat(path)
	return err == nil && os.SameFile(f.opened, named)
}

// A Reader gives a file's arrays in the order in which they were written.
type Reader struct {
	File *File
	next int
}

// Reader starts at the first array.
func (f *File) Reader() *Reader { return &Reader{File: f} }

// Next returns the next array, which must have been written with the same T, or nil if there is none.
func Next[T any](r *Reader) []T {
	if r.next == len(r.File.table) {
		return nil
	}
	place := r.File.table[r.next]
	r.next++
	return view[T](r.File.data[place.offset:][:place.length])
}

// NextValue returns a copy of the value that PutValue wrote.
func NextValue[T any](r *Reader) (value T) {
	if values := Next[T](r); len(values) > 0 {
		value = values[0]
	}
	return value
}

func view[T any](data []byte) []T {
	if len(data) == 0 {
		return nil
	}
	first := (*T)(unsafe.Pointer(unsafe.SliceData(data)))
	return unsafe.Slice(first, uintptr(len(data))/unsafe.Sizeof(*first))
}

func bytesOf[T any](values []T) []byte {
	first := unsafe.SliceData(values)
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), uintptr(len(values))*unsafe.Sizeof(*first))
}
