package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// maxScans is several times what encoders write. Each scan of a progressive JPEG is a pass over all of its pixels.
const maxScans = 64

// stillJPEG follows the segments to the end. It returns nil for a progressive
// file with restart markers, on which the decoder fails though the file is sound.
func stillJPEG(data []byte) ([]byte, error) {
	const progressive, firstRestart, lastRestart, endOfImage, startOfScan, restartInterval = 0xc2, 0xd0, 0xd7, 0xd9, 0xda, 0xdd
	seen := map[byte]int{}
	for at := 2; at+1 < len(data); at++ {
		switch marker := data[at+1]; {
		case data[at] != 0xff || marker == 0 || marker == 0xff || firstRestart <= marker && marker <= lastRestart: // no segment starts here
		case seen[startOfScan] > maxScans:
			return nil, fmt.Errorf("it has more than %d scans", maxScans)
		case marker == endOfImage && seen[progressive] > 0 && seen[restartInterval] > 0 && seen[startOfScan] > 0:
			return nil, nil
		case marker == endOfImage:
			return data, nil
		case at+3 < len(data):
			seen[marker]++
			at += 1 + int(binary.BigEndian.Uint16(data[at+2:]))
		}
	}
	return nil, io.ErrUnexpectedEOF
}

// stillGIF follows the blocks to the trailer.
func stillGIF(data []byte) ([]byte, error) {
	const screenBytes, frameBytes, extension, frame, trailer = 13, 10, 0x21, 0x2c, 0x3b
	// afterHeader skips a header, and the colour table that the flags in it announce.
	afterHeader := func(at, size, flags int) int {
		if at+flags < len(data) && data[at+flags]&0x80 != 0 {
			size += 6 << (data[at+flags] & 7)
		}
		return at + size
	}
	for at := afterHeader(0, screenBytes, 10); at < len(data); at++ {
		switch data[at] {
		case trailer:
			return data, nil
		case extension:
			at += 2
		case frame:
			at = afterHeader(at, frameBytes, 9) + 1
		default:
			return nil, errors.New("it has a block of no known type")
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
	}
	return nil, io.ErrUnexpectedEOF
}

// stillWebP returns the first bitstream as a file of its own. The decoder reads no animation, and
// a bitstream can claim more pixels than the canvas that the file's header states.
func stillWebP(data []byte) ([]byte, error) {
	_, form, _, err := nextChunk(data)
	chunks, isWebP := bytes.CutPrefix(form, []byte("WEBP"))
	if err != nil {
		return nil, err
	} else if !isWebP {
		return nil, errors.New("it is another kind of RIFF file")
	}
	first, err := firstBitstream(chunks, true)
	if err == nil && first == nil {
		err = errors.New("it has no frame")
	}
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte("RIFF"), uint32(4+len(first))), []byte("WEBP"), first), err
}

// firstBitstream follows all the chunks, and returns the first that has pixels, or nil.
func firstBitstream(chunks []byte, withFrames bool) (first []byte, _ error) {
	const frameHeaderBytes = 16
	for len(chunks) > 0 {
		name, body, rest, err := nextChunk(chunks)
		var found []byte
		switch {
		case name == "VP8 " || name == "VP8L":
			found = chunks[:len(chunks)-len(rest)]
		case name == "ANMF" && withFrames:
			found, err = firstBitstream(body[min(len(body), frameHeaderBytes):], false)
		}
		if err != nil {
			return nil, err
		}
		if chunks = rest; first == nil {
			first = found
		}
	}
	return first, nil
}

// nextChunk splits off a RIFF chunk, which is padded to an even size.
func nextChunk(data []byte) (name string, body, rest []byte, _ error) {
	const headerBytes = 8
	if len(data) < headerBytes {
		return "", nil, nil, io.ErrUnexpectedEOF
	}
	size := int64(binary.LittleEndian.Uint32(data[4:]))
	if rest = data[headerBytes:]; size+size%2 > int64(len(rest)) {
		return "", nil, nil, io.ErrUnexpectedEOF
	}
	return string(data[:4]), rest[:size], rest[size+size%2:], nil
}
