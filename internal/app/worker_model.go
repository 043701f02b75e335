package app

import (
	"context"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model"
)

// toolModelWait is how long a call waits for the model. It is within what the host allows an embedding.
const toolModelWait = 4 * time.Second

// A workerModel is an embedding model that is loaded in the background once a store wants it.
type workerModel struct {
	*model.Local
	// awaited gives the first attempt at loading a few seconds, before a call goes by keyword.
	awaited bool
	want    func() // closes wanted
	wanted  chan struct{}
	// tried is closed after the first attempt, and loaded says how that went.
	tried  chan struct{}
	loaded bool
}

func (w *Worker) addModel(local *model.Local, awaited bool) *workerModel {
	m := &workerModel{Local: local, awaited: awaited, wanted: make(chan struct{}), tried: make(chan struct{})}
	m.want = sync.OnceFunc(func() { close(m.wanted) })
	w.models = append(w.models, m)
	return m
}

// wantModels asks the stores all at once, as one may be slow.
func (w *Worker) wantModels() (first *workerModel) {
	var probes sync.WaitGroup
	for i, settings := range w.stores {
		probes.Go(func() {
			name := w.ModelOf(settings.Name)
			for _, m := range w.models {
				if m.Name() != name {
					continue
				}
				if m.want(); i == 0 {
					first = m
				}
			}
		})
	}
	probes.Wait()
	return first
}

func (w *Worker) loadWhenWanted(ctx context.Context, m *workerModel) {
	afterFirstAttempt := sync.OnceFunc(func() { close(m.tried) })
	defer afterFirstAttempt()
	select {
	case <-m.wanted:
	case <-ctx.Done():
		return
	}
	first := true
	w.persist(ctx, "searching by keyword only until the embedding model can be had", func() error {
		defer afterFirstAttempt()
		err := m.Load(ctx)
		if first {
			m.loaded, first = err == nil, false
		} else if err == nil {
			w.Log.Info("the embedding model is ready", "model", m.Name())
		}
		return err
	})
}

func (m *workerModel) await(ctx context.Context) {
	if m.want(); !m.awaited {
		return
	}
	select {
	case <-m.tried:
	case <-ctx.Done():
	case <-time.After(toolModelWait):
	}
}

func (m *workerModel) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	m.await(ctx)
	return m.Local.EmbedQuery(ctx, text)
}

func (m *workerModel) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	m.await(ctx)
	return m.Local.EmbedDocuments(ctx, texts)
}
