package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/terminal"
)

type refileCmd struct {
	Preview string   `xor:"mode" placeholder:"FILE" help:"Write proposals to this file, or with - to stdout. It changes nothing in the store."`
	Apply   string   `xor:"mode" placeholder:"FILE" help:"Move the memories of this file's approved rows; - is stdin."`
	Rename  bool     `xor:"mode" help:"Move all of project OLD to NEW."`
	Names   []string `arg:"" optional:"" name:"old-new" help:"The two projects, for --rename."`

	Undo        bool `help:"Take back what the same --apply or --rename has moved."`
	DryRun      bool `help:"Say what --apply or --rename would do, and change nothing."`
	ExpectCount *int `placeholder:"N" help:"Refuse --apply unless the file has this many approved rows."`
	Force       bool `help:"Let --preview overwrite a file that has approvals, or that is no preview."`
}

func (*refileCmd) Help() string {
	return `A memory moves with its earlier versions and typed tags, and keeps its id. To move just one, use update --project.
In a preview's file, set "approved" to true for each row that is right. Both --apply and --rename are safe to run again.

Examples:

	memweir refile --preview moves.json
	memweir refile --apply moves.json --expect-count 12
	memweir refile --rename shop webshop
	memweir refile --rename shop webshop --undo`
}

func (c *refileCmd) Run(ctx context.Context, in *invocation) error {
	switch {
	case c.Preview == "" && c.Apply == "" && !c.Rename:
		return usageError{errors.New("give --preview FILE, --apply FILE or --rename OLD NEW")}
	case c.Rename && len(c.Names) != 2:
		return usageError{errors.New("--rename takes two projects, OLD and NEW")}
	case !c.Rename && len(c.Names) > 0:
		return usageError{fmt.Errorf("unexpected argument %s; only --rename takes projects", c.Names[0])}
	case c.Preview != "" && (c.Undo || c.DryRun):
		return usageError{errors.New("--undo and --dry-run go with --apply or --rename; a preview changes nothing")}
	case c.ExpectCount != nil && c.Apply == "":
		return usageError{errors.New("--expect-count goes with --apply")}
	case c.Force && c.Preview == "":
		return usageError{errors.New("--force goes with --preview")}
	case c.Rename:
		return c.rename(ctx, in)
	case c.Apply != "":
		return c.apply(ctx, in)
	}
	return c.preview(ctx, in)
}

func (c *refileCmd) preview(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		preview, err := client.PreviewAll(ctx, store, terminal.Progress(in.stderr, "Examining"))
		if err != nil {
			return err
		}
		file := newRefileFile(preview)
		if c.Preview == "-" {
			return file.write(in.stdout)
		}
		if !c.Force {
			if err := checkReplaceable(c.Preview); err != nil {
				return err
			}
		}
		if err := writeFile(c.Preview, file.write); err != nil {
			return err
		}
		return in.print(file.Summary, func(w io.Writer) {
			s := file.Summary
			fmt.Fprintf(w, "Examined %s: %d proposed, %d for a human to decide. Wrote %s.\n", memories(s.Examined), s.Proposed, s.NeedsHuman, terminal.Line(c.Preview))
			if len(file.Rows) > 0 {
				in.note(`Set "approved" to true in the rows that are right, and run `+"`%s`.", in.command("refile --apply %s", terminal.ShellQuote(runtime.GOOS, c.Preview)))
			}
		})
	})
}

// An applyReport has the outcome of each approved row.
type applyReport struct {
	DryRun   bool               `json:"dry_run"`
	Rows     int                `json:"rows"`
	Approved int                `json:"approved"`
	Counts   map[string]int     `json:"counts"`
	Results  []api.RefileResult `json:"results"`
}

func (c *refileCmd) apply(ctx context.Context, in *invocation) error {
	file, err := readApprovals(ctx, c.Apply, in.stdin)
	if err != nil {
		return err
	}
	approved := len(file.moves) + len(file.undecided)
	if c.ExpectCount != nil && *c.ExpectCount != approved {
		return fmt.Errorf("%w: the file has %s, and --expect-count is %d; nothing was changed", api.ErrConflict, counted(approved, "approved row"), *c.ExpectCount)
	}
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		results, err := client.RefileAll(ctx, store, api.RefileRequest{Moves: file.moves, Undo: c.Undo, DryRun: c.DryRun}, terminal.Progress(in.stderr, "Examining"))
		if err != nil {
			return err
		}
		report := applyReport{DryRun: c.DryRun, Rows: file.rows, Approved: approved, Counts: map[string]int{}, Results: api.OrEmpty(results)}
		for _, id := range file.undecided {
			report.Results = append(report.Results, api.RefileResult{ID: id, Outcome: api.RefileRefused, Reason: "it is approved, but its proposal.project is null; name a project there"})
		}
		for _, result := range report.Results {
			report.Counts[result.Outcome]++
		}
		refused := report.Counts[api.RefileRefused]
		return printVerdict(in, report, report.text(), refused == 0, "refused "+counted(refused, "row"))
	})
}

func (r applyReport) text() string {
	var text strings.Builder
	for _, result := range r.Results {
		fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("%-15s  #%d  %s", terminal.Line(result.Outcome), result.ID, terminal.Line(result.Reason))))
		showWarnings(&text, result.Warnings)
	}
	fmt.Fprintf(&text, "%d of %s approved", r.Approved, counted(r.Rows, "row"))
	for _, outcome := range slices.Sorted(maps.Keys(r.Counts)) {
		fmt.Fprintf(&text, ", %d %s", r.Counts[outcome], terminal.Line(outcome))
	}
	if r.DryRun {
		return text.String() + ". A dry run: nothing was changed."
	}
	return text.String() + "."
}

// A renameReport is what all the requests of a rename did.
type renameReport struct {
	DryRun bool `json:"dry_run"`
	api.RenameCounts
	NotMoved []api.NotMoved `json:"not_moved"`
	Note     string         `json:"note,omitempty"`
}

func (c *refileCmd) rename(ctx context.Context, in *invocation) error {
	request := api.RenameRequest{From: c.Names[0], To: c.Names[1], Undo: c.Undo, DryRun: c.DryRun}
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		renamed, err := client.RenameAll(ctx, store, request, terminal.Progress(in.stderr, "Examining"))
		if err != nil {
			return err
		}
		report := renameReport{c.DryRun, renamed.RenameCounts, renamed.NotMoved, renamed.Note}
		return printVerdict(in, report, report.text(in, request), len(report.NotMoved) == 0, memories(len(report.NotMoved))+" could not be moved")
	})
}

func (r renameReport) text(in *invocation, request api.RenameRequest) string {
	from, to, verb := request.From, request.To, "Moved"
	if request.Undo {
		from, to = to, from
	}
	if r.DryRun {
		verb = "Would move"
	}
	var lines []string
	add := func(wanted bool, format string, args ...any) {
		if wanted {
			lines = append(lines, fmt.Sprintf(format, args...))
		}
	}
	for _, left := range r.NotMoved {
		add(true, "not moved   #%d  %s", left.ID, terminal.Line(left.Reason))
	}
	add(true, "%s %s from %s to %s.", verb, memories(r.Moved), from, to)
	add(r.Note != "", "%s", terminal.Line(r.Note))
	add(r.Documents > 0, "Documents among them: %d. A sync that names %s would store them there again.", r.Documents, from)
	add(r.Conflicts > 0, "Conflicts over a claim key that %s already had: %d; see `%s`.", to, r.Conflicts, in.command("review"))
	add(r.Duplicates > 0, "Memories whose wording %s already had: %d; see `%s`.", to, r.Duplicates, in.command("duplicates"))
	add(r.Tagged > 0, "Memories that keep a tag under %s, by which a filter on that project still finds them: %d.", from, r.Tagged)
	add(r.Moved > 0 && !r.DryRun && !request.Undo, "`%s` undoes it.", in.command("refile --rename %s %s --undo", from, to))
	return strings.Join(lines, "\n")
}
