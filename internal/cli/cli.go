// Package cli is the memweir command. Each command is a struct in root, whose
// Run method may take a context.Context and the *invocation.
package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/kong"

	"github.com/memweir/memweir/internal/config"
)

const description = `memweir is a memory server for AI agents.

Examples:

	memweir connect claude-code
	memweir serve
	memweir absorb "Deploys are frozen on Fridays"
	memweir search when can I release`

type root struct {
	globals

	Serve serveCmd `cmd:"" group:"Serving:" help:"Run the HTTP server."`
	Init  initCmd  `cmd:"" group:"Serving:" help:"Create the configured stores, or migrate them."`
	Token tokenCmd `cmd:"" group:"Serving:" help:"Create, list and revoke API tokens."`
	Audit auditCmd `cmd:"" group:"Serving:" help:"List sign-ins, token changes, module deployments, imports and purges."`

	Connect connectCmd `cmd:"" group:"Agents:" help:"Set an agent up to use memweir."`
	MCP     mcpCmd     `cmd:"" name:"mcp" group:"Agents:" help:"Serve MCP on standard input and output."`
	Hook    hookCmd    `cmd:"" hidden:"" help:"Answer one of an agent's hooks."`

	FetchJudge fetchJudgeCmd `cmd:"" hidden:"" help:"Download the judge's model, and judge the facts that waited for it."`

	Absorb  absorbCmd  `cmd:"" group:"Memories:" help:"Remember facts."`
	Search  searchCmd  `cmd:"" group:"Memories:" help:"Find memories by meaning and by keyword."`
	Context contextCmd `cmd:"" group:"Memories:" help:"Gather what a task needs to know, within a budget."`
	Get     getCmd     `cmd:"" group:"Memories:" help:"Show one memory in full."`
	List    listCmd    `cmd:"" group:"Memories:" help:"List memories: the boosted ones, then newest first."`
	Stats   statsCmd   `cmd:"" group:"Memories:" help:"Count memories, by state, project, type and tag."`
	History historyCmd `cmd:"" group:"Memories:" help:"Show a memory's versions, and why each was replaced."`

	Digest    digestCmd    `cmd:"" group:"Memories:" help:"Gather what is known of a topic, with its todos and issues."`
	Hierarchy hierarchyCmd `cmd:"" group:"Memories:" help:"Show memories as a tree of sections."`
	Section   sectionCmd   `cmd:"" group:"Memories:" help:"Add a heading to that tree."`

	Entities entitiesCmd `cmd:"" group:"Memories:" help:"List the paths, identifiers, URLs, tickets and names that memories mention."`
	Graph    graphCmd    `cmd:"" group:"Memories:" help:"Walk from an entity or a memory to what it connects to."`

	Sessions    sessionsCmd    `cmd:"" group:"Coding sessions:" help:"List the sessions that hooks have recorded."`
	Timeline    timelineCmd    `cmd:"" group:"Coding sessions:" help:"Show a session's prompts, edits, commands and failures."`
	FileHistory fileHistoryCmd `cmd:"" group:"Coding sessions:" help:"Show what sessions did with a file."`
	Handoff     handoffCmd     `cmd:"" group:"Coding sessions:" help:"Sum up a session for the next."`

	Sync     syncCmd     `cmd:"" group:"Documents and images:" help:"Make the store match Markdown files and folders."`
	Document documentCmd `cmd:"" group:"Documents and images:" help:"List, read and retire documents."`
	Image    imageCmd    `cmd:"" group:"Documents and images:" help:"Attach images to a memory, and read them back."`

	Subject subjectCmd `cmd:"" group:"People:" help:"List the people that memories are about, and export or erase one's."`

	Review      reviewCmd      `cmd:"" group:"Changing memories:" help:"See, settle and look for conflicts."`
	Update      updateCmd      `cmd:"" group:"Changing memories:" help:"Change a memory's text, tags or metadata."`
	Close       closeCmd       `cmd:"" group:"Changing memories:" help:"Close a todo or an issue."`
	Boost       boostCmd       `cmd:"" group:"Changing memories:" help:"Lift a memory in lists and packs."`
	Refile      refileCmd      `cmd:"" group:"Changing memories:" help:"Move memories between projects, or rename a project."`
	Duplicates  duplicatesCmd  `cmd:"" group:"Changing memories:" help:"Find memories that say the same."`
	Merge       mergeCmd       `cmd:"" group:"Changing memories:" help:"Make one memory of several."`
	Consolidate consolidateCmd `cmd:"" group:"Changing memories:" help:"Have an LLM propose merged notes; make or undo them."`
	Enrich      enrichCmd      `cmd:"" group:"Changing memories:" help:"Have an LLM add keywords, context and allowed tags."`
	Delete      deleteCmd      `cmd:"" group:"Changing memories:" help:"Take memories out of service, until they are restored."`
	Restore     restoreCmd     `cmd:"" group:"Changing memories:" help:"Undo a deletion or a supersession."`
	Purge       purgeCmd       `cmd:"" group:"Changing memories:" help:"Destroy a memory's text for good."`

	Import  importCmd  `cmd:"" group:"Moving and repairing data:" help:"Bring in memories from a file, all or none."`
	Export  exportCmd  `cmd:"" group:"Moving and repairing data:" help:"Write everything in a store as JSON Lines."`
	Backup  backupCmd  `cmd:"" group:"Moving and repairing data:" help:"Write a verified backup of each store."`
	Sweep   sweepCmd   `cmd:"" group:"Moving and repairing data:" help:"Delete what dead imports and old replaces left behind."`
	Reembed reembedCmd `cmd:"" group:"Moving and repairing data:" help:"Change a store's embedding model."`

	Module moduleCmd `cmd:"" group:"Policy modules:" help:"Write, test and deploy supersede gates and project rules."`

	Doctor   doctorCmd   `cmd:"" group:"Checks:" help:"Check the installation, and an agent's own files."`
	Contract contractCmd `cmd:"" group:"Checks:" help:"Check the API contract, or a server against it."`
	Version  versionCmd  `cmd:"" group:"Checks:" help:"Print the version."`
}

// globals are the flags that every command takes.
type globals struct {
	Store   []string `placeholder:"NAME" help:"The store to use; needed only among several."`
	JSON    bool     `help:"Print the result, or the error, as JSON."`
	DataDir string   `placeholder:"DIR" help:"Where the default store and tokens are kept ($$MEMWEIR_DATA_DIR)."`

	Server    string `placeholder:"URL" help:"Work through this server, with no store or model here ($$MEMWEIR_SERVER)."`
	TokenFile string `placeholder:"FILE" help:"A file that holds a token for the server ($$MEMWEIR_TOKEN_FILE)."`
}

// A process is the world that a command runs in.
type process struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	// detach starts memweir with other arguments, and does not wait. It may be nil.
	detach func(args []string) error
}

// Main runs the process's command line and returns its exit status.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	return run(ctx, os.Args[1:], process{os.Stdin, os.Stdout, os.Stderr, os.Getenv, detach})
}

func run(ctx context.Context, args []string, p process) int {
	var line root
	helped := false
	parser := newParser(&line, p, func(int) { helped = true })
	if len(args) == 0 || args[0] == "help" {
		args = append([]string{"--help"}, args[min(1, len(args)):]...)
	}
	if args[0] == "--version" {
		args = append([]string{"version"}, args[1:]...)
	}
	parsed, err := parser.Parse(args)
	if helped {
		return exitOK
	}
	line.Store = slices.Compact(line.Store)
	in := &invocation{process: p, globals: line.globals}
	if err != nil && args[0] == "hook" { // The status of bad usage would keep the agent from stopping.
		in.note("memweir: %v", withUsage(err))
		return exitOK
	}
	if err != nil {
		in.JSON = asksForJSON(args)
		return in.fail(withUsage(err))
	}
	for _, warning := range config.Mistaken(p.getenv) {
		in.note("memweir: %s", warning)
	}
	parsed.BindTo(ctx, (*context.Context)(nil))
	if err := parsed.Run(in); err != nil {
		return in.fail(withUsableKey(parsed, err))
	}
	return exitOK
}

func newParser(line *root, p process, exit func(int)) *kong.Kong {
	return kong.Must(line,
		kong.Name("memweir"),
		kong.Description(description),
		kong.Writers(p.stdout, p.stderr),
		kong.Exit(exit),
		kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 100},
		kong.KindMapper(reflect.String, kong.MapperFunc(verbatim)),
		kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(duration)),
		kong.PostBuild(refuseRepeats),
		kong.PostBuild(refuseBadLists))
}

// verbatim keeps an argument's bytes, where kong would silently replace those that are not UTF-8.
func verbatim(ctx *kong.DecodeContext, target reflect.Value) error {
	token, err := ctx.Scan.PopValue("string")
	if err == nil {
		target.SetString(token.String())
	}
	return err
}

// refuseBadLists refuses a list that is not UTF-8, whose bytes kong would replace as it splits it.
func refuseBadLists(parser *kong.Kong) error {
	return kong.Visit(parser.Model, func(node kong.Visitable, next kong.Next) error {
		if flag, ok := node.(*kong.Flag); ok && flag.IsCumulative() {
			split := flag.Mapper
			flag.Mapper = kong.MapperFunc(func(ctx *kong.DecodeContext, target reflect.Value) error {
				if !utf8.ValidString(ctx.Scan.Peek().String()) {
					return errors.New("is not valid UTF-8")
				}
				return split.Decode(ctx, target)
			})
		}
		return next(nil)
	})
}

// asksForJSON finds --json in a command line that could not be parsed.
func asksForJSON(args []string) bool {
	for _, arg := range args {
		switch arg {
		case "--json", "--json=true":
			return true
		case "--":
			return false
		}
	}
	return false
}
