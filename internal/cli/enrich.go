package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/terminal"
)

type enrichCmd struct {
	Project string `short:"p" placeholder:"NAME" help:"Only memories in this project, or tagged with it."`
	Limit   *int   `short:"n" placeholder:"N" help:"The most memories, each of which is one call to the LLM."`
	After   int    `placeholder:"ID" help:"Only memories with a higher id."`
}

func (*enrichCmd) Help() string {
	return `An LLM gives each memory that lacks them keywords, a line of context and allowed tags. The text stays as it is.
It is safe to interrupt and to repeat. MEMWEIR_ENRICH=1 does the same for each new memory.

Examples:

	memweir enrich
	memweir enrich --project billing --limit 50`
}

func (c *enrichCmd) Run(ctx context.Context, in *invocation) error {
	most := math.MaxInt
	if c.Limit != nil {
		most = *c.Limit
	}
	if most < 1 {
		return usageError{errors.New("--limit must be at least 1")}
	}
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		result, err := client.EnrichAll(ctx, store, api.EnrichRequest{Project: c.Project, After: c.After}, most, terminal.Progress(in.stderr, "Enriching"))
		if err != nil && len(result.Enriched) > 0 {
			err = fmt.Errorf("after %s, which the next run will not repeat: %w", memories(len(result.Enriched)), err)
		}
		if err != nil {
			return err
		}
		var text strings.Builder
		for _, failure := range result.Failed {
			fmt.Fprintf(&text, "%-10s  #%d  %s\n", "failed", failure.ID, terminal.Line(failure.Reason))
		}
		fmt.Fprintf(&text, "Enriched %s.", memories(len(result.Enriched)))
		if result.Remaining > 0 {
			fmt.Fprintf(&text, " Not yet tried: %d; --after %d goes on with them.", result.Remaining, result.LastID)
		}
		return printVerdict(in, result, text.String(), len(result.Failed) == 0, "could not enrich "+memories(len(result.Failed))+"; the next run tries again")
	})
}
