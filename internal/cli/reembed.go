package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/memweir/memweir/internal/admin"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/terminal"
)

// proofTime is how long an endpoint has to show that it serves the model.
const proofTime = 2 * time.Minute

type reembedCmd struct {
	Model string `placeholder:"NAME" help:"The model to change to, such as multilingual; openai:NAME is an endpoint's ($$MEMWEIR_EMBEDDING_MODEL)."`
}

func (*reembedCmd) Help() string {
	return `The old model serves until every memory has a new vector; then one commit switches the store.
If it is interrupted, run it again and it goes on where it stopped.

Examples:

	memweir reembed --model multilingual
	memweir reembed --model intfloat/e5-small-v2
	MEMWEIR_EMBEDDING_BASE_URL=http://localhost:11434/v1 memweir reembed --model openai:nomic-embed-text`
}

type reembedReport struct {
	admin.ReembedResult
	Settings workerSettings `json:"settings"`
}

// workerSettings choose the new model.
type workerSettings struct {
	Embedder string `json:"MEMWEIR_EMBEDDER"`
	Model    string `json:"MEMWEIR_EMBEDDING_MODEL"`
}

func (c *reembedCmd) Run(ctx context.Context, in *invocation) error {
	b, err := in.localSettings(config.Flags{Model: c.Model})
	if err != nil {
		return err
	}
	return in.inWorkspace(ctx, b.Config, app.Needs{Vectors: true, Reloads: true}, func(w *app.Workspace) error {
		if err := proveEmbedder(ctx, w.Embedder()); err != nil {
			return fmt.Errorf("the new model cannot be had, so the store is unchanged: %w", err)
		}
		result, err := w.Service.Reembed(ctx, w.Store.Name, terminal.Progress(in.stderr, "Embedding"))
		if err != nil && result.Embedded > 0 {
			return fmt.Errorf("%w; the new vectors of %s are kept, and the same command goes on from there", err, memories(result.Embedded))
		} else if err != nil {
			return err
		}
		report := reembedReport{result, workerSettings{b.Embedder.Kind, cmp.Or(b.Embedder.Model, result.To)}}
		return in.print(report, report.text)
	})
}

// proveEmbedder keeps even a store with nothing to embed from switching to a model that does not work.
func proveEmbedder(ctx context.Context, embedder host.Embedder) error {
	switch embedder := embedder.(type) {
	case nil:
		return nil // the service refuses that
	case *model.Local:
		return embedder.Load(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, proofTime)
	defer cancel()
	_, err := embedder.EmbedQuery(ctx, "memweir")
	return err
}

func (r reembedReport) text(w io.Writer) {
	fmt.Fprintf(w, "Embedded %s", memories(r.Embedded))
	if r.Kept > 0 {
		fmt.Fprintf(w, "; %d had a vector already", r.Kept)
	}
	fmt.Fprintf(w, ". The store's model is %s", terminal.Line(r.To))
	if r.From != "" && r.From != r.To {
		fmt.Fprintf(w, ", in place of %s", terminal.Line(r.From))
	}
	if r.To == model.MultilingualModel || r.To == model.DefaultModel {
		fmt.Fprintln(w, ".\nWorkers and commands follow the store, unless their MEMWEIR_EMBEDDER or MEMWEIR_EMBEDDING_MODEL names another model.")
		return
	}
	fmt.Fprintf(w, ".\nEvery worker and command on this store now needs MEMWEIR_EMBEDDER=%s MEMWEIR_EMBEDDING_MODEL=%s",
		r.Settings.Embedder, terminal.Line(r.Settings.Model))
	if r.Settings.Embedder == config.EmbedderOpenAI {
		fmt.Fprint(w, " and this endpoint's MEMWEIR_EMBEDDING_BASE_URL and MEMWEIR_EMBEDDING_API_KEY")
	}
	fmt.Fprintln(w)
}

// noteModelHint passes on a reply's advice to reembed, which works only where the store is.
func (in *invocation) noteModelHint(hint string) {
	if hint == "" {
		return
	}
	if cfg, err := in.settings(config.Flags{}); err == nil && cfg.Server.URL != "" {
		hint += " Do that on the server."
	}
	in.note("%s", hint)
}
