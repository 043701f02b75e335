package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server"
	"github.com/memweir/memweir/server/metrics"
)

// modelWait is how long a start waits for the embedding model.
const modelWait = 30 * time.Second

type serveCmd struct {
	Addr       string `placeholder:"HOST:PORT" help:"Where to listen; port 0 picks a free one ($$MEMWEIR_ADDR, or 127.0.0.1:8920)."`
	TokensFile string `placeholder:"FILE" help:"The tokens file ($$MEMWEIR_API_TOKENS_FILE)."`
	Check      bool   `help:"Start nothing: exit with 0 if a server is alive at the address, and with 1 if not."`
}

func (*serveCmd) Help() string {
	return `The first run creates the default store and an admin token, and downloads the embedding model.
It serves every configured store, or those that --store names. Ctrl-C finishes the requests in progress, then stops.

Examples:

	memweir serve
	memweir serve --addr 127.0.0.1:0 --json
	memweir serve --check
	MEMWEIR_EMBEDDER=none memweir serve`
}

func (c *serveCmd) Run(ctx context.Context, in *invocation) (err error) {
	b, err := in.localSettings(config.Flags{Addr: c.Addr, TokensFile: c.TokensFile})
	switch {
	case err != nil:
		return err
	case c.Check:
		return checkAlive(ctx, in, localURL(b.Team, b.Addr))
	case b.TokensFile == "":
		return config.ErrNoDataDir
	}
	stores, err := in.someStores(b.Config)
	if err != nil {
		return err
	}
	series := metrics.New(version)
	worker, err := b.NewWorker(app.WorkerOptions{Stores: stores, Observer: series})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, worker.Close()) }()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", b.Addr)
	if err != nil {
		err = fmt.Errorf("%w; choose another address with --addr or MEMWEIR_ADDR", err)
	} else {
		defer listener.Close()
		err = serve(ctx, in, b, worker, series, listener)
	}
	if errors.Is(err, context.Canceled) {
		return nil // Being stopped while starting is no failure.
	}
	return err
}

func serve(ctx context.Context, in *invocation, b app.Builder, worker *app.Worker, series *metrics.Metrics, listener net.Listener) error {
	certificate, err := loadCertificate(b)
	if err != nil {
		return err
	}
	if worker.Tokens.File, err = b.OpenTokens(); err != nil {
		return err
	}
	if worker.Tokens.Shared, err = b.OpenShared(); err != nil {
		return err
	}
	if b.Team.PublicURL != "" && !b.Team.OAuth() {
		worker.Log.Warn("OAuth is off, as MEMWEIR_PUBLIC_URL is set without MEMWEIR_AUTH_STORE")
	}
	worker.PrepareStores(ctx)

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { worker.LoadModels(ctx) })
	hello := welcome{URL: localURL(b.Team, listener.Addr().String()), Stores: worker.StoresOf(memory.Admin()), Model: worker.AwaitModel(modelWait)}
	if b.Team.OAuth() {
		hello.SignIn = b.Team.PublicURL + "/mcp"
	}
	hello.offerToken(ctx, b.FirstTokenPath(), auth.Directory{File: worker.Tokens.File})
	if err := ctx.Err(); err != nil {
		return err
	}
	background.Go(func() { worker.Maintain(ctx) })
	background.Go(func() { worker.SweepAuthStore(ctx) })
	if err := in.print(hello, hello.text); err != nil {
		return err
	}
	return server.New(server.Options{
		Service: worker.Service, Log: worker.Log, Version: version, RateLimitPerMinute: b.RateLimit,
		ToolProfile: b.ToolProfile, ToolOutput: b.ToolOutput,
		Metrics: series, OAuth: b.NewProvider(worker), Certificate: certificate,
	}).Serve(ctx, listener)
}

// loadCertificate returns nil for plain HTTP.
func loadCertificate(b app.Builder) (*server.Certificate, error) {
	if b.Team.CertFile == "" {
		return nil, nil
	}
	certificate, err := server.LoadCertificate(b.Team.CertFile, b.Team.KeyFile, b.Logger())
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_TLS_CERT_FILE or MEMWEIR_TLS_KEY_FILE", Err: err}
	}
	return certificate, nil
}
