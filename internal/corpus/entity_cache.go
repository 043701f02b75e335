package corpus

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/memweir/memweir/internal/entity"
	"github.com/memweir/memweir/internal/memory"
)

// A mentionCache keeps what was found in each memory's text. It is empty until entities are listed, and is shared by all
// snapshots that follow from one load. An entry counts only for the text that it was made from, as plans reuse ids.
type mentionCache struct {
	mu      sync.RWMutex // guards the fields below
	entries map[int64]cachedMentions
	bytes   int64
}

type cachedMentions struct {
	textHash uint64
	mentions []entity.Mention
}

func (c cachedMentions) bytes() int64 {
	const mapEntry = 64
	n := mapEntry + cap(c.mentions)*int(unsafe.Sizeof(entity.Mention{}))
	for _, mention := range c.mentions {
		n += len(mention.Key)
	}
	return int64(n)
}

// EntityMentions returns what a memory mentions, with the doubtful ones, and keeps that for later calls.
func (s *Snapshot) EntityMentions(m *memory.Memory) []entity.Mention {
	c := s.mentions
	entry, held := c.find(m)
	if !held {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.drop(m.ID); c.entries == nil {
			c.entries = map[int64]cachedMentions{}
		}
		c.entries[m.ID] = entry
		c.bytes += entry.bytes()
	}
	return entry.mentions
}

// find returns the entry for a memory, or else a new one that it does not keep.
func (c *mentionCache) find(m *memory.Memory) (_ cachedMentions, held bool) {
	text := entityText(m)
	hash := hashOf(text)
	c.mu.RLock()
	entry, held := c.entries[m.ID]
	c.mu.RUnlock()
	if held && entry.textHash == hash {
		return entry, true
	}
	return cachedMentions{hash, slices.Clone(entity.Find(text))}, false
}

// forget lets go of a text that has changed, as by a purge.
func (c *mentionCache) forget(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drop(id)
}

// drop needs the lock.
func (c *mentionCache) drop(id int64) {
	if entry, held := c.entries[id]; held {
		delete(c.entries, id)
		c.bytes -= entry.bytes()
	}
}

func (c *mentionCache) size() int64 {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.bytes
}
