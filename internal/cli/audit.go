package cli

import (
	"context"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type auditCmd struct {
	Limit  limit  `short:"n" default:"20" help:"How many events to look at."`
	Cursor string `placeholder:"CURSOR" help:"Go on where the page before ended."`
}

func (*auditCmd) Help() string {
	return `The last event comes first. Tokens and sign-ins are on record only with an auth store.

Examples:

	memweir audit
	memweir audit -n 200 --json`
}

func (c *auditCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{Audits: true}, api.GetAudit, api.AuditRequest{Limit: int(c.Limit), Cursor: c.Cursor, Stores: in.Store}, func(w io.Writer, page api.Audit) {
		terminal.Table(w, []string{"TIME", "ACTION", "BY", "STORES", "DETAIL"}, api.Each(page.Events, func(e api.Event) []string {
			return []string{terminal.Time(e.At), e.Action, e.By, strings.Join(e.Stores, ","), e.Detail}
		}))
		if page.NextCursor != "" {
			in.note("--cursor %s shows earlier events.", page.NextCursor)
		} else if len(page.Events) == 0 {
			in.note("No events.")
		}
	})
}
