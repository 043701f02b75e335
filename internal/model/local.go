// Package model turns text into vectors with a sentence-transformers model
// that runs in this process.
package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/memweir/memweir/internal/model/hub"
)

// ErrUnavailable means that there is no model right now. The text says why.
var ErrUnavailable = errors.New("embedding model unavailable")

// LocalOptions chooses a model and the place for its files.
type LocalOptions struct {
	Model    string    // a name on huggingface.co, or a folder; "" is DefaultModel
	Dir      string    // where downloaded models are kept; "" is DefaultDir
	Progress io.Writer // shows downloads; may be nil
}

// Local is an embedding model in this process. It is safe for concurrent use.
type Local struct {
	source
	progress io.Writer

	loading chan struct{}           // holds a value while one Load works
	encoder atomic.Pointer[encoder] // set once
	failure atomic.Pointer[error]   // the outcome of the latest failed Load
}

// NewLocal checks the options, without using the network or loading the model.
func NewLocal(o LocalOptions) (*Local, error) {
	source, err := locate(o.Model, o.Dir)
	if err != nil {
		return nil, err
	}
	return &Local{source: source, progress: o.Progress, loading: make(chan struct{}, 1)}, nil
}

// Name identifies the model's vectors in a store. It never holds a path.
func (l *Local) Name() string { return l.name }

// Load downloads the model if need be, and loads it. Concurrent calls share
// one attempt. A failure wraps ErrUnavailable, and a later call tries again.
func (l *Local) Load(ctx context.Context) error {
	if l.encoder.Load() != nil {
		return nil
	}
	earlier := l.failure.Load()
	select {
	case l.loading <- struct{}{}:
		defer func() { <-l.loading }()
	case <-ctx.Done():
		return l.unavailable(ctx.Err())
	}
	if l.encoder.Load() != nil {
		return nil
	}
	if failure := l.failure.Load(); failure != earlier {
		return *failure
	}
	return l.attempt(ctx)
}

func (l *Local) attempt(ctx context.Context) error {
	loaded, err := l.open(ctx)
	if err == nil {
		l.encoder.Store(loaded)
		return nil
	}
	err = l.unavailable(err)
	if ctx.Err() == nil { // One caller's giving up is no failure for the others.
		l.failure.Store(&err)
	}
	return err
}

// open reads the small files first, so that an unsupported model is refused
// before its weights are downloaded.
func (l *Local) open(ctx context.Context) (*encoder, error) {
	if err := l.fetch(ctx, l.settingsRepo()); err != nil {
		return nil, err
	}
	settings, err := readSettings(l.dir, l.profile)
	if err != nil {
		return nil, err
	}
	if err := l.fetch(ctx, l.repo(weightsFile)); err != nil {
		return nil, err
	}
	return newEncoder(l.dir, settings)
}

func (l *Local) fetch(ctx context.Context, repo hub.Repo) error {
	if !l.fromHub {
		return nil
	}
	if l.dir == "" {
		return errors.New("this user has no cache directory; set MEMWEIR_MODEL_DIR")
	}
	return hub.Fetch(ctx, l.dir, repo, l.progress)
}

func (l *Local) unavailable(cause error) error {
	return fmt.Errorf("%w: %s: %w", ErrUnavailable, l.name, cause)
}

func (l *Local) loaded() (*encoder, error) {
	if loaded := l.encoder.Load(); loaded != nil {
		return loaded, nil
	}
	if failure := l.failure.Load(); failure != nil {
		return nil, *failure
	}
	return nil, l.unavailable(errors.New("not loaded yet"))
}

// EmbedQuery returns the vector of a query, cut to what the model can read.
// Until Load has succeeded it returns ErrUnavailable at once.
func (l *Local) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	loaded, err := l.loaded()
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
	loaded, err := l.loaded()
	if err != nil {
		return nil, err
	}
	return loaded.embedDocuments(ctx, texts)
}
