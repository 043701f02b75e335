package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type listCmd struct {
	Limit  limit      `short:"n" default:"20" help:"How many memories to show."`
	Offset int        `placeholder:"N" help:"How many to pass over first."`
	IDs    []memoryID `name:"ids" placeholder:"ID" help:"Only these memories, each in full and in any state."`
	filterFlags
}

func (*listCmd) Help() string {
	return `Examples:

	memweir list
	memweir list --project billing --all
	memweir list --as-of 7d --author reviewer
	memweir list --ids 7,12
	memweir list -n 100 --offset 100 --json`
}

func (c *listCmd) Run(ctx context.Context, in *invocation) error {
	request := api.ListRequest{Limit: int(c.Limit), Offset: c.Offset, Filter: c.filter()}
	if len(c.IDs) > 0 {
		request.IDs, request.Limit = plainIDs(c.IDs), min(len(c.IDs), 1000)
	}
	return call(ctx, in, app.Needs{}, api.List, request, func(page api.Page) error {
		report := map[string]any{"memories": page.Memories, "total": page.Total}
		if page.Note != "" {
			report["note"] = page.Note
		}
		return in.print(report, func(w io.Writer) { c.show(w, in, page) })
	})
}

func (c *listCmd) show(w io.Writer, in *invocation, page api.Page) {
	if len(c.IDs) > 0 {
		showInFull(w, in, page)
		return
	}
	var rows [][]string
	for _, m := range page.Memories {
		rows = append(rows, memoryRow(m.Memory, m.CreatedAt.UTC().Format(time.DateOnly)))
	}
	terminal.Table(w, memoryHeadings("CREATED"), rows)
	for _, m := range page.Memories {
		if showStale(w, m.Memory); m.Boost > 0 {
			fmt.Fprintf(w, "#%d is boosted by %g\n", m.ID, m.Boost)
		}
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

func showInFull(w io.Writer, in *invocation, page api.Page) {
	for _, m := range page.Memories {
		showMemory(w, api.LinkedMemory{Memory: m.Memory, Conflicts: m.Conflicts})
		fmt.Fprintln(w)
	}
	if page.Note != "" {
		in.note("%s", page.Note)
	}
}
