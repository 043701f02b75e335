package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

type searchCmd struct {
	Query []string `arg:"" help:"What to look for, in plain words. It needs no quotes."`

	Limit  int  `short:"n" default:"5" help:"How many memories to show."`
	Rerank bool `help:"Have a second model read the best 30 matches: more exact, and slower. Its first use downloads 91 MB."`
	filterFlags
}

func (*searchCmd) Help() string {
	return `The best match comes first. COSINE is its likeness in meaning to the query, up to 1.

Examples:

	memweir search where do backups go
	memweir search -n 20 --project billing --json "database version"`
}

type hitView struct {
	Rank   int      `json:"rank"`
	Cosine *float64 `json:"cosine"`
	view.Memory
	Conflicts []view.Rival `json:"conflicts"`
}

type searchReport struct {
	Results  []hitView `json:"results"`
	Model    string    `json:"embedding_model"`
	Unscored int       `json:"unscored"`
	Note     string    `json:"note,omitempty"`
}

func (c *searchCmd) Run(ctx context.Context, in *invocation) error {
	request := service.SearchRequest{Query: strings.Join(c.Query, " "), Limit: c.Limit, Rerank: c.Rerank, Filter: c.filter()}
	return in.inStore(ctx, needs{vectors: true, reranks: c.Rerank}, func(w workspace) error {
		result, err := w.Search(ctx, w.caller, w.store, request)
		if err = cmp.Or(err, ctx.Err()); err != nil { // An interrupted download leaves a search by keyword.
			return err
		}
		report := searchReport{Results: []hitView{}, Model: result.Model, Unscored: result.Unscored, Note: result.Note}
		for i, hit := range result.Hits {
			report.Results = append(report.Results, hitView{i + 1, hit.Cosine, view.NewMemory(hit.Memory), view.Rivals(hit.Memory.ID, result.Conflicts[hit.Memory.ID])})
		}
		return in.print(report, func(w io.Writer) {
			in.showHits(w, result)
			in.showRivals(w, report.Results)
			in.noteAsOf(c.asOfFlag)
		})
	})
}

// showRivals names each open conflict of the hits once.
func (in *invocation) showRivals(w io.Writer, hits []hitView) {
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

func (in *invocation) showHits(w io.Writer, result service.SearchResult) {
	var rows [][]string
	for _, hit := range result.Hits {
		cosine := ""
		if hit.Cosine != nil {
			cosine = fmt.Sprintf("%.2f", *hit.Cosine)
		}
		rows = append(rows, memoryRow(hit.Memory, cosine))
	}
	table(w, memoryHeadings("COSINE"), rows)
	for _, hit := range result.Hits {
		showStale(w, hit.Memory)
	}
	if len(rows) == 0 {
		in.note("%s", cmp.Or(result.Note, "No memory matches."))
	}
	if result.Model == "none" {
		in.note("Searched by keyword only, without an embedding model.")
	} else if result.Unscored > 0 {
		in.note("Only keywords can find %s, until `memweir serve` or the next absorb fills in the missing vectors.", memories(result.Unscored))
	}
}
