package admin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/audit"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const (
	// erasuresPerCommit stubs usually fit a commit. A batch that does not is halved.
	erasuresPerCommit = 1000
	// maxEraseRounds bounds how often an erasure goes after what was written while it ran.
	maxEraseRounds = 5
)

var beyondErasure = []string{
	"backups, exports and other copies of the database, such as the .format-N.bak file that a migration leaves",
	"the snapshot files of other machines and users, each until memweir next searches this store there",
	"a database host's point-in-time recovery, such as D1's Time Travel",
	"what was sent to an LLM or embedding provider, or to a client",
	"other stores, logs, and the tokens files of other machines",
	"other memories that only mention the person",
	"the names of projects, and other callers' idempotency keys, where they hold the name",
}

var (
	errReplacedDuringErasure = fmt.Errorf("%w: the store was replaced just now, so the erasure is not complete; repeat it", api.ErrConflict)
	errStillWritten          = fmt.Errorf("%w: memories about the subject are still being written; stop the writer, and repeat the erasure", api.ErrConflict)
)

// An erasure is one request to destroy all about a subject.
type erasure struct {
	host.Call
	subject string
	dryRun  bool
	now     time.Time
	head    store.Head // as it began
	report  api.Erased
}

// eraseSubject succeeds only once it has read the store and found nothing about the subject. Each step leaves
// what the later ones are found by, so that repeating the request finishes one that was cut short:
//
//  1. The tokens, so that the subject's own writes stop.
//  2. The displaced generations, which are also searched by the present one's texts.
//  3. The present generation, again and again until nothing is left.
//  4. This machine's snapshot files, and the unused space and the log of a local file.
func eraseSubject(ctx context.Context, c host.Call, r api.EraseRequest) (api.Erased, error) {
	if !r.DryRun && c.DB.ReadOnly() {
		return api.Erased{}, api.ErrReadOnly
	}
	leave, err := admitErasure(c, r)
	if err != nil {
		return api.Erased{}, err
	}
	defer leave()
	e := erasure{Call: c, subject: r.Name, dryRun: r.DryRun, now: memory.Timestamp(time.Now()), report: api.Erased{DryRun: r.DryRun, NotReached: beyondErasure}}
	if err := e.run(ctx); err != nil {
		return api.Erased{}, api.WithKey(err, "") // an erasure takes no key, and is safe to repeat
	}
	for _, ids := range []*[]int64{&e.report.Shared, &e.report.Reassigned, &e.report.Mentions} {
		*ids = api.OrEmpty(slices.Compact(slices.Sorted(slices.Values(*ids))))
	}
	e.report.TokensRevoked, e.report.TokensLeft = api.OrEmpty(e.report.TokensRevoked), api.OrEmpty(e.report.TokensLeft)
	return e.report, nil
}

func admitErasure(c host.Call, r api.EraseRequest) (leave func(), err error) {
	if r.DryRun {
		return c.AdmitRead()
	}
	_, leave, err = c.BeginWrite("", "erase", nil)
	return leave, err
}

func (e *erasure) run(ctx context.Context) error {
	plan, err := e.planPresent(ctx)
	if err != nil {
		return err
	}
	if err := e.revokeTokens(ctx); err != nil {
		return err
	}
	if err := e.eraseDisplaced(ctx, plan); err != nil {
		return err
	}
	if e.dryRun {
		e.count(plan)
		e.findMentions(plan)
		return nil
	}
	err = e.erasePresent(ctx, plan)
	left := e.Source.RemoveFiles(e.head) // also after a failure, for what it has destroyed so far
	if err != nil {
		return err
	}
	e.ForgetQueries()
	detail := fmt.Sprintf("memories %d, replaced %d, tokens %d", e.report.Memories, e.report.Replaced, len(e.report.TokensRevoked))
	audit.OfStore(e.DB).Record(ctx, e.Log, api.Event{Action: "erase", By: e.Caller.Name(), Stores: []string{e.Name}, Detail: detail})
	if err := errors.Join(left, e.vacuum(ctx)); err != nil {
		const message = "the subject is erased, but the database's file or a snapshot file may still hold its bytes; repeat the erasure"
		return &api.Error{Code: api.StoreUnavailable, Message: message, Cause: fmt.Errorf("%s: %w", message, err)}
	}
	return nil
}

// vacuum includes the auth store, if that is another one and exists.
func (e *erasure) vacuum(ctx context.Context) error {
	if err := e.DB.Vacuum(ctx); err != nil || e.Tokens.Shared == nil {
		return err
	}
	switch head, err := e.Tokens.Shared.DB().Head(ctx); {
	case errors.Is(err, store.ErrMissing), errors.Is(err, store.ErrNoSchema):
		return nil
	case err != nil, head.Store == e.head.Store:
		return err
	}
	return e.Tokens.Shared.DB().Vacuum(ctx)
}

func (e *erasure) revokeTokens(ctx context.Context) error {
	tokens := auth.Erasure{Admin: e.Caller, Store: e.Name, Subject: e.subject, DryRun: e.dryRun}
	if ids, err := e.Tokens.EraseFromFile(tokens); err != nil {
		e.Log.WarnContext(ctx, "could not remove an erased subject's tokens from the tokens file", "ids", ids, "error", err)
		e.report.TokensLeft = ids
	} else {
		e.report.TokensRevoked = ids
	}
	if e.Tokens.Shared == nil {
		return nil
	}
	ids, err := e.Tokens.Shared.Erase(ctx, tokens)
	e.report.TokensRevoked = append(e.report.TokensRevoked, ids...)
	return err
}

// planPresent first makes sure that no import has rows which the snapshot lacks.
func (e *erasure) planPresent(ctx context.Context) (*erasePlan, error) {
	if err := e.clearImports(ctx); err != nil {
		return nil, err
	}
	refreshed, err := e.Refresh(ctx)
	if err != nil {
		return nil, err
	}
	if head := refreshed.Snapshot.Head(); e.head == (store.Head{}) {
		e.head = head
	} else if head.Since != e.head.Since {
		return nil, errReplacedDuringErasure
	}
	history, err := e.DB.HistoryNaming(ctx, e.head.Generation, e.subject)
	if err != nil {
		return nil, e.Unavailable(ctx, err)
	}
	return planErasure(refreshed.Snapshot, e.subject, history, nil), nil
}

func (e *erasure) clearImports(ctx context.Context) error {
	if e.dryRun {
		return nil
	}
	imports, err := e.DB.Imports(ctx)
	if err != nil {
		return e.Unavailable(ctx, err)
	}
	if slices.ContainsFunc(imports, func(i store.ImportStatus) bool { return i.State == "running" }) {
		return fmt.Errorf("%w; it may hold the subject, so erase once it has ended", store.ErrImportInProgress)
	}
	_, err = e.DB.Sweep(ctx, 0, store.UndoWindow)
	return err
}

func (e *erasure) erasePresent(ctx context.Context, plan *erasePlan) (err error) {
	write := func(purge memory.Purge) error {
		_, err := commit.Internal(ctx, e.Queue, func(snapshot *corpus.Snapshot) (store.Change, api.None, error) {
			if snapshot.Head().Since != e.head.Since {
				return store.Change{}, api.None{}, errReplacedDuringErasure
			}
			return store.Change{Records: stubs(snapshot, purge)}, api.None{}, nil
		})
		return err
	}
	for range maxEraseRounds {
		e.count(plan)
		if err := e.apply(ctx, e.head.Generation, plan, write); err != nil {
			return err
		}
		if plan, err = e.planPresent(ctx); err != nil {
			return err
		}
		if plan.empty() {
			e.findMentions(plan)
			return nil
		}
	}
	return errStillWritten
}

func (e *erasure) eraseDisplaced(ctx context.Context, present *erasePlan) error {
	generations, err := e.DB.Generations(ctx)
	if err != nil {
		return e.Unavailable(ctx, err)
	}
	for _, g := range generations {
		records, err := e.DB.Displaced(ctx, g.Number)
		if err != nil {
			return e.Unavailable(ctx, err)
		}
		history, err := e.DB.HistoryNaming(ctx, g.Number, e.subject)
		if err != nil {
			return e.Unavailable(ctx, err)
		}
		if err := e.eraseIn(ctx, g.Number, planErasure(corpus.Of(records), e.subject, history, present.copies())); err != nil {
			return err
		}
	}
	return nil
}

// eraseIn is for a displaced generation. If an undo brings that back meanwhile, the next planPresent fails.
func (e *erasure) eraseIn(ctx context.Context, generation int64, plan *erasePlan) error {
	snapshot := plan.snapshot
	for _, id := range plan.ids {
		if snapshot.Get(id).State() != memory.Purged {
			e.report.Replaced++
		}
	}
	if e.dryRun {
		return nil
	}
	return e.apply(ctx, generation, plan, func(purge memory.Purge) error {
		records := stubs(snapshot, purge)
		err := e.DB.RewriteDisplaced(ctx, generation, records)
		if err == nil {
			snapshot = snapshot.With(records)
		}
		return err
	})
}

// apply takes a function that stores the stubs of a purge. A stub stays about the subject until its traces are gone.
// No write changes a stub, so none adds a trace meanwhile.
func (e *erasure) apply(ctx context.Context, generation int64, plan *erasePlan, write func(memory.Purge) error) error {
	for ids := range slices.Chunk(plan.ids, erasuresPerCommit) {
		purge := memory.Purge{IDs: ids, At: e.now, By: e.Caller.Name(), Subject: e.subject, Unfinished: true}
		if err := inHalves(purge, write); err != nil {
			return err
		}
		if err := e.DB.PurgeInPlace(ctx, generation, purge); err != nil {
			return err
		}
		purge.Unfinished = false
		if err := inHalves(purge, write); err != nil {
			return err
		}
	}
	for _, id := range slices.Sorted(maps.Keys(plan.reassigned)) {
		if err := e.DB.EraseRevisions(ctx, generation, id, e.subject); err != nil {
			return err
		}
	}
	return e.DB.DeleteReceipts(ctx, generation, commit.KeyPrefix(e.subject))
}

// inHalves splits a purge for as long as it is too large to write.
func inHalves(purge memory.Purge, write func(memory.Purge) error) error {
	if err := write(purge); len(purge.IDs) == 1 || !errors.Is(err, store.ErrTooLarge) {
		return err
	}
	for purge.IDs = range slices.Chunk(purge.IDs, (len(purge.IDs)+1)/2) {
		if err := inHalves(purge, write); err != nil {
			return err
		}
	}
	return nil
}

// count adds a plan for the present generation to the report.
func (e *erasure) count(plan *erasePlan) {
	r, images := &e.report, map[memory.Blob]bool{}
	for _, id := range plan.ids {
		m := plan.snapshot.Get(id)
		switch {
		case m.State() == memory.Purged:
			continue
		case m.IsTurn():
			r.Turns++
		case m.IsRoot():
			r.Documents++
		}
		r.Memories++
		for _, image := range m.Images {
			images[image.Blob] = true
		}
		if slices.ContainsFunc(m.Subjects, func(name string) bool { return name != e.subject }) {
			r.Shared = append(r.Shared, id)
		}
	}
	r.Images, r.Reassigned = r.Images+len(images), append(r.Reassigned, plan.survivors()...)
}

func (e *erasure) findMentions(plan *erasePlan) {
	for m := range plan.snapshot.All() {
		if !plan.purged[m.ID] && m.State() != memory.Purged && m.Mentions(e.subject) {
			e.report.Mentions = append(e.report.Mentions, m.ID)
		}
	}
}
