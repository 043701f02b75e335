package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
)

type importCmd struct {
	File string `arg:"" optional:"" help:"An export, JSON Lines, CSV, Markdown, another tool's file, past conversations in a file, zip or folder, or the D1 URL of a memora database. - reads stdin."`

	Strategy       string   `placeholder:"append|merge|replace" help:"Add all its memories, add only the new ones, or swap the store's contents for them. Conversations need none."`
	DryRun         bool     `help:"Check the file and report, but import nothing."`
	SkipInvalid    bool     `help:"Import the valid lines, and list the others."`
	Project        string   `short:"p" placeholder:"NAME" help:"The project of the memories that name none."`
	Subjects       []string `name:"subject" placeholder:"NAME" help:"Whom the memories are about that name nobody; repeat the flag for several."`
	DateOrder      string   `placeholder:"dmy|mdy" help:"Whether a CSV date such as 01/02/2024 has its day or its month first."`
	IdempotencyKey string   `placeholder:"KEY" help:"Makes a repeat of this command write nothing and print the same."`
	Undo           bool     `help:"Bring back what the last replace displaced."`
	Force          bool     `help:"With --undo: go on although the store was written to since."`
}

func (*importCmd) Help() string {
	return `Readers see all of an import or none of it. One invalid line stops it before anything is written.
The files of memora, mem0, MCP server-memory and agentmemory are recognized by their content.
So are the transcripts of Claude Code and Codex and the exports of ChatGPT and Claude.ai, of which only new messages are added.

Examples:

	memweir import MEMORY.md --strategy merge --dry-run
	memweir import backup.jsonl.gz --strategy replace
	memweir import memories.db --strategy replace
	memweir import ~/.claude/projects
	memweir import chatgpt-export.zip --subject ana
	memweir import --undo`
}

func (c *importCmd) Run(ctx context.Context, in *invocation) error {
	if err := c.checkFlags(); err != nil {
		return usageError{fmt.Errorf("%w (see `memweir import --help`)", err)}
	}
	if c.Undo {
		return c.undo(ctx, in)
	}
	file, err := c.open(ctx, in)
	if err != nil {
		return err
	}
	defer file.Close()
	conversations := file.Header().Conversations
	if c.Strategy == "" && !conversations {
		return usageError{errors.New("--strategy must be given: merge adds the memories that the store lacks, append adds all, and replace swaps the store's for them (see `memweir import --help`)")}
	}
	need := app.Needs{Writes: true, Vectors: !c.DryRun, Reloads: !c.DryRun, Sampled: conversations && store.Strategy(c.Strategy) != store.Replace}
	return ask(ctx, in, need, api.Import, api.ImportRequest{
		File: file, Strategy: cmp.Or(c.Strategy, string(store.Merge)), Project: c.Project, Subjects: c.Subjects, SkipInvalid: c.SkipInvalid,
		DryRun: c.DryRun, Key: c.IdempotencyKey, Origin: in.origin(), Progress: terminal.Progress(in.stderr, "Staging memories"),
	}, in.showImport)
}

func (c *importCmd) checkFlags() error {
	switch strategy := store.Strategy(c.Strategy); {
	case c.Undo && (c.File != "" || c.Strategy != "" || c.Project != "" || c.Subjects != nil || c.DateOrder != "" || c.DryRun || c.SkipInvalid):
		return errors.New("--undo takes no file, --strategy, --project, --subject, --date-order, --dry-run or --skip-invalid")
	case c.Undo:
	case c.Force:
		return errors.New("--force goes only with --undo")
	case c.File == "":
		return errors.New("name the file to import, or - for stdin")
	case strategy != "" && strategy != store.Append && strategy != store.Merge && strategy != store.Replace:
		return errors.New("--strategy must be append, merge or replace")
	case c.DateOrder != "" && c.DateOrder != transfer.DayFirst && c.DateOrder != transfer.MonthFirst:
		return errors.New("--date-order must be dmy or mdy")
	}
	return nil
}

func (c *importCmd) undo(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{Reloads: true}, api.UndoImport, api.UndoRequest{Key: c.IdempotencyKey, Force: c.Force}, func(w io.Writer, result api.Undone) {
		fmt.Fprintf(w, "Restored the store as it was at %s.\n", terminal.Time(result.ReplacedAt))
		fmt.Fprintf(w, "That displaced %s; `%s` swaps back.\n", memories(result.Displaced), in.command("import --undo --force"))
	})
}

func (in *invocation) showImport(w io.Writer, r api.ImportReport) {
	in.note("Read the file as %s.", r.Format)
	verb := "Imported"
	if r.DryRun {
		verb = "Dry run: would import"
	}
	fmt.Fprintf(w, "%s %s, %s and %s (%s).\n", verb, memories(r.Written), counted(r.Links, "link"), counted(r.Decisions, "decision"), r.Strategy)
	for _, detail := range []struct {
		label   string
		count   int
		meaning string
	}{
		{"replaced", r.Replaced, "the store's earlier memories; `" + in.command("import --undo") + "` reverses a replace"},
		{"skipped", r.Skipped, "duplicates, or stubs of purged memories"},
		{"conflicts", r.Conflicts, "the store's memories that the file supersedes; they stay active, flagged"},
		{"unscored", r.Unscored, "found by keyword only, until a worker with the store's model embeds them"},
		{"refused", r.Refused, "invalid lines"},
	} {
		if detail.count > 0 {
			fmt.Fprintf(w, "  %-9s  %d  %s\n", detail.label, detail.count, detail.meaning)
		}
	}
	for _, problem := range r.Problems {
		fmt.Fprintf(w, "    line %d: %s\n", problem.Line, terminal.Line(problem.Message))
	}
	if more := r.Refused - len(r.Problems); more > 0 {
		fmt.Fprintf(w, "    and %d more\n", more)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(w, terminal.Line(note))
	}
}
