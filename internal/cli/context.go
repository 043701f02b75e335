package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/pack"
	"github.com/memweir/memweir/internal/service"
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
	request := service.ContextRequest{Query: strings.Join(c.Query, " "), Limit: c.Limit, BudgetChars: c.Budget, Filter: c.filter()}
	return in.inStore(ctx, needs{vectors: request.Query != ""}, func(w workspace) error {
		result, err := w.Context(ctx, w.caller, w.store, request)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		return in.print(result, func(w io.Writer) {
			showPack(w, result.Pack)
			in.notePack(result)
			in.noteAsOf(c.asOfFlag)
		})
	})
}

type tier struct {
	name  string
	items []pack.Item
}

func tiersOf(p pack.Pack) []tier {
	return []tier{{"hit", p.Hits}, {"supporting", p.Supporting}, {"history", p.History}, {"warning", p.Warnings}}
}

func showPack(w io.Writer, p pack.Pack) {
	for _, tier := range tiersOf(p) {
		for _, item := range tier.items {
			fmt.Fprintf(w, "%-10s  #%d  %s  %s\n", tier.name, item.ID, item.CreatedAt.UTC().Format(time.DateOnly), safeLine(item.Preview))
			if item.Note != "" {
				fmt.Fprintf(w, "%-10s  %s\n", "", safeLine(item.Note))
			}
		}
	}
}

func (in *invocation) notePack(p service.ContextPack) {
	if p.Dates != nil {
		in.note("Read the query as about %s to %s.", timestamp(p.Dates.From), timestamp(p.Dates.To))
	}
	if p.Truncated {
		in.note("Left out for want of --budget: %s.", idList(p.Omitted))
	} else if p.BudgetUsed == 0 {
		in.note("%s", cmp.Or(p.Note, "No memory matches."))
	}
}
