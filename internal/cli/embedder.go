package cli

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/openai"
	"github.com/memweir/memweir/internal/service"
)

// newEmbedder returns the configured embedder, or nil if there is to be none. A *model.Local is not yet loaded.
func (in *invocation) newEmbedder(cfg config.Config) (service.Embedder, error) {
	switch cfg.Embedder.Kind {
	case config.EmbedderNone:
		return nil, nil
	case config.EmbedderOpenAI:
		client, err := openai.NewClient(cfg.Embedder.BaseURL, openai.Key{Secret: cfg.Embedder.APIKey, Setting: "MEMWEIR_EMBEDDING_API_KEY"})
		if err != nil {
			return nil, &config.Error{Name: "MEMWEIR_EMBEDDING_BASE_URL", Err: err}
		}
		return openai.NewEmbedder(client, cfg.Embedder.Model, cfg.Embedder.BatchSize), nil
	}
	local, err := model.NewLocal(in.modelOptions(cfg, cfg.Embedder.Model))
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_EMBEDDING_MODEL", Err: err}
	}
	return local, nil
}

// newReranker returns nil if there is to be none. It is not yet loaded.
func (in *invocation) newReranker(cfg config.Config) (service.Reranker, error) {
	if cfg.RerankModel == config.NoReranker {
		return nil, nil
	}
	reranker, err := model.NewReranker(in.modelOptions(cfg, cfg.RerankModel))
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_RERANK_MODEL", Err: err}
	}
	return reranker, nil
}

func (in *invocation) modelOptions(cfg config.Config, name string) model.LocalOptions {
	options := model.LocalOptions{Model: name, Dir: cfg.Embedder.Dir}
	if !cfg.Log.JSON {
		options.Progress = in.stderr
	}
	return options
}

// awaitsFirstDownload reports whether the model comes from the hub, and none has been fetched yet.
func awaitsFirstDownload(e config.Embedder) bool {
	if info, err := os.Stat(e.Model); e.Kind != config.EmbedderLocal || err == nil && info.IsDir() {
		return false
	}
	fetched, _ := os.ReadDir(cmp.Or(e.Dir, model.DefaultDir())) // no folder, no model
	return len(fetched) == 0
}

// A lazyModel tries once to load at its first use, so that a refused request costs no download.
type lazyModel struct {
	*model.Local
	in      *invocation
	command context.Context
	once    sync.Once
}

// load returns the context to embed in. The call that loads runs in the command's,
// since the seconds that the service allows an embedding would cut a download short.
func (m *lazyModel) load(ctx context.Context) context.Context {
	m.once.Do(func() {
		ctx = m.command
		if err := m.Load(ctx); err != nil && ctx.Err() == nil {
			m.in.note("memweir: going on by keyword only: %v", err)
		}
	})
	return ctx
}

func (m *lazyModel) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	return m.Local.EmbedQuery(m.load(ctx), text)
}

func (m *lazyModel) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	return m.Local.EmbedDocuments(m.load(ctx), texts)
}

// documentsOnly spends nothing on queries, which then go by keyword.
type documentsOnly struct{ service.Embedder }

func (documentsOnly) EmbedQuery(context.Context, string) ([]int16, error) {
	return nil, model.ErrUnavailable
}
