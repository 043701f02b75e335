package auth

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/audit"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// A worker has a connection of its own to the auth store, and the token "filed" in its file.
type worker struct {
	*testing.T
	Directory
	conn *storetest.Conn
}

func newWorker(t *testing.T, inner store.Conn) worker {
	conn := storetest.Wrap(inner)
	shared := NewShared(store.New(conn, false), slog.New(slog.DiscardHandler))
	t.Cleanup(func() { must(0, shared.Close()) })
	return worker{t, Directory{must(Open(write(t, newPath(t), fileFor("filed", `["default"]`)), nil)), shared}, conn}
}

// onTwoWorkers runs a test in a bubble, on the nth back end, or on all if n is negative.
func onTwoWorkers(t *testing.T, n int, test func(t *testing.T, a, b worker)) {
	run := func(t *testing.T, location string) {
		storetest.InBubble(t, location, func(t *testing.T, conn store.Conn) { test(t, newWorker(t, conn), newWorker(t, conn)) })
	}
	if n < 0 {
		storetest.Each(t, run)
	} else {
		storetest.Sample(t, n, run)
	}
}

func (w worker) create(label string) string {
	return must(w.Create(w.Context(), memory.Admin(), Grant{Stores: anyGrant.Stores, Label: label})).Secret
}

func (w worker) revoke(label string) { must(w.Revoke(w.Context(), memory.Admin(), label)) }

// want checks a lookup's error code, and lets the work that it started end or block.
func (w worker) want(token string, want api.Code) {
	w.Helper()
	if _, err := w.Lookup(w.Context(), token); (err == nil) != (want == works) || err != nil && api.CodeOf(err) != want {
		w.Fatalf("got %v, want %q", err, want)
	}
	synctest.Wait()
}

const works api.Code = ""

func (w worker) exec(statements ...string) {
	for _, sql := range statements {
		must(w.conn.Exec(w.Context(), sql))
	}
}

func (w worker) actions() []string {
	page := must(audit.Page(w.Context(), []audit.Trail{w.Shared.Trail()}, memory.Admin(), api.AuditRequest{Limit: 100}))
	return api.Each(page.Events, func(e api.Event) string { return e.Action })
}

func always(fault storetest.Fault) storetest.Rule {
	return func(int, store.Statement) storetest.Fault { return fault }
}

func TestATokenWorksAtOnceAndItsRevocationSpreads(t *testing.T) {
	onTwoWorkers(t, -1, func(t *testing.T, a, b worker) {
		b.want("unknown", api.BadToken)
		token := a.create("ci") // in the same tick of the clock as that poll
		b.want(token, works)
		a.want(token, works)
		a.revoke("ci")
		a.want(token, api.BadToken)
		time.Sleep(freshFor + 1)
		b.want(token, api.BadToken)
	})
}

func TestHangingUpDoesNotSkipThePoll(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, b worker) {
		token := a.create("ci")
		b.want(token, works)
		a.revoke("ci")
		time.Sleep(OutageGrace / 2)
		b.conn.Follow(func(int, store.Statement) storetest.Fault { time.Sleep(pollWait - 1); return storetest.None })
		gone, hangUp := context.WithCancel(t.Context())
		hangUp()
		if _, err := b.Lookup(gone, token); err == nil {
			t.Error("a revoked token works")
		}
	})
}

func TestCallsShareQueries(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, b worker) {
		const seconds = 10
		token := a.create("ci")
		b.want(token, works)
		for bearer, most := range map[string]int{"filed": 0, token: seconds, "bad": pollBurst + seconds*int(time.Second)/int(pollSpacing) + 1} {
			b.conn.Follow(nil)
			var calls sync.WaitGroup
			for i := range seconds * 200 {
				calls.Go(func() {
					sent := bearer
					if bearer == "bad" {
						sent = fmt.Sprint(i)
					}
					if _, err := b.Lookup(t.Context(), sent); errors.Is(err, ErrBadToken) != (bearer == "bad") {
						t.Errorf("%.5s: %v", bearer, err)
					}
				})
				time.Sleep(5 * time.Millisecond)
			}
			calls.Wait()
			requests, writes := b.conn.Counts()
			if t.Logf("%.5s: %d requests", bearer, requests); requests > most || writes > 0 {
				t.Errorf("%d writes; want none, and at most %d requests", writes, most)
			}
		}
	})
}

func TestKnownTokensOutliveTheStoreForAShortTime(t *testing.T) {
	for n, fault := range []storetest.Fault{storetest.Busy, storetest.LoseRequest, storetest.Hang} {
		onTwoWorkers(t, n, func(t *testing.T, a, b worker) {
			token, revoked := a.create("ci"), a.create("old")
			b.want(token, works)
			began := time.Now()
			b.conn.Follow(always(fault))
			a.revoke("old")
			var waited time.Duration
			for ; time.Since(began) <= OutageGrace; time.Sleep(freshFor / 2) {
				asked := time.Now()
				b.want(token, works)
				waited += time.Since(asked)
			}
			if waited > pollWait {
				t.Errorf("%s: calls waited for %v in all", fault, waited)
			}
			b.want(token, api.StoreUnavailable)
			b.want("unknown", api.StoreUnavailable)
			b.want("filed", works)
			b.conn.Follow(nil)
			b.want(revoked, api.BadToken)
			b.want(token, works)
		})
	}
}

func TestTokensExpire(t *testing.T) {
	onTwoWorkers(t, 1, func(t *testing.T, a, b worker) {
		grant := Grant{Stores: anyGrant.Stores, ExpiresAt: time.Now().Add(time.Hour)}
		tokens := []string{must(a.Create(t.Context(), memory.Admin(), grant)).Secret, must(Create(b.File.path, grant))}
		for _, step := range []struct {
			wait time.Duration
			code api.Code
		}{{time.Hour - 1, works}, {1, api.BadToken}} {
			time.Sleep(step.wait)
			for _, token := range tokens {
				b.want(token, step.code)
			}
		}
		_, err := a.Create(t.Context(), memory.Admin(), grant)
		wantError(t, err, "expires_at: must be in the future")
	})
}

func TestUseIsNotedOnceAnHour(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, b worker) {
		token := a.create("ci")
		a.conn.Follow(nil)
		for range 3 * 12 {
			a.want(token, works)
			b.want(token, works)
			time.Sleep(5 * time.Minute)
		}
		_, first := a.conn.Counts()
		_, second := b.conn.Counts()
		if age := time.Since(must(b.List(t.Context(), memory.Admin()))[1].LastUsedAt); first+second != 3 || age != time.Hour {
			t.Errorf("%d writes in three hours, and the last use is %v ago", first+second, age)
		}
	})
}

func TestANoteOfUseNeverUndoesARevocation(t *testing.T) {
	onTwoWorkers(t, 3, func(t *testing.T, a, b worker) {
		beforeFirstWrite := func(w worker, slipIn func()) {
			slipIn = sync.OnceFunc(slipIn)
			w.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
				if statement.Write {
					slipIn()
				}
				return storetest.None
			})
		}
		notedLate, notedEarly := a.create("late"), a.create("early")
		beforeFirstWrite(b, func() { a.revoke("late") })
		b.want(notedLate, works)
		beforeFirstWrite(a, func() { b.want(notedEarly, works) })
		a.revoke("early")
		time.Sleep(freshFor + 1)
		b.want(notedLate, api.BadToken)
		b.want(notedEarly, api.BadToken)
		if got := a.actions(); len(got) != 4 {
			t.Errorf("the trail has %q", got)
		}
	})
}

// slowReplies returns each reply only after a while, by when it may be out of date.
type slowReplies struct{ store.Conn }

func (c slowReplies) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	rows, err := c.Conn.Run(ctx, statement)
	if !statement.Write {
		time.Sleep(freshFor / 10)
	}
	return rows, err
}

func TestAReloadUnderWayDoesNotUndoARevocation(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, _ worker) {
		w := newWorker(t, slowReplies{a.conn})
		token := w.create("ci")
		c := must(w.Shared.Latest(t.Context(), HashOf(token)))
		time.Sleep(reloadAfter + time.Second)
		go func() { _, _ = w.Lookup(t.Context(), "unknown") }()
		synctest.Wait()
		must(0, w.Shared.Revoke(t.Context(), c, "token_revoked", "test"))
		time.Sleep(freshFor / 5)
		w.want(token, api.BadToken)
	})
}

func TestChangesSurviveAFaultAtEachRequest(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, b worker) {
		for _, fault := range storetest.Faults {
			for n, requests := 1, 1; n <= requests; n++ {
				before := len(b.actions())
				a.conn.Fail(n, fault)
				token := a.create("ci")
				a.revoke("ci")
				requests, _ = a.conn.Counts()
				a.conn.Deliver(t.Context())
				b.want(token, api.BadToken)
				if added := len(b.actions()) - before; added != 2 {
					t.Fatalf("%s at request %d: %d events", fault, n, added)
				}
			}
		}
	})
}

func TestWorkersFollowARestoredDatabase(t *testing.T) {
	for writesSince := range 4 { // The list ends before, at and after the last Seq that b has seen.
		onTwoWorkers(t, 0, func(t *testing.T, a, b worker) {
			kept := a.create("kept")
			a.exec("CREATE TABLE memweir_copy AS SELECT * FROM memweir_entries")
			lost := a.create("lost")
			b.want(kept, works)
			b.want("unknown", api.BadToken)
			a.exec("DELETE FROM memweir_entries", "INSERT INTO memweir_entries SELECT * FROM memweir_copy", "DROP TABLE memweir_copy")
			a.revoke("kept")
			for range writesSince {
				a.create("new")
			}
			time.Sleep(freshFor + 1)
			b.want(kept, api.BadToken)
			b.want(lost, api.BadToken)
		})
	}
}

func TestAWorkerThatMissedATombstoneReloads(t *testing.T) {
	onTwoWorkers(t, 2, func(t *testing.T, a, b worker) {
		token := a.create("ci")
		b.want(token, works)
		a.revoke("ci")
		a.create("later")
		time.Sleep(tombstoneLife)
		must(0, a.Shared.Sweep(t.Context()))
		if must(a.Shared.Latest(t.Context(), HashOf(token))).Hash != "" {
			t.Error("the tombstone is still there")
		}
		b.want(token, api.BadToken)
	})
}

func TestCloseEndsAPoll(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, _ worker) {
		a.conn.Follow(always(storetest.Hang))
		go func() { _, _ = a.Lookup(t.Context(), "unknown") }()
		synctest.Wait()
		began := time.Now()
		must(0, a.Shared.Close())
		a.want("unknown", api.StoreUnavailable)
		if requests, _ := a.conn.Counts(); requests != 1 || time.Since(began) > 0 {
			t.Errorf("%d requests, and it took %v", requests, time.Since(began))
		}
	})
}

func TestABrokenFileDoesNotStopARevocation(t *testing.T) {
	onTwoWorkers(t, 0, func(t *testing.T, a, _ worker) {
		token := a.create("ci")
		write(t, a.File.path, "{")
		a.revoke("ci")
		a.want(token, api.BadToken)
	})
}
