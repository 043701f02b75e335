package cli

import (
	"cmp"
	"context"
	"io"
	"time"

	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

type listCmd struct {
	Limit  int `short:"n" default:"20" help:"How many memories to show."`
	Offset int `placeholder:"N" help:"How many to pass over first."`
	filterFlags
}

func (*listCmd) Help() string {
	return `Examples:

	memweir list
	memweir list --project billing --all
	memweir list --as-of 7d
	memweir list -n 100 --offset 100 --json`
}

func (c *listCmd) Run(ctx context.Context, in *invocation) error {
	return in.inStore(ctx, needs{}, func(w workspace) error {
		page, err := w.List(ctx, w.caller, w.store, service.ListRequest{Limit: c.Limit, Offset: c.Offset, Filter: c.filter()})
		if err != nil {
			return err
		}
		report := map[string]any{"memories": view.Memories(page.Memories), "total": page.Total}
		if page.Note != "" {
			report["note"] = page.Note
		}
		return in.print(report, func(w io.Writer) { c.show(w, in, page) })
	})
}

func (c *listCmd) show(w io.Writer, in *invocation, page service.ListResult) {
	var rows [][]string
	for _, m := range page.Memories {
		rows = append(rows, memoryRow(m, m.CreatedAt.UTC().Format(time.DateOnly)))
	}
	table(w, memoryHeadings("CREATED"), rows)
	for _, m := range page.Memories {
		showStale(w, m)
	}
	in.noteAsOf(c.asOfFlag)
	switch next := c.Offset + len(rows); {
	case page.Total == 0:
		in.note("%s", cmp.Or(page.Note, "No memories."))
	case len(rows) == 0:
		in.note("--offset is past the end of %s.", memories(page.Total))
	case next < page.Total:
		in.note("%d more; --offset %d shows the next.", page.Total-next, next)
	}
}
