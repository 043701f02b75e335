// Package imagetest makes images for tests.
package imagetest

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
)

// PNG returns a file of a little over that many bytes. Each seed gives other noise.
func PNG(seed byte, size int) []byte {
	const width = 256
	noise := image.NewGray(image.Rect(0, 0, width, max(1, size/width)))
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(noise.Pix) // it never fails
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, noise) // nor does a buffer
	return file.Bytes()
}
