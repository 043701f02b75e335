package service

import (
	"testing"

	"github.com/memweir/memweir/internal/api"
)

func TestEveryOperationHasExactlyOneHandler(t *testing.T) {
	counts := map[*api.Operation]int{}
	for _, h := range handlers {
		counts[h.Operation]++
	}
	for _, op := range api.Operations {
		if counts[op] != 1 {
			t.Errorf("%s has %d handlers", op.Name, counts[op])
		}
	}
	if len(handlers) != len(api.Operations) {
		t.Errorf("%d handlers for %d operations", len(handlers), len(api.Operations))
	}
}
