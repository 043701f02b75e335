package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
)

type duplicatesCmd struct {
	Threshold float64  `default:"0.85" placeholder:"COSINE" help:"How close two memories must be, from 0 to 1."`
	Limit     limit    `short:"n" default:"20" help:"How many clusters to show."`
	NoJudge   bool     `help:"Go by cosine alone, and keep the pairs that only look alike."`
	Project   string   `short:"p" placeholder:"NAME" help:"Only memories in this project, or tagged with it."`
	Tags      []string `short:"t" name:"tag" aliases:"tags" placeholder:"TAG" help:"Only memories with any of these tags."`
	From      outset   `placeholder:"TIME" help:"Only memories since then."`
	To        moment   `placeholder:"TIME" help:"Only memories until then."`
}

func (*duplicatesCmd) Help() string {
	return `It changes nothing. Each cluster comes with the command that merges it.

Examples:

	memweir duplicates
	memweir duplicates --project billing --threshold 0.7`
}

func (c *duplicatesCmd) Run(ctx context.Context, in *invocation) error {
	request := api.DuplicatesRequest{
		Threshold: &c.Threshold, Limit: int(c.Limit), Judge: new(!c.NoJudge),
		Filter: api.Filter{Project: c.Project, TagsAny: c.Tags, From: c.From.at, To: c.To.at},
	}
	return ask(ctx, in, app.Needs{Judges: true}, api.FindDuplicates, request, func(w io.Writer, report api.Duplicates) {
		for _, cluster := range report.Clusters {
			for _, m := range cluster.Memories {
				fmt.Fprintf(w, "#%d  %s\n", m.ID, excerpt(m))
			}
			fmt.Fprintf(w, "  %s\n\n", in.command("merge %s", strings.Trim(fmt.Sprint(cluster.IDs), "[]")))
		}
		in.note("%s at a cosine of %g or more.", counted(report.Total, "cluster"), c.Threshold)
		if unread := report.Candidates - report.Judged; unread > 0 && !c.NoJudge {
			in.note("The judge did not read %s, which may only look alike.", counted(unread, "pair"))
		}
	})
}

type mergeCmd struct {
	IDs   []memoryID `arg:"" name:"id" help:"Two or more memories. Where their metadata differs, the first one's wins."`
	Text  *string    `placeholder:"TEXT" help:"The new memory's text. Without it, theirs are joined."`
	Force bool       `help:"Overrule a module that objects."`
	keyFlag
}

func (*mergeCmd) Help() string {
	return `One new memory, with all their tags, supersedes them. Restore brings any of them back.

Examples:

	memweir merge 7 12
	memweir merge 7 12 15 --text "Backups go to cold storage in Frankfurt every night"`
}

func (c *mergeCmd) Run(ctx context.Context, in *invocation) error {
	request := api.MergeRequest{Key: c.IdempotencyKey, IDs: plainIDs(c.IDs), Content: c.Text, Force: c.Force}
	return call(ctx, in, app.Needs{Vectors: true}, api.Merge, request, func(change api.Change) error {
		return in.print(reportChange(change), func(w io.Writer) {
			showEvent(w, "merged", change.Memory.Memory, "supersedes "+idList(c.IDs))
			showRemarks(w, change)
		})
	})
}
