package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

type getCmd struct {
	ID memoryID `arg:"" help:"The memory's id."`
}

func (*getCmd) Help() string {
	return `Examples:

	memweir get 7
	memweir get 7 --json`
}

func (c *getCmd) Run(ctx context.Context, in *invocation) error {
	return in.inStore(ctx, needs{}, func(w workspace) error {
		found, err := w.Get(ctx, w.caller, w.store, int64(c.ID))
		if err != nil {
			return err
		}
		report := struct {
			memoryView
			Links []memory.Link `json:"links"`
		}{view(found.Memory), orEmpty(found.Links)}
		return in.print(report, func(w io.Writer) { showMemory(w, found.Memory, found.Links) })
	})
}

func showMemory(w io.Writer, m *memory.Memory, links []memory.Link) {
	fmt.Fprintf(w, "#%d\n%s\n\n", m.ID, indent(m.Content, "    "))
	field := func(name, value string) {
		if value != "" && value != "{}" {
			fmt.Fprintf(w, "%-9s %s\n", name, safeLine(value))
		}
	}
	field("state", describeState(m))
	field("created", timestamp(m.CreatedAt))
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
}
