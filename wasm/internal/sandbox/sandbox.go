// Package sandbox is the helper process that compiles and runs one module, and the pipe to it.
//
// The parent sends Load once, then calls. Each request gets any number of log frames, and then a reply or a
// failure. Deadlines are the parent's job: compiled guest code cannot be interrupted, only killed.
package sandbox

import (
	"encoding/binary"
	"fmt"
	"io"
)

// The kinds of request. The reply to Load lists the module's hooks; a hook's is its output.
const (
	Load    = "load"
	Gate    = "gate"
	Project = "project"
)

// The kinds of frame that a helper sends.
const (
	logFrame     = "log"
	replyFrame   = "reply"
	failureFrame = "failure"
)

const (
	helperFlag = "--wasm-helper"

	pageBytes       = 64 << 10
	maxMemoryBytes  = 64 << 20 // a module's linear memory
	maxOutputBytes  = 16 << 10
	maxLogBytes     = 8 << 10 // kept
	maxWrittenBytes = 1 << 20 // to the log, before the call is aborted
)

// A frame's header is the length of its kind, the kind padded to 7 bytes, and the length of its body.
const kindBytes, headerBytes = 8, 12

func writeFrame(w io.Writer, kind string, body []byte) error {
	frame := make([]byte, headerBytes, headerBytes+len(body))
	frame[0] = byte(copy(frame[1:kindBytes], kind))
	binary.LittleEndian.PutUint32(frame[kindBytes:], uint32(len(body)))
	_, err := w.Write(append(frame, body...))
	return err
}

func readFrame(r io.Reader, limit uint32) (kind string, body []byte, err error) {
	var header [headerBytes]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return "", nil, err
	}
	size := binary.LittleEndian.Uint32(header[kindBytes:])
	if size > limit || header[0] >= kindBytes {
		return "", nil, fmt.Errorf("malformed frame %q", header)
	}
	body = make([]byte, size)
	_, err = io.ReadFull(r, body)
	return string(header[1 : 1+header[0]]), body, err
}
