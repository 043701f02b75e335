package service

import (
	"slices"
	"time"

	"github.com/memweir/memweir/store"
)

// A Phase is what one part of an operation cost.
type Phase struct {
	Name         string  `json:"phase"`
	Milliseconds float64 `json:"ms"`
	// Requests are those that this process sent to the store meanwhile, since operations share them.
	Requests   int64 `json:"database_requests"`
	ModelCalls int   `json:"model_calls"`
}

// A profiler adds up phases. A nil one does nothing.
type profiler struct {
	store  *store.Store
	phases []Phase
}

// phase starts timing, and returns the function that ends it.
func (p *profiler) phase(name string) (done func(modelCalls int)) {
	if p == nil {
		return func(int) {}
	}
	began, requests := time.Now(), p.store.Requests()
	return func(modelCalls int) {
		i := slices.IndexFunc(p.phases, func(phase Phase) bool { return phase.Name == name })
		if i < 0 {
			i, p.phases = len(p.phases), append(p.phases, Phase{Name: name})
		}
		p.phases[i].Milliseconds += float64(time.Since(began).Microseconds()) / 1000
		p.phases[i].Requests += p.store.Requests() - requests
		p.phases[i].ModelCalls += modelCalls
	}
}
