package importer

import (
	"crypto/sha256"
	"fmt"
	"hash"

	"github.com/memweir/memweir/internal/memory"
)

// codeCheck follows the chunks of a file's modules, which come in order, without keeping them.
type codeCheck struct {
	hashes map[string]hash.Hash
	chunks map[string]int
}

func (c *codeCheck) add(chunks []memory.Chunk) error {
	for _, chunk := range chunks {
		if c.hashes == nil {
			c.hashes, c.chunks = map[string]hash.Hash{}, map[string]int{}
		}
		if want := c.chunks[chunk.SHA256]; chunk.Index != want {
			return fmt.Errorf("index: chunk %d of this code must come next, not %d", want, chunk.Index)
		}
		if chunk.Index == 0 {
			c.hashes[chunk.SHA256] = sha256.New()
		}
		c.hashes[chunk.SHA256].Write(chunk.Data)
		c.chunks[chunk.SHA256]++
	}
	return nil
}

func (c *codeCheck) covers(modules []memory.Module) error {
	for _, module := range modules {
		for _, d := range module.Versions {
			if h := c.hashes[d.SHA256]; h == nil || fmt.Sprintf("%x", h.Sum(nil)) != d.SHA256 || c.chunks[d.SHA256] != d.Chunks() {
				return fmt.Errorf("the code of module %s is missing from the file, or damaged", module.Name)
			}
		}
	}
	return nil
}
