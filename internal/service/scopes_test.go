package service_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

const privateFact = "The vault code is zebra"

// A probe is one operation aimed at ada's private memories 2 and 3, or at the open memory 1 that is linked to them.
type probe func(ctx context.Context, s *service.Service, caller memory.Caller) (any, error)

func probes() map[string][]probe {
	type (
		ctx    = context.Context
		svc    = *service.Service
		caller = memory.Caller
	)
	const name = "default"
	everything := api.Filter{AllStates: true}
	absorbing := func(request api.AbsorbRequest) probe {
		return func(x ctx, s svc, c caller) (any, error) {
			result, err := s.Absorb(x, c, name, request)
			if err == nil && (!result.Decisions[0].Stored || result.Decisions[0].RelatedTo > 1) {
				return privateFact, nil
			}
			return result, err
		}
	}
	byID := func(try func(x ctx, s svc, c caller, id int64) (any, error)) []probe {
		return []probe{
			func(x ctx, s svc, c caller) (any, error) { return try(x, s, c, 1) },
			func(x ctx, s svc, c caller) (any, error) { return try(x, s, c, 2) },
		}
	}
	one := func(p probe) []probe { return []probe{p} }
	return map[string][]probe{
		"Absorb": {
			absorbing(api.AbsorbRequest{Facts: []string{privateFact}, Key: "adas"}),
			absorbing(api.AbsorbRequest{Facts: []string{privateFact}, DryRun: true}),
			absorbing(api.AbsorbRequest{Facts: []string{"x"}, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"supersedes":2}`)}}),
			absorbing(api.AbsorbRequest{Facts: []string{"x"}, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"claim_key":"vault"}`)}}),
		},
		"Create": one(func(x ctx, s svc, c caller) (any, error) {
			_, err := s.Create(x, c, name, api.CreateRequest{Content: "x", Filing: api.Filing{Sharing: api.Sharing{Owner: "ada"}}})
			if err == nil {
				return privateFact, nil
			}
			return nil, err
		}),
		"Search": one(func(x ctx, s svc, c caller) (any, error) {
			return s.Search(x, c, name, api.SearchRequest{Query: privateFact, Limit: 9, Filter: everything})
		}),
		"Context": one(func(x ctx, s svc, c caller) (any, error) {
			return s.Context(x, c, name, api.ContextRequest{Query: "vault"})
		}),
		"List": one(func(x ctx, s svc, c caller) (any, error) {
			return s.List(x, c, name, api.ListRequest{Limit: 9, Filter: everything})
		}),
		"Conflicts": one(func(x ctx, s svc, c caller) (any, error) {
			return s.Conflicts(x, c, name, api.ListRequest{Limit: 9})
		}),
		"Stats": one(func(x ctx, s svc, c caller) (any, error) {
			stats, err := s.Stats(x, c, name)
			if stats.Active != 1 || stats.Conflicts != 0 {
				return privateFact, nil
			}
			return stats, err
		}),
		"Get":       byID(func(x ctx, s svc, c caller, id int64) (any, error) { return s.Get(x, c, name, id) }),
		"GetLatest": byID(func(x ctx, s svc, c caller, id int64) (any, error) { return s.GetLatest(x, c, name, id) }),
		"GetAsOf":   byID(func(x ctx, s svc, c caller, id int64) (any, error) { return s.GetAsOf(x, c, name, id, time.Now()) }),
		"History":   byID(func(x ctx, s svc, c caller, id int64) (any, error) { return s.History(x, c, name, id) }),
		"Versions":  byID(func(x ctx, s svc, c caller, id int64) (any, error) { return s.Versions(x, c, name, id) }),
		"HistoryPage": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.HistoryPage(x, c, name, api.HistoryRequest{ID: id, Limit: 10})
		}),
		"Related": byID(func(x ctx, s svc, c caller, id int64) (any, error) { return s.Related(x, c, name, id) }),
		"Update": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.Update(x, c, name, api.UpdateRequest{ID: id, Tags: &[]string{"t"}})
		}),
		"Delete": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.Delete(x, c, name, api.DeleteRequest{ID: id})
		}),
		"Restore": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.Restore(x, c, name, api.RestoreRequest{ID: id})
		}),
		"Resolve": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.Resolve(x, c, name, api.ResolveRequest{ID: id, Keep: api.KeepOld})
		}),
		"Link": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.Link(x, c, name, api.LinkRequest{From: id, To: 3 - id, Type: memory.LinkSupersedes})
		}),
		"Unlink": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.Unlink(x, c, name, api.LinkRequest{From: id, To: 3 - id})
		}),
		"Duplicates": one(func(x ctx, s svc, c caller) (any, error) {
			return s.Duplicates(x, c, name, api.DuplicatesRequest{Threshold: new(0.0), Limit: 9, Unjudged: true})
		}),
		"Merge": byID(func(x ctx, s svc, c caller, id int64) (any, error) {
			return s.Merge(x, c, name, api.MergeRequest{IDs: []int64{id, 3 - id}})
		}),
		"Export": one(func(x ctx, s svc, c caller) (any, error) { return s.Export(x, c, name, io.Discard, false) }),
		"Purge":  one(func(x ctx, s svc, c caller) (any, error) { return s.Purge(x, c, name, 2) }),
	}
}

// adminOnly operations are refused to every other role before they look at anything.
var adminOnly = []string{
	"Check", "DeployModule", "Export", "FillVectors", "Import", "ModuleLogs", "Modules", "Purge", "Recheck", "Reembed",
	"RemoveModule", "ReplayModule", "RollbackModule", "Scan", "Sweep", "UndoReplace",
}

// withoutMemories are the methods that return no memory and change none.
var withoutMemories = []string{"Authorize", "Close", "Health", "Maintain", "QueuedWrites", "Stores", "WritePlannedIn"}

func privateStore(t *testing.T) client {
	c := judgedClient(t, always(judge.Conflicts))
	c.remember("", "The vault is in the cellar")
	ada := c.as("ada")
	ada.absorb(api.AbsorbRequest{Key: "adas", Facts: []string{privateFact}, Filing: api.Filing{Tags: []string{"zebra"}, Context: "zebra"}})
	ada.remember(`{"claim_key":"vault"}`, privateFact+" no more")
	ada.changed(api.Link.Call(t.Context(), ada.svc.As(ada.caller, "default"), api.LinkRequest{From: 2, To: 1, Type: memory.LinkContradicts}))
	return c
}

func (c client) privateLines() []string {
	return slices.DeleteFunc(strings.Split(c.export(false), "\n"), func(line string) bool {
		return !strings.Contains(line, `"owner":"ada"`) && !strings.Contains(line, `"from":2`) && !strings.Contains(line, `"from":3`)
	})
}

func TestNoOperationLeaksOrOverwritesAPrivateMemory(t *testing.T) {
	for operation, probes := range probes() {
		for _, agent := range []string{"bob", ""} {
			c := privateStore(t)
			before := c.privateLines()
			for i, probe := range probes {
				result, err := probe(t.Context(), c.svc, c.as(agent).caller)
				shown, encodeErr := json.Marshal(result)
				c.check(encodeErr)
				text := string(shown) + fmt.Sprint(err)
				for _, leak := range []string{"zebra", `"ada"`, `"from":2`, `"new":2`, `"new":3`, `"old":2`, `"old":3`} {
					if strings.Contains(text, leak) {
						t.Errorf("%s %d as %q shows %s: %s", operation, i, agent, leak, text)
					}
				}
			}
			if !slices.Equal(c.privateLines(), before) {
				t.Errorf("%s as %q changed a private memory", operation, agent)
			}
		}
	}
}

func TestTheScopeTableCoversEveryOperation(t *testing.T) {
	c := newClient(t, host.Options{}).as("bob")
	for method := range reflect.TypeOf(c.svc).Methods() {
		switch name := method.Name; {
		case slices.Contains(adminOnly, name):
			args := []reflect.Value{reflect.ValueOf(c.svc), reflect.ValueOf(t.Context()), reflect.ValueOf(c.caller), reflect.ValueOf("default")}
			for i := len(args); i < method.Type.NumIn(); i++ {
				args = append(args, reflect.Zero(method.Type.In(i)))
			}
			results := method.Func.Call(args)
			if err, _ := results[len(results)-1].Interface().(error); api.CodeOf(err) != "store_forbidden" {
				t.Errorf("%s gave a writer %v", name, err)
			}
		case probes()[name] == nil && !slices.Contains(withoutMemories, name):
			t.Errorf("%s is not in the table", name)
		}
	}
}

func TestSharing(t *testing.T) {
	c := newClient(t, host.Options{})
	ada, bob := c.as("ada"), c.as("bob")
	share := func(fact string, sharing api.Sharing) {
		ada.absorb(api.AbsorbRequest{Facts: []string{fact}, Filing: api.Filing{Sharing: sharing}})
	}
	share("to read", api.Sharing{Readers: []string{"bob"}, Subjects: []string{"eve"}})
	share("to write", api.Sharing{Writers: []string{"*"}, Subjects: []string{"max"}})
	share("private", api.Sharing{})
	bob.wantLive(2, 1)
	ada.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{Subject: "eve"}}, 2, 3, 1)
	_, deleteErr := api.Delete.Call(t.Context(), bob.svc.As(bob.caller, "default"), api.DeleteRequest{ID: 1})
	_, shareErr := bob.update(api.UpdateRequest{ID: 2, Sharing: api.Sharing{Writers: []string{"bob"}}})
	if api.CodeOf(deleteErr) != "forbidden" || api.CodeOf(shareErr) != "forbidden" {
		t.Errorf("a reader's delete gave %v, and a writer's sharing %v", deleteErr, shareErr)
	}
	if m := bob.changed(bob.update(api.UpdateRequest{ID: 2, Content: new("edited")})).Memory; m.Owner != "ada" || m.Author != "bob" {
		t.Errorf("the edit gave %+v", m)
	}
	ada.changed(ada.update(api.UpdateRequest{ID: 3, Sharing: api.Sharing{Readers: []string{"bob"}}}))
	bob.wantLive(4, 3, 1)
	restored := newClient(t, host.Options{})
	if restored.importLines("replace", c.export(false)); restored.export(false) != c.export(false) {
		t.Error("the second export differs")
	}
}

func TestRevokingAccessCoversEveryVersionAndSharingShowsNoEarlierLabels(t *testing.T) {
	c := newClient(t, host.Options{})
	ada, bob := c.as("ada"), c.as("bob")
	ada.absorb(api.AbsorbRequest{Facts: []string{"first"}, Filing: api.Filing{Sharing: api.Sharing{Writers: []string{"bob"}}}})
	ada.changed(ada.update(api.UpdateRequest{ID: 1, Content: new("second")}))
	ada.changed(ada.update(api.UpdateRequest{ID: 2, Sharing: api.Sharing{Writers: []string{}}}))
	bob.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{AllStates: true}}, 0)

	ada.changed(ada.update(api.UpdateRequest{ID: 2, Tags: &[]string{"layoff"}}))
	ada.changed(ada.update(api.UpdateRequest{ID: 2, Tags: &[]string{}}))
	ada.changed(ada.update(api.UpdateRequest{ID: 2, Sharing: api.Sharing{Readers: []string{"bob"}}}))
	if history, err := api.GetHistory.Call(t.Context(), bob.svc.As(bob.caller, "default"), api.HistoryRequest{ID: 2}); err != nil || strings.Contains(fmt.Sprint(history.Edits), "layoff") {
		t.Errorf("got %+v, %v", history.Edits, err)
	}
}

func TestReadersNarrowASharedTokensDefault(t *testing.T) {
	c := newClient(t, host.Options{})
	carol := c.as("carol")
	carol.caller.Shared = true
	carol.remember("", "for all")
	carol.absorb(api.AbsorbRequest{Facts: []string{"for ada"}, Filing: api.Filing{Sharing: api.Sharing{Readers: []string{"ada"}}}})
	c.as("bob").wantLive(1)
}
