package service

import (
	"context"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
)

// modelHint says how to switch a store whose model is for English, where the query or the text is not.
// A smaller part of the text is worth a hint only if the query was not answered.
func modelHint(c host.Call, snapshot *corpus.Snapshot, query string, answered bool) string {
	if c.Embedder == nil || !model.EnglishOnly(snapshot.Head().Model) {
		return ""
	}
	var cause string
	switch mix := snapshot.Languages(c.Caller); {
	case mix.MostlyForeign():
		cause = "most memories are"
	case corpus.IsForeign(query):
		cause = "this query is"
	case !answered && mix.Foreign > 0 && 10*mix.Foreign >= mix.Sampled:
		cause = "some memories are"
	default:
		return ""
	}
	return "The embedding model is for English, and " + cause + " in another language. To switch, run " + SwitchAdvice(c.Name, c.Multilingual == nil) + "."
}

// beyondModel reports whether the query is in a language that the store's model does not know.
func beyondModel(snapshot *corpus.Snapshot, query string) bool {
	return model.EnglishOnly(snapshot.Head().Model) && corpus.IsForeign(query)
}

// SwitchAdvice has the command that gives a store the multilingual model. named says that the settings name another model.
func SwitchAdvice(store string, named bool) string {
	command := "memweir reembed --model " + model.MultilingualAlias
	if store != "default" {
		command += " --store " + store
	}
	if named {
		return "`" + command + "` and unset MEMWEIR_EMBEDDING_MODEL"
	}
	return "`" + command + "`"
}

// MostlyForeign reports whether most of a store's text is not English.
func (s *Service) MostlyForeign(ctx context.Context, store string) (bool, error) {
	return onLoadedStore(ctx, s, store, func(ctx context.Context, c host.Call) (bool, error) {
		snapshot, err := c.OwnSnapshot(ctx)
		return err == nil && snapshot.Languages(memory.Admin()).MostlyForeign(), err
	})
}
