package filesync

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
)

const (
	// pollTime is the pause between passes while some path cannot be watched.
	pollTime = 5 * time.Second
	// The pause after a failed pass doubles from firstRetry to lastRetry.
	firstRetry = time.Second
	lastRetry  = 30 * time.Second
)

// Watch syncs, and does so again whenever files change, until the context ends. It shows the first pass, and those
// that have news. It warns once of each trouble that it rides out: a store that is down, or a folder that must be polled.
// Any other error ends it. Force and Adopt hold for the first complete pass only.
func (s Sync) Watch(ctx context.Context, show func(Report) error, warn func(error)) error {
	w := &watch{Sync: s, show: show, warn: warn, retry: firstRetry}
	for ctx.Err() == nil {
		if err := w.cycle(ctx); err != nil {
			return err
		}
	}
	return nil
}

// A watch is what lasts from one pass to the next.
type watch struct {
	Sync
	show func(Report) error
	warn func(error)

	retry   time.Duration
	last    *Report // of the last pass, if that was complete
	trouble string
}

// cycle runs a pass, and waits for a reason to run another. The pass sets its own watches, each before it reads that
// directory. So no change falls between two passes, and no watch is left on a folder that has moved.
func (w *watch) cycle(ctx context.Context) error {
	changes := newWatcher(w.Paths)
	defer changes.close()
	w.visit = changes.add
	report, failure := w.Run(ctx)
	if report.Changed() || failure == nil && (w.last == nil || !sameProblems(*w.last, report)) {
		if err := w.show(report); err != nil {
			return err
		}
	}
	var pause time.Duration
	switch {
	case ctx.Err() != nil:
		return nil
	case failure == nil:
		w.Force, w.Adopt, w.retry, w.last = false, false, firstRetry, &report
		if failure = changes.trouble; failure != nil || changes.missing {
			pause = pollTime
		}
	case mayPass(failure):
		pause, w.retry, w.last = w.retry, min(2*w.retry, lastRetry), nil
	default:
		return failure
	}
	if trouble := fmt.Sprint(failure); trouble != w.trouble {
		if w.trouble = trouble; failure != nil {
			w.warn(failure)
		}
	}
	changes.await(ctx, pause)
	return nil
}

// sameProblems reports whether two passes failed on the same paths, and skipped the same, for the same reasons.
func sameProblems(a, b Report) bool {
	problems := func(r Report) []Outcome {
		return slices.DeleteFunc(slices.Clone(r.Files), func(o Outcome) bool { return o.Action != Failed && o.Action != Skipped })
	}
	return slices.EqualFunc(problems(a), problems(b), func(a, b Outcome) bool { return a.Path == b.Path && a.Reason == b.Reason })
}

// mayPass reports whether an error may go away with no change to the command.
func mayPass(err error) bool {
	code := api.CodeOf(err)
	return code.IsFault() || code == api.InProgress || code == api.ImportInProgress
}
