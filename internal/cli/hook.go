package cli

import (
	"cmp"
	"context"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/checkout"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/connect"
	"github.com/memweir/memweir/internal/hook"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/relay"
	"github.com/memweir/memweir/internal/spool"
)

const (
	// deliveryTime bounds the process that a hook leaves behind.
	deliveryTime = 2 * time.Minute
	// slowRead is shortly before the first of the hooks that read gives up.
	slowRead = hook.RecallTimeout - 500*time.Millisecond
)

// hookCmd is run by an agent. Whatever goes wrong, it says so on stderr and succeeds, so the conversation goes on.
type hookCmd struct {
	SessionStart sessionStartCmd `cmd:"" help:"Print the hand-off and the project's context pack."`
	Recall       recallCmd       `cmd:"" help:"Print the memories that bear on a prompt."`
	Observe      observeCmd      `cmd:"" help:"Record a prompt, a tool call or the session's end."`
	Deliver      deliverCmd      `cmd:"" help:"Store the observations that are waiting."`
	Prepare      prepareCmd      `cmd:"" help:"Make the store's snapshot file, from which the next hook starts."`
	Stop         stopCmd         `cmd:"" help:"Now and then, ask the agent to save what it has learned."`
}

type hookFlags struct {
	SettingsFrom string `placeholder:"FILE" help:"The agent's file whose memweir entry has the settings."`
	agentFlag
}

func (f hookFlags) settings(in *invocation) (config.Config, error) {
	if f.SettingsFrom != "" {
		env, err := connect.EntryEnv(f.SettingsFrom, in.getenv)
		if err != nil {
			return config.Config{}, err
		}
		inherited := in.getenv
		in.getenv = func(name string) string { return cmp.Or(env[name], inherited(name)) }
	}
	return in.settings(config.Flags{})
}

func (f hookFlags) run(ctx context.Context, in *invocation, timeout time.Duration, answer func(context.Context, config.Config, hook.Input) (any, error)) error {
	signal.Ignore(syscall.SIGPIPE) // The agent may have stopped reading.
	return in.excuse(hook.Run(ctx, timeout, in.stdin, in.stdout, func(ctx context.Context, input hook.Input) (any, error) {
		cfg, err := f.settings(in)
		if err != nil {
			return nil, err
		}
		if _, err := f.caller(cfg); err != nil {
			return nil, err
		}
		input.Cwd = cmp.Or(input.Cwd, ".")
		return answer(ctx, cfg, input)
	}))
}

// excuse reports a hook's failure, and makes a success of it.
func (in *invocation) excuse(err error) error {
	if err != nil {
		in.note("memweir: hook: %v", err)
	}
	return nil
}

// read runs a hook's reads for the project of dir: on the server, through a running `memweir mcp`, or else on the store.
func (f hookFlags) read(ctx context.Context, in *invocation, cfg config.Config, dir string, vectors bool, work func(api.Client, string) (any, error)) (output any, err error) {
	caller, _ := f.caller(cfg) // run has checked it
	projects, need := agentOrigin(cfg, dir).DefaultProjects, app.Needs{Caller: &caller}
	if cfg.Server.URL != "" {
		err = in.withClientIn(ctx, dir, need, func(client api.Client) error {
			health, err := api.GetHealth.Call(ctx, client, api.None{})
			if err == nil {
				output, err = work(client, memory.Projects(health.Projects).Infer(nil, projects...))
			}
			return err
		})
		return output, err
	}
	store, err := in.oneStore(cfg)
	if err != nil {
		return nil, err
	}
	project := store.Projects.Infer(nil, projects...)
	if running := relay.Find(ctx, in.hookFiles(cfg).relay(f.Agent)); running != nil {
		if output, err = work(checkout.Wrap(running, dir), project); err == nil || ctx.Err() != nil {
			return output, err
		}
	}
	defer f.prepareIfSlow(in, cfg)()
	need.Vectors = vectors && !in.builder(cfg).AwaitsFirstDownload() // A download would end with the hook.
	err = in.withClientIn(ctx, dir, need, func(client api.Client) (err error) {
		output, err = work(client, project)
		return err
	})
	return output, err
}

// prepareIfSlow leaves a process behind that makes the snapshot file, unless done is called soon. A hook that
// has to load a large store gives up before the file is written, and so would every later one.
func (f hookFlags) prepareIfSlow(in *invocation, cfg config.Config) (done func()) {
	if in.detach == nil || cfg.SnapshotDir == "" || cfg.NoSnapshotFiles {
		return func() {}
	}
	timer := time.AfterFunc(slowRead, func() { _ = in.excuse(in.detach(f.argsOf(in, "prepare"))) })
	return func() { timer.Stop() }
}

// argsOf returns the command line of another hook with the same settings.
func (f hookFlags) argsOf(in *invocation, name string) []string {
	args := []string{"hook", name}
	store, _ := in.storeName() // the hook has checked it
	for flag, value := range map[string]string{
		"settings-from": f.SettingsFrom, "store": store, "data-dir": in.DataDir, "server": in.Server, "token-file": in.TokenFile,
	} {
		if value != "" {
			args = append(args, "--"+flag+"="+value)
		}
	}
	return args
}

type prepareCmd struct{ hookFlags }

func (c *prepareCmd) Run(ctx context.Context, in *invocation) error {
	ctx, cancel := context.WithTimeout(ctx, deliveryTime)
	defer cancel()
	if _, err := c.settings(in); err != nil {
		return in.excuse(err)
	}
	return in.excuse(in.withClient(ctx, app.Needs{Reloads: true}, func(api.Client) error { return nil }))
}

type sessionStartCmd struct{ hookFlags }

func (c *sessionStartCmd) Run(ctx context.Context, in *invocation) error {
	return c.run(ctx, in, hook.Timeout, func(ctx context.Context, cfg config.Config, input hook.Input) (any, error) {
		conversation := in.hookFiles(cfg).conversation(input)
		_ = in.excuse(conversation.Begin(input))
		return c.read(ctx, in, cfg, input.Cwd, false, func(client api.Client, project string) (any, error) {
			return hook.SessionStart(ctx, client, project, input, conversation)
		})
	})
}

type recallCmd struct{ hookFlags }

func (c *recallCmd) Run(ctx context.Context, in *invocation) error {
	return c.run(ctx, in, hook.RecallTimeout, func(ctx context.Context, cfg config.Config, input hook.Input) (any, error) {
		queries := hook.Queries(input)
		if len(queries) == 0 {
			return nil, nil
		}
		return c.read(ctx, in, cfg, input.Cwd, true, func(client api.Client, project string) (any, error) {
			return hook.Recall(ctx, client, project, queries, in.hookFiles(cfg).conversation(input))
		})
	})
}

type observeCmd struct{ hookFlags }

// Run touches no store and no server.
func (c *observeCmd) Run(ctx context.Context, in *invocation) error {
	return c.run(ctx, in, hook.ObserveTimeout, func(_ context.Context, cfg config.Config, input hook.Input) (any, error) {
		files := in.hookFiles(cfg)
		if files.err != nil {
			return nil, files.err
		}
		request, worthKeeping := hook.Observe(input, files.conversation(input))
		if !worthKeeping {
			return nil, nil
		}
		if request.Agent, request.Origin = "claude-code", agentOrigin(cfg, input.Cwd); input.TurnID != nil || filepath.Ext(c.SettingsFrom) == ".toml" {
			request.Agent = "codex"
		}
		pending := files.spool()
		if err := pending.Add(spool.Entry{Caller: c.Agent, Request: request}); err != nil {
			return nil, err
		}
		// At a session's end, the `memweir mcp` that attends to the spool is about to be stopped.
		if in.detach == nil || request.EndedAt.IsZero() && pending.Attended() {
			return nil, nil
		}
		return nil, pending.Start(func() error { return in.detach(c.argsOf(in, "deliver")) })
	})
}

// deliverCmd is what observeCmd starts.
type deliverCmd struct{ hookFlags }

func (c *deliverCmd) Run(ctx context.Context, in *invocation) error {
	ctx, cancel := context.WithTimeout(ctx, deliveryTime)
	defer cancel()
	cfg, err := c.settings(in)
	if err != nil {
		return in.excuse(err)
	}
	files := in.hookFiles(cfg)
	if files.err != nil {
		return in.excuse(files.err)
	}
	return in.excuse(files.spool().Drain(ctx, func(work func(spool.Clients) error) error {
		return in.withClient(ctx, app.Needs{Writes: true}, func(client api.Client) error { return work(agentClients(client)) })
	}))
}

type stopCmd struct{ hookFlags }

func (c *stopCmd) Run(ctx context.Context, in *invocation) error {
	return c.run(ctx, in, hook.Timeout, func(_ context.Context, cfg config.Config, input hook.Input) (any, error) {
		if cfg.DataDir == "" {
			return nil, config.ErrNoDataDir
		}
		return hook.Stop(cfg.DataDir, input)
	})
}
