package service_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestEveryOperationAuthorizesItsCaller(t *testing.T) {
	c := newClient(t, host.Options{})
	for _, op := range api.Operations {
		if !op.InStore() {
			continue
		}
		want := func(role memory.Role, store string, code api.Code) {
			client := c.svc.As(memory.Caller{Role: role, Stores: []string{"default", "gone"}}, store)
			if err := client.Do(t.Context(), op, reflect.New(op.Request).Interface(), reflect.New(op.Reply).Interface()); api.CodeOf(err) != code {
				t.Errorf("%s on %s as %s: got %v, want %s", op.Name, store, role, err, code)
			}
		}
		want(op.Role, "Bad Name", api.UnknownStore)
		want(op.Role, "gone", api.UnknownStore)
		want(op.Role, "other", api.StoreForbidden)
		if lower, found := map[memory.Role]memory.Role{memory.RoleWrite: memory.RoleRead, memory.RoleAdmin: memory.RoleWrite}[op.Role]; found {
			want(lower, "default", api.StoreForbidden)
		}
	}
}

func TestSearchingAMissingStoreSaysHowToCreateIt(t *testing.T) {
	c := clientAt(t, filepath.Join(t.TempDir(), "none.db"), nil)
	_, err := try(c, api.Search, api.SearchRequest{Query: "a", Limit: 1})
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
