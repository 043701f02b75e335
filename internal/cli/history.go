package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

type historyCmd struct {
	ID  memoryID `arg:"" help:"The id of any version."`
	All bool     `short:"a" help:"Also show the decisions that kept both memories. --json always does."`
}

func (*historyCmd) Help() string {
	return `It shows every version, oldest first, and each gate's reason for what happened to it.

Examples:

	memweir history 7
	memweir history 7 --all`
}

func (c *historyCmd) Run(ctx context.Context, in *invocation) error {
	return in.inStore(ctx, needs{}, func(w workspace) error {
		history, err := w.History(ctx, w.caller, w.store, int64(c.ID))
		if err != nil {
			return err
		}
		report := map[string]any{"versions": views(history.Versions), "decisions": orEmpty(history.Decisions)}
		return in.print(report, func(w io.Writer) { c.show(w, history) })
	})
}

func (c *historyCmd) show(w io.Writer, history service.History) {
	for _, m := range history.Versions {
		state := string(m.State())
		if m.State() == memory.Superseded {
			state += fmt.Sprintf(" by #%d", m.Successor())
		}
		fmt.Fprintf(w, "#%d  %s  %s  %s\n%s\n", m.ID, timestamp(m.CreatedAt), safeLine(m.Author), state, indent(m.Content, "    "))
	}
	hidden := 0
	for _, d := range history.Decisions {
		if d.Outcome == memory.OutcomeKept && !c.All {
			hidden++
		} else {
			showDecision(w, d)
		}
	}
	if hidden > 0 {
		fmt.Fprintf(w, "\nDecisions that kept both memories: %d; --all shows them.\n", hidden)
	}
}

func showDecision(w io.Writer, d memory.Decision) {
	fmt.Fprintf(w, "\n#%d %s #%d: %s\n", d.New, d.Outcome, d.Old, safeLine(d.Reason))
	if d.Context != "" {
		fmt.Fprintf(w, "    %-8s %s\n", "context", excerpt(d.Context))
	}
	for _, gate := range d.Gates {
		verdict := gate.Verdict
		if gate.Reason != "" {
			verdict += ": " + gate.Reason
		}
		fmt.Fprintf(w, "    %-8s %s\n", safeLine(gate.Gate), safeLine(verdict))
	}
}
