package service_test

import (
	"errors"
	"testing"

	"github.com/memweir/memweir/internal/service"
)

func TestNarrowingTheReadersShutsTheWritersOut(t *testing.T) {
	everyone, bob, carol := []string{"*"}, []string{"bob"}, []string{"carol"}
	for name, test := range map[string]struct {
		before   service.Sharing
		readers  []string
		bobStays bool
	}{
		"shared to private":     {service.Sharing{Readers: everyone, Writers: everyone}, []string{}, false},
		"shared to one":         {service.Sharing{Readers: everyone, Writers: everyone}, carol, false},
		"a writer, to private":  {service.Sharing{Writers: bob}, []string{}, false},
		"a reader who is taken": {service.Sharing{Readers: bob, Writers: bob}, carol, false},
		"a reader is added":     {service.Sharing{Writers: bob}, carol, true},
	} {
		c := newClient(t, service.Options{}).as("ana")
		c.absorb(service.AbsorbRequest{Facts: []string{"First version"}, Sharing: test.before})
		_, err := c.svc.Update(t.Context(), c.caller, "default", service.UpdateRequest{ID: 1, Content: new("Second version")})
		c.check(err)
		_, err = c.svc.Update(t.Context(), c.caller, "default", service.UpdateRequest{ID: 2, Sharing: service.Sharing{Readers: test.readers}})
		c.check(err)
		for _, id := range []int64{1, 2} {
			if _, err := c.svc.Get(t.Context(), c.as("bob").caller, "default", id); errors.Is(err, service.ErrNotFound) == test.bobStays {
				t.Errorf("%s: bob's get of %d gives %v", name, id, err)
			}
		}
	}
}

func TestALimitThatCannotHoldIsNeverSilent(t *testing.T) {
	admin := newClient(t, service.Options{})
	ana := admin.as("ana")
	private, undone := service.Sharing{Readers: []string{}}, service.Sharing{Readers: []string{}, Writers: []string{"*"}}
	if got := admin.absorb(service.AbsorbRequest{Facts: []string{"Nobody's"}, Sharing: private}); len(got.Outcomes[0].Warnings) != 1 {
		t.Errorf("got %+v", got)
	}
	ana.absorb(service.AbsorbRequest{Facts: []string{"Ana's"}, Sharing: service.Sharing{Writers: []string{"*"}}})
	if got := ana.remember("", "Ana's"); !got.Outcomes[0].Stored {
		t.Errorf("a private fact passes for a duplicate of an open one: %+v", got)
	}
	_, ownerless := ana.svc.Update(t.Context(), ana.caller, "default", service.UpdateRequest{ID: 1, Sharing: private})
	_, patched := ana.svc.Update(t.Context(), ana.caller, "default", service.UpdateRequest{ID: 2, Sharing: undone})
	_, absorbed := ana.svc.Absorb(t.Context(), ana.caller, "default", service.AbsorbRequest{Facts: []string{"More"}, Sharing: undone})
	if blamedField(ownerless) != "readers" || blamedField(patched) != "writers" || blamedField(absorbed) != "writers" {
		t.Errorf("got %v; %v; %v", ownerless, patched, absorbed)
	}
}
