package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/terminal"
)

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
	Project api.NullString `json:"project,omitempty"`
	Facts   []factReport   `json:"facts"`
	DryRun  bool           `json:"dry_run,omitempty"`
	Profile []api.Phase    `json:"profile"`
}

// A factReport is a decision without its empty fields, and with the ids alone of its conflicts.
type factReport struct {
	api.FactDecision
	MemoryID   api.NullID     `json:"memory_id,omitempty"`
	Project    api.NullString `json:"project,omitempty"`
	Supersedes []int64        `json:"supersedes,omitempty"`
	Redacted   []string       `json:"redacted,omitempty"`
	Conflicts  []int64        `json:"conflicts,omitempty"`
}

func (c *absorbCmd) Run(ctx context.Context, in *invocation) error {
	request, err := c.request(ctx, in)
	if err != nil {
		return err
	}
	work := func(store api.Client) error { return c.absorb(ctx, in, store, request) }
	return in.withClientOrScratch(ctx, app.Needs{Writes: !c.DryRun, Vectors: true, Judges: true}, work)
}

func (c *absorbCmd) absorb(ctx context.Context, in *invocation, store api.Client, request api.AbsorbRequest) error {
	all, err := client.AbsorbAll(ctx, store, request)
	if err != nil {
		return err
	}
	report := absorbReport{Project: all.Decisions[0].Project, DryRun: all.DryRun, Profile: api.OrEmpty(all.Profile)}
	report.Facts = api.Each(all.Decisions, func(d api.FactDecision) factReport {
		conflicts := api.Each(d.Conflicts, func(pair api.FactConflict) int64 { return pair.Old.ID })
		return factReport{d, d.MemoryID, d.Project, d.Supersedes, d.Redacted, conflicts}
	})
	if err := in.print(report, func(w io.Writer) { report.text(in, w) }); err != nil || c.DryRun {
		return err
	}
	if report.Project == "" && !slices.ContainsFunc(report.Facts, func(fact factReport) bool { return len(fact.Supersedes) == len(c.Supersedes) }) {
		c.noteOtherProjects(ctx, in, store)
	}
	if w, local := store.(*app.Workspace); local {
		in.catchUp(ctx, w, slices.ContainsFunc(report.Facts, func(fact factReport) bool { return fact.Stored }))
	}
	return nil
}

// noteOtherProjects explains a --supersedes that lacked its --project, as for what an agent filed under its repository.
func (c *absorbCmd) noteOtherProjects(ctx context.Context, in *invocation, store api.Client) {
	for _, id := range c.Supersedes {
		if old, err := api.Get.Call(ctx, store, api.GetRequest{ID: int64(id)}); err == nil && old.Project != "" {
			in.note("To replace #%d, give --project %s, or use `%s`.", id, old.Project, in.command("update %d TEXT", id))
		}
	}
}

func (c *absorbCmd) request(ctx context.Context, in *invocation) (r api.AbsorbRequest, err error) {
	r = api.AbsorbRequest{
		Key: c.IdempotencyKey, DryRun: c.DryRun, Profile: true,
		Filing: api.Filing{
			Project: c.Project, Source: c.Source, Context: c.Context, Tags: c.Tags, Origin: in.origin(),
			Sharing: api.Sharing{Subjects: c.Subjects}, Lifetime: api.Lifetime{TTLSeconds: c.TTL.seconds()},
		},
		Similarity: api.Similarity{DedupThreshold: c.DedupThreshold, OnSimilar: api.OnSimilar(c.OnSimilar)},
	}
	if ttl := c.TTL; ttl != nil && (time.Duration(*ttl) < memory.MinTTL || time.Duration(*ttl) > memory.MaxTTL) { // in the flag's terms
		return r, memory.Invalid("--ttl", "must lie between a minute and a year from now, not %d seconds", *r.TTLSeconds)
	}
	if r.Metadata, err = c.metadata(); err != nil {
		return r, err
	}
	r.Facts, err = gatherFacts(ctx, c.Facts, in.stdin)
	return r, err
}

// metadata is --metadata, with the keys that have flags of their own.
func (c *absorbCmd) metadata() (memory.Metadata, error) {
	given, err := parseMetadata([]byte(cmp.Or(c.Metadata, "{}")))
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
		} else if text, _ := f.value.(string); !utf8.ValidString(text) { // JSON would silently mend it.
			return given, memory.Invalid(f.flag, "is not valid UTF-8")
		} else if f.set {
			fields[f.key] = f.value
		}
	}
	return memory.NewMetadata(fields)
}

func (r absorbReport) text(in *invocation, w io.Writer) {
	for _, fact := range r.Facts {
		id := ""
		if fact.MemoryID != 0 {
			id = fmt.Sprintf("#%d  ", fact.MemoryID)
		}
		fmt.Fprintf(w, "%-10s  %s%s\n", fact.Action, id, terminal.Excerpt(fact.Fact))
		fmt.Fprintf(w, "%-10s  %s\n", "", terminal.Line(fact.Reason))
		if len(fact.Conflicts) > 0 {
			fmt.Fprintf(w, "%-10s  open conflict with %s\n", "", idList(fact.Conflicts))
		}
		for _, near := range fact.Near {
			fmt.Fprintf(w, "%-10s  near #%d  %s\n", "", near.ID, terminal.Excerpt(near.Content))
			if !r.DryRun {
				fmt.Fprintf(w, "%-10s    if that is out of date: %s\n", "", in.command("review resolve %d %d --keep new", fact.MemoryID, near.ID))
			}
		}
		showWarnings(w, fact.Warnings)
	}
	if r.DryRun {
		fmt.Fprintln(w, "A dry run: nothing was stored, and the new ids are not reserved.")
	} else if slices.ContainsFunc(r.Facts, func(fact factReport) bool { return len(fact.Conflicts) > 0 }) {
		in.noteReview()
	}
	if slices.ContainsFunc(r.Facts, func(fact factReport) bool { return fact.Provisional }) {
		in.note("The judge's model (%s) was not ready, so nothing was retired on its word. The facts are judged again once it is; "+
			"`memweir init --fetch-model` waits for its download.", model.DefaultJudge)
	}
}
