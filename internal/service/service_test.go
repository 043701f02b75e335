package service_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestEveryOperationAuthorizesItsCaller(t *testing.T) {
	c := newClient(t, service.Options{})
	reader := memory.Caller{Role: memory.RoleRead, Stores: []string{"default", "gone"}}
	for name, want := range map[string]string{"Bad Name": "unknown_store", "gone": "unknown_store", "other": "store_forbidden"} {
		_, search := c.svc.Search(t.Context(), reader, name, service.SearchRequest{Query: "a", Limit: 1})
		_, list := c.svc.List(t.Context(), reader, name, service.ListRequest{Limit: 1})
		_, get := c.svc.Get(t.Context(), reader, name, 1)
		_, history := c.svc.History(t.Context(), reader, name, 1)
		for _, err := range []error{search, list, get, history} {
			if service.Code(err) != want {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
	}
	_, absorb := c.svc.Absorb(t.Context(), reader, "default", service.AbsorbRequest{Facts: []string{"a"}})
	_, fill := c.svc.FillVectors(t.Context(), c.as("ann").caller, "default")
	if service.Code(absorb) != "store_forbidden" || service.Code(fill) != "store_forbidden" {
		t.Errorf("a role that is too low got %v and %v", absorb, fill)
	}
}

func TestSearchingAMissingStoreSaysHowToCreateIt(t *testing.T) {
	c := clientAt(t, filepath.Join(t.TempDir(), "none.db"), nil)
	_, err := c.svc.Search(t.Context(), c.caller, "default", service.SearchRequest{Query: "a", Limit: 1})
	if service.Code(err) != "store_unavailable" || !strings.Contains(err.Error(), "memweir init") {
		t.Errorf("got %v", err)
	}
}

func TestAReadOnlyStoreIsListedButNotFilled(t *testing.T) {
	path := servicetest.Database(t)
	clientAt(t, path, nil).remember("", nightlyDump)
	c := clientAt(t, path+"?mode=ro", renamedEmbedder{})
	c.wantFilled(0)
	c.wantLive(1)
}
