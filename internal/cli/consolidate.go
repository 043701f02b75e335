package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/terminal"
)

type consolidateCmd struct {
	Apply bool      `xor:"mode" help:"Make the notes: those of --plan, or else those that the model now proposes."`
	Save  string    `xor:"mode" placeholder:"FILE" help:"Also write the proposals to this file, for --apply --plan."`
	Undo  *memoryID `xor:"mode" placeholder:"ID" help:"Bring back the sources of this merged note, and retire it."`
	Plan  string    `placeholder:"FILE" help:"With --apply, make exactly this file's notes, and ask no model; - is stdin."`

	Threshold *float64 `placeholder:"COSINE" help:"How close any two memories of a group must be, from 0 to 1; 0.75 by default."`
	Limit     *int     `short:"n" placeholder:"N" help:"The most groups, each of which is one call to the LLM; 15 by default, and up to 100."`
	Offset    int      `placeholder:"N" help:"How many groups to pass over first."`
	Project   string   `short:"p" placeholder:"NAME" help:"Only memories in this project, or tagged with it."`
	Subject   string   `placeholder:"NAME" help:"Only memories about this subject."`
	Tags      []string `short:"t" name:"tag" aliases:"tags" placeholder:"TAG" help:"Only memories with any of these tags."`
}

func (*consolidateCmd) Help() string {
	return `An LLM writes one note for each group of memories that overlap. A note that drops or invents a number, a name or a
negation is refused. Nothing changes without --apply, which asks the model again unless it is given a plan.

Examples:

	memweir consolidate
	memweir consolidate --project billing --save plan.json
	memweir consolidate --apply --plan plan.json
	memweir consolidate --undo 42`
}

// A consolidateReport has each proposal that was tried among those applied or refused too.
type consolidateReport struct {
	api.Consolidation
	Applied []appliedMerge `json:"applied"`
}

type appliedMerge struct {
	ID       int64        `json:"id"`
	IDs      []int64      `json:"ids"`
	Content  string       `json:"content"`
	Warnings api.Warnings `json:"warnings,omitempty"`
}

func (c *consolidateCmd) Run(ctx context.Context, in *invocation) error {
	chooses := c.Threshold != nil || c.Limit != nil || c.Offset != 0 || c.Project != "" || c.Subject != "" || len(c.Tags) > 0
	switch {
	case c.Plan != "" && !c.Apply:
		return usageError{errors.New("--plan goes with --apply; --save writes a plan")}
	case chooses && (c.Plan != "" || c.Undo != nil):
		return usageError{errors.New("--plan and --undo take no flag that chooses memories")}
	case c.Limit != nil && *c.Limit < 1:
		return usageError{errors.New("--limit must be at least 1")}
	case c.Undo != nil:
		return c.undo(ctx, in)
	}
	if err := checkPlanPath(ctx, c.Save); err != nil {
		return err
	}
	return in.withClient(ctx, app.Needs{Vectors: true}, func(store api.Client) error {
		proposed, err := c.propose(ctx, in, store)
		if err != nil {
			return err
		}
		report := consolidateReport{proposed, []appliedMerge{}}
		switch {
		case c.Apply:
			err = report.apply(ctx, store)
		case c.Save != "":
			err = writeFile(c.Save, func(w io.Writer) error { return writeIndented(w, proposed) })
		}
		if err != nil {
			return err
		}
		problems := len(report.Failed) + len(report.Refused) - len(proposed.Refused)
		return printVerdict(in, report, c.text(in, report), problems == 0, counted(problems, "group")+" could not be merged")
	})
}

func (c *consolidateCmd) propose(ctx context.Context, in *invocation, store api.Client) (api.Consolidation, error) {
	if c.Plan != "" {
		return readPlan(ctx, c.Plan, in.stdin)
	}
	request := api.ConsolidateRequest{
		Threshold: c.Threshold, Limit: *cmp.Or(c.Limit, new(15)), Offset: c.Offset,
		Filter: api.Filter{Project: c.Project, TagsAny: c.Tags, Subject: c.Subject, SubjectOnly: c.Subject != ""},
	}
	return client.ProposeAll(ctx, store, request, terminal.Progress(in.stderr, "Examining"))
}

// apply goes on after a proposal that is refused, as when one of its sources has changed.
func (r *consolidateReport) apply(ctx context.Context, store api.Client) error {
	refusals := []api.Code{api.BadRequest, api.NotFound, api.StateConflict, api.Forbidden, api.ProtectedFragment}
	for _, p := range r.Proposals {
		change, err := api.ApplyMerge.Call(ctx, store, api.ApplyMergeRequest{IDs: p.IDs, Content: p.Content, SourcesSHA256: p.SourcesSHA256})
		switch {
		case err == nil:
			r.Applied = append(r.Applied, appliedMerge{change.Memory.ID, p.IDs, change.Memory.Content, change.Warnings})
		case slices.Contains(refusals, api.CodeOf(err)):
			r.Refused = append(r.Refused, api.Unmerged{IDs: p.IDs, Reason: strings.TrimPrefix(err.Error(), api.ErrConflict.Message+": "), Content: p.Content})
		case len(r.Applied) > 0:
			return fmt.Errorf("after making %s: %w", idList(api.Each(r.Applied, func(a appliedMerge) int64 { return a.ID })), err)
		default:
			return err
		}
	}
	return nil
}

func (c *consolidateCmd) text(in *invocation, r consolidateReport) string {
	var w strings.Builder
	if !c.Apply {
		showProposals(&w, r.Proposals)
	}
	r.showOutcomes(&w, in)
	count, verb, next := len(r.Proposals), "Proposed", c.Offset+r.Examined()
	if c.Apply { // A group that was merged is no longer in the list.
		count, verb, next = len(r.Applied), "Made", c.Offset+len(r.Refused)+len(r.Failed)
	}
	fmt.Fprintf(&w, "%s %s; %d refused, %d failed.", verb, counted(count, "note"), len(r.Refused), len(r.Failed))
	if r.Remaining > 0 {
		fmt.Fprintf(&w, " Groups not yet examined: %d; --offset %d goes on with them.", r.Remaining, next)
	}
	switch {
	case c.Apply || count == 0:
	case c.Save != "":
		fmt.Fprintf(&w, "\nNothing was changed. `%s` makes these notes.", in.command("consolidate --apply --plan %s", terminal.ShellQuote(runtime.GOOS, c.Save)))
	default:
		fmt.Fprint(&w, "\nNothing was changed. --apply asks the model again and makes its notes; --save FILE keeps a plan to read first.")
	}
	return w.String()
}

// showProposals shows each note whole, since it is what would be stored.
func showProposals(w io.Writer, proposals []api.MergeProposal) {
	for _, p := range proposals {
		for _, source := range p.Sources {
			showLabelled(w, fmt.Sprint("#", source.ID), source.Content)
		}
		showLabelled(w, "proposed", p.Content)
		fmt.Fprintln(w)
	}
}

func showLabelled(w io.Writer, label, text string) {
	fmt.Fprintf(w, "%-10s  %s\n", label, terminal.Line(text))
}

func (r consolidateReport) showOutcomes(w io.Writer, in *invocation) {
	for _, a := range r.Applied {
		fmt.Fprintf(w, "%-10s  #%d  %s\n", "merged", a.ID, terminal.Line(a.Content))
		showLabelled(w, "", fmt.Sprintf("supersedes %s; `%s` undoes it", idList(a.IDs), in.command("consolidate --undo %d", a.ID)))
		showWarnings(w, a.Warnings)
	}
	for _, group := range r.Refused {
		if showLabelled(w, "refused", idList(group.IDs)+": "+group.Reason); group.Content != "" {
			showLabelled(w, "", group.Content)
		}
	}
	for _, group := range r.Failed {
		showLabelled(w, "failed", idList(group.IDs)+": "+group.Reason)
	}
}

func (c *consolidateCmd) undo(ctx context.Context, in *invocation) error {
	return call(ctx, in, app.Needs{}, api.UndoMerge, api.UndoMergeRequest{ID: int64(*c.Undo)}, func(change api.Change) error {
		return in.print(reportChange(change), func(w io.Writer) {
			if change.Changed {
				showEvent(w, "undone", change.Memory.Memory, "it is retired, and its sources are back")
			} else {
				showEvent(w, "unchanged", change.Memory.Memory, "the merge is already undone")
			}
			showRemarks(w, change)
		})
	})
}
