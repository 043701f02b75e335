package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

const beyondPurge = "exports, copies of the database, a provider's backups (such as D1's Time Travel), " +
	"other machines' snapshot files until memweir next searches the store there, and what was sent to an embedding or LLM endpoint"

type purgeCmd struct {
	ID  memoryID `arg:"" help:"The memory's id."`
	Yes bool     `short:"y" help:"Do not ask. Without a terminal it never does."`
}

func (*purgeCmd) Help() string {
	return `It destroys one memory's text, labels, subjects and vectors for good, and leaves a stub. Its other versions stay.
A document is purged whole, by the id of its root.
It cannot reach ` + beyondPurge + `.

Examples:

	memweir purge 7
	memweir purge 7 --yes`
}

func (c *purgeCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		history, err := api.GetHistory.Call(ctx, store, api.HistoryRequest{ID: int64(c.ID), VersionsOnly: true})
		if err != nil {
			return err
		}
		report := purgeReport{Versions: []int64{}, NotReached: beyondPurge}
		for _, m := range history.Versions {
			if m.ID != int64(c.ID) && m.State != memory.Purged {
				report.Versions = append(report.Versions, m.ID)
			} else if m.ID == int64(c.ID) && !c.Yes && terminal.Is(in.stdin) {
				err = in.confirmPurge(ctx, m)
			}
		}
		if err != nil {
			return err
		}
		if report.Purged, err = api.Purge.Call(ctx, store, api.MemoryRequest{ID: int64(c.ID)}); err != nil {
			return err
		}
		return in.print(report, report.text)
	})
}

type purgeReport struct {
	api.Purged
	Versions   []int64 `json:"other_versions"`
	NotReached string  `json:"not_reached"`
}

func (r purgeReport) text(w io.Writer) {
	fmt.Fprintf(w, "Purged #%d.\n", r.ID)
	if len(r.Fragments) > 0 {
		fmt.Fprintf(w, "Its document's %s went with it.\n", counted(len(r.Fragments), "fragment"))
	}
	if len(r.Copies) > 0 {
		fmt.Fprintf(w, "The same text is still in %s; purge each.\n", idList(r.Copies))
	}
	if len(r.Versions) > 0 {
		fmt.Fprintf(w, "Its other versions were not touched: %s.\n", idList(r.Versions))
	}
	fmt.Fprintf(w, "A purge cannot reach %s.\n", r.NotReached)
}

func (in *invocation) confirmPurge(ctx context.Context, m api.Memory) error {
	return in.confirm(ctx, fmt.Sprintf("#%d  %s\nDestroy it for good?", m.ID, terminal.Excerpt(m.Content)), "purged")
}
