package service_test

import (
	"errors"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
)

func TestNarrowingTheReadersShutsTheWritersOut(t *testing.T) {
	everyone, bob, carol := []string{"*"}, []string{"bob"}, []string{"carol"}
	for name, test := range map[string]struct {
		before   api.Sharing
		readers  []string
		bobStays bool
	}{
		"shared to private":     {api.Sharing{Readers: everyone, Writers: everyone}, []string{}, false},
		"shared to one":         {api.Sharing{Readers: everyone, Writers: everyone}, carol, false},
		"a writer, to private":  {api.Sharing{Writers: bob}, []string{}, false},
		"a reader who is taken": {api.Sharing{Readers: bob, Writers: bob}, carol, false},
		"a reader is added":     {api.Sharing{Writers: bob}, carol, true},
	} {
		c := newClient(t, host.Options{}).as("ana")
		c.absorb(api.AbsorbRequest{Facts: []string{"First version"}, Filing: api.Filing{Sharing: test.before}})
		_, err := try(c, api.Update, api.UpdateRequest{ID: 1, Content: new("Second version")})
		c.check(err)
		_, err = try(c, api.Update, api.UpdateRequest{ID: 2, Sharing: api.Sharing{Readers: test.readers}})
		c.check(err)
		for _, id := range []int64{1, 2} {
			if _, err := try(c.as("bob"), api.Get, api.GetRequest{ID: id}); errors.Is(err, api.ErrNotFound) == test.bobStays {
				t.Errorf("%s: bob's get of %d gives %v", name, id, err)
			}
		}
	}
}

func TestALimitThatCannotHoldIsNeverSilent(t *testing.T) {
	admin := newClient(t, host.Options{})
	ana := admin.as("ana")
	private, undone := api.Sharing{Readers: []string{}}, api.Sharing{Readers: []string{}, Writers: []string{"*"}}
	if got := admin.absorb(api.AbsorbRequest{Facts: []string{"Nobody's"}, Filing: api.Filing{Sharing: private}}); len(got.Decisions[0].Warnings) != 1 {
		t.Errorf("got %+v", got)
	}
	ana.absorb(api.AbsorbRequest{Facts: []string{"Ana's"}, Filing: api.Filing{Sharing: api.Sharing{Writers: []string{"*"}}}})
	if got := ana.remember("", "Ana's"); !got.Decisions[0].Stored {
		t.Errorf("a private fact passes for a duplicate of an open one: %+v", got)
	}
	_, ownerless := try(ana, api.Update, api.UpdateRequest{ID: 1, Sharing: private})
	_, patched := try(ana, api.Update, api.UpdateRequest{ID: 2, Sharing: undone})
	_, absorbed := try(ana, api.Absorb, api.AbsorbRequest{Facts: []string{"More"}, Filing: api.Filing{Sharing: undone}})
	if blamedField(ownerless) != "readers" || blamedField(patched) != "writers" || blamedField(absorbed) != "writers" {
		t.Errorf("got %v; %v; %v", ownerless, patched, absorbed)
	}
}
