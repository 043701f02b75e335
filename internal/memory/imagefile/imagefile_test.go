package imagefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color/palette"
	"image/gif"
	"image/jpeg"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
)

func chunk(name string, parts ...[]byte) []byte {
	body := slices.Concat(parts...)
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte(name), uint32(len(body))), body, make([]byte, len(body)%2))
}

// lossless is a square of one colour, which takes the same few bytes at any size.
func lossless(side uint32) []byte {
	const fiveCodesOfOneSymbol = "\x88\x88\x08"
	return chunk("VP8L", binary.LittleEndian.AppendUint32([]byte{0x2f}, side-1|(side-1)<<14), []byte(fiveCodesOfOneSymbol))
}

// canvas is the header of an extended WebP of 4 by 4 pixels.
func canvas(flags byte) []byte { return chunk("VP8X", []byte{flags, 0, 0, 0, 3, 0, 0, 3, 0, 0}) }

func webP(chunks ...[]byte) []byte { return chunk("RIFF", []byte("WEBP"), slices.Concat(chunks...)) }

func samples(t testing.TB) map[string][]byte {
	frame := image.NewPaletted(image.Rect(0, 0, 8, 8), palette.WebSafe)
	var photo, animation bytes.Buffer
	if err := jpeg.Encode(&photo, frame, nil); err != nil {
		t.Fatal(err)
	}
	if err := gif.EncodeAll(&animation, &gif.GIF{Image: []*image.Paletted{frame, frame}, Delay: []int{1, 1}}); err != nil {
		t.Fatal(err)
	}
	progressive, err := os.ReadFile("testdata/progressive-restarts.jpg") // a gradient, through cjpeg -progressive -restart 1
	if err != nil {
		t.Fatal(err)
	}
	webPFrame := chunk("ANMF", make([]byte, 16), lossless(4))
	return map[string][]byte{
		"image/png": imagetest.PNG(1, 0), "image/jpeg": photo.Bytes(), "image/gif": animation.Bytes(), "image/webp": webP(lossless(4)),
		"image/webp animated": webP(canvas(2), chunk("ANIM", make([]byte, 6)), webPFrame, webPFrame), "image/jpeg progressive": progressive,
	}
}

func TestOnlyAWholeImageIsTaken(t *testing.T) {
	for name, data := range samples(t) {
		if got, err := Verify(t.Context(), data); err != nil || got != strings.Fields(name)[0] {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
		for size := range data {
			if _, err := Verify(t.Context(), data[:size]); err == nil {
				t.Errorf("%s: took %d of %d bytes", name, size, len(data))
			}
		}
		page := slices.Concat(data[:12], []byte(strings.Repeat("<html><script>alert(1)</script></html>", 40)))
		if _, err := Verify(t.Context(), page); err == nil || !strings.Contains(err.Error(), "starts as a") {
			t.Errorf("a page that starts as %s: %v", name, err)
		}
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	all := samples(t)
	hugePNG, hugeGIF, hugeJPEG := all["image/png"], all["image/gif"], bytes.Clone(all["image/jpeg"])
	copy(hugePNG[16:], "\x00\x00\x40\x00\x00\x00\x40\x00")
	binary.BigEndian.PutUint32(hugePNG[29:], crc32.ChecksumIEEE(hugePNG[12:29]))
	copy(hugeGIF[6:], "\x00\x40\x00\x40")
	copy(hugeJPEG[bytes.Index(hugeJPEG, []byte("\xff\xc0"))+5:], "\x40\x00\x40\x00")
	start, scan, _ := bytes.Cut(bytes.TrimSuffix(all["image/jpeg"], []byte("\xff\xd9")), []byte("\xff\xda"))
	for cause, files := range map[string][][]byte{
		"is empty":             {nil},
		"is SVG":               {[]byte(`<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg"/>`)},
		"is not a JPEG":        {[]byte("<!doctype html>"), []byte(`{"file_path": "a.png"}`), []byte("BM")},
		"another kind of RIFF": {chunk("RIFF", []byte("WAVE"))},
		"no frame":             {webP(canvas(2))},
		"16384 by 16384":       {hugePNG, hugeGIF, hugeJPEG, webP(lossless(16384)), webP(canvas(0), lossless(16384))},
		"more than 64 scans":   {slices.Concat(start, bytes.Repeat(append([]byte("\xff\xda"), scan...), maxScans+1), []byte("\xff\xd9"))},
	} {
		for i, data := range files {
			if _, err := Verify(t.Context(), data); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("file %d: got %v, want %q", i, err, cause)
			}
		}
	}
}

func FuzzVerify(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := Verify(t.Context(), data); err == nil && !slices.Contains(ContentTypes, got) {
			t.Errorf("took it as %q", got)
		}
	})
}
