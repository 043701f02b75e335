package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type entitiesCmd struct {
	Query []string `arg:"" optional:"" help:"Show the entities whose name has this text, with their memories. It needs no quotes."`

	Name   string `placeholder:"NAME" help:"Show just this entity, with all its memories in pages."`
	Kind   string `placeholder:"KIND" help:"Only entities of this kind: path, identifier, url, ticket or name."`
	Limit  limit  `short:"n" default:"50" help:"How many entities to show, or with --name, memories."`
	Cursor string `placeholder:"TEXT" help:"Go on where the page before ended."`
	filterFlags
}

func (*entitiesCmd) Help() string {
	return `An entity is a path, an identifier, a URL, a ticket or a proper name. The most mentioned come first.

Examples:

	memweir entities
	memweir entities --kind path billing
	memweir entities --name PAY-123 --json`
}

func (c *entitiesCmd) Run(ctx context.Context, in *invocation) error {
	request := api.EntitiesRequest{Query: strings.Join(c.Query, " "), Name: c.Name, Kind: c.Kind, Limit: int(c.Limit), Cursor: c.Cursor, Filter: c.filter()}
	return ask(ctx, in, app.Needs{}, api.ListEntities, request, func(w io.Writer, page api.Entities) {
		if request.Query == "" && c.Name == "" {
			terminal.Table(w, []string{"KIND", "MEMORIES", "NAME"}, api.Each(page.Entities, func(e api.Entity) []string {
				return []string{e.Kind, fmt.Sprint(e.Count), e.Name}
			}))
		} else {
			c.showWithMemories(w, page.Entities)
		}
		if page.Total == 0 {
			in.note("%s", cmp.Or(page.Note, "No entities."))
		}
		if page.NextCursor != "" {
			in.note("There are more; --cursor %s shows the next.", page.NextCursor)
		}
		in.noteAsOf(c.asOfFlag)
	})
}

func (c *entitiesCmd) showWithMemories(w io.Writer, entities []api.Entity) {
	for _, e := range entities {
		fmt.Fprintf(w, "%s (%s, %s)\n", terminal.Line(e.Name), e.Kind, memories(e.Count))
		for _, m := range e.Memories {
			fmt.Fprintf(w, "  %s\n", briefLine(m))
		}
		if more := e.Count - len(e.Memories); more > 0 && c.Name == "" {
			fmt.Fprintf(w, "  and %d more, which --name shows\n", more)
		}
	}
}

// briefLine is a memory and its warnings on one line.
func briefLine(m api.EntityMemory) string {
	line := fmt.Sprintf("#%d  %s", m.ID, terminal.Line(withStatus(m.State, m.Preview)))
	if m.StaleWarning != "" {
		line += " (" + terminal.Line(m.StaleWarning) + ")"
	}
	if len(m.ConflictIDs) > 0 {
		line += " (in open conflict with " + idList(m.ConflictIDs) + ")"
	}
	return line
}

type graphCmd struct {
	Entity []string `arg:"" optional:"" help:"Start from the entity of this name. It needs no quotes."`

	Memory memoryID `placeholder:"ID" help:"Start from this memory."`
	Query  string   `placeholder:"TEXT" help:"Start from the entities whose name has this text."`
	Depth  int      `default:"2" help:"How many edges to follow, from 1 to 6."`
	Limit  int      `short:"n" default:"50" help:"The most nodes, up to 2000."`
	filterFlags
}

func (*graphCmd) Help() string {
	return `It shows each memory with the entities that it mentions and the memories that it links to. With no start it gives an overview.

Examples:

	memweir graph
	memweir graph Ana Lima --depth 3
	memweir graph --memory 7 --json`
}

func (c *graphCmd) Run(ctx context.Context, in *invocation) error {
	if c.Depth == 0 || c.Limit == 0 { // which to the operation would be its default
		return memory.Invalid("--depth and --limit", "must be at least 1")
	}
	request := api.GraphRequest{Entity: strings.Join(c.Entity, " "), MemoryID: int64(c.Memory), Query: c.Query, Depth: c.Depth, Limit: c.Limit, Filter: c.filter()}
	return ask(ctx, in, app.Needs{}, api.GetGraph, request, func(w io.Writer, graph api.Graph) {
		showGraph(w, graph)
		if graph.Note != "" || len(graph.Nodes) == 0 {
			in.note("%s", cmp.Or(graph.Note, "No memories."))
		}
		if graph.Truncated {
			in.note("Some are left out; raise --limit, or narrow the walk.")
		}
		in.noteAsOf(c.asOfFlag)
	})
}

func showGraph(w io.Writer, graph api.Graph) {
	names, outgoing := map[string]string{}, map[string][]api.GraphEdge{}
	for _, node := range graph.Nodes {
		if names[node.ID] = terminal.Line(node.Label); node.Memory != nil {
			names[node.ID] = fmt.Sprintf("#%d", node.Memory.ID)
		}
	}
	for _, edge := range graph.Edges {
		outgoing[edge.From] = append(outgoing[edge.From], edge)
	}
	for _, node := range graph.Nodes {
		if node.Memory == nil {
			fmt.Fprintf(w, "%s (%s, %s)\n", names[node.ID], node.Kind, memories(node.Degree))
			continue
		}
		fmt.Fprintln(w, briefLine(*node.Memory))
		for _, edge := range outgoing[node.ID] {
			fmt.Fprintf(w, "    %s %s\n", edge.Type, names[edge.To])
		}
	}
}
