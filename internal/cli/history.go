package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type historyCmd struct {
	ID  memoryID `arg:"" help:"The id of any version."`
	All bool     `short:"a" help:"Also show the decisions that kept both memories. --json always does."`

	Limit  int    `short:"n" placeholder:"N" help:"Show only this many versions, with what happened to them."`
	Cursor string `placeholder:"CURSOR" help:"Go on where the page before ended."`
}

func (*historyCmd) Help() string {
	return `It shows every version, oldest first, and then what happened to them: who, when, and each gate's reason.

Examples:

	memweir history 7
	memweir history 7 --all`
}

func (c *historyCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{}, api.GetHistory, api.HistoryRequest{ID: int64(c.ID), Limit: c.Limit, Cursor: c.Cursor}, c.show)
}

func (c *historyCmd) show(w io.Writer, history api.History) {
	for _, m := range history.Versions {
		state := string(m.State)
		if m.State == memory.Superseded {
			state += fmt.Sprintf(" by #%d", m.SupersededBy)
		}
		fmt.Fprintf(w, "#%d  %s  %s  %s\n%s\n", m.ID, terminal.Time(m.CreatedAt), terminal.Line(m.Author), state, terminal.Indent(m.Content, "    "))
	}
	events, hidden := c.events(history)
	for _, e := range events {
		fmt.Fprintf(w, "\n%s  %s  %s\n", terminal.Time(e.at), terminal.Line(e.by), terminal.Line(e.what))
		showGates(w, e.decision)
	}
	if hidden > 0 {
		fmt.Fprintf(w, "\nDecisions that kept both memories: %d; --all shows them.\n", hidden)
	}
	if history.NextCursor != "" {
		fmt.Fprintf(w, "\nThere are later versions; --cursor %s shows them.\n", history.NextCursor)
	}
}

// An event is one thing that happened to a version.
type event struct {
	at       time.Time
	by, what string
	decision memory.Decision // zero, unless the event is one
}

// events returns what happened, oldest first, and the number of decisions left out.
func (c *historyCmd) events(history api.History) (events []event, hidden int) {
	for _, d := range history.Decisions {
		if d.Outcome == memory.OutcomeKept && !c.All && !slices.ContainsFunc(d.Gates, moduleSpoke) {
			hidden++
		} else {
			events = append(events, event{d.At, d.Caller, strings.TrimSuffix(fmt.Sprintf("#%d %s #%d: %s", d.New, d.Outcome, d.Old, d.Reason), ": "), d})
		}
	}
	for _, m := range history.Versions {
		events = append(events, retirementEvents(m, history.Decisions)...)
	}
	for _, edit := range history.Edits {
		events = append(events, event{at: edit.At, by: edit.By, what: describeEdit(edit)})
	}
	slices.SortStableFunc(events, func(a, b event) int { return a.at.Compare(b.at) })
	return events, hidden
}

func describeEdit(edit memory.Edit) string {
	if edit.Boost != nil {
		return fmt.Sprintf("#%d had its boost changed from %g to %g", edit.ID, edit.Boost.From, edit.Boost.To)
	}
	if edit.Move != "" {
		return fmt.Sprintf("#%d moved from %s to %s, by %s", edit.ID, memory.DescribeProject(edit.Project), memory.DescribeProject(edit.NewProject), edit.Move)
	}
	if !edit.ExpiresAt.IsZero() {
		return fmt.Sprintf("#%d %s", edit.ID, memory.LifetimeChange{From: edit.ExpiresAt, To: edit.NewExpiresAt})
	}
	return fmt.Sprintf("#%d relabelled; before: %s", edit.ID, describeLabels(memory.Labels{Tags: edit.Tags, Metadata: edit.Metadata}))
}

func moduleSpoke(v memory.GateVerdict) bool { return v.Module != "" && v.Verdict != "pass" }

// retirementEvents leaves out the supersessions that a decision tells of. An imported one has none.
func retirementEvents(m api.Memory, decisions []memory.Decision) (events []event) {
	for _, r := range m.Retirements {
		what := fmt.Sprintf("#%d %s", m.ID, r.State)
		if r.Successor != 0 {
			what += fmt.Sprintf(" by #%d", r.Successor)
		}
		if r.Reason != "" {
			what += ": " + r.Reason
		}
		if !slices.ContainsFunc(decisions, func(d memory.Decision) bool {
			return d.Outcome == memory.OutcomeSuperseded && d.Old == m.ID && d.New == r.Successor
		}) {
			events = append(events, event{at: r.At, by: r.By, what: what})
		}
		if !r.UndoneAt.IsZero() {
			events = append(events, event{at: r.UndoneAt, by: r.UndoneBy, what: fmt.Sprintf("#%d restored: no longer %s", m.ID, r.State)})
		}
	}
	return events
}

func showGates(w io.Writer, d memory.Decision) {
	if d.Context != "" {
		fmt.Fprintf(w, "    %-8s %s\n", "context", terminal.Excerpt(d.Context))
	}
	for _, gate := range d.Gates {
		text := verdictText(gate)
		if gate.Confidence > 0 {
			text += fmt.Sprintf(" (%.0f%% sure)", math.Floor(100*gate.Confidence))
		}
		fmt.Fprintf(w, "    %-8s %s\n", terminal.Line(gate.Gate), terminal.Line(text))
	}
}
