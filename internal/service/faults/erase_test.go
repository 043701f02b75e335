package faults

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

const erasedName = "zebulon"

func (w worker) erase() error {
	_, err := api.EraseSubject.Call(w.t.Context(), w.As(admin, name), api.EraseRequest{Name: erasedName})
	return err
}

// tell stores a fact with the subject's own token. A later one supersedes it.
func (w worker) tell(number int) {
	w.t.Helper()
	caller := memory.Caller{Subject: erasedName, Label: erasedName, Role: memory.RoleWrite, AllStores: true}
	filing := api.Filing{Context: "a call of " + erasedName, Metadata: memory.StoredMetadata(`{"claim_key":"room"}`)}
	_, err := api.Absorb.Call(w.t.Context(), w.As(caller, name), api.AbsorbRequest{Facts: []string{fmt.Sprint(erasedName, " is in room ", number)}, Filing: filing})
	check(w.t, err)
}

// withSubject gives the subject versions in a displaced generation and in the present one, of which one is now another's.
func (w world) withSubject() worker {
	actor := w.worker()
	actor.tell(1)
	actor.tell(2)
	actor.mustImport(store.Replace, "Refunds take five days")
	actor.tell(3)
	actor.tell(4)
	page, err := api.List.Call(w.t.Context(), actor.As(admin, name), api.ListRequest{Limit: 1})
	check(w.t, err)
	changed, err := api.Update.Call(w.t.Context(), actor.As(admin, name), api.UpdateRequest{ID: page.Memories[0].ID, Content: new("Bob is in room 4")})
	check(w.t, err)
	_, err = api.Update.Call(w.t.Context(), actor.As(admin, name), api.UpdateRequest{ID: changed.Memory.ID, Sharing: api.Sharing{Subjects: []string{"bob"}}})
	check(w.t, err)
	actor.tell(5)
	return actor
}

func (w world) wantErased() {
	w.t.Helper()
	for _, table := range []string{"memweir_records", "memweir_receipts"} {
		rows, err := w.Run(w.t.Context(), store.Statement{SQL: "SELECT * FROM " + table})
		check(w.t, err)
		for _, row := range rows {
			if text := fmt.Sprint(row); strings.Contains(text, erasedName) || strings.Contains(text, commit.KeyPrefix(erasedName)) {
				w.t.Errorf("%s still has %s", table, text)
			}
		}
	}
}

func TestARepeatFinishesAnErasureWhicheverRequestFails(t *testing.T) {
	for seed, backEnd := range storetest.BackEnds {
		t.Run(backEnd, func(t *testing.T) {
			t.Parallel()
			var want reference
			inWorld(t, backEnd, func(w world) {
				actor := w.withSubject()
				actor.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
					want.writes = append(want.writes, statement.Write)
					return storetest.None
				})
				check(t, actor.erase())
			})
			mishaps := want.mishaps()
			if !long {
				rand.New(rand.NewPCG(uint64(seed), 0)).Shuffle(len(mishaps), func(i, j int) { mishaps[i], mishaps[j] = mishaps[j], mishaps[i] })
				mishaps = mishaps[:map[bool]int{true: 20, false: 1}[backEnd == "sqlite"]]
			}
			for _, m := range mishaps {
				t.Run(m.String(), func(t *testing.T) { inWorld(t, backEnd, func(w world) { w.eraseDespite(m) }) })
			}
		})
	}
}

func (w world) eraseDespite(m mishap) {
	actor := w.withSubject()
	actor.conn.Follow(trial{world: w, mishap: m}.rule(actor.conn))
	if actor.erase() == nil {
		w.wantErased()
	}
	actor.conn.Follow(nil)
	if m.arrival == beforeRetry {
		actor.conn.Deliver(w.t.Context())
	}
	fresh := w.worker()
	fresh.wantSound()
	check(w.t, fresh.erase())
	actor.conn.Deliver(w.t.Context())
	w.wantErased()
	actor.wantLive("Refunds take five days", "Bob is in room 4")
	fresh.wantSound()
}

func TestAnErasureClaimsNoSuccessThatARaceHasSpoilt(t *testing.T) {
	for what, race := range map[string]struct {
		times int
		run   func(w worker, n int)
		want  error
	}{
		"a write":        {1, func(w worker, n int) { w.tell(10 + n) }, nil},
		"endless writes": {20, func(w worker, n int) { w.tell(10 + n) }, api.ErrConflict},
		"an undo": {1, func(w worker, _ int) {
			_, err := api.UndoImport.Call(w.t.Context(), w.As(admin, name), api.UndoRequest{Force: true})
			check(w.t, err)
		}, api.ErrConflict},
		"an import": {1, func(w worker, _ int) {
			im, err := store.New(w.conn, false).BeginImport(w.t.Context(), store.Append, time.Hour)
			check(w.t, err)
			staged := &memory.Memory{ID: 99, Content: "staged", Access: memory.Access{Subjects: []string{erasedName}}}
			check(w.t, errors.Join(im.Stage(w.t.Context(), memory.Records{Memories: []*memory.Memory{staged}}), im.Flush(w.t.Context())))
			im.Published() // It only stops the heartbeat, as a kill would.
		}, store.ErrImportInProgress},
	} {
		t.Run(what, func(t *testing.T) {
			inWorld(t, "sqlite", func(w world) {
				actor, rival, runs := w.withSubject(), w.worker(), 0
				actor.conn.Follow(func(n int, statement store.Statement) storetest.Fault {
					// Each look at the store begins with its imports.
					if strings.Contains(statement.SQL, "'stalled'") && n > 1 && runs < race.times {
						runs++
						race.run(rival, runs)
					}
					return storetest.None
				})
				if err := actor.erase(); !errors.Is(err, race.want) || runs == 0 {
					w.t.Fatalf("got %v after %d races, want %v", err, runs, race.want)
				}
				if actor.conn.Follow(nil); race.want != nil {
					w.expireLeases()
					check(w.t, actor.erase())
				}
				w.wantErased()
			})
		})
	}
}
