package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type hierarchyCmd struct {
	Path []string `arg:"" optional:"" name:"name" help:"Show only the branch that these names lead to."`

	Contains    string `placeholder:"TEXT" help:"Only memories that have this text, in any letter case."`
	IncludeRoot bool   `help:"Also show the memories that have no place."`
	Limit       limit  `short:"n" default:"100" help:"How many memories to show; the sections share them evenly."`
	filterFlags
}

func (*hierarchyCmd) Help() string {
	return `A memory's place is its metadata.hierarchy.path, or else its section and subsection. A document's is its key.
The counts include all that lies below.

Examples:

	memweir hierarchy
	memweir hierarchy --project shop Operations Backups`
}

func (c *hierarchyCmd) Run(ctx context.Context, in *invocation) error {
	request := api.HierarchyRequest{Query: c.Contains, Path: c.Path, IncludeRoot: c.IncludeRoot, Limit: int(c.Limit), Filter: c.filter()}
	return ask(ctx, in, app.Needs{}, api.GetHierarchy, request, func(w io.Writer, tree api.Hierarchy) {
		showNodes(w, tree.Hierarchy, "")
		if tree.Count == 0 {
			in.note("%s", cmp.Or(tree.Note, "No memories."))
		}
		if tree.Unplaced > 0 && !c.IncludeRoot {
			in.note("%s without a place; --include-root shows them.", memories(tree.Unplaced))
		}
		if tree.Truncated {
			in.note("Some are left out; name a branch, or raise --limit.")
		}
		in.noteAsOf(c.asOfFlag)
	})
}

func showNodes(w io.Writer, nodes []api.Node, indent string) {
	for _, node := range nodes {
		fmt.Fprintf(w, "%s%s (%d)\n", indent, terminal.Line(node.Name), node.Count)
		for _, leaf := range node.Memories {
			fmt.Fprintf(w, "%s  #%d  %s\n", indent, leaf.ID, terminal.Line(withStatus(cmp.Or(string(leaf.State), leaf.Status), leaf.Preview)))
		}
		showNodes(w, node.Children, indent+"  ")
	}
}

type sectionCmd struct {
	Title string `arg:"" help:"The heading's text, so quote it."`

	Section    string `placeholder:"NAME" help:"The section that it heads. Without one, its text names the section."`
	Subsection string `placeholder:"NAME" help:"The subsection that it heads."`
	Project    string `short:"p" placeholder:"NAME" help:"The project to file it under ($$MEMWEIR_PROJECT)."`
	keyFlag
}

func (*sectionCmd) Help() string {
	return `A section is only a heading: it is never judged, and searches leave it out.

Examples:

	memweir section Operations
	memweir section "How we keep copies" --section Operations --subsection Backups`
}

func (c *sectionCmd) Run(ctx context.Context, in *invocation) error {
	request := api.SectionRequest{
		Key: c.IdempotencyKey, Content: c.Title, Section: c.Section, Subsection: c.Subsection,
		Filing: api.Filing{Project: c.Project, Source: "cli", Origin: in.origin()},
	}
	return call(ctx, in, app.Needs{Writes: true, Vectors: true}, api.CreateSection, request, func(created api.Created) error {
		d := created.Decision
		change := api.Change{Memory: created.Memory, Changed: d.Stored, Redacted: d.Redacted, Warnings: d.Warnings}
		return in.print(reportChange(change), func(w io.Writer) {
			if d.Stored {
				showEvent(w, "created", created.Memory.Memory, "a section")
			} else {
				showEvent(w, "unchanged", created.Memory.Memory, "that section is already there")
			}
			showRemarks(w, change)
		})
	})
}
