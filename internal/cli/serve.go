package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server"
	"github.com/memweir/memweir/server/metrics"
	"github.com/memweir/memweir/server/tokens"
)

const (
	modelWait         = 30 * time.Second
	firstModelRetry   = 3 * time.Second
	slowestModelRetry = time.Minute
)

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
	cfg, err := in.settings(config.Flags{Addr: c.Addr, TokensFile: c.TokensFile})
	if err != nil {
		return err
	}
	if c.Check {
		return checkAlive(ctx, in, cfg.Addr)
	}
	d, err := newDaemon(in, cfg)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.service.Close()) }()
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cfg.Addr)
	if err == nil {
		defer listener.Close()
		err = d.run(ctx, listener)
	} else {
		err = fmt.Errorf("%w; choose another address with --addr or MEMWEIR_ADDR", err)
	}
	if errors.Is(err, context.Canceled) {
		return nil // Being stopped while starting is no failure.
	}
	return err
}

// A daemon is the parts of a serving process.
type daemon struct {
	in       *invocation
	cfg      config.Config
	log      *slog.Logger
	stores   []config.Store
	embedder service.Embedder // nil if there is to be none
	model    *model.Local     // the embedder, if it has to be loaded
	judge    *model.Judge     // nil if no model is to judge
	service  *service.Service
	metrics  *metrics.Metrics
}

// newDaemon finds every bad setting, and creates nothing.
func newDaemon(in *invocation, cfg config.Config) (d *daemon, err error) {
	if cfg.TokensFile == "" {
		return nil, config.ErrNoDataDir
	}
	d = &daemon{in: in, cfg: cfg, log: in.logger(cfg.Log), metrics: metrics.New(version)}
	if d.stores, err = in.someStores(cfg); err != nil {
		return nil, err
	}
	if d.embedder, err = in.newEmbedder(cfg); err != nil {
		return nil, err
	}
	d.model, _ = d.embedder.(*model.Local)
	if d.judge, err = in.newJudgeModel(cfg); err != nil {
		return nil, err
	}
	reranker, err := in.newReranker(cfg)
	if err != nil {
		return nil, err
	}
	d.service, err = newService(cfg, d.stores, d.judge, service.Options{Embedder: d.embedder, Reranker: reranker, Log: d.log, Observer: d.metrics})
	return d, err
}

func (d *daemon) run(ctx context.Context, listener net.Listener) error {
	table, err := openTokens(d.cfg, d.log)
	if err != nil {
		return err
	}
	d.prepareStores(ctx)

	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	hello := welcome{URL: baseURL(listener.Addr()), Stores: config.StoreNames(d.stores)}
	hello.offerToken(firstTokenPath(d.cfg), table)
	if d.embedder == nil {
		d.log.Info("searching by keyword only, as MEMWEIR_EMBEDDER is none")
	} else if d.model == nil || d.startModel(ctx, &background) {
		hello.Model = d.embedder.Name()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	background.Go(func() { d.service.Maintain(ctx) })
	background.Go(func() { d.fetchJudge(ctx) })
	if err := d.in.print(hello, hello.text); err != nil {
		return err
	}
	return server.New(server.Options{
		Service: d.service, Tokens: table, Log: d.log, Version: version, RateLimitPerMinute: d.cfg.RateLimit, ToolProfile: d.cfg.ToolProfile,
		Metrics: d.metrics,
	}).Serve(ctx, listener)
}

// openTokens makes the tokens file, with a first admin token, if there is none.
func openTokens(cfg config.Config, log *slog.Logger) (table *tokens.Table, err error) {
	if cfg.TokensFile == "" {
		return nil, config.ErrNoDataDir
	}
	grant := tokens.Grant{Stores: config.StoreNames(cfg.Stores), Role: memory.RoleAdmin, Label: "admin"}
	created, err := tokens.Bootstrap(cfg.TokensFile, firstTokenPath(cfg), grant)
	if created {
		log.Info("made the first admin token", "path", firstTokenPath(cfg))
	}
	if err == nil {
		table, err = tokens.Open(cfg.TokensFile, log)
	}
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_API_TOKENS_FILE", Err: err}
	}
	return table, nil
}

// prepareStores only warns of a store that cannot be used: the others are served, and health reports it.
func (d *daemon) prepareStores(ctx context.Context) {
	var probes sync.WaitGroup
	defer probes.Wait()
	for _, settings := range d.stores {
		probes.Go(func() {
			switch answered, err := prepareStore(ctx, d.service, settings, needs{writes: true}, d.log); {
			case ctx.Err() != nil:
			case err != nil:
				d.log.Warn("a store is down", "store", settings.Name, "error", err)
			case !answered:
				d.log.Warn("a store has not answered yet", "store", settings.Name)
			}
		})
	}
}

// startModel waits a while for the first attempt at the model, and leaves the rest to the background.
func (d *daemon) startModel(ctx context.Context, background *sync.WaitGroup) (loaded bool) {
	d.log.Info("loading the embedding model, which the first run downloads", "model", d.model.Name())
	first := make(chan bool, 1)
	background.Go(func() {
		loaded := d.loadModel(ctx, firstModelRetry)
		if first <- loaded; !loaded {
			d.retryModel(ctx)
		}
	})
	select {
	case loaded = <-first:
	case <-time.After(modelWait):
		d.log.Info("searching by keyword only until the download ends")
	}
	return loaded
}

func (d *daemon) loadModel(ctx context.Context, retryIn time.Duration) (loaded bool) {
	err := d.model.Load(ctx)
	if err != nil && ctx.Err() == nil {
		d.log.Warn("searching by keyword only until the embedding model can be had", "error", err, "retry_in", retryIn.String())
	}
	return err == nil
}

func (d *daemon) retryModel(ctx context.Context) {
	for wait := firstModelRetry; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		if wait = min(2*wait, slowestModelRetry); d.loadModel(ctx, wait) {
			d.log.Info("the embedding model is ready", "model", d.model.Name())
			return
		}
	}
}
