package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

// candidateFlags are what deploy and replay share.
type candidateFlags struct {
	moduleFile
	Name       string `placeholder:"NAME" help:"Its name in the store; by default, the file's."`
	MayApprove bool   `help:"Let its approval supersede a memory."`
}

func (f candidateFlags) named() (api.Candidate, error) {
	c, err := f.candidate()
	c.Name, c.MayApprove = cmp.Or(f.Name, strings.TrimSuffix(filepath.Base(f.path()), ".wasm")), f.MayApprove
	if err == nil && f.Name == "" && !memory.ValidName(c.Name) {
		err = memory.Invalid("--name", "is needed, since %q cannot be a module's name", c.Name)
	}
	return c, err
}

type moduleDeployCmd struct {
	candidateFlags
	Shadow bool `help:"Run and record it, but let it decide nothing."`
}

func (*moduleDeployCmd) Help() string {
	return `It tries the module first; if that fails, the previous version goes on serving. A new version keeps the
config unless one is given, and has only the --may-approve and --shadow that are given.

Examples:

	memweir module deploy pinned --config '{"tags": ["policy"]}'
	memweir module deploy versions.wasm --name versions --may-approve --shadow
	memweir module deploy pinned.wasm --server https://memory.example.com --token-file admin.token`
}

func (c *moduleDeployCmd) Run(ctx context.Context, in *invocation) error {
	candidate, err := c.named()
	if err != nil {
		return err
	}
	candidate.Shadow = c.Shadow
	return ask(ctx, in, app.Needs{Writes: true}, api.DeployModule, api.DeployRequest{Candidate: candidate},
		func(w io.Writer, m memory.Module) {
			showModule(w, "Deployed", m)
			if n := len(m.Versions); c.Shadow && n > 1 && !m.Versions[n-2].Shadow {
				in.note("The live version of %s no longer decides. `%s` brings it back; another --name runs a shadow beside it.",
					m.Name, in.command("module rollback %s", m.Name))
			}
		})
}

type moduleReplayCmd struct{ candidateFlags }

func (*moduleReplayCmd) Help() string {
	return `It writes nothing. The gate stands in for the deployed module of its name, if there is one.

Examples:

	memweir module replay pinned.wasm --config '{"tags": ["policy"]}'
	memweir module replay next.wasm --name versions --may-approve`
}

func (c *moduleReplayCmd) Run(ctx context.Context, in *invocation) error {
	candidate, err := c.named()
	if err != nil {
		return err
	}
	return ask(ctx, in, app.Needs{}, api.ReplayModule, candidate, showReplay)
}

type moduleListCmd struct{}

func (*moduleListCmd) Help() string {
	return `Examples:

	memweir module list
	memweir module list --json`
}

func (c *moduleListCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{}, api.ListModules, api.None{}, func(w io.Writer, l api.Modules) {
		if moduleTable(w, l.Modules); len(l.Modules) == 0 {
			in.note("No modules. `memweir module init NAME` starts one.")
		}
	})
}

type moduleLogsCmd struct {
	Name  string `arg:"" optional:"" help:"The module; by default, all."`
	Limit limit  `short:"n" default:"20" help:"How many calls to show, up to 1000."`
}

func (*moduleLogsCmd) Help() string {
	return `It shows the last recorded calls of every worker, oldest first.

Examples:

	memweir module logs
	memweir module logs pinned -n 100`
}

func (c *moduleLogsCmd) Run(ctx context.Context, in *invocation) error {
	show := func(w io.Writer, l api.ModuleCalls) {
		if showCalls(w, l.Calls); len(l.Calls) == 0 {
			in.note("No calls are recorded yet.")
		}
	}
	request := api.LogsRequest{Limit: int(c.Limit)}
	if c.Name == "" {
		return ask(ctx, in, app.Needs{}, api.GetAllModuleLogs, request, show)
	}
	return ask(ctx, in, app.Needs{}, api.GetModuleLogs, api.ModuleLogsRequest{Name: c.Name, LogsRequest: request}, show)
}

type moduleRollbackCmd struct {
	Name string `arg:"" help:"The module."`
}

func (*moduleRollbackCmd) Help() string {
	return `The earlier version comes back with its config and flags.

Examples:

	memweir module rollback pinned`
}

func (c *moduleRollbackCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{}, api.RollbackModule, api.ModuleRequest{Name: c.Name},
		func(w io.Writer, m memory.Module) { showModule(w, "Rolled back", m) })
}

type moduleRemoveCmd struct {
	Name string `arg:"" help:"The module."`
}

func (*moduleRemoveCmd) Help() string {
	return `Examples:

	memweir module remove pinned`
}

func (c *moduleRemoveCmd) Run(ctx context.Context, in *invocation) error {
	return ask(ctx, in, app.Needs{}, api.RemoveModule, api.ModuleRequest{Name: c.Name},
		func(w io.Writer, m memory.Module) {
			fmt.Fprintf(w, "Removed %s. `%s` brings it back.\n", terminal.Line(m.Name), in.command("module rollback %s", m.Name))
		})
}
