package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
)

func TestImagesAreAddedReadAndRemoved(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		large, small := imagetest.PNG(1, 2<<20), imagetest.PNG(2, 0)
		m.ok("absorb", "The incident of Tuesday")
		m.fails(exitFailure, "not_found", "has no image", "image", "get", "1", "-o", "unused")
		first := decode[api.AddedImage](t, m.ok("image", "add", "1", m.file("large.png", large), "--caption", "Zoë's \x1b[31mflamegraph\x7f", "--json")).Image
		contains(t, m.ok("search", "Zoë"), "The incident of Tuesday")
		shown := m.ok("get", "1")
		contains(t, shown, first.SHA256[:12]+" (image/png")
		lacks(t, shown, "\x1b")
		if m.ok("image", "get", "1") != string(large) {
			t.Error("stdout has other bytes")
		}

		m.stdin = string(small)
		contains(t, m.ok("image", "add", "1", "-", "--index", "0"), "attached")
		m.ok("update", "1", "The incident of Wednesday")
		m.fails(exitUsage, "bad_request", "several images", "image", "remove", "2")
		for range 2 {
			contains(t, m.ok("image", "remove", "2", first.SHA256, "--idempotency-key", "once"), "removed")
		}
		m.fails(exitFailure, "not_found", "starts with", "image", "remove", "2", first.SHA256[:12])
		path := filepath.Join(t.TempDir(), "copy.png")
		contains(t, m.ok("image", "get", "2", "-o", path), "image/png")
		if data, err := os.ReadFile(path); err != nil || string(data) != string(small) {
			t.Errorf("the file has other bytes (%v)", err)
		}

		m.fails(exitUsage, "bad_request", "is SVG", "image", "add", "2", m.file("a.png", []byte("<svg/>")))
		m.fails(exitUsage, "bad_request", "is empty", "image", "add", "2", m.file("b.png", nil))
		m.fails(exitUsage, "bad_request", "cannot read the image", "image", "add", "2", path+".missing")
		m.fails(exitFailure, "payload_too_large", "10 MiB", "image", "add", "2", m.file("c.png", make([]byte, 2*memory.MaxAttachmentBytes)))
	})
}
