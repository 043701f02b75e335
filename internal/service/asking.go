package service

import (
	"context"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/secrets"
)

const (
	// askingTime is how long one request goes on to further questions.
	askingTime = 10 * time.Second
	// askedAtOnce leaves room for other callers among a model's requests in flight.
	askedAtOnce = 2
)

// askEach returns the results of the first items, in order: those that were begun within askingTime.
func askEach[Item, Result any](ctx context.Context, items []Item, ask func(Item) Result) []Result {
	results, slots, began := make([]Result, len(items)), make(chan struct{}, askedAtOnce), time.Now()
	var asking sync.WaitGroup
	defer asking.Wait()
	for i, item := range items {
		if slots <- (struct{}{}); ctx.Err() != nil || i > 0 && time.Since(began) > askingTime {
			return results[:i]
		}
		asking.Go(func() {
			results[i] = ask(item)
			<-slots
		})
	}
	return results
}

func redact(text string) string { return new(secrets.Redactor).Text(text) }
