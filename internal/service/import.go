package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/importer"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
)

// mergeAttempts bounds how often a merge starts over because others wrote its memories meanwhile.
const mergeAttempts = 5

var errOvertaken = fmt.Errorf("others keep storing this file's memories, so the merge is still %w", ErrInProgress)

// An ImportRequest brings a file into a store.
type ImportRequest struct {
	File     *transfer.File `json:"-"`
	Strategy store.Strategy `json:"strategy"`
	// Project files the memories that name none.
	Project     string `json:"project,omitempty"`
	Hints       Hints  `json:"-"` // where a repeat comes from does not make it another request
	SkipInvalid bool   `json:"skip_invalid,omitempty"`
	DryRun      bool   `json:"-"`
	// Key makes a repeat return the first report, and write nothing.
	Key string `json:"-"`
	// Progress, if set, is told how many of the memories to write are staged.
	Progress func(done, total int) `json:"-"`
}

// An ImportReport says what an import did, or with DryRun would do.
type ImportReport struct {
	Strategy store.Strategy `json:"strategy"`
	Format   string         `json:"format"`
	DryRun   bool           `json:"dry_run"`
	importer.Counts
	// Replaced counts the memories that a replace displaced.
	Replaced int `json:"replaced"`
	// Unscored counts the memories written without a vector, which a worker with the store's model fills in. A dry run embeds nothing, and leaves it 0.
	Unscored int `json:"unscored"`
	// ModulesRemoved and ModulesRestored name the modules that a replace by our own export takes away and brings.
	ModulesRemoved  []string           `json:"modules_removed,omitempty"`
	ModulesRestored []string           `json:"modules_restored,omitempty"`
	Problems        []importer.Problem `json:"problems,omitempty"`
	Notes           []string           `json:"notes,omitempty"`
}

// Import validates the whole file, stages it under the import lease, and publishes
// it with one commit. Readers see all of it or none.
func (s *Service) Import(ctx context.Context, caller memory.Caller, storeName string, request ImportRequest) (ImportReport, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return ImportReport{}, err
	}
	w, leave, err := s.admitImport(st, caller, request)
	if err != nil {
		return ImportReport{}, err
	}
	defer leave()
	plan, err := s.validateImport(ctx, st, caller, request)
	if err != nil {
		return ImportReport{}, err
	}
	job := &importJob{service: s, store: st, request: request, plan: plan}
	var report ImportReport
	if request.DryRun {
		report, err = job.rehearse(ctx)
	} else {
		report, err = job.run(ctx, w)
	}
	// These may quote the file, so they stay out of the receipt.
	report.Problems, report.Notes = plan.Problems(), plan.Notes()
	for what, names := range map[string][]string{"removes": report.ModulesRemoved, "restores": report.ModulesRestored} {
		if len(names) > 0 {
			report.Notes = append(report.Notes, fmt.Sprintf("The replace %s these modules: %s.", what, strings.Join(names, ", ")))
		}
	}
	slices.Sort(report.Notes)
	return report, err
}

// admitImport comes before the file is read. A dry run counts as a read, and has no write.
func (s *Service) admitImport(st *openStore, caller memory.Caller, request ImportRequest) (w *write, leave func(), err error) {
	if request.DryRun {
		return nil, s.reads.leave, s.reads.enter()
	}
	if w, err = s.beginWrite(st, caller, request.Key, "import", []any{request, request.File.Digest()}); err != nil {
		return nil, nil, err
	}
	return w, w.end, nil
}

func (s *Service) validateImport(ctx context.Context, st *openStore, caller memory.Caller, request ImportRequest) (*importer.Plan, error) {
	if request.Strategy != store.Append && request.Strategy != store.Merge && request.Strategy != store.Replace {
		return nil, memory.Invalid("strategy", "must be append, merge or replace")
	}
	if _, err := st.projects.Named(request.Project, memory.Metadata{}); err != nil {
		return nil, err
	}
	snapshot, err := s.snapshot(ctx, st)
	if err != nil {
		return nil, err
	}
	rules, now := s.policy(st, snapshot), memory.Timestamp(time.Now())
	file := func(m *memory.Memory) (string, error) {
		project, _, err := rules.file(caller, m, request.Hints, now)
		return project, err
	}
	return importer.Validate(ctx, request.File, importer.Options{
		Strategy: request.Strategy, SkipInvalid: request.SkipInvalid, Now: now,
		Admit:  func(m *memory.Memory) error { return s.admitImported(st, request, m, file) },
		Redact: redactImported,
	})
}

// admitImported holds an imported memory to the rules of any other write.
func (s *Service) admitImported(st *openStore, request ImportRequest, m *memory.Memory, file func(*memory.Memory) (string, error)) error {
	project, err := st.projects.Named(m.Project, m.Metadata)
	if project = cmp.Or(project, request.Project); project == "" && !request.File.Header().Native {
		project, err = file(m)
	}
	if m.Project == "" && request.File.Header().Native {
		project, err = request.Project, nil // it was resolved when it was first written
	}
	m.Project = project
	if !m.ExpiresAt.IsZero() && m.State() == memory.Active {
		err = cmp.Or(err, Lifetime{ExpiresAt: m.ExpiresAt}.check(s.allowTTL))
	}
	return cmp.Or(err, s.tags.Check(memory.OwnTags(m.Tags, m.Type(), project)), m.Metadata.CheckReserved())
}

// An importJob is one validated import.
type importJob struct {
	service *Service
	store   *openStore
	request ImportRequest
	plan    *importer.Plan
}

func (j *importJob) report(snapshot *corpus.Snapshot) ImportReport {
	report := ImportReport{Strategy: j.request.Strategy, Format: j.request.File.Header().Format, DryRun: j.request.DryRun}
	if j.request.Strategy == store.Replace {
		report.Replaced = snapshot.Len()
	}
	if j.request.Strategy == store.Replace && j.request.File.Header().Native {
		report.ModulesRestored = j.plan.Modules
		for _, module := range snapshot.Modules("") {
			if !slices.Contains(j.plan.Modules, module.Name) {
				report.ModulesRemoved = append(report.ModulesRemoved, module.Name)
			}
		}
	}
	return report
}

func (j *importJob) rehearse(ctx context.Context) (ImportReport, error) {
	snapshot, err := j.service.snapshot(ctx, j.store)
	if err != nil {
		return ImportReport{}, err
	}
	j.plan.Select(snapshot)
	if _, err := j.plan.Number(snapshot.Head().NextID); err != nil {
		return ImportReport{}, err
	}
	report := j.report(snapshot)
	report.Counts, err = j.plan.Emit(ctx, func(memory.Records) error { return nil })
	return report, err
}

func (j *importJob) run(ctx context.Context, w *write) (report ImportReport, err error) {
	if j.request.Key != "" {
		if report, done, err := replay[ImportReport](ctx, w); done || err != nil {
			return report, err
		}
	}
	if _, err := j.store.store.Sweep(ctx, store.StaleImportAge, store.UndoWindow); err != nil {
		j.service.log.WarnContext(ctx, "could not sweep before the import", "store", j.store.name, "error", err)
	}
	for range mergeAttempts {
		if report, err = j.attempt(ctx, w); !errors.Is(err, errOvertaken) {
			break
		}
	}
	return report, err
}

func (j *importJob) attempt(ctx context.Context, w *write) (ImportReport, error) {
	staging, err := j.store.store.BeginImport(ctx, j.request.Strategy, j.service.importLease)
	if err != nil {
		return ImportReport{}, nothingImported{writeFailure(j.store, err)}
	}
	report, doubtful, err := j.stageAndPublish(ctx, w, staging)
	if err == nil {
		return report, nil
	}
	// Once the import is killed, its commit cannot land. So the receipt then settles the doubt.
	killed := staging.End(ctx) == nil
	if killed && doubtful {
		report, done, checkErr := replay[ImportReport](context.WithoutCancel(ctx), w)
		if done {
			return report, checkErr
		}
		doubtful = checkErr != nil
	}
	if doubtful {
		return ImportReport{}, err
	}
	if !killed {
		return ImportReport{}, fmt.Errorf("%w; its lease holds the store for up to %s more", nothingImported{err}, j.service.importLease)
	}
	return ImportReport{}, nothingImported{err}
}

// stageAndPublish says, with an error, whether the import may have been published all the same.
func (j *importJob) stageAndPublish(ctx context.Context, w *write, staging *store.Import) (_ ImportReport, doubtful bool, _ error) {
	refreshed, err := j.store.source.Refresh(ctx, nil)
	if err != nil {
		return ImportReport{}, false, unavailable(ctx, j.store, err)
	}
	snapshot := refreshed.Snapshot
	nextID, err := j.number(ctx, snapshot)
	if err != nil {
		return ImportReport{}, false, err
	}
	report := j.report(snapshot)
	if err := j.stage(ctx, snapshot, staging, &report); err != nil {
		return ImportReport{}, false, err
	}
	overtaken := j.plan.Overtaken(snapshot)
	report, err = commit(ctx, w, func(now *corpus.Snapshot) (store.Change, ImportReport, error) {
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
	count, first := j.plan.Select(snapshot), snapshot.Head().NextID
	if j.request.Strategy == store.Replace || count == 0 {
		return j.plan.Number(first)
	}
	first, err = commitInternal(ctx, j.store, func(now *corpus.Snapshot) (store.Change, int64, error) {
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
