package bert

import (
	"runtime"
	"sync/atomic"
)

// maxGroupThreads bounds the threads on one batch, whose steps are too short to keep more busy.
const maxGroupThreads = 4

// threadGroup spreads the steps of one batch over otherwise idle threads. A step takes tens of
// microseconds, about as long as waking a thread, so members poll instead of sleeping. The caller
// does every part that no member has claimed, and so never waits for one to be scheduled.
type threadGroup struct {
	size    int
	current atomic.Pointer[step]
	stopped atomic.Bool
}

type step struct {
	do            func(part, parts int)
	claimed, done atomic.Int32
}

// startThreadGroup returns a group of up to threads, counting the caller. Members leave once idle reports
// false, since their cores then have better uses.
func startThreadGroup(threads int, idle func() bool) *threadGroup {
	c := &threadGroup{size: 1}
	if idle() {
		c.size = max(1, min(threads, maxGroupThreads))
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

func (c *threadGroup) stop() { c.stopped.Store(true) }

// share calls do once for each part, and returns when all are done.
func (c *threadGroup) share(do func(part, parts int)) {
	s := &step{do: do}
	c.current.Store(s)
	c.work(s)
	for int(s.done.Load()) < c.size {
		runtime.Gosched()
	}
}

func (c *threadGroup) work(s *step) {
	for s != nil && int(s.claimed.Load()) < c.size {
		if part := int(s.claimed.Add(1)) - 1; part < c.size {
			s.do(part, c.size)
			s.done.Add(1)
		}
	}
}
