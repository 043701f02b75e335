package sandbox

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectAutomatically keeps the compiler's garbage from counting against the memory cap.
func collectAutomatically() { debug.SetMemoryLimit(maxProcessBytes / 2) }

// A collector collects garbage between calls only. A collection during a call would wait forever
// for a spinning guest, and freeze the goroutine that watches the parent.
type collector struct {
	allocated [1]metrics.Sample
	last      uint64
}

func collectByHand() *collector {
	debug.SetMemoryLimit(math.MaxInt64)
	debug.SetGCPercent(-1)
	debug.FreeOSMemory()
	c := &collector{allocated: [1]metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}}
	c.last = c.total()
	return c
}

func (c *collector) total() uint64 {
	metrics.Read(c.allocated[:])
	return c.allocated[0].Value.Uint64()
}

func (c *collector) collectIfDue() {
	const every = 8 << 20
	if total := c.total(); total-c.last > every {
		runtime.GC()
		c.last = total
	}
}
