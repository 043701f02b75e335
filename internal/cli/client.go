package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/checkout"
	"github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/memory"
)

// withClient runs a command's work through the server if one is set, and otherwise on the store.
func (in *invocation) withClient(ctx context.Context, need app.Needs, work func(api.Client) error) error {
	return in.withClientIn(ctx, ".", need, work)
}

// withClientIn gives work a client that ties memories to the repository around dir, and shows the observations that hooks have just made.
func (in *invocation) withClientIn(ctx context.Context, dir string, need app.Needs, work func(api.Client) error) error {
	cfg, err := in.settings(config.Flags{})
	if err != nil {
		return err
	}
	pending := in.hookFiles(cfg).spool()
	warn := func(err error) { in.note("memweir: the latest observations are not stored yet: %v", err) }
	if cfg.Server.URL == "" {
		need.Writes = need.Writes || pending.Pending() // An observation may be the store's first write.
		return in.inWorkspace(ctx, cfg, need, func(w *app.Workspace) error {
			w.Client = checkout.Wrap(pending.BeforeReads(w.Client, agentClients(w), warn), dir)
			return work(w)
		})
	}
	remote, err := in.dial(cfg.Server)
	if err != nil {
		return err
	}
	return work(checkout.Wrap(pending.BeforeReads(remote, agentClients(remote), warn), dir))
}

// withClientOrScratch is withClient for a write that may be a dry run, and then has no need of Writes.
// If the built-in store is yet to be created, an empty one stands in.
func (in *invocation) withClientOrScratch(ctx context.Context, need app.Needs, work func(api.Client) error) error {
	err := in.withClient(ctx, need, work)
	if missing, ok := errors.AsType[app.MissingStoreError](err); !ok || !missing.Store.BuiltIn || need.Writes {
		return err
	}
	scratch := *in
	if scratch.DataDir, err = os.MkdirTemp("", "memweir-dry-run-"); err != nil {
		return err
	}
	defer os.RemoveAll(scratch.DataDir)
	need.Writes = true
	return scratch.withClient(ctx, need, work)
}

// inWorkspace runs a command's work on the store that --store names, or the only one.
func (in *invocation) inWorkspace(ctx context.Context, cfg config.Config, need app.Needs, work func(*app.Workspace) error) error {
	settings, err := in.oneStore(cfg)
	if err != nil {
		return err
	}
	warn := func(err error) { in.note("memweir: going on by keyword only: %v", err) }
	return in.builder(cfg).InWorkspace(ctx, settings, need, warn, work)
}

// dial does not contact the server.
func (in *invocation) dial(server config.Server) (api.Client, error) {
	store, err := in.storeName()
	return in.dialStore(server, store), err
}

// dialAnyStore is dial for the operations that are about no one store.
func (in *invocation) dialAnyStore(server config.Server) api.Client { return in.dialStore(server, "") }

func (in *invocation) dialStore(server config.Server, store string) api.Client {
	if server.Unencrypted() {
		in.note("memweir: warning: %s is plain HTTP, so the token and the memories cross the network unencrypted; use https", server.URL)
	}
	return client.New(server.URL, server.Token, store)
}

// call runs one operation, and hands its reply on.
func call[Request, Reply any](ctx context.Context, in *invocation, need app.Needs, op api.Typed[Request, Reply], request Request, then func(Reply) error) error {
	return in.withClient(ctx, need, func(c api.Client) error {
		reply, err := op.Call(ctx, c, request)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil && op.Role == memory.RoleRead { // An interrupted download leaves a search by keyword.
			return err
		}
		return then(reply)
	})
}

// ask is call for a command whose JSON is the operation's reply.
func ask[Request, Reply any](ctx context.Context, in *invocation, need app.Needs, op api.Typed[Request, Reply], request Request, text func(io.Writer, Reply)) error {
	return call(ctx, in, need, op, request, func(reply Reply) error {
		return in.print(reply, func(w io.Writer) { text(w, reply) })
	})
}

// origin says where a write comes from. Through a server, it carries this machine's default project.
func (in *invocation) origin() api.Origin {
	origin := api.Origin{Hints: hints.Here(".").Hints()}
	if project := strings.TrimSpace(in.getenv("MEMWEIR_PROJECT")); project != "" {
		origin.DefaultProjects = []string{project}
	}
	return origin
}

// agentOrigin is for an agent that works in dir: its project is MEMWEIR_PROJECT, or else the repository's name.
func agentOrigin(cfg config.Config, dir string) api.Origin {
	place := hints.Here(dir)
	projects := slices.DeleteFunc([]string{cfg.Project, place.Project}, func(name string) bool { return !memory.ValidName(name) })
	return api.Origin{Hints: place.Hints(), DefaultProjects: projects}
}
