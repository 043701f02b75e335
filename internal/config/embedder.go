package config

import (
	"cmp"
	"strings"

	"github.com/memweir/memweir/internal/model/openai"
)

// Embedder says where vectors come from.
type Embedder struct {
	Kind    string
	Model   string // "" is the local default
	Dir     string // "" is the user's cache directory
	Float32 bool   // for every local model, in place of int8
	// The fields below are read only for EmbedderOpenAI.
	BaseURL, APIKey string
	BatchSize       int // 0 is the default
}

// The kinds of embedder.
const (
	EmbedderLocal  = "local"
	EmbedderOpenAI = "openai"
	EmbedderNone   = "none"
)

const openAIBaseURL = "https://api.openai.com/v1"

func readEmbedder(r *reader, modelFlag string) Embedder {
	e := Embedder{
		Kind:    parse(r, r.own("EMBEDDER"), EmbedderLocal, oneOf(EmbedderLocal, EmbedderOpenAI, EmbedderNone)),
		Model:   cmp.Or(modelFlag, r.own("EMBEDDING_MODEL").value),
		Dir:     parse(r, r.own("MODEL_DIR"), "", fullHome),
		Float32: parse(r, r.own("MODEL_PRECISION"), "int8", oneOf("int8", "float32")) == "float32",
	}
	if strings.HasPrefix(modelFlag, openai.NamePrefix) {
		e.Kind = EmbedderOpenAI
	}
	if e.Kind != EmbedderOpenAI {
		return e
	}
	// Errors and results show a model under its name in a store, so users will copy that.
	if e.Model = strings.TrimPrefix(e.Model, openai.NamePrefix); e.Model == "" {
		r.fail("MEMWEIR_EMBEDDING_MODEL", "must name the endpoint's model, such as text-embedding-3-small")
	}
	e.BaseURL = cmp.Or(r.own("EMBEDDING_BASE_URL").value, openAIBaseURL)
	e.BatchSize = parse(r, r.own("EMBEDDING_BATCH_SIZE"), 0, between(1, 2048))
	var given bool
	if e.APIKey, given = r.secret("MEMWEIR_EMBEDDING_API_KEY"); !given && e.BaseURL == openAIBaseURL {
		r.fail("MEMWEIR_EMBEDDING_API_KEY", "must be set for OpenAI; for another endpoint set MEMWEIR_EMBEDDING_BASE_URL")
	}
	return e
}
