package service

import (
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
)

// A profiler adds up phases. A nil one does nothing.
type profiler struct {
	store  *store.Store
	phases []api.Phase
}

// phase starts timing, and returns the function that ends it.
func (p *profiler) phase(name string) (done func(modelCalls int)) {
	if p == nil {
		return func(int) {}
	}
	began, requests := time.Now(), p.store.Requests()
	return func(modelCalls int) {
		p.phases = api.AddPhases(p.phases, api.Phase{
			Name: name, Milliseconds: float64(time.Since(began).Microseconds()) / 1000, Requests: int(p.store.Requests() - requests), ModelCalls: modelCalls,
		})
	}
}
