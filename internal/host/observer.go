package host

import (
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// An Observer hears of a host's work. Its methods are called concurrently, and must not block.
type Observer interface {
	// Store is called once for each store.
	Store(name string) StoreObserver
	QueryVectorSought(cached bool)
	EmbedderFailed()
}

// A StoreObserver hears of the work on one store.
type StoreObserver interface {
	store.Observer
	corpus.Observer
	// Absorbed and Decided report what this process committed: never a dry run, a lost race or a repeated key.
	Absorbed(outcomes []absorb.Outcome)
	Decided(decisions []memory.Decision)
	// ModuleFailed reports one call of a deployed module, whether or not its write lands.
	ModuleFailed(hook string)
	// JudgeFailed reports one pair that the remote judge gave no verdict on.
	JudgeFailed()
	// Expired reports one sweep of expired memories, and whether they were enough for an alert.
	Expired(memories int, alert bool)
}

type unobserved struct{}

func (unobserved) Store(string) StoreObserver          { return unobserved{} }
func (unobserved) QueryVectorSought(bool)              {}
func (unobserved) EmbedderFailed()                     {}
func (unobserved) Ran(bool, int, time.Duration, error) {}
func (unobserved) Swept(store.Swept, error)            {}
func (unobserved) Fetched(corpus.Fetch)                {}
func (unobserved) Held(int64)                          {}
func (unobserved) Evicted()                            {}
func (unobserved) Absorbed([]absorb.Outcome)           {}
func (unobserved) Decided([]memory.Decision)           {}
func (unobserved) ModuleFailed(string)                 {}
func (unobserved) JudgeFailed()                        {}
func (unobserved) Expired(int, bool)                   {}
