package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/memory"
)

type deleteCmd struct {
	IDs    []memoryID `arg:"" name:"id" help:"The memories' ids."`
	Reason string     `placeholder:"TEXT" help:"Why; history shows it."`
	keyFlag
}

func (*deleteCmd) Help() string {
	return `The text is kept, and restore brings it back. An older version does not come back by itself.

Examples:

	memweir delete 7
	memweir delete 7 8 --reason "the project was cancelled"`
}

func (c *deleteCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		changes, err := client.DeleteAll(ctx, store, plainIDs(c.IDs), api.DeleteRequest{Key: c.IdempotencyKey, Reason: c.Reason})
		if err != nil && len(changes) > 0 {
			return fmt.Errorf("after deleting %s: %w", idList(c.IDs[:len(changes)]), err)
		} else if err != nil {
			return err
		}
		return in.print(map[string]any{"results": api.Each(changes, reportChange)}, func(w io.Writer) {
			for _, change := range changes {
				if m := change.Memory.Memory; change.Changed {
					showEvent(w, "deleted", m, fmt.Sprintf("`%s` brings it back", in.command("restore %d", m.ID)))
				} else {
					showEvent(w, "unchanged", m, "it is already deleted")
				}
				showRemarks(w, change)
			}
		})
	})
}

type restoreCmd struct {
	ID memoryID `arg:"" help:"The id of a deleted or superseded memory."`
	keyFlag
}

func (*restoreCmd) Help() string {
	return `It undoes a deletion, or else a supersession. What superseded the memory stays live beside it.

Examples:

	memweir restore 7`
}

func (c *restoreCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		change, err := api.Restore.Call(ctx, store, api.RestoreRequest{Key: c.IdempotencyKey, ID: int64(c.ID)})
		if err != nil {
			return err
		}
		history, err := api.GetHistory.Call(ctx, store, api.HistoryRequest{ID: int64(c.ID), VersionsOnly: true})
		if err != nil {
			return fmt.Errorf("memory %d is restored, but its other versions could not be read: %w", c.ID, err)
		}
		live := slices.DeleteFunc(history.Versions, func(m api.Memory) bool { return m.State != memory.Active })
		report := struct {
			changeReport
			Live []api.Memory `json:"live"`
		}{reportChange(change), live}
		return in.print(report, func(w io.Writer) { in.showRestored(w, change, live) })
	})
}

func (in *invocation) showRestored(w io.Writer, result api.Change, live []api.Memory) {
	switch m := result.Memory.Memory; {
	case !result.Changed:
		showEvent(w, "unchanged", m, "it is already live")
	case m.State == memory.Superseded:
		showEvent(w, "restored", m, fmt.Sprintf("no longer deleted, but still superseded by #%d; `%s` again undoes that",
			m.SupersededBy, in.command("restore %d", m.ID)))
	default:
		showEvent(w, "restored", m, "it is live again")
	}
	showRemarks(w, result)
	for _, m := range live {
		if m.ID != result.Memory.ID {
			showEvent(w, "live", m, fmt.Sprintf("another version; `%s` retires it", in.command("delete %d", m.ID)))
		}
	}
}
