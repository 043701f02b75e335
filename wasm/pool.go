package wasm

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	defaultHelpers = 2
	maxIdleHelpers = 32
	idleLifetime   = 10 * time.Minute
	cachedModules  = 8
	noStore        = "" // the key in slots for calls outside any store, so that they take no store's slot
)

var errClosed = errors.New("the module was not run: memweir is shutting down")

// Options configure a Pool.
type Options struct {
	CacheDir string // for compiled code, and ignored if other users can write to it; "" keeps none on disk
	Helpers  int    // how many calls one store may run at once; 0 means 2
}

// A Pool runs modules in helper processes. Each store waits only for its own calls. It is safe for concurrent use.
type Pool struct {
	options Options
	code    *lru.Cache[string, []byte]
	open    context.Context // its end kills every helper
	close   context.CancelFunc
	running sync.WaitGroup // helper processes

	mu    sync.Mutex               // guards the fields below, and orders starting a helper against Close
	slots map[string]chan struct{} // by store: one token for each call in progress
	idle  []*helper                // longest unused first
}

// NewPool returns a pool. It starts nothing until a module is called.
func NewPool(options Options) *Pool {
	if options.Helpers <= 0 {
		options.Helpers = defaultHelpers
	}
	p := &Pool{options: options, slots: map[string]chan struct{}{}}
	p.code, _ = lru.New[string, []byte](cachedModules) // fails only for a size below 1
	p.open, p.close = context.WithCancel(context.Background())
	return p
}

// Close ends every helper and waits for them. Calls in progress, and later ones, fail.
func (p *Pool) Close() {
	p.mu.Lock()
	p.close()
	for _, h := range p.idle {
		h.expiry.Stop()
		h.stop()
	}
	p.idle = nil
	p.mu.Unlock()
	p.running.Wait()
}

// withHelper gives use a helper that holds the module. If ctx ends first it returns at once, and the
// work finishes in the background: otherwise callers with short deadlines could keep a large module from ever compiling.
func withHelper[T any](ctx context.Context, p *Pool, m Module, store string, use func(*helper) T) (none T, err error) {
	leave, err := p.enter(ctx, store)
	if err != nil {
		return none, err
	}
	h := p.takeIdle(m.SHA256)
	var code []byte
	if h == nil {
		if code, err = p.codeOf(ctx, m); err != nil {
			leave()
			return none, err
		}
	}
	var result T
	done := make(chan error, 1)
	go func() {
		defer leave()
		var err error
		if h == nil {
			h, err = p.load(m.SHA256, code)
		}
		if err == nil {
			result = use(h)
			p.putIdle(h)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

// enter waits for one of the store's slots.
func (p *Pool) enter(ctx context.Context, store string) (leave func(), err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p.mu.Lock()
	storeSlots := p.slots[store]
	if storeSlots == nil {
		storeSlots = make(chan struct{}, p.options.Helpers)
		p.slots[store] = storeSlots
	}
	p.mu.Unlock()
	select {
	case storeSlots <- struct{}{}:
		return func() { <-storeSlots }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.open.Done():
		return nil, errClosed
	}
}

// load starts a helper and has it compile the module.
func (p *Pool) load(sha string, code []byte) (*helper, error) {
	p.mu.Lock()
	if p.open.Err() != nil {
		p.mu.Unlock()
		return nil, errClosed
	}
	p.running.Add(1)
	p.mu.Unlock()
	h, err := startHelper(p.open, p.options.CacheDir, p.running.Done)
	if err != nil {
		p.running.Done()
		return nil, err
	}
	if err := h.load(sha, code); err != nil {
		h.stop()
		return nil, err
	}
	return h, nil
}

// takeIdle returns the most recently used live helper that holds the module, or nil.
func (p *Pool) takeIdle(sha string) *helper {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := len(p.idle) - 1; i >= 0; i-- {
		h := p.idle[i]
		if h.sha != sha {
			continue
		}
		p.idle = slices.Delete(p.idle, i, i+1)
		if h.expiry.Stop() && h.alive() {
			return h
		}
		h.stop()
	}
	return nil
}

func (p *Pool) putIdle(h *helper) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !h.alive() {
		h.stop()
		return
	}
	h.expiry = time.AfterFunc(idleLifetime, h.stop)
	p.idle = append(p.idle, h)
	if len(p.idle) > maxIdleHelpers {
		p.idle[0].stop()
		p.idle = slices.Delete(p.idle, 0, 1)
	}
}
