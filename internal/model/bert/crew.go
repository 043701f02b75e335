package bert

import (
	"runtime"
	"sync/atomic"
)

// maxCrew bounds the threads on one batch, whose steps are too short to feed more.
const maxCrew = 4

// crew spreads the steps of one batch over otherwise idle threads. A step takes tens of
// microseconds, about as long as waking a thread, so members poll instead of sleeping. The caller
// does every part that no member has claimed, and so never waits for one to be scheduled.
type crew struct {
	size    int
	current atomic.Pointer[step]
	stopped atomic.Bool
}

type step struct {
	do            func(part, parts int)
	claimed, done atomic.Int32
}

// startCrew returns a crew of up to threads, counting the caller. Members leave once idle reports
// false, since their cores then have better uses.
func startCrew(threads int, idle func() bool) *crew {
	c := &crew{size: 1}
	if idle() {
		c.size = max(1, min(threads, maxCrew))
	}
	for range c.size - 1 {
		go func() {
			for !c.stopped.Load() && idle() {
				c.work(c.current.Load())
				runtime.Gosched()
			}
		}()
	}
	return c
}

func (c *crew) stop() { c.stopped.Store(true) }

// share calls do once for each part, and returns when all are done.
func (c *crew) share(do func(part, parts int)) {
	s := &step{do: do}
	c.current.Store(s)
	c.work(s)
	for int(s.done.Load()) < c.size {
		runtime.Gosched()
	}
}

func (c *crew) work(s *step) {
	for s != nil && int(s.claimed.Load()) < c.size {
		if part := int(s.claimed.Add(1)) - 1; part < c.size {
			s.do(part, c.size)
			s.done.Add(1)
		}
	}
}
