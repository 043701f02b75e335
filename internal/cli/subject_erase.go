package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

// idsInReport is how many ids of one list an erasure's report shows as text.
const idsInReport = 20

type subjectEraseCmd struct {
	Name   string `arg:"" help:"The subject, in its exact spelling."`
	DryRun bool   `help:"Report what would go, and change nothing."`
	Yes    bool   `short:"y" help:"Do not ask. Without a terminal it never does."`
}

func (*subjectEraseCmd) Help() string {
	return `It destroys every memory about the subject, also one shared with other subjects, with all versions, turns, documents
and images. It revokes the subject's tokens, and says what it cannot reach. If it is cut short, run it again.

Examples:

	memweir subject erase ana --dry-run
	memweir subject erase ana --yes`
}

func (c *subjectEraseCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{Revokes: true}, func(store api.Client) error {
		if !c.DryRun && !c.Yes && terminal.Is(in.stdin) {
			if err := c.confirm(ctx, in, store); err != nil {
				return err
			}
		}
		erased, err := api.EraseSubject.Call(ctx, store, api.EraseRequest{Name: c.Name, DryRun: c.DryRun})
		if err != nil {
			return err
		}
		return in.print(erased, func(w io.Writer) {
			describeErasure(w, erased)
			fmt.Fprintf(w, "An erasure cannot reach:\n  %s\n", strings.Join(erased.NotReached, "\n  "))
		})
	})
}

func (c *subjectEraseCmd) confirm(ctx context.Context, in *invocation, store api.Client) error {
	preview, err := api.EraseSubject.Call(ctx, store, api.EraseRequest{Name: c.Name, DryRun: true})
	if err != nil {
		return err
	}
	var question strings.Builder
	describeErasure(&question, preview)
	return in.confirm(ctx, fmt.Sprintf("%sErase %q for good?", &question, c.Name), "erased")
}

func describeErasure(w io.Writer, e api.Erased) {
	erased, revoked := "Erased", "Revoked"
	if e.DryRun {
		erased, revoked = "Would erase", "Would revoke"
	}
	if e.Memories == 0 {
		fmt.Fprintln(w, "No memory is about that subject. Names match exactly; `memweir subject list` shows them.")
	} else {
		fmt.Fprintf(w, "%s %s, with %s, %s and %s.\n", erased, memories(e.Memories),
			counted(e.Turns, "turn"), counted(e.Documents, "document"), counted(e.Images, "image"))
	}
	list := func(label string, ids []int64) {
		if more := len(ids) - idsInReport; more > 0 {
			fmt.Fprintf(w, "%s: %s and %d more, which --json lists.\n", label, idList(ids[:idsInReport]), more)
		} else if len(ids) > 0 {
			fmt.Fprintf(w, "%s: %s.\n", label, idList(ids))
		}
	}
	list("Of those, shared with other subjects", e.Shared)
	if e.Replaced > 0 {
		fmt.Fprintf(w, "%s %s in what a replace has displaced.\n", erased, memories(e.Replaced))
	}
	if len(e.TokensRevoked) > 0 {
		fmt.Fprintf(w, "%s %s.\n", revoked, counted(len(e.TokensRevoked), "token"))
	}
	if len(e.TokensLeft) > 0 {
		fmt.Fprintf(w, "The tokens file could not be changed, so these still work; remove them from it: %s.\n", strings.Join(e.TokensLeft, ", "))
	}
	list("Kept, though once about the subject", e.Reassigned)
	list("Kept, though they have the name", e.Mentions)
}
