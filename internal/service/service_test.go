package service_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestEveryOperationAuthorizesItsCaller(t *testing.T) {
	c := newClient(t, host.Options{})
	reader := memory.Caller{Role: memory.RoleRead, Stores: []string{"default", "gone"}}
	for name, want := range map[string]string{"Bad Name": "unknown_store", "gone": "unknown_store", "other": "store_forbidden"} {
		_, search := api.Search.Call(t.Context(), c.svc.As(reader, name), api.SearchRequest{Query: "a", Limit: 1})
		_, list := api.List.Call(t.Context(), c.svc.As(reader, name), api.ListRequest{Limit: 1})
		_, get := api.Get.Call(t.Context(), c.svc.As(reader, name), api.GetRequest{ID: 1})
		_, history := api.GetHistory.Call(t.Context(), c.svc.As(reader, name), api.HistoryRequest{ID: 1})
		for _, err := range []error{search, list, get, history} {
			if api.CodeOf(err) != want {
				t.Errorf("%s: got %v, want %s", name, err, want)
			}
		}
	}
	_, absorb := api.Absorb.Call(t.Context(), c.svc.As(reader, "default"), api.AbsorbRequest{Facts: []string{"a"}})
	_, fill := c.svc.FillVectors(t.Context(), "default")
	if api.CodeOf(absorb) != "store_forbidden" || api.CodeOf(fill) != "store_forbidden" {
		t.Errorf("a role that is too low got %v and %v", absorb, fill)
	}
}

func TestSearchingAMissingStoreSaysHowToCreateIt(t *testing.T) {
	c := clientAt(t, filepath.Join(t.TempDir(), "none.db"), nil)
	_, err := api.Search.Call(t.Context(), c.svc.As(c.caller, "default"), api.SearchRequest{Query: "a", Limit: 1})
	if api.CodeOf(err) != "store_unavailable" || !strings.Contains(err.Error(), "memweir init") {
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
