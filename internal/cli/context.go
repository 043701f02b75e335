package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type contextCmd struct {
	Query []string `arg:"" optional:"" help:"The task, in plain words. Without one, the newest memories."`

	Budget       int    `default:"12000" placeholder:"CHARS" help:"How much text the pack may hold."`
	Limit        int    `short:"n" default:"25" help:"The most direct hits."`
	BudgetTokens int    `placeholder:"N" help:"How many tokens it may hold, in place of the usual --budget."`
	Format       string `placeholder:"text" help:"text prints it ready for a prompt, with the whole inside the budget."`
	OnlyRelevant bool   `help:"Leave out the weak matches."`
	filterFlags
}

func (*contextCmd) Help() string {
	return `It shows the hits, what supports them, what they replaced, and what to beware of.

Examples:

	memweir context upgrade the billing database
	memweir context --project billing --budget 4000 what did we decide last week
	memweir context --format text --budget-tokens 400 upgrade the billing database`
}

func (c *contextCmd) Run(ctx context.Context, in *invocation, parsed *kong.Context) error {
	request := api.ContextRequest{
		Query: strings.Join(c.Query, " "), Limit: c.Limit, BudgetTokens: c.BudgetTokens, Format: c.Format, OnlyRelevant: c.OnlyRelevant, Filter: c.filter(),
	}
	if slices.ContainsFunc(parsed.Path, func(p *kong.Path) bool { return p.Flag != nil && p.Flag.Name == "budget" }) {
		request.BudgetChars = c.Budget
	}
	return ask(ctx, in, app.Needs{Vectors: request.Query != ""}, api.GetContext, request, func(w io.Writer, pack api.Pack) {
		showPack(w, pack)
		in.notePack(pack)
		in.noteAsOf(c.asOfFlag)
		in.noteModelHint(pack.Hint)
	})
}

func showPack(w io.Writer, p api.Pack) {
	if p.Text != nil && *p.Text != "" {
		fmt.Fprintln(w, *p.Text)
	}
	for _, tier := range p.Tiers() {
		for _, item := range tier.Items {
			kind := tier.Name
			if item.Relevant != nil && !*item.Relevant {
				kind = "weak hit"
			}
			fmt.Fprintf(w, "%-10s  #%d  %s  %s\n", kind, item.ID, cmp.Or(item.OccurredAt, item.CreatedAt).UTC().Format(time.DateOnly), terminal.Line(withStatus(item.Status, item.Preview)))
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
	if p.Text != nil && len(p.IDs) > 0 { // The text says the rest itself.
		return
	}
	if p.Note != "" {
		in.note("%s", p.Note)
	}
	if p.Truncated {
		in.note("Left out for want of --budget: %s.", idList(p.Omitted))
	}
}
