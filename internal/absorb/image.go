package absorb

import "github.com/memweir/memweir/internal/memory"

// carryImages keeps a fact's images in view when other words for it take its place.
func (p *planner) carryImages(from, to *memory.Memory) {
	p.catchUp()
	carrier := *p.snapshot.Get(to.ID)
	if images := memory.ImagesOf(&carrier, from); len(images) > len(carrier.Images) && carrier.Document == "" {
		carrier.Images = images
		p.write(memory.Records{Memories: []*memory.Memory{&carrier}})
	}
}
