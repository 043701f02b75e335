package cli

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server/mcp"
)

// toolModelWait is how long a tool call waits for the model. It is within what the service allows an embedding.
const toolModelWait = 4 * time.Second

// agentFlag is who an agent's commands run as.
type agentFlag struct {
	Agent string `placeholder:"NAME" help:"Act as this agent, whose memories are private unless it shares them."`
}

func (f agentFlag) caller() (memory.Caller, error) {
	return memory.Caller{Agent: f.Agent, Role: memory.RoleWrite, AllStores: true, Label: "mcp"}, f.check()
}

func (f agentFlag) check() error {
	if f.Agent == memory.Everyone {
		return memory.Invalid("--agent", "%s stands for everyone, and cannot be a name", memory.Everyone)
	}
	return memory.CheckText("--agent", f.Agent, 0, 128)
}

// projectAt is MEMWEIR_PROJECT or else the repository's name, whichever the store allows first.
func projectAt(place hints.Place, cfg config.Config, settings config.Store) string {
	return cmp.Or(settings.Projects.Infer(nil, cfg.Project), settings.Projects.Infer(nil, place.Project))
}

type mcpCmd struct{ agentFlag }

func (*mcpCmd) Help() string {
	return `An agent starts this command itself; "memweir connect" tells it how. It needs no server and no token.
Writes go to $MEMWEIR_PROJECT, or else to a project named after the git repository.

Examples:

	memweir mcp
	MEMWEIR_TOOL_PROFILE=full memweir mcp --store team --agent reviewer`
}

func (c *mcpCmd) Run(ctx context.Context, in *invocation) (err error) {
	in.JSON = false // Even an error must stay off stdout.
	caller, err := c.caller()
	if err != nil {
		return err
	}
	cfg, settings, err := in.storeSettings(config.Flags{})
	if err != nil {
		return err
	}
	place := hints.Here(".")
	cfg.Project = projectAt(place, cfg, settings)
	d := &daemon{in: in, cfg: cfg, log: in.logger(cfg.Log), stores: []config.Store{settings}}
	if d.embedder, err = in.newEmbedder(cfg); err != nil {
		return err
	}
	firstAttempt := make(chan struct{})
	if d.model, _ = d.embedder.(*model.Local); d.model != nil {
		d.embedder = awaitedModel{d.model, firstAttempt}
	}
	if d.judge, err = in.newJudgeModel(cfg); err != nil {
		return err
	}
	reranker, err := in.newReranker(cfg)
	if err != nil {
		return err
	}
	if d.service, err = newService(cfg, d.stores, d.judge, service.Options{Embedder: d.embedder, Reranker: reranker, Log: d.log}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, d.service.Close()) }()
	if settings.BuiltIn {
		if _, err := initStore(ctx, settings, d.log); err != nil {
			return err
		}
	}
	defer d.startChores(ctx, firstAttempt)()
	d.log.Info("serving MCP on stdio", "store", settings.Name, "project", cfg.Project)
	return mcp.ServeStdio(ctx, d.service, mcp.Session{Caller: caller, Store: settings.Name, Hints: place.Hints()},
		mcp.Options{Profile: cfg.ToolProfile, Version: version, Log: d.log}, in.stdin, in.stdout)
}

// startChores does in the background all that could keep the first answer waiting.
func (d *daemon) startChores(ctx context.Context, firstAttempt chan<- struct{}) (stop func()) {
	var chores sync.WaitGroup
	ctx, cancel := context.WithCancel(ctx)
	chores.Go(func() {
		d.prepareStores(ctx)
		d.service.Maintain(ctx)
	})
	chores.Go(func() {
		if d.model != nil {
			loaded := d.loadModel(ctx, firstModelRetry)
			if close(firstAttempt); !loaded {
				d.retryModel(ctx)
			}
		}
		d.fetchJudge(ctx) // after the embedder's, which searches need
	})
	return func() {
		cancel()
		chores.Wait()
	}
}

// An awaitedModel gives the first attempt at loading a few seconds, before a call goes by keyword.
type awaitedModel struct {
	*model.Local
	firstAttempt <-chan struct{}
}

func (m awaitedModel) await(ctx context.Context) {
	select {
	case <-m.firstAttempt:
	case <-ctx.Done():
	case <-time.After(toolModelWait):
	}
}

func (m awaitedModel) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	m.await(ctx)
	return m.Local.EmbedQuery(ctx, text)
}

func (m awaitedModel) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	m.await(ctx)
	return m.Local.EmbedDocuments(ctx, texts)
}
