package admin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/importer"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
)

// mergeAttempts bounds how often a merge starts over because others wrote its memories meanwhile.
const mergeAttempts = 5

var errOvertaken = fmt.Errorf("others keep storing this file's memories, so the merge is still %w", api.ErrInProgress)

// importFile validates the whole file, stages it under the import lease, and publishes
// it with one commit. Readers see all of it or none.
func importFile(ctx context.Context, c host.Call, request api.ImportRequest) (api.ImportReport, error) {
	if _, err := c.Projects.Named(request.Project, memory.Metadata{}); err != nil {
		return api.ImportReport{}, err
	}
	file, opened := request.File.(*transfer.File)
	if !opened {
		var err error
		if file, err = (transfer.Options{DateOrder: request.DateOrder}).Open(request.File.Contents()); err != nil {
			return api.ImportReport{}, err
		}
		defer file.Close()
	}
	request.Subjects = slices.Compact(slices.Sorted(slices.Values(request.Subjects)))
	job := &importJob{Call: c, request: request, strategy: store.Strategy(request.Strategy), file: file}
	report, err := job.admitAndRun(ctx)
	if err != nil {
		return report, err
	}
	// These may quote the file, so they stay out of the receipt.
	report.Problems, report.Notes = job.plan.Problems(), job.plan.Notes()
	for what, names := range map[string][]string{"removes": report.ModulesRemoved, "restores": report.ModulesRestored} {
		if len(names) > 0 {
			report.Notes = append(report.Notes, fmt.Sprintf("The replace %s these modules: %s.", what, strings.Join(names, ", ")))
		}
	}
	slices.Sort(report.Notes)
	return report, nil
}

// An importJob is one import on its way.
type importJob struct {
	host.Call
	request  api.ImportRequest
	strategy store.Strategy
	file     *transfer.File

	// These are set once the file is validated. choose selects what to write into a store, and returns how many new ids that needs.
	plan   importPlan
	choose func(context.Context, *corpus.Snapshot) (int64, error)
	extras importer.Extras
}

// An importPlan is an importer.Plan or importer.Turns.
type importPlan interface {
	Selected() int
	Number(first int64) (next int64, err error)
	Emit(context.Context, func(memory.Records) error) (api.ImportCounts, error)
	Overtaken(since *corpus.Snapshot) func(*corpus.Snapshot) bool
	Problems() []api.ImportProblem
	Notes() []string
}

// admitAndRun counts a dry run as a read.
func (j *importJob) admitAndRun(ctx context.Context) (_ api.ImportReport, err error) {
	var w *commit.Write
	var end func()
	if j.request.DryRun {
		end, err = j.AdmitRead()
	} else {
		w, end, err = j.BeginWrite(j.request.Key, "import", []any{api.Hashed(j.request), j.file.Digest()})
	}
	if err != nil {
		return api.ImportReport{}, err
	}
	defer end()
	if err := j.validate(ctx); err != nil {
		return api.ImportReport{}, err
	}
	if j.request.DryRun {
		return j.dryRun(ctx)
	}
	report, err := j.run(ctx, w)
	record(ctx, j.Call, w, "import", "%s, %d memories written, %d replaced", j.strategy, report.Written, report.Replaced)
	return report, err
}

func (j *importJob) validate(ctx context.Context) error {
	snapshot, err := j.Snapshot(ctx)
	if err != nil {
		return err
	}
	policy, now := j.Policy(snapshot), memory.Timestamp(time.Now())
	if j.file.Header().Conversations {
		j.planTurns(policy, now)
		return nil
	}
	plan, err := importer.Validate(ctx, j.file, importer.Options{
		Strategy: j.strategy, SkipInvalid: j.request.SkipInvalid, Now: now, Tags: j.Tags, Redact: secrets.RedactRecords,
		Admit: func(m *memory.Memory) error { return j.admit(m, policy, now) },
	})
	if err != nil {
		return err
	}
	j.plan, j.extras = plan, plan.Extras
	j.choose = func(_ context.Context, snapshot *corpus.Snapshot) (int64, error) { return plan.Select(snapshot), nil }
	return nil
}

// admit files an imported memory, and holds it to the rules of any other write.
func (j *importJob) admit(m *memory.Memory, policy *host.Policy, now time.Time) (err error) {
	if m.Project, err = j.projectOf(m, policy, now); err != nil {
		return err
	}
	if len(m.Subjects) == 0 {
		m.Subjects = j.request.Subjects
	}
	if !m.ExpiresAt.IsZero() && m.State() == memory.Active && !m.IsActivity() {
		if err := j.CheckTTL("expires_at"); err != nil {
			return err
		}
	}
	if err := j.Tags.Check(memory.OwnTags(m.Tags, m.Type(), m.Project)); err != nil {
		return err
	}
	return m.Metadata.CheckReserved()
}

func (j *importJob) projectOf(m *memory.Memory, policy *host.Policy, now time.Time) (string, error) {
	if m.Project == "" && j.file.Header().Native {
		return j.request.Project, nil // it was resolved when it was first written
	}
	named, err := j.Projects.Named(m.Project, m.Metadata)
	if project := cmp.Or(named, j.request.Project); project != "" {
		return project, err
	}
	project, _, err := policy.File(m, j.request.Origin, now)
	return project, err
}

func (j *importJob) report(snapshot *corpus.Snapshot) api.ImportReport {
	report := api.ImportReport{Strategy: j.request.Strategy, Format: j.file.Header().Format, DryRun: j.request.DryRun}
	if j.strategy == store.Replace {
		report.Replaced = snapshot.Len()
	}
	if j.strategy == store.Replace && j.file.Header().Native {
		report.ModulesRestored = j.extras.Modules
		for _, module := range snapshot.Modules("") {
			if !slices.Contains(j.extras.Modules, module.Name) {
				report.ModulesRemoved = append(report.ModulesRemoved, module.Name)
			}
		}
	}
	return report
}

func (j *importJob) dryRun(ctx context.Context) (api.ImportReport, error) {
	snapshot, err := j.Snapshot(ctx)
	if err != nil {
		return api.ImportReport{}, err
	}
	if _, err := j.choose(ctx, snapshot); err != nil {
		return api.ImportReport{}, err
	}
	if _, err := j.plan.Number(snapshot.Head().NextID); err != nil {
		return api.ImportReport{}, err
	}
	report := j.report(snapshot)
	report.ImportCounts, err = j.plan.Emit(ctx, func(memory.Records) error { return nil })
	return report, err
}

func (j *importJob) run(ctx context.Context, w *commit.Write) (report api.ImportReport, err error) {
	if j.request.Key != "" {
		if report, done, err := j.replay(ctx, w); done || err != nil {
			return report, err
		}
	}
	if _, err := j.DB.Sweep(ctx, store.StaleImportAge, store.UndoWindow); err != nil {
		j.Log.WarnContext(ctx, "could not sweep before the import", "store", j.Name, "error", err)
	}
	for range mergeAttempts {
		if report, err = j.attempt(ctx, w); !errors.Is(err, errOvertaken) {
			break
		}
	}
	return report, err
}

// replay returns the report in the receipt of the write's key, if there is one.
func (j *importJob) replay(ctx context.Context, w *commit.Write) (report api.ImportReport, done bool, err error) {
	refreshed, err := j.Refresh(ctx, w.Key())
	receipt, done := refreshed.Receipts[w.Key()]
	if done {
		report, err = commit.ResultIn[api.ImportReport](receipt, w)
	}
	return report, done, err
}

func (j *importJob) attempt(ctx context.Context, w *commit.Write) (api.ImportReport, error) {
	staging, err := j.DB.BeginImport(ctx, j.strategy, j.ImportLease)
	if err != nil {
		return api.ImportReport{}, nothingImported{err}
	}
	report, doubtful, err := j.stageAndPublish(ctx, w, staging)
	if err == nil {
		return report, nil
	}
	// Once the import is killed, its commit cannot land. So the receipt then settles the doubt.
	killed := staging.End(ctx) == nil
	if killed && doubtful {
		report, done, checkErr := j.replay(context.WithoutCancel(ctx), w)
		if done {
			return report, checkErr
		}
		doubtful = checkErr != nil
	}
	if doubtful {
		return api.ImportReport{}, err
	}
	if !killed {
		return api.ImportReport{}, fmt.Errorf("%w; its lease holds the store for up to %s more", nothingImported{err}, j.ImportLease)
	}
	return api.ImportReport{}, nothingImported{err}
}

// stageAndPublish says, with an error, whether the import may have been published all the same.
func (j *importJob) stageAndPublish(ctx context.Context, w *commit.Write, staging *store.Import) (_ api.ImportReport, doubtful bool, _ error) {
	refreshed, err := j.Refresh(ctx)
	if err != nil {
		return api.ImportReport{}, false, err
	}
	snapshot := refreshed.Snapshot
	nextID, err := j.number(ctx, snapshot)
	if err != nil {
		return api.ImportReport{}, false, err
	}
	report := j.report(snapshot)
	if err := j.stage(ctx, snapshot, staging, &report); err != nil {
		return api.ImportReport{}, false, err
	}
	overtaken := j.plan.Overtaken(snapshot)
	report, err = commit.Do(ctx, w, func(now *corpus.Snapshot) (store.Change, api.ImportReport, error) {
		if overtaken(now) {
			return store.Change{}, report, errOvertaken
		}
		return store.Change{Publish: staging, NextID: nextID}, report, nil
	})
	if err == nil && j.request.Key == "" {
		staging.Published()
	} else if err == nil {
		_ = staging.End(ctx) // the receipt may be that of another import with this key
	}
	return report, errors.Is(err, store.ErrOutcomeUnknown), err
}

// number gives the plan its ids. Unless it is a replace, they are reserved by a commit, as others go on writing.
func (j *importJob) number(ctx context.Context, snapshot *corpus.Snapshot) (nextID int64, err error) {
	count, err := j.choose(ctx, snapshot)
	if err != nil {
		return 0, err
	}
	first := snapshot.Head().NextID
	if j.strategy == store.Replace || count == 0 {
		return j.plan.Number(first)
	}
	first, err = commit.Internal(ctx, j.Queue, func(now *corpus.Snapshot) (store.Change, int64, error) {
		first := now.Head().NextID
		next, err := j.plan.Number(first)
		return store.Change{NextID: next}, first, err
	})
	if err != nil {
		return 0, err
	}
	return j.plan.Number(first) // the plan that landed need not be the last one made
}

// nothingImported is a failure after which the store is known to show none of the file.
type nothingImported struct{ cause error }

func (e nothingImported) Error() string {
	if errors.Is(e.cause, store.ErrOutcomeUnknown) {
		return "nothing was imported: the database did not answer"
	}
	return "nothing was imported: " + e.cause.Error()
}

func (e nothingImported) Unwrap() error {
	if errors.Is(e.cause, store.ErrOutcomeUnknown) {
		return store.ErrPassing
	}
	return e.cause
}
