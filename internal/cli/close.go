package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
)

type closeCmd struct {
	ID     memoryID `arg:"" help:"The id of a todo or an issue."`
	Reason string   `xor:"reason" placeholder:"TEXT" help:"Why; it is kept as metadata.closed_reason."`
	Reopen bool     `xor:"reason" help:"Open it again instead."`
	keyFlag
}

func (*closeCmd) Help() string {
	return `The memory stays live, with metadata.status closed.

Examples:

	memweir close 7 --reason "shipped in 2.4"
	memweir close 7 --reopen
	memweir list --type todo --metadata '{"status": "open"}'`
}

func (c *closeCmd) Run(ctx context.Context, in *invocation) error {
	request := api.CloseRequest{Key: c.IdempotencyKey, ID: int64(c.ID), Reason: c.Reason, Reopen: c.Reopen}
	return call(ctx, in, app.Needs{}, api.Close, request, func(change api.Change) error {
		return in.print(reportChange(change), func(w io.Writer) {
			switch m := change.Memory.Memory; {
			case !change.Changed:
				showEvent(w, "unchanged", m, "it is already "+m.Status)
			case c.Reopen:
				showEvent(w, "reopened", m, "it is open again")
			default:
				showEvent(w, "closed", m, fmt.Sprintf("`%s` opens it again", in.command("close %d --reopen", m.ID)))
			}
			showRemarks(w, change)
		})
	})
}
