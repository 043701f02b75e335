package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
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
	return ask(ctx, in, app.Needs{}, api.Get, api.GetRequest{ID: int64(c.ID), AsOf: c.AsOf.at}, func(w io.Writer, m api.LinkedMemory) {
		if showMemory(w, m); len(m.Conflicts) > 0 {
			in.noteReview()
		}
		in.noteAsOf(c.asOfFlag)
	})
}

func showMemory(w io.Writer, m api.LinkedMemory) {
	fmt.Fprintf(w, "#%d\n%s\n\n", m.ID, terminal.Indent(m.Content, "    "))
	field := func(name, value string) {
		if value != "" && value != "{}" {
			fmt.Fprintf(w, "%-9s %s\n", name, terminal.Line(value))
		}
	}
	field("heading", m.Heading)
	field("state", describeState(m.Memory))
	field("status", m.Status)
	if m.Boost > 0 {
		field("boost", fmt.Sprint(m.Boost))
	}
	field("created", terminal.Time(m.CreatedAt))
	field("warning", m.StaleWarning)
	if !m.ExpiresAt.IsZero() {
		field("expires", terminal.Time(m.ExpiresAt))
	}
	field("author", m.Author)
	field("source", m.Source)
	field("project", string(m.Project))
	field("tags", strings.Join(m.Tags, ", "))
	field("metadata", m.Metadata.String())
	field("owner", m.Owner)
	field("readers", strings.Join(m.Readers, ", "))
	field("writers", strings.Join(m.Writers, ", "))
	field("subjects", strings.Join(m.Subjects, ", "))
	for _, image := range m.Images {
		field("image", describeImage(image))
	}
	for _, link := range m.Links {
		field("link", fmt.Sprintf("#%d %s #%d", link.From, link.Type, link.To))
	}
	for _, rival := range m.Conflicts {
		field("conflict", fmt.Sprintf("with %s (%s)", describeRival(rival), rival.Reason))
	}
}
