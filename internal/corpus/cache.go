package corpus

import (
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// A Cache holds the newest snapshot of each store, under one budget of bytes.
type Cache struct {
	budget int64
	log    *slog.Logger

	mu      sync.Mutex // guards the fields below
	entries *simplelru.LRU[*Source, cached]
	used    int64
	warned  map[*Source]bool
}

type cached struct {
	snapshot *Snapshot
	bytes    int64
	asOf     time.Time // it holds every write acknowledged before this
}

// NewCache returns an empty cache.
func NewCache(budget int64, log *slog.Logger) *Cache {
	c := &Cache{budget: budget, log: log, warned: map[*Source]bool{}}
	// Only a size below 1 is an error. The budget bounds the cache, not a count.
	c.entries, _ = simplelru.NewLRU(math.MaxInt, func(source *Source, evicted cached) {
		c.used -= evicted.bytes
		source.observer.Evicted()
	})
	return c
}

// Bytes returns the size of the snapshots held.
func (c *Cache) Bytes() int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used
}

func (c *Cache) get(source *Source) cached {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, _ := c.entries.Get(source)
	return c.ifIntact(source, entry)
}

// ifIntact drops a snapshot whose file something has written to. It needs the lock.
func (c *Cache) ifIntact(source *Source, entry cached) cached {
	if s := entry.snapshot; s != nil && s.file != nil && !s.file.Intact() {
		c.entries.Remove(source)
		return cached{}
	}
	return entry
}

// put holds next, which was made from base, unless a later snapshot got there first.
// It evicts the least recently used of the others until the budget is met.
func (c *Cache) put(source *Source, base, next *Snapshot, asOf time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	held, found := c.entries.Peek(source)
	if found && held.snapshot != base && held.snapshot.head.Seq > next.head.Seq {
		return
	}
	entry := cached{snapshot: next, bytes: held.bytes, asOf: asOf}
	if next != held.snapshot {
		entry.bytes = next.Bytes()
	}
	c.entries.Add(source, entry)
	c.used += entry.bytes - held.bytes
	source.observer.Held(entry.bytes)
	for c.used > c.budget && c.entries.Len() > 1 {
		c.entries.RemoveOldest()
	}
	if entry.bytes > c.budget && !c.warned[source] {
		c.warned[source] = true
		c.log.Warn("a store alone is over the snapshot budget, and is kept all the same; raise MEMWEIR_CORPUS_CACHE_BUDGET_MB",
			"store", source.name, "bytes", entry.bytes, "budget", c.budget)
	}
}
