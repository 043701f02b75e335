package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/filesync"
	"github.com/memweir/memweir/internal/terminal"
)

type syncCmd struct {
	Paths []string `arg:"" name:"path" help:"Folders, and files that end in .md or .markdown."`

	Project  string   `short:"p" placeholder:"NAME" help:"The project to file them under ($$MEMWEIR_PROJECT, or else their git repository's name)."`
	Tags     []string `short:"t" name:"tag" aliases:"tags" placeholder:"TAG" help:"Tags; repeat the flag, or separate them with commas."`
	Subjects []string `name:"subject" placeholder:"NAME" help:"Whom they are about; repeat the flag for several."`
	DryRun   bool     `xor:"mode" help:"Say what would happen, and change nothing."`
	Watch    bool     `xor:"mode" help:"Go on syncing as files change, until interrupted."`
	Force    bool     `help:"Go on although most of a folder's documents would be retired."`
	Adopt    bool     `help:"Replace the documents that have these files' keys, but came from elsewhere."`
}

func (*syncCmd) Help() string {
	return `Each file is a document, whose key is its path below the folder. Only changed files are sent, and the documents of
a folder's removed files are retired. Hidden names and what .gitignore lists are left out.

Examples:

	memweir sync docs AGENTS.md
	memweir sync -p vault --watch ~/Obsidian
	memweir sync --dry-run .`
}

func (c *syncCmd) Run(ctx context.Context, in *invocation) error {
	cfg, err := in.settings(config.Flags{})
	if err != nil {
		return err
	}
	job := filesync.Sync{
		Paths: c.Paths, Project: c.Project, Tags: c.Tags, Subjects: c.Subjects, DryRun: c.DryRun, Force: c.Force, Adopt: c.Adopt,
		Origin:   func(dir string) api.Origin { return agentOrigin(cfg, dir) },
		Progress: terminal.Progress(in.stderr, "Syncing"),
	}
	return in.withClientOrScratch(ctx, app.Needs{Writes: !c.DryRun, Vectors: !c.DryRun}, func(store api.Client) error {
		if job.Client = store; c.Watch {
			return in.watch(ctx, job)
		}
		return in.syncOnce(ctx, job)
	})
}

func (in *invocation) syncOnce(ctx context.Context, job filesync.Sync) error {
	report, stopped := job.Run(ctx)
	if stopped != nil && !report.Changed() {
		return stopped
	}
	if stopped != nil {
		return fmt.Errorf("after %s, which the next sync will not repeat: %w", counted(report.Added+report.Updated+report.Retired, "document"), stopped)
	}
	err := in.showSync(report)
	if in.fillAfterSync(ctx, job.Client, report); err != nil || report.Failed == 0 {
		return err
	}
	in.JSON = false // the report is the one JSON result, so the failure goes to stderr
	return errors.New(counted(report.Failed, "path") + " could not be synced")
}

// watch shows progress only in the first pass, as later ones are short.
func (in *invocation) watch(ctx context.Context, job filesync.Sync) error {
	progress, first := job.Progress, true
	job.Progress = func(done, total int) {
		if first {
			progress(done, total)
		}
	}
	show := func(report filesync.Report) error {
		err := in.showSync(report)
		in.fillAfterSync(ctx, job.Client, report)
		if first && ctx.Err() == nil {
			in.note("Watching for changes; Ctrl-C ends it.")
		}
		first = false
		return err
	}
	return job.Watch(ctx, show, func(trouble error) { in.note("memweir: %v; still watching", trouble) })
}

// fillAfterSync does what a server would for the passages whose vectors came too late for their commit, or did not fit it.
func (in *invocation) fillAfterSync(ctx context.Context, store api.Client, r filesync.Report) {
	if w, local := store.(*app.Workspace); local && r.Added+r.Updated > 0 && !r.DryRun && ctx.Err() == nil && in.hasStoresModel(ctx, w, true) {
		in.fillVectors(ctx, w)
	}
}

// showSync prints a report. The failures go to stderr, also beside JSON.
func (in *invocation) showSync(r filesync.Report) error {
	for _, o := range r.Files {
		if o.Action == filesync.Failed {
			in.note("memweir: %s: %s", terminal.Line(o.Path), terminal.Line(o.Reason))
		}
	}
	return in.print(r, func(w io.Writer) {
		for _, o := range r.Files {
			if o.Action != filesync.Failed {
				showOutcome(w, o)
			}
		}
		fmt.Fprintf(w, "%d added, %d updated, %d retired, %d unchanged", r.Added, r.Updated, r.Retired, r.Unchanged)
		if r.Failed > 0 {
			fmt.Fprintf(w, ", %d failed", r.Failed)
		}
		fmt.Fprintln(w, ".")
		if r.DryRun {
			fmt.Fprintln(w, "A dry run: nothing was changed.")
		}
	})
}

func showOutcome(w io.Writer, o filesync.Outcome) {
	var details []string
	if f := o.Fragments; o.Action == filesync.Added {
		details = append(details, counted(f.Added, "passage"))
	} else if o.Action == filesync.Updated {
		details = append(details, fmt.Sprintf("passages: %d added, %d superseded, %d retired, %d unchanged", f.Added, f.Superseded, f.Retired, f.Unchanged))
	}
	if o.Reason != "" {
		details = append(details, o.Reason)
	}
	if o.Project != "" {
		details = append(details, "project "+o.Project)
	}
	if len(o.Redacted) > 0 {
		details = append(details, "redacted "+strings.Join(o.Redacted, ", "))
	}
	line := fmt.Sprintf("%-10s  %s", o.Action, terminal.Line(o.Path))
	if len(details) > 0 {
		line += "  (" + terminal.Line(strings.Join(details, "; ")) + ")"
	}
	fmt.Fprintln(w, line)
	showWarnings(w, o.Warnings)
}
