package transfer

import (
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/memweir/memweir/internal/memory"
)

const zstdMagic = "\x28\xb5\x2f\xfd"

// A zstdReader undoes Zstandard, in which Codex keeps its older transcripts.
type zstdReader struct {
	decoder *zstd.Decoder // with one thread, it needs no Close
	source  io.Reader
	packed  uint64
	failure error // of the source
}

func newZstdReader(source io.Reader) (_ io.Reader, err error) {
	const maxWindowBytes = 128 << 20
	z := &zstdReader{source: source}
	z.decoder, err = zstd.NewReader(readerFunc(z.readSource), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
	return &meteredReader{z, new(uint64), func(unpacked uint64) bool { return !isBomb(z.packed, unpacked) }}, err
}

func (z *zstdReader) readSource(p []byte) (int, error) {
	n, err := z.source.Read(p)
	if z.packed += uint64(n); err != nil && !errors.Is(err, io.EOF) {
		z.failure = err
	}
	return n, err
}

func (z *zstdReader) Read(p []byte) (int, error) {
	n, err := z.decoder.Read(p)
	if err != nil && !errors.Is(err, io.EOF) && z.failure == nil {
		err = memory.Invalid("file", "its Zstandard data is damaged or truncated (%v)", err)
	}
	return n, err
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
