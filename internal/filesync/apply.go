package filesync

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/memweir/memweir/internal/api"
)

// inFlight requests keep the cores busy with embedding, and share commits.
const inFlight = 4

// apply stores before it retires, so that an interrupted sync has lost nothing.
func (p *pass) apply(ctx context.Context) error {
	if err := each(ctx, p, p.puts, p.store); err != nil {
		return err
	}
	return each(ctx, p, p.dueRemovals(), p.retire)
}

// each runs a step for every item, and reports its outcome. It stops at the first error that is not about one file.
func each[T any](ctx context.Context, p *pass, items []T, step func(context.Context, T) (Outcome, error)) error {
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(inFlight)
	var mu sync.Mutex // guards done and the report
	done := 0
	for _, item := range items {
		group.Go(func() error {
			if err := stopped.Err(); err != nil {
				return err
			}
			outcome, err := step(ctx, item) // One that has begun is seen through, so that its outcome is known.
			if isAboutFile(err) {
				outcome.Action, outcome.Reason = Failed, err.Error()
			} else if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			p.report.add(outcome)
			if done++; p.Progress != nil {
				p.Progress(done, len(items))
			}
			return nil
		})
	}
	return group.Wait()
}

func (p *pass) store(ctx context.Context, u *put) (Outcome, error) {
	outcome := Outcome{Path: u.source.spell(u.path), Key: u.request.DocumentKey}
	stored, err := api.StoreDocument.Call(ctx, p.Client, u.request)
	if err != nil {
		return outcome, err
	}
	u.stored = &stored
	switch {
	case !stored.Changed:
		outcome.Action = Unchanged
	case slices.ContainsFunc(p.byKey[stored.Key], func(d api.Document) bool { return d.Project == stored.Project }):
		outcome.Action = Updated
	default:
		outcome.Action = Added
	}
	outcome.Project, outcome.Redacted, outcome.Warnings = string(stored.Project), stored.Redacted, stored.Warnings
	outcome.Fragments = &Fragments{stored.Added, stored.Unchanged, stored.Superseded, stored.Retired}
	return outcome, nil
}

// dueRemovals leaves out the documents that a put has written over, those whose heir was not stored, and those
// whose file is back: an editor that saves by renaming leaves a moment without it.
func (p *pass) dueRemovals() (due []removal) {
	present := map[*source]tree{}
	for _, r := range p.removals {
		d := r.document
		holds := func(u *put) bool { return u.stored != nil && u.stored.Key == d.Key && u.stored.Project == d.Project }
		if slices.ContainsFunc(p.claimed[d.Key], holds) || r.heir != nil && (r.heir.stored == nil || holds(r.heir)) {
			continue
		}
		if r.heir == nil || r.heir.path != r.path {
			if _, walked := present[r.source]; !walked {
				present[r.source] = r.source.walk(nil)
			}
			if now := present[r.source]; slices.Contains(now.files, r.path) || now.mayHold(r.path) {
				continue
			}
		}
		due = append(due, r)
	}
	return due
}

func (p *pass) retire(ctx context.Context, r removal) (outcome Outcome, err error) {
	d := r.document
	outcome = Outcome{Action: Retired, Path: r.source.spell(r.path), Key: d.Key, Project: string(d.Project), Reason: r.reason}
	if !p.DryRun {
		_, err = api.DeleteDocument.Call(ctx, p.Client, api.DeleteDocumentRequest{DocumentKey: d.Key, Project: string(d.Project), RootID: d.RootID})
	}
	if api.CodeOf(err) == api.NotFound {
		outcome.Action, outcome.Reason, err = Skipped, "someone else has just changed or retired its document", nil
	}
	return outcome, err
}
