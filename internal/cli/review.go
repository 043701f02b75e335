package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type reviewCmd struct {
	List    reviewListCmd    `cmd:"" default:"withargs" help:"Show the open conflicts side by side. Plain review does the same."`
	Resolve reviewResolveCmd `cmd:"" help:"Settle a conflict, or a memory that absorb showed as near."`
	Scan    reviewScanCmd    `cmd:"" help:"Look over the whole store for conflicts and near-duplicates."`
}

func (*reviewCmd) Help() string {
	return `A conflict is two live memories that seem to contradict each other. Until it is settled, search ranks the newer first,
unless the query chooses the older.

Examples:

	memweir review --project billing --limit 5
	memweir review resolve 8 7 --keep new
	memweir review scan`
}

type reviewListCmd struct {
	Project string `short:"p" placeholder:"NAME" help:"Only conflicts in this project."`
	Limit   limit  `short:"n" default:"20" help:"How many conflicts to show."`
	Offset  int    `placeholder:"N" help:"How many to pass over first."`
}

func (*reviewListCmd) Help() string {
	return `The last raised comes first, with the commands that settle it.

Examples:

	memweir review
	memweir review list --project billing -n 5`
}

func (c *reviewListCmd) Run(ctx context.Context, in *invocation) error {
	request := api.ConflictsRequest{Limit: int(c.Limit), Offset: c.Offset, Filter: api.Filter{Project: c.Project}}
	return ask(ctx, in, app.Needs{}, api.ListConflicts, request, func(w io.Writer, page api.Conflicts) {
		for _, conflict := range page.Conflicts {
			in.showConflict(w, conflict)
		}
		switch next := c.Offset + len(page.Conflicts); {
		case page.Total == 0:
			in.note("%s", cmp.Or(page.Note, "No open conflicts."))
		case next < page.Total:
			in.note("%s; --offset %d shows the next.", counted(page.Total, "open conflict"), next)
		default:
			in.note("%s.", counted(page.Total, "open conflict"))
		}
	})
}

func (in *invocation) showConflict(w io.Writer, c api.Conflict) {
	width := terminal.Width(in.stdout, in.getenv("COLUMNS"))
	terminal.SideBySide(w, width, side("old", c.Old), side("new", c.New))
	for _, line := range terminal.Wrap(fmt.Sprintf("Raised %s: %s", terminal.Time(c.RaisedAt), c.Reason), width) {
		fmt.Fprintln(w, line)
	}
	for _, keep := range []api.Keep{api.KeepNew, api.KeepOld, api.KeepBoth} {
		if key := map[api.Keep]string{api.KeepNew: c.Old.Document, api.KeepOld: c.New.Document}[keep]; key != "" {
			fmt.Fprintf(w, "  If %s is wrong, edit it and sync it.\n", terminal.Line(key))
		} else {
			fmt.Fprintf(w, "  %s\n", in.command("review resolve %d %d --keep %s", c.New.ID, c.Old.ID, keep))
		}
	}
	fmt.Fprintln(w)
}

func side(name string, m api.Memory) []string {
	origin := "by " + m.Author
	if m.Project != "" {
		origin += " in " + string(m.Project)
	}
	return []string{fmt.Sprintf("%s #%d, %s", name, m.ID, terminal.Time(m.CreatedAt)), origin, terminal.Clip(memory.Headed(memory.Place(m.Document, m.Heading), m.Content, 200), 1000)}
}

type reviewResolveCmd struct {
	ID    memoryID `arg:"" help:"Either memory of the pair."`
	Other memoryID `arg:"" optional:"" help:"The other; needed only if the first has several conflicts."`
	Keep  string   `required:"" enum:"new,old,both" placeholder:"new|old|both" help:"Which stays live. With both, the pair is never raised again."`
	Force bool     `help:"Overrule a module that objects."`
	keyFlag
}

func (*reviewResolveCmd) Help() string {
	return `The memory that is kept supersedes the other, and restore undoes that. New and old go by time, not by the order given.

Examples:

	memweir review resolve 8 --keep new
	memweir review resolve 8 7 --keep both`
}

func (c *reviewResolveCmd) Run(ctx context.Context, in *invocation) error {
	request := api.ResolveRequest{Key: c.IdempotencyKey, ID: int64(c.ID), OtherID: int64(c.Other), Keep: api.Keep(c.Keep), Force: c.Force}
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		result, err := api.Resolve.Call(ctx, store, request)
		if errors.Is(err, api.ErrNotFound) {
			return fmt.Errorf("%w; `%s` shows the open conflicts, and `%s` retires a memory that is in none", err, in.command("review"), in.command("delete ID"))
		}
		if err != nil {
			return err
		}
		report := struct {
			Keep api.Keep `json:"keep"`
			changeReport
		}{request.Keep, reportChange(result)}
		return in.print(report, func(w io.Writer) {
			if m := result.Memory.Memory; request.Keep == api.KeepBoth {
				fmt.Fprintln(w, "Both stay live, and the pair will not be raised again.")
			} else {
				showEvent(w, "retired", m, fmt.Sprintf("superseded by #%d; `%s` brings it back", m.SupersededBy, in.command("restore %d", m.ID)))
			}
		})
	})
}

type reviewScanCmd struct {
	Auto    bool `help:"Supersede where absorb would have. Otherwise pairs are only flagged."`
	Restart bool `help:"Start from the beginning, and not where an interrupted scan stopped."`
}

func (*reviewScanCmd) Help() string {
	return `It finds what absorb missed, such as after an import. After an interruption it goes on where it stopped.

Examples:

	memweir review scan
	memweir review scan --auto --restart`
}

func (c *reviewScanCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{Judges: true}, func(store api.Client) error {
		if w, local := store.(*app.Workspace); local && w.Judge != nil {
			if err := w.Judge.Load(ctx); err != nil && ctx.Err() == nil {
				in.note("memweir: scanning by rule alone, which retires only exact duplicates: %v", err)
			}
		}
		result, err := client.ScanAll(ctx, store, api.ScanRequest{Auto: c.Auto, Restart: c.Restart}, terminal.Progress(in.stderr, "Scanning"))
		if err != nil && result.Scanned > 0 {
			err = fmt.Errorf("after %s, which the next scan will not repeat: %w", memories(result.Scanned), err)
		}
		if err != nil {
			return err
		}
		return in.print(result, func(w io.Writer) { in.showScan(w, result) })
	})
}

func (in *invocation) showScan(w io.Writer, r api.Scanned) {
	fmt.Fprintf(w, "Scanned %s: %s flagged, %d superseded.\n", memories(r.Scanned), counted(r.Flagged, "pair"), r.Superseded)
	if r.Resumed > 0 {
		in.note("An interrupted scan had already looked at %s.", memories(r.Resumed))
	}
	if r.Failed > 0 {
		in.note("The judge gave no answer about %s; scan again once it works.", counted(r.Failed, "pair"))
	}
	if r.Vetoed > 0 {
		fmt.Fprintf(w, "Modules vetoed %s; `%s` shows why.\n", counted(r.Vetoed, "supersession"), in.command("module logs"))
	}
	if r.Flagged > 0 {
		in.note("`%s` shows what was flagged.", in.command("review"))
	}
}
