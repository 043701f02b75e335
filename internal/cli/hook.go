package cli

import (
	"cmp"
	"context"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/connect"
	"github.com/memweir/memweir/internal/hook"
	"github.com/memweir/memweir/internal/memory"
)

// hookCmd is run by an agent. Whatever goes wrong, it says so on stderr and succeeds, so the conversation goes on.
type hookCmd struct {
	SessionStart sessionStartCmd `cmd:"" help:"Print the project's context pack."`
	Stop         stopCmd         `cmd:"" help:"Now and then, ask the agent to save what it has learned."`
}

type hookFlags struct {
	SettingsFrom string `placeholder:"FILE" help:"The agent's file whose memweir entry has the settings."`
	agentFlag
}

func (f hookFlags) run(ctx context.Context, in *invocation, answer func(context.Context, config.Config, hook.Input) (any, error)) error {
	err := hook.Run(ctx, in.stdin, in.stdout, func(ctx context.Context, input hook.Input) (any, error) {
		if f.SettingsFrom != "" {
			env, err := connect.EntryEnv(f.SettingsFrom, in.getenv)
			if err != nil {
				return nil, err
			}
			inherited := in.getenv
			in.getenv = func(name string) string { return cmp.Or(env[name], inherited(name)) }
		}
		cfg, err := in.settings(config.Flags{})
		if err != nil {
			return nil, err
		}
		return answer(ctx, cfg, input)
	})
	if err != nil {
		in.note("memweir: hook: %v", err)
	}
	return nil
}

type sessionStartCmd struct{ hookFlags }

func (c *sessionStartCmd) Run(ctx context.Context, in *invocation) error {
	return c.run(ctx, in, func(ctx context.Context, cfg config.Config, input hook.Input) (output any, _ error) {
		caller, err := c.caller(cfg)
		if err != nil {
			return nil, err
		}
		err = in.withClient(ctx, app.Needs{Caller: &caller}, func(client api.Client) error {
			declared, err := declaredProjects(ctx, client)
			if err == nil {
				output, err = hook.SessionStart(ctx, client, declared.Infer(nil, agentOrigin(cfg, cmp.Or(input.Cwd, ".")).DefaultProjects...))
			}
			return err
		})
		return output, err
	})
}

// declaredProjects asks only a server, since a probe of a remote store would cost a request.
func declaredProjects(ctx context.Context, client api.Client) (memory.Projects, error) {
	if w, local := client.(*app.Workspace); local {
		return w.Store.Projects, nil
	}
	health, err := api.GetHealth.Call(ctx, client, api.None{})
	return health.Projects, err
}

type stopCmd struct{ hookFlags }

func (c *stopCmd) Run(ctx context.Context, in *invocation) error {
	return c.run(ctx, in, func(_ context.Context, cfg config.Config, input hook.Input) (any, error) {
		if cfg.DataDir == "" {
			return nil, config.ErrNoDataDir
		}
		return hook.Stop(cfg.DataDir, input)
	})
}
