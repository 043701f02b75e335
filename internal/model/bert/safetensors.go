package bert

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

const (
	lengthBytes    = 8 // a file starts with its header's length
	maxHeaderBytes = 16 << 20
	chunkValues    = 16 << 10 // read at a time
)

var valueBytes = map[string]int{"F32": 4, "F16": 2, "BF16": 2}

var errTruncated = errors.New("the file is truncated; download it again")

// tensorFile is a safetensors file: a JSON header that places each tensor in the data after it.
type tensorFile struct {
	data    *io.SectionReader
	tensors map[string]tensorInfo
}

type tensorInfo struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func openTensors(r io.ReaderAt, size int64) (*tensorFile, error) {
	header, err := readHeader(r, size)
	if err != nil {
		return nil, err
	}
	start := lengthBytes + int64(len(header))
	f := &tensorFile{data: io.NewSectionReader(r, start, size-start)}
	if err := json.Unmarshal(header, &f.tensors); err != nil {
		return nil, fmt.Errorf("malformed safetensors header: %w", err)
	}
	delete(f.tensors, "__metadata__")
	for name, t := range f.tensors {
		if t.Offsets[0] < 0 || t.Offsets[1] < t.Offsets[0] {
			return nil, fmt.Errorf("tensor %q has malformed offsets %v", name, t.Offsets)
		}
		if t.Offsets[1] > f.data.Size() {
			return nil, errTruncated
		}
	}
	return f, nil
}

func readHeader(r io.ReaderAt, size int64) ([]byte, error) {
	if size < lengthBytes {
		return nil, errTruncated
	}
	file := io.NewSectionReader(r, 0, size)
	var length uint64
	if err := binary.Read(file, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	if length > maxHeaderBytes {
		return nil, errors.New("not a safetensors file (a Git LFS pointer or an error page, perhaps); download it again")
	}
	if int64(length) > size-lengthBytes {
		return nil, errTruncated
	}
	header := make([]byte, length)
	_, err := io.ReadFull(file, header)
	return header, err
}

// appendFloats appends the values of a tensor, which must have the given shape, to dst.
func (f *tensorFile) appendFloats(dst []float32, name string, shape ...int) ([]float32, error) {
	t, ok := f.tensors[name]
	if !ok {
		return nil, fmt.Errorf("tensor %q is missing", name)
	}
	count, err := t.count(shape)
	if err != nil {
		return nil, fmt.Errorf("tensor %q: %w", name, err)
	}
	if cap(dst) < len(dst)+count { // slices.Grow is slow under the race detector
		dst = append(make([]float32, 0, len(dst)+count), dst...)
	}
	dst = dst[:len(dst)+count]
	if err := f.read(dst[len(dst)-count:], t); err != nil {
		return nil, fmt.Errorf("read tensor %q: %w", name, err)
	}
	return dst, nil
}

// count returns the number of values in t, after checking its type and size against shape.
func (t tensorInfo) count(shape []int) (int, error) {
	if !slices.Equal(t.Shape, shape) {
		return 0, fmt.Errorf("its shape is %v, but config.json implies %v", t.Shape, shape)
	}
	width, ok := valueBytes[t.Type]
	if !ok {
		return 0, fmt.Errorf("its type is %q, but only F32, F16 and BF16 are supported", t.Type)
	}
	size := t.Offsets[1] - t.Offsets[0]
	rest := size
	for _, n := range shape { // divides, since a product could overflow
		if n <= 0 || rest%int64(n) != 0 {
			rest = 0
			break
		}
		rest /= int64(n)
	}
	if rest != int64(width) {
		return 0, fmt.Errorf("%d bytes do not fit its shape %v", size, shape)
	}
	return int(size / rest), nil
}

// read fills dst with the values of t.
func (f *tensorFile) read(dst []float32, t tensorInfo) error {
	width := valueBytes[t.Type]
	buffer := make([]byte, min(len(dst), chunkValues)*width)
	data := io.NewSectionReader(f.data, t.Offsets[0], t.Offsets[1]-t.Offsets[0])
	for chunk := range slices.Chunk(dst, chunkValues) {
		if _, err := io.ReadFull(data, buffer[:len(chunk)*width]); err != nil {
			return err
		}
		decode(chunk, buffer, t.Type)
	}
	return nil
}

// decode is hidden from the race detector, which would take seconds to shadow a model's weights.
//
//go:norace
func decode(dst []float32, raw []byte, dtype string) {
	switch dtype {
	case "F16":
		for i := range dst {
			dst[i] = fromF16(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	case "BF16":
		for i := range dst {
			dst[i] = fromBF16(binary.LittleEndian.Uint16(raw[2*i:]))
		}
	default:
		if !cpu.IsBigEndian {
			copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(dst))), 4*len(dst)), raw)
			return
		}
		for i := range dst {
			dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i : 4*i+4]))
		}
	}
}

func fromBF16(bits uint16) float32 { return math.Float32frombits(uint32(bits) << 16) }

func fromF16(bits uint16) float32 {
	const exponent = 0x7c00
	moved := uint32(bits&0x8000)<<16 | uint32(bits&0x7fff)<<13
	if bits&exponent == exponent { // infinity or NaN
		return math.Float32frombits(moved | 0x7f800000)
	}
	return math.Float32frombits(moved) * 0x1p112 // corrects the exponent's bias, for subnormals too
}
