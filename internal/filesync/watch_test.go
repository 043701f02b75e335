package filesync

import (
	"context"
	"errors"
	"maps"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

// A watching is a Watch in the background, which ends with the test.
type watching struct {
	*desk
	reports  chan Report
	warnings chan error
}

func (d *desk) watch(s Sync, names ...string) watching {
	w := watching{d, make(chan Report, 100), make(chan error, 100)}
	ended := make(chan error)
	go func() {
		ended <- d.job(s, names...).Watch(d.t.Context(), func(r Report) error { w.reports <- r; return nil }, func(err error) { w.warnings <- err })
	}()
	d.t.Cleanup(func() { check(d.t, <-ended) })
	return w
}

// await reads reports until the store holds these.
func (w watching) await(want files) {
	w.t.Helper()
	for <-w.reports; !maps.Equal(w.stored(), want); {
		w.t.Logf("the store holds %v, and is to hold %v", w.stored(), want)
		<-w.reports
	}
}

func TestAWatchFollowsEditorsAndFolders(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"n/a.md": "A.", "n/keep.md": "K.", "lone/l.md": "L."})
	want := files{"a.md": "A.", "keep.md": "K.", "l.md": "L."}
	w := d.watch(Sync{}, "n", "lone/l.md")
	w.await(want)

	for _, text := range []string{"L2.", "L3."} { // The second save is of a file that the watch never saw opened.
		d.write(files{"lone/.l.md.tmp": text})
		d.move("lone/.l.md.tmp", "lone/l.md")
		want["l.md"] = text
		w.await(want)
	}
	d.write(files{"n/sub/deep/b.md": "B."})
	want["sub/deep/b.md"] = "B."
	w.await(want)

	d.move("n/sub", "n/moved")
	delete(want, "sub/deep/b.md")
	want["moved/deep/b.md"] = "B."
	w.await(want)

	d.write(files{"n/moved/deep/b.md": "B2."})
	want["moved/deep/b.md"] = "B2."
	w.await(want)

	d.remove("n/moved")
	delete(want, "moved/deep/b.md")
	w.await(want)

	d.write(files{"n/.gitignore": "a.md"})
	delete(want, "a.md")
	w.await(want)
}

func TestAWatchForcesOnlyItsFirstPass(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"n/a.md": "A."})
	w := d.watch(Sync{Force: true}, "n")
	w.await(files{"a.md": "A."})
	d.remove("n/a.md")
	if report := <-w.reports; report.Failed != 1 || report.Retired != 0 {
		t.Errorf("%+v", report)
	}
}

func TestAWatchOutlastsAnOutageButNotARefusal(t *testing.T) {
	t.Parallel()
	d := newDesk(t, files{"n/a.md": "A."})
	var failure atomic.Pointer[api.Error]
	flaky := Sync{Client: clientFunc(func(ctx context.Context, op *api.Operation, request, reply any) error {
		if err := failure.Load(); err != nil {
			return err
		}
		return d.store.Do(ctx, op, request, reply)
	})}
	failure.Store(api.ErrForbidden)
	if err := d.job(flaky, "n").Watch(t.Context(), nil, nil); !errors.Is(err, api.ErrForbidden) {
		t.Fatalf("got %v", err)
	}
	failure.Store(&api.Error{Code: api.StoreUnavailable, Message: "down"})
	w := d.watch(flaky, "n")
	<-w.warnings
	failure.Store(nil)
	w.await(files{"a.md": "A."})
}
