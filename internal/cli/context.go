package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type contextCmd struct {
	Query []string `arg:"" optional:"" help:"The task, in plain words. Without one, the newest memories."`

	Budget int `default:"12000" placeholder:"CHARS" help:"How much text the pack may hold."`
	Limit  int `short:"n" default:"25" help:"The most direct hits."`
	filterFlags
}

func (*contextCmd) Help() string {
	return `It shows the hits, what supports them, what they replaced, and what to beware of.

Examples:

	memweir context upgrade the billing database
	memweir context --project billing --budget 4000 what did we decide last week`
}

func (c *contextCmd) Run(ctx context.Context, in *invocation) error {
	request := api.ContextRequest{Query: strings.Join(c.Query, " "), Limit: c.Limit, BudgetChars: c.Budget, Filter: c.filter()}
	return ask(ctx, in, app.Needs{Vectors: request.Query != ""}, api.GetContext, request, func(w io.Writer, pack api.Pack) {
		showPack(w, pack)
		in.notePack(pack)
		in.noteAsOf(c.asOfFlag)
		in.noteModelHint(pack.Hint)
	})
}

func showPack(w io.Writer, p api.Pack) {
	for _, tier := range p.Tiers() {
		for _, item := range tier.Items {
			fmt.Fprintf(w, "%-10s  #%d  %s  %s\n", tier.Name, item.ID, cmp.Or(item.OccurredAt, item.CreatedAt).UTC().Format(time.DateOnly), terminal.Line(withStatus(item.Status, item.Preview)))
			if item.Note != "" {
				fmt.Fprintf(w, "%-10s  %s\n", "", terminal.Line(item.Note))
			}
		}
	}
}

func (in *invocation) notePack(p api.Pack) {
	if p.Dates != nil {
		in.note("Read the query as about %s to %s.", terminal.Time(p.Dates.From), terminal.Time(p.Dates.To))
	}
	if p.Truncated {
		in.note("Left out for want of --budget: %s.", idList(p.Omitted))
	} else if p.BudgetUsed == 0 {
		in.note("%s", cmp.Or(p.Note, "No memory matches."))
	}
}
