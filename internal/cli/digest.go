package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type digestCmd struct {
	Topic []string `arg:"" help:"The topic, in plain words. It needs no quotes."`

	Limit     limit      `short:"n" default:"20" help:"The most hits, up to 100."`
	Hops      int        `default:"1" help:"How many links to follow from them, from 0 to 3."`
	Seeds     []memoryID `name:"seed" placeholder:"ID" help:"Memories to include whatever the search finds."`
	NoLineage bool       `help:"Leave out earlier versions."`
	NoTodos   bool       `help:"Leave out the lists of todos and issues."`
	filterFlags
}

func (*digestCmd) Help() string {
	return `It shows the topic's memories, their earlier versions, what they link to, and its todos and issues.

Examples:

	memweir digest billing database
	memweir digest --project shop --hops 2 --json checkout`
}

func (c *digestCmd) Run(ctx context.Context, in *invocation) error {
	if c.All {
		return memory.Invalid("--all", "does not apply to a digest, which has earlier versions as history")
	}
	request := api.DigestRequest{
		Topic: strings.Join(c.Topic, " "), K: int(c.Limit), RelatedHops: &c.Hops, SeedIDs: plainIDs(c.Seeds),
		IncludeLineage: new(!c.NoLineage), IncludeTodos: new(!c.NoTodos), Filter: c.filter(),
	}
	return ask(ctx, in, app.Needs{Vectors: true}, api.Digest, request, func(w io.Writer, digest api.TopicDigest) {
		showDigest(w, digest)
		if len(digest.SourceIDs) == 0 {
			in.note("%s", cmp.Or(digest.Note, "No memory matches."))
		}
		if len(digest.MissingSeedIDs) > 0 {
			in.note("No live memory for --seed %s.", idList(digest.MissingSeedIDs))
		}
		if digest.Truncated {
			in.note("Some versions or links are left out; `%s` and `%s` have all of a memory's.", in.command("history ID"), in.command("get ID"))
		}
		in.noteAsOf(c.asOfFlag)
	})
}

// showDigest shows a hit that is a todo or an issue only as that.
func showDigest(w io.Writer, d api.TopicDigest) {
	tasks := slices.Concat(d.Todos, d.Issues)
	for _, item := range d.Memories {
		if !slices.ContainsFunc(tasks, func(task api.DigestItem) bool { return task.ID == item.ID }) {
			showDigestItem(w, "memory", item, "")
		}
	}
	for _, chain := range d.LineageChains {
		for _, item := range chain.Memories {
			if !slices.Contains(d.MemoryIDs, item.ID) {
				showDigestItem(w, "history", item, fmt.Sprintf("%s; the live version is %s", item.State, idList(chain.ActiveIDs)))
			}
		}
	}
	for _, item := range d.Related {
		edge := d.RelatedEdges[slices.IndexFunc(d.RelatedEdges, func(edge api.RelatedEdge) bool { return edge.To == item.ID })]
		if edge.Inbound {
			edge.From, edge.To = edge.To, edge.From
		}
		showDigestItem(w, "related", item, fmt.Sprintf("#%d %s #%d", edge.From, edge.Type, edge.To))
	}
	for _, item := range d.Todos {
		showDigestItem(w, memory.TypeTodo, item, "")
	}
	for _, item := range d.Issues {
		showDigestItem(w, memory.TypeIssue, item, "")
	}
}

func showDigestItem(w io.Writer, what string, item api.DigestItem, note string) {
	text := withStatus(item.Status, item.Metadata.Passage(item.Preview))
	fmt.Fprintf(w, "%-10s  #%d  %s  %s\n", what, item.ID, cmp.Or(item.OccurredAt, item.CreatedAt).UTC().Format(time.DateOnly), terminal.Line(text))
	notes := []string{note, item.StaleWarning}
	if len(item.ConflictIDs) > 0 {
		notes = append(notes, "in open conflict with "+idList(item.ConflictIDs))
	}
	for _, note := range notes {
		if note != "" {
			fmt.Fprintf(w, "%-10s  %s\n", "", terminal.Line(note))
		}
	}
}

// withStatus puts the status of a todo or an issue before its text.
func withStatus(status, text string) string {
	if status == "" {
		return text
	}
	return fmt.Sprintf("[%s] %s", terminal.Clip(status, 20), text)
}
