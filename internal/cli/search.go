package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type searchCmd struct {
	Query []string `arg:"" help:"What to look for, in plain words. It needs no quotes."`

	Limit        limit `short:"n" default:"5" help:"How many memories to show."`
	Rerank       bool  `help:"Have a second model read the best 30 matches: more exact, and slower. Its first use downloads 91 MB."`
	Neighbours   int   `placeholder:"N" help:"Also show up to N turns before and after a match in a conversation; at most 10."`
	OnlyRelevant bool  `help:"Leave out the weak matches."`
	filterFlags
}

func (*searchCmd) Help() string {
	return `The best match comes first. COSINE is its likeness in meaning to the query, up to 1.

Examples:

	memweir search where do backups go
	memweir search -n 20 --project billing --json "database version"`
}

func (c *searchCmd) Run(ctx context.Context, in *invocation) error {
	request := api.SearchRequest{
		Query: strings.Join(c.Query, " "), Limit: int(c.Limit), Rerank: c.Rerank, Neighbours: c.Neighbours,
		OnlyRelevant: c.OnlyRelevant, PreviewChars: terminal.ExcerptChars - 1, Filter: c.filter(),
	}
	return call(ctx, in, app.Needs{Vectors: true, Reranks: c.Rerank}, api.Search, request, func(found api.Found) error {
		report := struct {
			api.Found
			TookMS int `json:"took_ms,omitempty"` // is left out, so that the same search prints the same
		}{Found: found}
		return in.print(report, func(w io.Writer) {
			in.showHits(w, found)
			in.showRivals(w, found.Results)
			in.noteAsOf(c.asOfFlag)
			in.noteModelHint(found.Hint)
		})
	})
}

// showRivals names each open conflict of the hits once.
func (in *invocation) showRivals(w io.Writer, hits []api.Hit) {
	shown := map[int64]bool{}
	for _, hit := range hits {
		for _, rival := range hit.Conflicts {
			if !shown[rival.ID] {
				shown[hit.ID] = true
				fmt.Fprintf(w, "#%d conflicts with %s\n", hit.ID, describeRival(rival))
			}
		}
	}
	if len(shown) > 0 {
		in.noteReview()
	}
}

func (in *invocation) showHits(w io.Writer, result api.Found) {
	var rows [][]string
	for _, hit := range result.Results {
		cosine := ""
		if hit.Cosine != nil {
			cosine = fmt.Sprintf("%.2f", *hit.Cosine)
		}
		hit.Content = hit.Preview
		rows = slices.Concat(rows, neighbourRows(hit.Before, "before"), [][]string{memoryRow(hit.Memory, cosine)}, neighbourRows(hit.After, "after"))
	}
	terminal.Table(w, memoryHeadings("COSINE"), rows)
	for _, hit := range result.Results {
		showStale(w, hit.Memory)
	}
	if verdict := result.Verdict(); verdict != "" {
		in.note("%s", verdict)
	}
	if result.EmbeddingModel == "none" {
		in.note("Searched by keyword only, without an embedding model.")
	} else if result.Unscored > 0 {
		in.note("Only keywords can find %s, until `memweir serve` or the next absorb fills in the missing vectors.", memories(result.Unscored))
	}
}

// neighbourRows have their side of the hit in place of a cosine.
func neighbourRows(turns []api.Memory, side string) [][]string {
	return api.Each(turns, func(m api.Memory) []string { return memoryRow(m, side) })
}
