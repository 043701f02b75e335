package admin

import (
	"context"
	"fmt"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
)

// undoReplace makes the last displaced generation the store's again, in one commit.
func undoReplace(ctx context.Context, c host.Call, request api.UndoRequest) (api.Undone, error) {
	w, end, err := c.BeginWrite(request.Key, "undo replace", request)
	if err != nil {
		return api.Undone{}, err
	}
	defer end()
	defer record(ctx, c, w, "import_undone", "force %t", request.Force)
	before, err := c.DB.Head(ctx)
	if err != nil {
		return api.Undone{}, c.Unavailable(ctx, err)
	}
	generations, err := c.DB.Generations(ctx)
	if err != nil {
		return api.Undone{}, c.Unavailable(ctx, err)
	}
	written, err := c.DB.WrittenTo(ctx, before)
	if err != nil {
		return api.Undone{}, c.Unavailable(ctx, err)
	}
	return commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, api.Undone, error) {
		if err := checkUndo(generations, before, snapshot.Head(), written, request.Force); err != nil {
			return store.Change{}, api.Undone{}, err
		}
		return store.Change{Undo: &generations[0]}, api.Undone{ReplacedAt: generations[0].DisplacedAt, Displaced: snapshot.Len()}, nil
	})
}

// checkUndo takes the generations and written as read after the head before.
func checkUndo(generations []store.Generation, before, head store.Head, written, force bool) error {
	if len(generations) == 0 || generations[0].Killed {
		return fmt.Errorf("%w: there is no replace to undo, or what it displaced has been swept", api.ErrConflict)
	}
	switch last := generations[0]; {
	case head.Generation != before.Generation:
		return fmt.Errorf("%w: the store was replaced just now; look at it again before you undo", api.ErrConflict)
	case force:
	case last.ByUndo:
		return fmt.Errorf("%w: the last replace is already undone; --force brings back what the undo displaced", api.ErrConflict)
	case written || head.Seq != before.Seq:
		return fmt.Errorf("%w: the store was written to after the replace; --force undoes it anyway, "+
			"and keeps the present contents for 7 days", api.ErrConflict)
	}
	return nil
}
