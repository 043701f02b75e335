package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/terminal"
)

type initCmd struct {
	FetchModel bool `help:"Also download every model in use, so that later commands work offline."`
	FirstToken bool `help:"Also make the tokens file and a first admin token, unless that file exists."`
}

func (initCmd) Help() string {
	return `A store of an older format is migrated, and any other that exists is left as it is. Only the built-in default store is ever created or migrated without this command.

Examples:

	memweir init
	memweir init --fetch-model --first-token
	MEMWEIR_DATABASES='{"team": "/srv/team.db"}' memweir init`
}

type initResult struct {
	Store    string `json:"store"`
	Created  bool   `json:"created"`
	Migrated bool   `json:"migrated,omitempty"`
}

type initReport struct {
	Stores []initResult `json:"stores"`
	initExtras
}

// initExtras are what the flags asked for, as far as it is ready.
type initExtras struct {
	Model       string `json:"embedding_model,omitempty"`
	JudgeModel  string `json:"judge_model,omitempty"`
	RerankModel string `json:"rerank_model,omitempty"`
	TokensFile  string `json:"tokens_file,omitempty"`
}

func (e initExtras) text(w io.Writer) {
	for _, name := range []string{e.Model, e.JudgeModel, e.RerankModel} {
		if name != "" {
			fmt.Fprintf(w, "The model %s is ready\n", terminal.Text(name))
		}
	}
	if e.TokensFile != "" {
		fmt.Fprintf(w, "The tokens file %s is ready\n", terminal.Text(e.TokensFile))
	}
}

// Run goes on after a failure, so that one bad store does not hold up the others.
func (c initCmd) Run(ctx context.Context, in *invocation) error {
	b, err := in.localSettings(config.Flags{})
	if err != nil {
		return err
	}
	stores, err := in.someStores(b.Config)
	if err != nil {
		return err
	}
	var results []initResult
	ready, failures := c.prepare(ctx, b)
	for _, settings := range stores {
		older := app.HasOlderFormat(ctx, settings)
		created, err := app.InitStore(ctx, settings, b.Logger())
		if failures = errors.Join(failures, err); err == nil {
			results = append(results, initResult{settings.Name, created, older})
		}
	}
	if failures != nil && in.JSON {
		return failures
	}
	return errors.Join(failures, in.print(initReport{results, ready}, func(w io.Writer) {
		ready.text(w)
		for _, result := range results {
			switch {
			case result.Created:
				fmt.Fprintf(w, "Created the store %s\n", result.Store)
			case result.Migrated:
				fmt.Fprintf(w, "The store %s is up to date: it was migrated to format %d, which older releases refuse\n", result.Store, memory.LatestFormat)
			default:
				fmt.Fprintf(w, "The store %s is up to date\n", result.Store)
			}
		}
	}))
}

func (c initCmd) prepare(ctx context.Context, b app.Builder) (ready initExtras, err error) {
	var modelErr, tokensErr error
	if c.FetchModel {
		modelErr = ready.fetchModels(ctx, b)
	}
	if c.FirstToken {
		if _, tokensErr = b.OpenTokens(); tokensErr == nil {
			ready.TokensFile = b.TokensFile
		}
	}
	return ready, errors.Join(modelErr, tokensErr)
}

// fetchModels loads each model, so that one that cannot run is found now.
func (e *initExtras) fetchModels(ctx context.Context, b app.Builder) error {
	embedder, err := b.NewEmbedder()
	if err != nil {
		return err
	}
	judge, err := b.NewJudgeModel()
	if err != nil {
		return err
	}
	local, isLocal := embedder.(*model.Local)
	if !isLocal && judge == nil {
		return &config.Error{Name: "MEMWEIR_EMBEDDER", Err: errors.New("must be local for --fetch-model: no other has a model to download")}
	}
	if isLocal {
		if err := local.Load(ctx); err != nil {
			return err
		}
		e.Model = local.Name()
	}
	if judge != nil {
		if err := judge.Load(ctx); err != nil {
			return err
		}
		e.JudgeModel = judge.Name()
	}
	reranker, err := b.NewReranker()
	if err != nil || reranker == nil {
		return err
	}
	if err := reranker.Load(ctx); err != nil {
		return fmt.Errorf("%w; MEMWEIR_RERANK_MODEL=none does without the reranker", err)
	}
	e.RerankModel = cmp.Or(b.RerankModel, model.DefaultReranker)
	return nil
}
