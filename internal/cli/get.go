package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

type getCmd struct {
	ID memoryID `arg:"" help:"The memory's id."`
	asOfFlag
}

func (*getCmd) Help() string {
	return `Examples:

	memweir get 7
	memweir get 7 --as-of 2026-03-01 --json`
}

func (c *getCmd) Run(ctx context.Context, in *invocation) error {
	return in.inStore(ctx, needs{}, func(w workspace) error {
		found, err := c.find(ctx, w)
		if err != nil {
			return err
		}
		report := view.NewLinked(found)
		return in.print(report, func(w io.Writer) {
			showMemory(w, found.Memory, found.Links, report.Conflicts)
			if len(report.Conflicts) > 0 {
				in.noteReview()
			}
			in.noteAsOf(c.asOfFlag)
		})
	})
}

func (c *getCmd) find(ctx context.Context, w workspace) (service.Linked, error) {
	if c.AsOf.at.IsZero() {
		return w.Get(ctx, w.caller, w.store, int64(c.ID))
	}
	return w.GetAsOf(ctx, w.caller, w.store, int64(c.ID), c.AsOf.at)
}

func showMemory(w io.Writer, m *memory.Memory, links []memory.Link, rivals []view.Rival) {
	fmt.Fprintf(w, "#%d\n%s\n\n", m.ID, indent(m.Content, "    "))
	field := func(name, value string) {
		if value != "" && value != "{}" {
			fmt.Fprintf(w, "%-9s %s\n", name, safeLine(value))
		}
	}
	field("state", describeState(m))
	field("created", timestamp(m.CreatedAt))
	field("warning", m.StaleWarning(time.Now()))
	if !m.ExpiresAt.IsZero() {
		field("expires", timestamp(m.ExpiresAt))
	}
	field("author", m.Author)
	field("source", m.Source)
	field("project", m.Project)
	field("tags", strings.Join(m.Tags, ", "))
	field("metadata", m.Metadata.String())
	field("owner", m.Owner)
	field("readers", strings.Join(m.Readers, ", "))
	field("writers", strings.Join(m.Writers, ", "))
	field("subjects", strings.Join(m.Subjects, ", "))
	for _, link := range links {
		field("link", fmt.Sprintf("#%d %s #%d", link.From, link.Type, link.To))
	}
	for _, rival := range rivals {
		field("conflict", fmt.Sprintf("with %s (%s)", describeRival(rival), rival.Reason))
	}
}
