package app

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/judge/llm"
	"github.com/memweir/memweir/internal/judge/local"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/endpoint"
	"github.com/memweir/memweir/internal/model/openai"
)

// NewEmbedder returns the configured embedder, or nil if there is to be none. A *model.Local is not yet loaded.
func (b Builder) NewEmbedder() (host.Embedder, error) {
	switch b.Embedder.Kind {
	case config.EmbedderNone:
		return nil, nil
	case config.EmbedderOpenAI:
		settings := endpoint.Settings{BaseURL: "MEMWEIR_EMBEDDING_BASE_URL", Model: "MEMWEIR_EMBEDDING_MODEL", Key: "MEMWEIR_EMBEDDING_API_KEY"}
		client, err := endpoint.NewClient(b.Embedder.BaseURL, endpoint.Bearer(b.Embedder.APIKey), settings)
		if err != nil {
			return nil, &config.Error{Name: settings.BaseURL, Err: err}
		}
		return openai.NewEmbedder(client, b.Embedder.Model, b.Embedder.BatchSize), nil
	}
	embedder, err := model.NewLocal(b.modelOptions(b.Embedder.Model))
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_EMBEDDING_MODEL", Err: err}
	}
	return embedder, nil
}

// NewMultilingual returns the model for the stores that have been switched to it, or nil if the settings name an embedder. It is not yet loaded.
func (b Builder) NewMultilingual() *model.Local {
	if b.Embedder.Kind != config.EmbedderLocal || b.Embedder.Model != "" {
		return nil
	}
	multilingual, _ := model.NewLocal(b.modelOptions(model.MultilingualModel)) // a known name is never refused
	return multilingual
}

// NewReranker returns nil if there is to be none. It is not yet loaded.
func (b Builder) NewReranker() (host.Reranker, error) {
	if b.RerankModel == config.NoReranker {
		return nil, nil
	}
	reranker, err := model.NewReranker(b.modelOptions(b.RerankModel))
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_RERANK_MODEL", Err: err}
	}
	return reranker, nil
}

// NewJudgeModel returns nil if no model is to judge. It is not yet loaded.
func (b Builder) NewJudgeModel() (*model.Judge, error) {
	if b.Judge.Model == config.NoJudgeModel {
		return nil, nil
	}
	learned, err := model.NewJudge(b.modelOptions(b.Judge.Model))
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_JUDGE_MODEL", Err: err}
	}
	return learned, nil
}

// Judges contacts nothing. Beside an LLM, the rules flag what that one fails on. learned may be nil.
func (b Builder) Judges(learned *model.Judge) (judge.Judges, error) {
	switch settings := b.Judge; {
	case settings.Kind == config.JudgeNone:
		return judge.Judges{}, nil
	case settings.Kind == config.JudgeLLM:
		fast, err := newChatModel(settings.Fast)
		if err != nil {
			return judge.Judges{}, err
		}
		strong, err := newChatModel(settings.Strong)
		if err != nil {
			return judge.Judges{}, err
		}
		return judge.Judges{Local: local.Rules, Remote: &llm.Judge{Fast: fast, Strong: strong}}, nil
	case learned != nil:
		return judge.Judges{Learned: local.Learned{Model: learned}}, nil
	}
	return judge.Judges{Local: local.Rules}, nil
}

// llms returns nil if none is configured. They are the judge's own, if that has any, so that they share its bound on requests.
func (b Builder) llms(judges judge.Judges) (fast, strong *chat.Model, err error) {
	if remote, ok := judges.Remote.(*llm.Judge); ok {
		return remote.Fast, remote.Strong, nil
	}
	if b.Judge.Fast.Model == "" {
		return nil, nil, nil
	}
	if fast, err = newChatModel(b.Judge.Fast); err != nil {
		return nil, nil, err
	}
	strong, err = newChatModel(b.Judge.Strong)
	return fast, strong, err
}

func newChatModel(o chat.Options) (*chat.Model, error) {
	m, err := chat.New(o)
	if err != nil {
		return nil, &config.Error{Name: o.Settings.BaseURL, Err: err}
	}
	return m, nil
}

func (b Builder) modelOptions(name string) model.LocalOptions {
	options := model.LocalOptions{Model: name, Dir: b.Embedder.Dir, Float32: b.Embedder.Float32}
	if !b.Log.JSON {
		options.Progress = b.Stderr
	}
	return options
}

// AwaitsFirstDownload reports whether the model comes from the hub, and none has been fetched yet.
func (b Builder) AwaitsFirstDownload() bool {
	e := b.Embedder
	if info, err := os.Stat(e.Model); e.Kind != config.EmbedderLocal || err == nil && info.IsDir() {
		return false
	}
	fetched, _ := os.ReadDir(cmp.Or(e.Dir, model.DefaultDir())) // no folder, no model
	return len(fetched) == 0
}

// A lazyModel tries once to load at its first use, so that a refused request costs no download.
type lazyModel struct {
	*model.Local
	warn    func(error)
	command context.Context
	once    sync.Once
}

// load returns the context to embed in. The call that loads runs in the command's,
// since the seconds that the service allows an embedding would cut a download short.
func (m *lazyModel) load(ctx context.Context) context.Context {
	m.once.Do(func() {
		ctx = m.command
		if err := m.Load(ctx); err != nil && ctx.Err() == nil {
			m.warn(err)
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
