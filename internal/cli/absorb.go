package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

// fillTime bounds the catching up on missing vectors that follows an absorb.
const fillTime = 3 * time.Second

type absorbCmd struct {
	Facts []string `arg:"" name:"fact" help:"One fact for each argument, so quote it. - reads one from each line of stdin."`

	Project        string     `short:"p" placeholder:"NAME" help:"The project to file them under ($$MEMWEIR_PROJECT)."`
	Tags           []string   `short:"t" name:"tag" aliases:"tags" placeholder:"TAG" help:"Tags; repeat the flag, or separate them with commas."`
	Metadata       string     `placeholder:"JSON" help:"A JSON object to keep with each fact."`
	Source         string     `default:"cli" help:"Where the facts come from."`
	Context        string     `placeholder:"TEXT" help:"What was going on; kept with the decisions."`
	Type           string     `placeholder:"WORD" help:"What they are, such as todo. Only the same type can be superseded."`
	Supersedes     []memoryID `placeholder:"ID" help:"Memories that they replace."`
	ClaimKey       string     `placeholder:"KEY" help:"What they give the value of. They replace the memories with the same key."`
	Subjects       []string   `name:"subject" placeholder:"NAME" help:"Whom they are about; repeat the flag for several."`
	At             string     `placeholder:"TIME" help:"When they became true, such as 2026-03-01 or 2026-03-01T14:30:00Z. An older fact goes into history behind the current one."`
	TTL            *age       `name:"ttl" placeholder:"AGE" help:"Delete them after this long, such as 30min, 12h, 7d or 3mo (needs $$MEMWEIR_ALLOW_TTL=1)."`
	DedupThreshold *float64   `placeholder:"COSINE" help:"Skip a fact that is this close to a memory, whatever the judge would say. With --on-similar it is that flag's threshold."`
	OnSimilar      string     `placeholder:"warn|skip|merge_metadata" help:"What to do with a fact that has a cosine of 0.8 or more with a memory."`
	IdempotencyKey string     `placeholder:"KEY" help:"Makes a repeat of this command store nothing and print the same."`
	DryRun         bool       `help:"Say what would happen, and store nothing."`
}

func (*absorbCmd) Help() string {
	return `Each fact is created, skipped as a duplicate, linked to a related memory, or supersedes an old one.

Examples:

	memweir absorb "Deploys are frozen on Fridays" "Staging listens on 8080"
	memweir absorb -p billing --claim-key db "Billing runs on PostgreSQL 18"
	memweir absorb --supersedes 2 "Staging listens on 8443"
	memweir absorb --type todo --tag ops - < todos.txt`
}

type absorbReport struct {
	Project string          `json:"project,omitempty"`
	Facts   []factEvent     `json:"facts"`
	DryRun  bool            `json:"dry_run,omitempty"`
	Profile []service.Phase `json:"profile"`
}

type factEvent struct {
	Fact string `json:"fact"`
	absorb.Outcome
	// Near has the texts beside the ids.
	Near []view.Side `json:"near,omitempty"`
}

func (c *absorbCmd) Run(ctx context.Context, in *invocation) error {
	c.IdempotencyKey = cmp.Or(c.IdempotencyKey, service.NewKey()) // one for all commits, so that a retry can name it
	requests, err := c.requests(ctx, in.stdin)
	if err != nil {
		return err
	}
	if c.DryRun {
		return in.rehearse(ctx, requests)
	}
	return in.inStore(ctx, needs{writes: true, vectors: true, judges: true, freeReads: true}, func(w workspace) error {
		report, err := absorbAll(ctx, w, requests)
		if err != nil {
			return err
		}
		if err := in.printAbsorbed(report); err != nil {
			return err
		}
		in.fetchJudgeLater(w)
		c.noteOtherProjects(ctx, in, w, report.Project)
		if err := modelMismatch(ctx, w); err == nil {
			in.fillVectors(ctx, w)
			in.recheck(ctx, w)
		} else if slices.ContainsFunc(report.Facts, func(event factEvent) bool { return event.Stored }) {
			in.note("memweir: stored without vectors: %v; %s", err, mismatchAdvice)
		}
		return nil
	})
}

// noteOtherProjects explains a --supersedes that lacked its --project, as for what an agent filed under its repository.
func (c *absorbCmd) noteOtherProjects(ctx context.Context, in *invocation, w workspace, project string) {
	for _, id := range c.Supersedes {
		if old, err := w.Get(ctx, w.caller, w.store, int64(id)); err == nil && project == "" && old.Memory.Project != "" {
			in.note("To replace #%d, give --project %s, or use `%s`.", id, old.Memory.Project, in.command("update %d TEXT", id))
		}
	}
}

// rehearse is a dry run. Where the built-in store is yet to be created, an empty one stands in.
func (in *invocation) rehearse(ctx context.Context, requests []service.AbsorbRequest) error {
	work := func(w workspace) error {
		report, err := absorbAll(ctx, w, requests)
		if err != nil {
			return err
		}
		return in.printAbsorbed(report)
	}
	err := in.inStore(ctx, needs{vectors: true, judges: true}, work)
	if missing, ok := errors.AsType[missingStoreError](err); !ok || !missing.settings.BuiltIn {
		return err
	}
	scratch := *in
	if scratch.DataDir, err = os.MkdirTemp("", "memweir-dry-run-"); err != nil {
		return err
	}
	defer os.RemoveAll(scratch.DataDir)
	return scratch.inStore(ctx, needs{writes: true, vectors: true, judges: true}, work)
}

func (in *invocation) printAbsorbed(report absorbReport) error {
	return in.print(report, func(w io.Writer) {
		report.text(in, w)
		if report.DryRun {
			fmt.Fprintln(w, "A dry run: nothing was stored, and the new ids are not reserved.")
		} else if slices.ContainsFunc(report.Facts, func(event factEvent) bool { return len(event.Conflicts) > 0 }) {
			in.noteReview()
		}
		if slices.ContainsFunc(report.Facts, func(event factEvent) bool { return event.Provisional }) {
			in.note("The judge's model (%s) was not ready, so nothing was retired on its word. The facts are judged again once it is; "+
				"`memweir init --fetch-model` waits for its download.", model.DefaultJudge)
		}
	})
}

// requests splits the facts into commits.
func (c *absorbCmd) requests(ctx context.Context, stdin io.Reader) ([]service.AbsorbRequest, error) {
	metadata, err := c.metadata()
	if err != nil {
		return nil, err
	}
	facts, err := gatherFacts(ctx, c.Facts, stdin)
	if err != nil {
		return nil, err
	}
	// A later commit would retire the facts of an earlier one.
	if named, _ := metadata.Supersedes(); len(facts) > service.MaxFacts && (len(named) > 0 || metadata.ClaimKey() != "") {
		return nil, memory.Invalid("facts", "at most %d can share a claim key or supersede together, not %d", service.MaxFacts, len(facts))
	}
	if c.DryRun && len(facts) > service.MaxFacts { // A later batch would not see an earlier one.
		return nil, memory.Invalid("facts", "a dry run takes at most %d, not %d", service.MaxFacts, len(facts))
	}
	var requests []service.AbsorbRequest
	here := hints.Here(".").Hints()
	for batch := range slices.Chunk(facts, service.MaxFacts) {
		requests = append(requests, service.AbsorbRequest{
			Key: batchKey(c.IdempotencyKey, len(requests)), Facts: batch, DryRun: c.DryRun,
			Project: c.Project, Source: c.Source, Context: c.Context, Tags: c.Tags, Metadata: metadata, Hints: here,
			Sharing: service.Sharing{Subjects: c.Subjects}, Lifetime: c.lifetime(),
			Similarity: absorb.Similarity{DedupThreshold: c.DedupThreshold, OnSimilar: absorb.OnSimilar(c.OnSimilar)},
		})
	}
	return requests, nil
}

func (c *absorbCmd) lifetime() service.Lifetime {
	if c.TTL == nil {
		return service.Lifetime{}
	}
	return service.Lifetime{TTLSeconds: new(int64(time.Duration(*c.TTL) / time.Second))}
}

func batchKey(key string, batch int) string {
	if key == "" || batch == 0 {
		return key
	}
	return fmt.Sprintf("%x:%d", sha256.Sum256([]byte(key)), batch)
}

// metadata is --metadata, with the keys that have flags of their own.
func (c *absorbCmd) metadata() (memory.Metadata, error) {
	given, err := memory.ParseMetadata([]byte(cmp.Or(c.Metadata, "{}")))
	if err != nil {
		return given, err
	}
	if c.At != "" && !memory.IsTime(c.At) {
		return given, usageError{fmt.Errorf("--at: %.40q is not a date or time such as 2026-03-01 or 2026-03-01T14:30:00+01:00", c.At)}
	}
	fields := given.Fields()
	for _, f := range []struct {
		flag, key string
		value     any
		set       bool
	}{
		{"--type", "type", c.Type, c.Type != ""},
		{"--claim-key", "claim_key", c.ClaimKey, c.ClaimKey != ""},
		{"--at", "occurred_at", c.At, c.At != ""},
		{"--supersedes", "supersedes", c.Supersedes, len(c.Supersedes) > 0},
	} {
		if _, both := fields[f.key]; both && f.set {
			return given, usageError{fmt.Errorf("%s and --metadata both give %q; drop one", f.flag, f.key)}
		} else if f.set {
			fields[f.key] = f.value
		}
	}
	return memory.NewMetadata(fields)
}

func absorbAll(ctx context.Context, w workspace, requests []service.AbsorbRequest) (report absorbReport, err error) {
	for _, request := range requests {
		result, err := w.Absorb(ctx, w.caller, w.store, request)
		if err != nil && len(report.Facts) > 0 {
			err = fmt.Errorf("after the first %d facts, which were absorbed: %w", len(report.Facts), err)
		}
		if err != nil {
			return report, service.WithKey(err, requests[0].Key)
		}
		report.Project, report.DryRun, report.Profile = result.Project, request.DryRun, addPhases(report.Profile, result.Profile)
		for i, decision := range view.NewAbsorbed(request, result, view.TextsIn(ctx, w.Service, w.caller, w.store)).Decisions {
			report.Facts = append(report.Facts, factEvent{decision.Fact, result.Outcomes[i], decision.Near})
		}
	}
	return report, nil
}

// addPhases sums the profiles of several commits. It never returns nil.
func addPhases(sum, more []service.Phase) []service.Phase {
	for _, phase := range more {
		i := slices.IndexFunc(sum, func(known service.Phase) bool { return known.Name == phase.Name })
		if i < 0 {
			sum = append(sum, phase)
			continue
		}
		sum[i].Milliseconds += phase.Milliseconds
		sum[i].Requests += phase.Requests
		sum[i].ModelCalls += phase.ModelCalls
	}
	return orEmpty(sum)
}

// modelMismatch asks a search, since an absorb succeeds under any model.
func modelMismatch(ctx context.Context, w workspace) error {
	if w.embedder == nil {
		return nil
	}
	_, err := w.Search(ctx, w.caller, w.store, service.SearchRequest{Query: "memweir", Limit: 1})
	if !is[*service.ModelMismatchError](err) {
		return nil
	}
	return err
}

// fillVectors never fails the command, whose facts are stored by now.
func (in *invocation) fillVectors(ctx context.Context, w workspace) {
	ctx, cancel := context.WithTimeout(ctx, fillTime)
	defer cancel()
	filled, err := w.FillVectors(ctx, w.caller, w.store)
	if filled > 0 {
		in.note("Filled in the vectors of %s.", memories(filled))
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) && err != nil {
		in.note("Some memories still lack vectors; `memweir serve` or the next absorb goes on with them.")
	} else if err != nil {
		in.note("memweir: could not fill in missing vectors: %v", err)
	}
}

func (r absorbReport) text(in *invocation, w io.Writer) {
	for _, event := range r.Facts {
		id := ""
		if event.MemoryID != 0 {
			id = fmt.Sprintf("#%d  ", event.MemoryID)
		}
		fmt.Fprintf(w, "%-10s  %s%s\n", event.Action, id, excerpt(event.Fact))
		fmt.Fprintf(w, "%-10s  %s\n", "", safeLine(event.Reason))
		if len(event.Conflicts) > 0 {
			fmt.Fprintf(w, "%-10s  open conflict with %s\n", "", idList(event.Conflicts))
		}
		for _, near := range event.Near {
			fmt.Fprintf(w, "%-10s  near #%d  %s\n", "", near.ID, excerpt(near.Content))
			if !r.DryRun {
				fmt.Fprintf(w, "%-10s    if that is out of date: %s\n", "", in.command("review resolve %d %d --keep new", event.MemoryID, near.ID))
			}
		}
		showWarnings(w, event.Warnings)
	}
}
