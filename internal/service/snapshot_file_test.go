package service_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func oneOf[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "") }

var drawnCreate = rapid.Custom(func(t *rapid.T) api.CreateRequest {
	metadata := fmt.Sprintf(`{"type":%q,"occurred_at":"2026-03-0%d"}`, oneOf(t, "", "", "todo", "dead_end", "none"), oneOf(t, 1, 2, 3))
	return api.CreateRequest{
		Content: rapid.StringMatching(`(red|blue) (fox|hen) [a-z]{6}`).Draw(t, "text"),
		Filing: api.Filing{
			Project: oneOf(t, "", "shop", "shop", "web", "p1", "p2", "p3", "p4"), Metadata: memory.StoredMetadata(metadata),
			Tags:    oneOf(t, nil, []string{"Web/ui"}, []string{"urgent", "shop"}, []string{"web/sections"}),
			Sharing: api.Sharing{Subjects: oneOf(t, nil, nil, []string{"kim"}, []string{"kim", "lee"}), Readers: oneOf(t, nil, []string{"bo"})},
		},
	}
})

var drawnFilter = rapid.Custom(func(t *rapid.T) api.Filter {
	day := time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)
	return api.Filter{
		Project: oneOf(t, "", "", "shop", "web", "p1", "shoq"), Type: oneOf(t, "", "", "", "todo", api.NoType), Author: oneOf(t, "", "", "", "ada"),
		TagsAny: oneOf(t, nil, nil, nil, []string{"URGENT", "web/sections"}), TagsAll: oneOf(t, nil, nil, nil, []string{"web/UI"}),
		Subject: oneOf(t, "", "", "kim"), SubjectOnly: oneOf(t, false, false, false, true), AllStates: oneOf(t, false, true),
		From: oneOf(t, time.Time{}, time.Time{}, day), To: oneOf(t, time.Time{}, time.Time{}, day),
	}
})

func TestEveryFilterAnswersFromAFileAsWithoutOne(t *testing.T) {
	path, dir := servicetest.Database(t), t.TempDir()
	withFile := func() client {
		folder := host.SnapshotFolder{Dir: dir, Location: path}
		return newClient(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil), SnapshotFolder: folder}}})
	}
	plain := clientAt(t, path, nil)
	write := func(from, to int) {
		for i := from; i < to; i++ {
			writer, request := []client{plain, plain.as("ada"), plain.as("cy")}[i%3], drawnCreate.Example(i)
			if writer.caller.Agent == "" {
				request.Readers = nil // what has no owner is open to all
			}
			must(writer, api.Create, request)
			if i%10 == 9 {
				must(plain, api.Delete, api.DeleteRequest{ID: int64(i/10 + 1)})
			}
		}
	}
	write(0, 150)
	first := withFile()
	first.search("fox", api.Filter{})
	first.check(first.svc.Close())
	write(150, 175)
	filed := withFile()
	if files, _ := filepath.Glob(filepath.Join(dir, "*.snapshot")); len(files) != 1 {
		t.Fatalf("the folder has %v", files)
	}
	rapid.Check(t, func(t *rapid.T) {
		f, query := drawnFilter.Draw(t, "filter"), oneOf(t, "red fox", "*", "hen on 2 March 2026")
		caller := oneOf(t, memory.Admin(), plain.as("bo").caller, memory.Caller{Agent: "ada", Subject: "kim", Role: memory.RoleRead, AllStores: true})
		state := oneOf(t, "", "", string(memory.Deleted))
		answers := func(c client) string {
			c.caller = caller
			found, searchErr := try(c, api.Search, api.SearchRequest{Query: query, Limit: 10, Filter: f, State: state})
			page, listErr := try(c, api.List, api.ListRequest{Limit: 10, Filter: f, State: state})
			pack, packErr := try(c, api.GetContext, api.ContextRequest{Query: query, Limit: 10, Filter: f, WithUnfiled: f.AllStates})
			found.TookMS = 0
			text, _ := json.Marshal([]any{found, page, pack, fmt.Sprint(searchErr, listErr, packErr)})
			return string(text)
		}
		if got, want := answers(filed), answers(plain); got != want {
			t.Fatalf("from the file:\n%s\nwithout:\n%s", got, want)
		}
	})
}
