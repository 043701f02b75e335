package cli

import (
	"context"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/mcp"
)

// agentFlag is who an agent's commands run as.
type agentFlag struct {
	Agent string `placeholder:"NAME" help:"Act as this agent, whose memories are private unless it shares them."`
}

// caller is who the agent is on a store. On a server, the token says that.
func (f agentFlag) caller(cfg config.Config) (memory.Caller, error) {
	caller := memory.Caller{Agent: f.Agent, Role: memory.RoleWrite, AllStores: true, Label: "mcp"}
	switch {
	case f.Agent == memory.Everyone:
		return caller, memory.Invalid("--agent", "%s stands for everyone, and cannot be a name", memory.Everyone)
	case f.Agent != "" && cfg.Server.URL != "":
		return caller, memory.Invalid("--agent", "a server goes by the token; make one with `memweir token create --agent NAME`, and leave this flag out")
	}
	return caller, memory.CheckText("--agent", f.Agent, 0, 128)
}

type mcpCmd struct{ agentFlag }

func (*mcpCmd) Help() string {
	return `An agent starts this command itself; "memweir connect" tells it how. It needs no server and no token,
but with --server it is a bridge to one.
Writes go to $MEMWEIR_PROJECT, or else to a project named after the git repository.

Examples:

	memweir mcp
	memweir mcp --server https://memory.example.com --token-file laptop.token
	MEMWEIR_TOOL_PROFILE=full memweir mcp --store team --agent reviewer`
}

func (c *mcpCmd) Run(ctx context.Context, in *invocation) error {
	in.JSON = false // Even an error must stay off stdout.
	cfg, err := in.settings(config.Flags{})
	if err != nil {
		return err
	}
	caller, err := c.caller(cfg)
	if err != nil {
		return err
	}
	log, origin := in.builder(cfg).Logger(), agentOrigin(cfg, ".")
	serve := func(client api.Client, where ...any) error {
		log.Info("serving MCP on stdio", where...)
		options := mcp.Options{Profile: cfg.ToolProfile, Output: cfg.ToolOutput, Version: version, Log: log}
		return mcp.ServeStdio(ctx, mcp.Session{Client: client, Origin: origin}, options, in.stdin, in.stdout)
	}
	if cfg.Server.URL != "" {
		server, err := in.dial(cfg.Server)
		if err != nil {
			return err
		}
		return serve(server, "server", cfg.Server.URL)
	}
	settings, err := in.oneStore(cfg)
	if err != nil {
		return err
	}
	return in.builder(cfg).WithAgentWorker(ctx, settings, func(w *app.Worker) error {
		return serve(w.As(caller, settings.Name), "store", settings.Name, "project", settings.Projects.Infer(nil, origin.DefaultProjects...))
	})
}
