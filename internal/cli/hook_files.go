package cli

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/hook"
	"github.com/memweir/memweir/internal/relay"
	"github.com/memweir/memweir/internal/spool"
)

// hookFiles are where the hooks, `memweir mcp` and the commands meet, for one store, or for one token on a server's store.
type hookFiles struct {
	dir, store string
	// err says why there are none. Each place is then one that keeps nothing.
	err error
}

func (in *invocation) hookFiles(cfg config.Config) hookFiles {
	if cfg.DataDir == "" {
		return hookFiles{err: config.ErrNoDataDir}
	}
	dir := filepath.Join(cfg.DataDir, "hooks")
	if cfg.Server.URL != "" {
		name, err := in.storeName()
		return hookFiles{dir, shortHash(cfg.Server.URL, cfg.Server.Token, cmp.Or(name, config.DefaultStore)), err}
	}
	store, err := in.oneStore(cfg)
	return hookFiles{dir, shortHash(store.Location()), err}
}

func shortHash(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

func (f hookFiles) place(names ...string) string {
	if f.err != nil {
		return ""
	}
	return filepath.Join(f.dir, filepath.Join(names...))
}

func (f hookFiles) spool() spool.Spool { return spool.Spool{Dir: f.place(f.store, "spool")} }

func (f hookFiles) conversation(input hook.Input) hook.Conversation {
	return hook.ConversationOf(f.place(f.store, "conversations"), input)
}

func (f hookFiles) relay(agent string) relay.Address {
	return relay.Address{Dir: f.place("run"), Name: shortHash(f.dir, f.store, agent, version)}
}

// agentClients has each observation written by the agent that made it. On a server, the token is that agent's.
func agentClients(client api.Client) spool.Clients {
	return func(agent string) api.Client {
		if w, local := client.(*app.Workspace); local {
			return w.Service.As(agentCaller(agent), w.Store.Name)
		}
		return client
	}
}
