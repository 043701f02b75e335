package fair

import (
	"context"
	"slices"
	"sync"
)

// Slots is a semaphore at which callers take turns. A free slot goes to the waiting caller that
// holds the fewest, and among those to the one served longest ago. It is safe for concurrent use.
type Slots struct {
	size func() int

	mu      sync.Mutex // guards the fields below
	callers []*share   // those that hold or wait, in the order of their next turn
	held    int
}

// A share is what one caller holds and waits for.
type share struct {
	name    string
	held    int
	waiting []chan struct{} // oldest first; each is closed when it gets a slot
}

// NewSlots returns as many slots as size reports at the time.
func NewSlots(size func() int) *Slots { return &Slots{size: size} }

// Do runs work in a slot, once the context's caller has its turn. If ctx ends first, it returns that error.
func (s *Slots) Do(ctx context.Context, work func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	caller, granted := s.join(Caller(ctx))
	defer s.leave(caller, granted)
	select {
	case <-granted:
		work()
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Callers returns how many callers hold a slot or wait for one.
func (s *Slots) Callers() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.callers)
}

func (s *Slots) join(name string) (*share, chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.callers, func(c *share) bool { return c.name == name })
	if i < 0 {
		i, s.callers = len(s.callers), append(s.callers, &share{name: name})
	}
	caller, granted := s.callers[i], make(chan struct{})
	caller.waiting = append(caller.waiting, granted)
	s.grant()
	return caller, granted
}

// leave gives up a place in the queue, or the slot that it has become.
func (s *Slots) leave(caller *share, granted chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(caller.waiting, granted); i >= 0 {
		caller.waiting = slices.Delete(caller.waiting, i, i+1)
	} else {
		caller.held--
		s.held--
		s.moveToBack(caller)
	}
	s.callers = slices.DeleteFunc(s.callers, func(c *share) bool { return c.held == 0 && len(c.waiting) == 0 })
	s.grant()
}

func (s *Slots) moveToBack(caller *share) {
	i := slices.Index(s.callers, caller)
	s.callers = append(slices.Delete(s.callers, i, i+1), caller)
}

func (s *Slots) grant() {
	for s.held < s.size() {
		var next *share
		for _, c := range s.callers {
			if len(c.waiting) > 0 && (next == nil || c.held < next.held) {
				next = c
			}
		}
		if next == nil {
			return
		}
		close(next.waiting[0])
		next.waiting = next.waiting[1:]
		next.held++
		s.held++
	}
}
