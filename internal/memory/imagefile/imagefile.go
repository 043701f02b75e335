// Package imagefile tells a whole JPEG, PNG, GIF or WebP file from anything else. Its errors are fit to show to a user.
package imagefile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"

	"golang.org/x/image/webp"
)

// MaxPixels takes an 8K screen, and bounds the RAM that decoding needs.
const MaxPixels = 1 << 25

// ContentTypes are all that Verify returns.
var ContentTypes = []string{"image/jpeg", "image/png", "image/gif", "image/webp"}

type format struct {
	name, contentType string
	signature         string
	decodeConfig      func(io.Reader) (image.Config, error)
	decode            func(io.Reader) (image.Image, error)
	// still checks what decode does not read, and returns the file to decode: this one, its first frame, or nil for none.
	still func([]byte) ([]byte, error)
}

var formats = []format{
	{"JPEG", "image/jpeg", "\xff\xd8\xff", jpeg.DecodeConfig, jpeg.Decode, stillJPEG},
	{"PNG", "image/png", "\x89PNG\r\n\x1a\n", png.DecodeConfig, png.Decode, func(data []byte) ([]byte, error) { return data, nil }},
	{"GIF", "image/gif", "GIF8", gif.DecodeConfig, gif.Decode, stillGIF},
	{"WebP", "image/webp", "RIFF", webp.DecodeConfig, webp.Decode, stillWebP},
}

// decoding has room for one image at a time, as one may take hundreds of megabytes.
var decoding = make(chan struct{}, 1)

// Verify decodes the file and returns its content type. Of an animation it decodes the first frame, and follows the others to the end.
func Verify(ctx context.Context, data []byte) (contentType string, _ error) {
	i := slices.IndexFunc(formats, func(f format) bool { return bytes.HasPrefix(data, []byte(f.signature)) })
	switch {
	case len(data) == 0:
		return "", errors.New("is empty; send the bytes of a JPEG, PNG, GIF or WebP file")
	case i < 0 && bytes.Contains(data[:min(len(data), 1024)], []byte("<svg")):
		return "", errors.New("is SVG, which can hold scripts; convert it to PNG")
	case i < 0:
		return "", errors.New("is not a JPEG, PNG, GIF or WebP file; send the file's bytes")
	}
	select {
	case decoding <- struct{}{}:
		defer func() { <-decoding }()
		return formats[i].contentType, formats[i].verify(data)
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (f format) verify(data []byte) error {
	still, err := f.still(data)
	if err != nil {
		return f.damaged(err)
	}
	if err := f.checkPixels(data); err != nil || still == nil {
		return err
	}
	if err := f.checkPixels(still); err != nil {
		return err
	}
	if _, err := f.decode(bytes.NewReader(still)); err != nil {
		return f.damaged(err)
	}
	return nil
}

func (f format) checkPixels(data []byte) error {
	size, err := f.decodeConfig(bytes.NewReader(data))
	if err != nil {
		return f.damaged(err)
	}
	if pixels := int64(size.Width) * int64(size.Height); pixels < 1 || pixels > MaxPixels {
		return fmt.Errorf("has %d by %d pixels; it must have from 1 to %d in all", size.Width, size.Height, MaxPixels)
	}
	return nil
}

func (f format) damaged(cause error) error {
	return fmt.Errorf("starts as a %s file does, but is cut short, damaged or something else (%w)", f.name, cause)
}
