package importer

import (
	"fmt"

	"github.com/memweir/memweir/internal/memory"
)

// formerKeys stand for a memory that release 0.1.0 made of the file: as written, and without its secrets, of which that release knew fewer.
type formerKeys []placedKey

// readFormer files each as that release did. One that it would have refused has no keys.
func (p *Plan) readFormer() error {
	for entry, err := range p.file.FormerEntries() {
		if err != nil {
			return err
		}
		var keys formerKeys
		if memories := entry.Records.Memories; len(memories) == 1 && p.options.Admit(memories[0]) == nil {
			keys = formerKeys{placedKeyOf(memories[0])}
			if found, err := p.options.Redact(entry.Records); found && err == nil {
				keys = append(keys, placedKeyOf(memories[0]))
			}
		}
		p.former = append(p.former, keys)
	}
	return nil
}

// storedFormerly returns the store's memory, or nil, for each that release 0.1.0 made of the file.
func (p *Plan) storedFormerly(index storeIndex) []*memory.Memory {
	stored, own := make([]*memory.Memory, len(p.former)), map[int64]bool{}
	for i, keys := range p.former {
		for _, key := range keys {
			if m := index.former[key]; m != nil {
				stored[i], own[m.ID] = m, true
			}
		}
	}
	// When it merged this file, that release skipped what other files had brought, under whatever heading.
	for i, keys := range p.former {
		for _, key := range keys {
			if m := index.match(placedKey{DuplicateKey: key.DuplicateKey}); stored[i] == nil && len(own) > 0 && m != nil && !own[m.ID] && !isFragment(m) {
				stored[i] = m
			}
		}
	}
	return stored
}

// isFragment reports whether today's reader made the memory.
func isFragment(m *memory.Memory) bool { return m.Metadata.Text("node_kind") != "" }

// heldFormerly returns the last of the stored memories that hold the item's text, or nil if one is missing.
func (it *item) heldFormerly(stored []*memory.Memory) (m *memory.Memory) {
	for _, i := range it.formerly {
		if i < 0 || i >= len(stored) || stored[i] == nil {
			return nil
		}
		m = stored[i]
	}
	return m
}

func (p *Plan) formerNote() []string {
	if p.heldFormerly == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Passages that are skipped since the store has them as release 0.1.0 cut them: %d. They stay as they are.", p.heldFormerly)}
}
