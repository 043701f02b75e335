package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/store"
)

// An absorption is a request to absorb or create, which has passed every check that needs no snapshot.
type absorption struct {
	host.Call
	request absorbRequest
	base    absorb.Call // without its facts
	profile *profiler
	began   time.Time
	// policy, unless nil, is shared with the other entries of a batch's plan.
	policy *host.Policy

	// These are set once it is admitted.
	facts      []string   // without their secrets
	redacted   [][]string // the kinds of secret in each fact, or in what they share
	embeddings []memory.Embedding
}

// absorbRequest is what the receipt of an absorb or a create hashes.
type absorbRequest struct {
	api.AbsorbRequest
	// Explicit stores each fact as it is.
	Explicit bool `json:"explicit,omitempty"`
}

// absorbFacts stores the facts in one commit, exactly once for a key.
func absorbFacts(ctx context.Context, c host.Call, r api.AbsorbRequest) (api.Absorbed, error) {
	return runAbsorb(ctx, c, absorbRequest{AbsorbRequest: r})
}

func runAbsorb(ctx context.Context, c host.Call, r absorbRequest) (api.Absorbed, error) {
	a, err := newAbsorption(c, r)
	if err != nil {
		return api.Absorbed{}, err
	}
	run := a.commit
	if r.DryRun {
		run = a.dryRun
	}
	receipt, err := run(ctx)
	if err != nil {
		return api.Absorbed{}, err
	}
	return a.reply(ctx, receipt), nil
}

func newAbsorption(c host.Call, r absorbRequest) (*absorption, error) {
	if err := checkLifetime(c, r.Lifetime); err != nil {
		return nil, err
	}
	if err := r.Metadata.CheckGiven(); err != nil {
		return nil, err
	}
	if r.OnSimilar == "" && r.OnSimilarThreshold != nil {
		return nil, memory.Invalid("on_similar_threshold", "needs on_similar")
	}
	project, err := c.Projects.Named(r.Project, r.Metadata)
	if err != nil {
		return nil, err
	}
	access, err := newAccess(c.Caller, r.Sharing)
	if err != nil {
		return nil, err
	}
	if err := c.Tags.Check(memory.OwnTags(r.Tags, r.Metadata.Type(), project)); err != nil {
		return nil, err
	}
	return &absorption{Call: c, request: r, profile: &profiler{store: c.DB}, began: time.Now(), base: absorb.Call{
		Project: project, Source: r.Source, Context: r.Context, Access: access, Explicit: r.Explicit, Similarity: r.Similarity,
		Labels: memory.Labels{Tags: memory.DistinctTags(r.Tags), Metadata: r.Metadata},
	}}, nil
}

func (a *absorption) commit(ctx context.Context) (absorbReceipt, error) {
	w, end, err := a.BeginWrite(a.request.Key, "absorb", api.Hashed(a.request))
	if err != nil {
		return absorbReceipt{}, err
	}
	defer end()
	if err := a.prepare(ctx); err != nil {
		return absorbReceipt{}, err
	}
	receipt, err := commitJudged(ctx, w, newJudging(a.Call, a.profile), a.plan)
	if w.Landed() {
		a.Events.Absorbed(receipt.Outcomes)
	}
	if err == nil {
		enrichOutcomes(ctx, a.Call, w, receipt.Outcomes)
		a.RemoveOverdue(ctx)
	}
	return receipt, err
}

func (a *absorption) dryRun(ctx context.Context) (absorbReceipt, error) {
	leave, err := a.AdmitRead()
	if err != nil {
		return absorbReceipt{}, err
	}
	defer leave()
	snapshot, err := a.Snapshot(ctx)
	if err != nil {
		return absorbReceipt{}, err
	}
	if err := a.prepare(ctx); err != nil {
		return absorbReceipt{}, err
	}
	return planJudged(ctx, newJudging(a.Call, a.profile), snapshot, a.plan)
}

// prepare does the slow work, which waits for admission: it takes the secrets out, and embeds.
func (a *absorption) prepare(ctx context.Context) error {
	if err := a.redact(); err != nil {
		return err
	}
	if a.Embedder != nil {
		defer a.profile.phase("embed")(1)
	}
	a.embeddings = a.Embeddings(ctx, api.Each(a.facts, a.base.Labels.Metadata.Passage))
	return nil
}

func (a *absorption) redact() (err error) {
	var shared secrets.Redactor
	a.base.Source, a.base.Context = shared.Clipped(a.base.Source, memory.MaxSourceChars), shared.Clipped(a.base.Context, memory.MaxContextChars)
	if a.base.Labels, err = shared.Labels(a.base.Labels); err != nil {
		return err
	}
	for i, fact := range a.request.Facts {
		own := secrets.Redactor{Kinds: slices.Clone(shared.Kinds)}
		if fact, err = own.Content(fmt.Sprintf("facts[%d]", i), fact); err != nil {
			return err
		}
		a.facts, a.redacted = append(a.facts, fact), append(a.redacted, own.Kinds)
	}
	return nil
}

func (a *absorption) plan(snapshot *corpus.Snapshot, ask func(judge.Pair) judge.Answer) (store.Change, absorbReceipt, error) {
	call := withFacts(a.Call, snapshot, a.base, a.facts, a.embeddings)
	call.Judge = ask
	if err := a.complete(snapshot, &call); err != nil {
		return store.Change{}, absorbReceipt{}, err
	}
	warnings, err := holdToTypedTags(&call)
	if err != nil {
		return store.Change{}, absorbReceipt{}, err
	}
	records, outcomes, err := absorb.Plan(snapshot, call)
	a.stamp(snapshot, &records, outcomes, call.Now)
	warnings = append(warnings, metadataWarnings(a.request.Metadata, a.request.Metadata)...)
	if limitsInVain(a.request.Sharing, call.Access) {
		warnings = append(warnings, "readers and writers have no effect: "+openToAll)
	}
	for i := range outcomes {
		outcomes[i].Warnings = warnings
		if kinds := a.redacted[i]; len(kinds) > 0 {
			outcomes[i].Redacted, outcomes[i].Reason = kinds, outcomes[i].Reason+"; "+secrets.Note(kinds)
		}
	}
	return store.Change{Records: records}, newAbsorbReceipt(outcomes, records, time.Since(a.began)), err
}

// complete adds what depends on the store's modules and clock.
func (a *absorption) complete(snapshot *corpus.Snapshot, call *absorb.Call) (err error) {
	// Not with the other checks: a key that has a receipt must replay, and 0.1.0 took such lists.
	if err := checkAgreement(a.request.Sharing); err != nil && call.Access.Owner != "" {
		return err
	}
	if call.ExpiresAt, err = expiry(a.request.Lifetime, a.Source.Now()); err != nil {
		return err
	}
	policy := cmp.Or(a.policy, a.Policy(snapshot))
	for i := 0; i < len(call.Facts) && call.Project == ""; i++ {
		fact := &call.Facts[i]
		m := &memory.Memory{Content: fact.Text, Source: call.Source, CreatedAt: call.Now, Labels: call.Labels}
		if fact.Project, fact.Rules, err = policy.File(m, a.request.Origin, call.Now); err != nil {
			return err
		}
	}
	return nil
}

// metadataWarnings is about a memory's metadata, of which the caller gave all or a part.
func metadataWarnings(whole, given memory.Metadata) []string {
	warnings := slices.Concat(whole.TaskWarnings(), given.ImageWarnings(), given.DocumentWarnings(), given.StructuredWarnings(), whole.TurnWarnings(given))
	if warning := given.OccurredAtWarning(); warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings
}

// withFacts is callOn with facts. Vectors that do not fit the store's are left out:
// the facts are then stored without, for a worker with its model to fill in.
func withFacts(c host.Call, snapshot *corpus.Snapshot, call absorb.Call, texts []string, embeddings []memory.Embedding) absorb.Call {
	call.Facts = api.Each(texts, func(text string) absorb.Fact { return absorb.Fact{Text: text} })
	if embeddings != nil && c.CheckModel(snapshot, embeddings[0][0]) == nil {
		call.Model = c.Embedder.Name()
		for i, embedding := range embeddings {
			call.Facts[i].Embedding = embedding
		}
	}
	return callOn(c, snapshot, call)
}

// callOn completes a call with what holds for any plan on that snapshot.
func callOn(c host.Call, snapshot *corpus.Snapshot, call absorb.Call) absorb.Call {
	call.Caller, call.Now, call.Model = c.Caller, memory.Timestamp(time.Now()), cmp.Or(snapshot.Head().Model, call.Model)
	call.Modules = c.Policy(snapshot).Gates()
	if floors, calibrated := model.FloorsOf(call.Model); calibrated {
		call.Floor, call.RelatedFloor = &floors.Judged, floors.Related
	}
	return call
}
