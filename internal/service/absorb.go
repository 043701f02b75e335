package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/store"
)

// MaxFacts is the most facts that one absorb takes.
const MaxFacts = 100

// An AbsorbRequest is facts to remember, all filed alike. Receipts hold the hash of
// its JSON, so a new field must be omitted when it is not set.
type AbsorbRequest struct {
	// Key makes a repeat return the first result. Without one, each call is a new write.
	Key      string          `json:"-"`
	Facts    []string        `json:"facts"`
	Project  string          `json:"project,omitempty"`
	Source   string          `json:"source,omitempty"`
	Context  string          `json:"context,omitempty"`
	Tags     []string        `json:"tags,omitempty"`
	Metadata memory.Metadata `json:"metadata"`
	Hints    Hints           `json:"-"` // where a repeat comes from does not make it another request
	Sharing
	Lifetime
	absorb.Similarity
	// Explicit is set by Create.
	Explicit bool `json:"explicit,omitempty"`
	// DryRun says what would happen, and writes nothing.
	DryRun bool `json:"-"`
}

// An AbsorbResult says what became of each fact. A repeat of the key gets an equal one.
type AbsorbResult struct {
	Project  string           `json:"project,omitempty"` // of the first fact
	Outcomes []absorb.Outcome `json:"outcomes"`          // in the order of the facts
	// Took is the time until the commit was planned, as the receipt is part of that commit.
	Took time.Duration `json:"took"`
	// Profile is of this call, and is not kept.
	Profile []Phase `json:"-"`
}

// An absorbReceipt keeps the outcomes' reasons apart. They may quote a memory, so a purge removes them.
type absorbReceipt struct {
	AbsorbResult
	Prose struct {
		About   []int64  `json:"about"`
		Reasons []string `json:"reasons"`
	} `json:"prose"`
}

func newAbsorbReceipt(result AbsorbResult, records memory.Records) absorbReceipt {
	r := absorbReceipt{AbsorbResult: result}
	records.EachID(func(id *int64) { r.Prose.About = append(r.Prose.About, *id) })
	for i, outcome := range r.Outcomes {
		r.Prose.About, r.Prose.Reasons = append(r.Prose.About, outcome.MemoryID), append(r.Prose.Reasons, outcome.Reason)
		r.Outcomes[i].Reason = ""
	}
	slices.Sort(r.Prose.About)
	r.Prose.About = slices.Compact(r.Prose.About)
	return r
}

func (r absorbReceipt) result(profile *profiler) AbsorbResult {
	for i, reason := range r.Prose.Reasons {
		r.Outcomes[i].Reason = reason
	}
	r.Profile = profile.phases
	return r.AbsorbResult
}

// Count returns the number of facts with that action.
func (r AbsorbResult) Count(action absorb.Action) (count int) {
	for _, outcome := range r.Outcomes {
		if outcome.Action == action {
			count++
		}
	}
	return count
}

// MemoryIDs returns the new memories' ids, ascending. It is never nil.
func (r AbsorbResult) MemoryIDs() []int64 {
	ids := []int64{}
	for _, outcome := range r.Outcomes {
		if outcome.Stored {
			ids = append(ids, outcome.MemoryID)
		}
	}
	return ids
}

// Absorb stores the facts in one commit, exactly once for a key.
func (s *Service) Absorb(ctx context.Context, caller memory.Caller, storeName string, request AbsorbRequest) (AbsorbResult, error) {
	began := time.Now()
	st, err := s.open(caller, storeName, memory.RoleWrite)
	if err != nil {
		return AbsorbResult{}, err
	}
	call, err := s.absorbCall(st, caller, request)
	if err != nil {
		return AbsorbResult{}, err
	}
	profile := &profiler{store: st.store}
	var facts []string
	var redacted [][]string
	var embeddings []memory.Embedding
	admitted := func() (err error) { // the slow work
		if facts, redacted, err = redactCall(&call, request.Facts); err != nil {
			return err
		}
		embeddings = s.profiledEmbeddings(ctx, profile, facts)
		return nil
	}
	plan := func(snapshot *corpus.Snapshot, ask func(judge.Pair) judge.Answer) (store.Change, absorbReceipt, error) {
		call.Judge = ask
		call, err := s.completeCall(st, snapshot, s.withFacts(st, call, snapshot, facts, embeddings), request)
		if err != nil {
			return store.Change{}, absorbReceipt{}, err
		}
		records, outcomes, err := absorb.Plan(snapshot, call)
		annotate(outcomes, redacted, request.warnings(call.Access))
		result := AbsorbResult{Project: cmp.Or(call.Project, call.Facts[0].Project), Outcomes: outcomes, Took: time.Since(began)}
		return store.Change{Records: records}, newAbsorbReceipt(result, records), err
	}
	if request.DryRun {
		receipt, err := read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) (absorbReceipt, error) {
			if err := admitted(); err != nil {
				return absorbReceipt{}, err
			}
			return rehearse(ctx, s.newHearing(st, profile), snapshot, plan)
		})
		return receipt.result(profile), err
	}
	w, err := s.beginWrite(st, caller, request.Key, "absorb", request)
	if err != nil {
		return AbsorbResult{}, err
	}
	defer w.end()
	if err := admitted(); err != nil {
		return AbsorbResult{}, err
	}
	receipt, err := commitJudged(ctx, w, s.newHearing(st, profile), plan)
	if err != nil {
		return AbsorbResult{}, err
	}
	if w.landed {
		st.observer.Absorbed(receipt.Outcomes)
	}
	return receipt.result(profile), nil
}

// annotate gives each outcome its kinds of secret, and the call's warnings.
func annotate(outcomes []absorb.Outcome, redacted [][]string, warnings []string) {
	for i := range outcomes {
		outcomes[i].Warnings = warnings
		if kinds := redacted[i]; len(kinds) > 0 {
			outcomes[i].Redacted, outcomes[i].Reason = kinds, outcomes[i].Reason+"; "+RedactionNote(kinds)
		}
	}
}

func (r AbsorbRequest) warnings(access memory.Access) []string {
	warnings := r.Metadata.TaskWarnings()
	if warning := r.Metadata.OccurredAtWarning(); warning != "" {
		warnings = append(warnings, warning)
	}
	if r.inVain(access) {
		warnings = append(warnings, "readers and writers have no effect: "+openToAll)
	}
	return warnings
}

func (s *Service) profiledEmbeddings(ctx context.Context, profile *profiler, texts []string) []memory.Embedding {
	if s.embedder != nil {
		defer profile.phase("embed")(1)
	}
	return s.embeddings(ctx, texts)
}

// absorbCall validates a request. The call has a project only if the request names one.
func (s *Service) absorbCall(st *openStore, caller memory.Caller, request AbsorbRequest) (absorb.Call, error) {
	if err := s.checkAbsorb(request); err != nil {
		return absorb.Call{}, err
	}
	project, err := st.projects.Named(request.Project, request.Metadata)
	access, accessErr := request.access(caller)
	err = cmp.Or(err, accessErr, s.tags.Check(memory.OwnTags(request.Tags, request.Metadata.Type(), project)))
	return absorb.Call{
		Caller: caller, Project: project, Source: request.Source, Context: request.Context, Access: access, Explicit: request.Explicit,
		Similarity: request.Similarity,
		Labels:     memory.Labels{Tags: memory.DistinctTags(request.Tags), Metadata: request.Metadata},
	}, err
}

// completeCall adds what depends on the store's modules and clock.
func (s *Service) completeCall(st *openStore, snapshot *corpus.Snapshot, call absorb.Call, request AbsorbRequest) (_ absorb.Call, err error) {
	// Not with the other checks: a key that has a receipt must replay, and 0.1.0 took such lists.
	if err := request.checkAgreement(); err != nil && call.Access.Owner != "" {
		return call, err
	}
	if call.ExpiresAt, err = request.end(st.source.Now()); err == nil {
		err = s.policy(st, snapshot).fileFacts(call, request.Hints)
	}
	if err == nil && call.Explicit {
		return withTypedTag(call, cmp.Or(call.Project, call.Facts[0].Project))
	}
	return call, err
}

func (s *Service) checkAbsorb(r AbsorbRequest) error {
	if len(r.Facts) == 0 || len(r.Facts) > MaxFacts {
		return memory.Invalid("facts", "must have 1 to %d entries, not %d", MaxFacts, len(r.Facts))
	}
	checks := []error{
		memory.CheckText("source", r.Source, 0, memory.MaxSourceChars),
		memory.CheckText("context", r.Context, 0, memory.MaxContextChars),
		r.check(s.allowTTL),
		r.Metadata.CheckGiven(),
		r.Hints.check(),
		r.Similarity.Check(),
		memory.TagPolicy{}.Check(r.Tags),
	}
	for i, fact := range r.Facts {
		checks = append(checks, memory.CheckText(fmt.Sprintf("facts[%d]", i), fact, 1, memory.MaxContentChars))
	}
	return cmp.Or(checks...)
}

// withFacts completes the call for one plan. Vectors that do not fit the store's
// are left out: the facts are then stored without, for a worker with its model to fill in.
func (s *Service) withFacts(st *openStore, call absorb.Call, snapshot *corpus.Snapshot, texts []string, embeddings []memory.Embedding) absorb.Call {
	call.Facts = make([]absorb.Fact, len(texts))
	usable := embeddings != nil && s.checkModel(snapshot, embeddings[0][0]) == nil
	for i, text := range texts {
		call.Facts[i].Text = text
		if usable {
			call.Facts[i].Embedding = embeddings[i]
		}
	}
	if usable {
		call.Model = s.embedder.Name()
	}
	return s.callOn(st, snapshot, call)
}

// callOn completes a call with what holds for any plan on that snapshot.
func (s *Service) callOn(st *openStore, snapshot *corpus.Snapshot, call absorb.Call) absorb.Call {
	call.Now, call.Model = memory.Timestamp(time.Now()), cmp.Or(snapshot.Head().Model, call.Model)
	call.Modules = s.policy(st, snapshot).gates()
	if floors, calibrated := model.FloorsOf(call.Model); calibrated {
		call.Floor, call.RelatedFloor = &floors.Judged, floors.Related
	}
	return call
}
