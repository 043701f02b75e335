// Package model runs models in this process: one of sentence-transformers that
// turns text into vectors, and a cross-encoder that reranks.
package model

import (
	"cmp"
	"context"
	"io"
	"strings"
)

// LocalOptions chooses a model and the place for its files.
type LocalOptions struct {
	Model    string    // a name on huggingface.co, MultilingualAlias or a folder; "" is the default
	Dir      string    // where downloaded models are kept; "" is DefaultDir
	Progress io.Writer // shows downloads; may be nil
	Float32  bool      // runs the weights as they are, at about a third of the speed of int8
}

// Local is an embedding model in this process. It is safe for concurrent use.
type Local struct {
	source
	encoder *once[encoder]
}

// NewLocal checks the options, without using the network or loading the model.
func NewLocal(o LocalOptions) (*Local, error) {
	if strings.EqualFold(o.Model, MultilingualAlias) {
		o.Model = MultilingualModel
	}
	source, err := locate(cmp.Or(o.Model, DefaultModel), o)
	if err != nil {
		return nil, err
	}
	l := &Local{source: source}
	l.encoder = newOnce(source.name, 0, l.open)
	return l, nil
}

// Name identifies the model's vectors in a store. It never holds a path.
func (l *Local) Name() string { return l.name }

// Load downloads the model if need be, and loads it. Concurrent calls share
// one attempt. A failure wraps ErrUnavailable, and a later call tries again.
func (l *Local) Load(ctx context.Context) error { return l.encoder.load(ctx) }

// open reads the small files first, so that an unsupported model is refused before its
// weights are downloaded.
func (l *Local) open(ctx context.Context) (*encoder, error) {
	if err := l.fetch(ctx, l.settingsRepo()); err != nil {
		return nil, err
	}
	files := &openFiles{source: l.source}
	s, err := readSettings(files)
	if err != nil {
		return nil, err
	}
	if err := l.fetch(ctx, l.repo(weightsFile)); err != nil {
		return nil, err
	}
	return newEncoder(ctx, files, s)
}

// EmbedQuery returns the vector of a query, cut to what the model can read.
// Until Load has succeeded it returns ErrUnavailable at once.
func (l *Local) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	loaded, err := l.encoder.loaded()
	if err != nil {
		return nil, err
	}
	return loaded.embedQuery(ctx, text)
}

// EmbedDocuments returns each text's vectors. The first is what
// sentence-transformers gives. If that could not take in the whole text,
// overlapping windows over all of it follow. Until Load has succeeded it
// returns ErrUnavailable at once.
func (l *Local) EmbedDocuments(ctx context.Context, texts []string) ([][][]int16, error) {
	loaded, err := l.encoder.loaded()
	if err != nil {
		return nil, err
	}
	return loaded.embedDocuments(ctx, texts)
}
