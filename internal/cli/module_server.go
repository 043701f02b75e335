package cli

import (
	"context"
	"fmt"
	"io"
	"runtime"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server/apiv2/client"
)

const maxTokenFileBytes = 16 << 10

// serverFlags send a module command through a server, so that it needs no database credentials.
type serverFlags struct {
	Server    string `and:"server" placeholder:"URL" help:"Work through this server instead of on the database."`
	TokenFile string `and:"server" placeholder:"FILE" help:"A file that holds an admin token for the server."`
}

// moduleKeeper is the service, or a server's client.
type moduleKeeper interface {
	DeployModule(ctx context.Context, caller memory.Caller, store, key string, c service.Candidate) (memory.Module, error)
	ReplayModule(ctx context.Context, caller memory.Caller, store string, c service.Candidate) (service.Replay, error)
	Modules(ctx context.Context, caller memory.Caller, store string) ([]memory.Module, error)
	ModuleLogs(ctx context.Context, caller memory.Caller, store, name string, limit int) ([]service.ModuleCall, error)
	RollbackModule(ctx context.Context, caller memory.Caller, store, key, name string) (memory.Module, error)
	RemoveModule(ctx context.Context, caller memory.Caller, store, key, name string) (memory.Module, error)
}

// An operator manages the modules of one store, wherever that is.
type operator struct {
	moduleKeeper
	store string
}

// operate asks the store's operator one thing, and prints the answer.
func operate[T any](ctx context.Context, in *invocation, f serverFlags, need needs, ask func(operator) (T, error), text func(io.Writer, T)) error {
	work := func(o operator) error {
		answer, err := ask(o)
		if err != nil {
			return err
		}
		return in.print(answer, func(w io.Writer) { text(w, answer) })
	}
	if f == (serverFlags{}) {
		return in.inStore(ctx, need, func(w workspace) error { return work(operator{w.Service, w.store}) })
	}
	remote, err := f.operator(in)
	if err != nil {
		return err
	}
	return work(remote)
}

// operator reads no settings, since the stores are the server's.
func (f serverFlags) operator(in *invocation) (operator, error) {
	store, err := in.storeOnServer()
	if err != nil {
		return operator{}, err
	}
	token, err := readFile(f.TokenFile, maxTokenFileBytes)
	if err != nil { // The cause would repeat the path, which may be the token itself.
		return operator{}, memory.Invalid("--token-file", "must name a readable file that holds only the token")
	}
	remote, err := client.New(f.Server, string(token))
	return operator{remote, store}, err
}

// spelledOut repeats the flags, for a command that is suggested.
func (f serverFlags) spelledOut() string {
	if f.Server == "" {
		return ""
	}
	return fmt.Sprintf(" --server %s --token-file %s", shellQuote(runtime.GOOS, f.Server), shellQuote(runtime.GOOS, f.TokenFile))
}
