package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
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
	return in.inStore(ctx, needs{freeReads: true}, func(w workspace) error {
		results, err := c.deleteAll(ctx, w)
		if err != nil {
			return err
		}
		var reports []changeReport
		for _, result := range results {
			reports = append(reports, reportChange(result))
		}
		return in.print(map[string]any{"results": reports}, func(w io.Writer) {
			for _, result := range results {
				if result.Unchanged {
					showEvent(w, "unchanged", result.Memory, "it is already deleted")
				} else {
					showEvent(w, "deleted", result.Memory, fmt.Sprintf("`%s` brings it back", in.command("restore %d", result.Memory.ID)))
				}
				showRemarks(w, result)
			}
		})
	})
}

// deleteAll looks every id up first, so that a mistyped one deletes nothing.
func (c *deleteCmd) deleteAll(ctx context.Context, w workspace) (results []service.Changed, err error) {
	for _, id := range c.IDs {
		if _, err := w.Get(ctx, w.caller, w.store, int64(id)); err != nil {
			return nil, err
		}
	}
	key := cmp.Or(c.IdempotencyKey, service.NewKey())
	for i, id := range c.IDs {
		result, err := w.Delete(ctx, w.caller, w.store, service.DeleteRequest{Key: batchKey(key, i), ID: int64(id), Reason: c.Reason})
		if err != nil && i > 0 {
			err = fmt.Errorf("after deleting %s: %w", idList(c.IDs[:i]), err)
		}
		if err != nil {
			return nil, service.WithKey(err, key)
		}
		results = append(results, result)
	}
	return results, nil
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
	return in.inStore(ctx, needs{freeReads: true}, func(w workspace) error {
		result, err := w.Restore(ctx, w.caller, w.store, service.RestoreRequest{Key: c.IdempotencyKey, ID: int64(c.ID)})
		if err != nil {
			return err
		}
		live, err := liveVersions(ctx, w, result.Memory.ID)
		if err != nil {
			return fmt.Errorf("memory %d is restored, but its other versions could not be read: %w", c.ID, err)
		}
		report := struct {
			changeReport
			Live []view.Memory `json:"live"`
		}{reportChange(result), view.Memories(live)}
		return in.print(report, func(w io.Writer) { in.showRestored(w, result, live) })
	})
}

func liveVersions(ctx context.Context, w workspace, id int64) (live []*memory.Memory, err error) {
	versions, err := w.Versions(ctx, w.caller, w.store, id)
	for _, m := range versions {
		if m.State() == memory.Active {
			live = append(live, m)
		}
	}
	return live, err
}

func (in *invocation) showRestored(w io.Writer, result service.Changed, live []*memory.Memory) {
	switch m := result.Memory; {
	case result.Unchanged:
		showEvent(w, "unchanged", m, "it is already live")
	case m.State() == memory.Superseded:
		showEvent(w, "restored", m, fmt.Sprintf("no longer deleted, but still superseded by #%d; `%s` again undoes that",
			m.Successor(), in.command("restore %d", m.ID)))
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
