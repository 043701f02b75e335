package smoke

import (
	picture "image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
)

// saveImage writes a black PNG of that width, and returns its path.
func saveImage(t *testing.T, width int) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "image.png"))
	check(t, err)
	check(t, png.Encode(file, picture.NewGray(picture.Rect(0, 0, width, 20))))
	check(t, file.Close())
	return file.Name()
}

func consoleImages(c *consoleTab, machine *rig.Machine) {
	run(c.t, machine, "image", "add", "10", saveImage(c.t, 3000), "--caption", markup, "--store", store)
	c.open("default/memory/10")
	c.see("figcaption", markup)
	c.await(`document.querySelector("figure canvas").width === 3000`)
	c.wantNoOverflow("a wide image")
	c.photograph("images")
}
