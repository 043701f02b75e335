package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type statsCmd struct{}

func (statsCmd) Help() string {
	return `Projects, types and tags count the active memories. --json has them all, and the months and ages too.

Examples:

	memweir stats
	memweir stats --json`
}

func (statsCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{}, api.GetStats, api.None{}, func(w io.Writer, s api.Stats) {
		for _, line := range [][2]string{
			{"active", fmt.Sprintf("%d (%d stale, %d without a vector)", s.Active, s.Stale, s.Unscored)},
			{"superseded", fmt.Sprint(s.Superseded)},
			{"deleted", fmt.Sprintf("%d (%d expired)", s.Deleted, s.Expired)},
			{"purged", fmt.Sprint(s.Purged)},
			{"conflicts", fmt.Sprint(s.Conflicts)},
			{"documents", strings.TrimPrefix(fmt.Sprint(s.Documents), "0")},
			{"projects", commonest(s.Projects)}, {"types", commonest(s.Types)}, {"tags", commonest(s.Tags)},
			{"model", s.Model},
		} {
			if line[1] != "" {
				fmt.Fprintf(w, "%-10s  %s\n", line[0], terminal.Line(line[1]))
			}
		}
	})
}

// commonest lists the names with the highest counts.
func commonest(counts map[string]int) string {
	const most = 10
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	shown := api.Each(names[:min(len(names), most)], func(name string) string { return fmt.Sprintf("%s %d", cmp.Or(name, "(none)"), counts[name]) })
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}
