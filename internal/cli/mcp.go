package cli

import (
	"context"
	"os"
	"sync"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/checkout"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/relay"
	"github.com/memweir/memweir/internal/spool"
	"github.com/memweir/memweir/server/mcp"
)

// agentFlag is who an agent's commands run as.
type agentFlag struct {
	Agent string `placeholder:"NAME" help:"Act as this agent, whose memories are private unless it shares them."`
}

// caller is who the agent is on a store. On a server, the token says that.
func (f agentFlag) caller(cfg config.Config) (memory.Caller, error) {
	caller := agentCaller(f.Agent)
	switch {
	case f.Agent == memory.Everyone:
		return caller, memory.Invalid("--agent", "%s stands for everyone, and cannot be a name", memory.Everyone)
	case f.Agent != "" && cfg.Server.URL != "":
		return caller, memory.Invalid("--agent", "a server goes by the token; make one with `memweir token create --agent NAME`, and leave this flag out")
	}
	return caller, memory.CheckText("--agent", f.Agent, 0, 128)
}

func agentCaller(agent string) memory.Caller {
	return memory.Caller{Agent: agent, Role: memory.RoleWrite, AllStores: true, Label: "mcp"}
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
	if _, err := c.caller(cfg); err != nil {
		return err
	}
	log, origin := in.builder(cfg).Logger(), agentOrigin(cfg, ".")
	serve := func(as spool.Clients, where ...any) error {
		client, stop := c.serveHooks(ctx, in, cfg, as)
		defer stop()
		log.Info("serving MCP on stdio", where...)
		options := mcp.Options{Profile: cfg.ToolProfile, Output: cfg.ToolOutput, Version: version, Log: log}
		return mcp.ServeStdio(ctx, mcp.Session{Client: checkout.Wrap(client, "."), Origin: origin}, options, in.stdin, in.stdout)
	}
	if cfg.Server.URL != "" {
		server, err := in.dial(cfg.Server)
		if err != nil {
			return err
		}
		return serve(agentClients(server), "server", cfg.Server.URL)
	}
	settings, err := in.oneStore(cfg)
	if err != nil {
		return err
	}
	return in.builder(cfg).WithAgentWorker(ctx, settings, func(w *app.Worker) error {
		as := func(agent string) api.Client { return w.As(agentCaller(agent), settings.Name) }
		return serve(as, "store", settings.Name, "project", settings.Projects.Infer(nil, origin.DefaultProjects...))
	})
}

// serveHooks delivers the hooks' observations until stop, and answers their reads of a local store. It returns the agent's client.
func (c *mcpCmd) serveHooks(ctx context.Context, in *invocation, cfg config.Config, as spool.Clients) (client api.Client, stop func()) {
	files, log := in.hookFiles(cfg), in.builder(cfg).Logger()
	if files.err != nil {
		return as(c.Agent), func() {}
	}
	warn := func(err error) { log.Warn("the latest observations are not stored yet", "error", err) }
	client = files.spool().BeforeReads(as(c.Agent), as, warn)
	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	if cfg.Server.URL == "" {
		_ = os.MkdirAll(files.spool().Dir, 0o700) // to be watched from the first entry on; a hook reports a failure
		if listener, err := relay.Listen(files.relay(c.Agent)); err != nil {
			log.Info("hooks will open the store themselves", "cause", err)
		} else {
			background.Go(func() { relay.Serve(ctx, listener, client) })
		}
	}
	background.Go(func() { files.spool().Watch(ctx, as, warn) })
	return client, func() {
		cancel()
		background.Wait()
	}
}
