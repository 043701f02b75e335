package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
)

var modelRetries = retry.WithCappedDuration(time.Minute, retry.NewExponential(3*time.Second))

// A Worker is a process that serves its stores until it is stopped.
type Worker struct {
	*service.Service
	stores []config.Store
	judge  *model.Judge   // nil if no model is to judge
	models []*workerModel // the embedders that have to be loaded
	// needed has the stores' models loaded, and returns the first store's, or nil if there is none to load.
	needed func() *workerModel
	// heapFloor is never touched, and so takes no RAM. With snapshots and models mapped, the heap is so small that the collector would run every few requests.
	heapFloor []byte
}

// WorkerOptions say what kind of worker it is.
type WorkerOptions struct {
	Stores   []config.Store
	Observer host.Observer // may be nil
	// AwaitsModel has a call wait a few seconds for the first attempt at the model, before it goes by keyword.
	AwaitsModel bool
}

// NewWorker finds every bad setting, and creates nothing. The caller must call Close.
func (b Builder) NewWorker(o WorkerOptions) (w *Worker, err error) {
	w = &Worker{stores: o.Stores, heapFloor: make([]byte, 16<<20)}
	w.needed = sync.OnceValue(w.wantModels)
	options := host.Options{Log: b.Logger(), Observer: o.Observer}
	if options.Embedder, err = b.NewEmbedder(); err != nil {
		return nil, err
	}
	if local, ok := options.Embedder.(*model.Local); ok {
		options.Embedder = w.addModel(local, o.AwaitsModel)
	}
	if multilingual := b.NewMultilingual(); multilingual != nil {
		options.Multilingual = w.addModel(multilingual, true) // a store may be switched to it at any time
	}
	if w.judge, err = b.NewJudgeModel(); err != nil {
		return nil, err
	}
	if options.Reranker, err = b.NewReranker(); err != nil {
		return nil, err
	}
	w.Service, err = b.newService(o.Stores, w.judge, options)
	return w, err
}

// WithAgentWorker runs a worker on one store while serve does. All that could keep the first answer waiting is done in the background.
func (b Builder) WithAgentWorker(ctx context.Context, settings config.Store, serve func(*Worker) error) (err error) {
	w, err := b.NewWorker(WorkerOptions{Stores: []config.Store{settings}, AwaitsModel: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	if err := initBuiltIn(ctx, settings, w.Log); err != nil {
		return err
	}
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { w.LoadModels(ctx) })
	background.Go(func() {
		w.PrepareStores(ctx)
		w.Maintain(ctx)
	})
	return serve(w)
}

// PrepareStores only warns of a store that cannot be used: the others are served, and health reports it.
func (w *Worker) PrepareStores(ctx context.Context) {
	var probes sync.WaitGroup
	defer probes.Wait()
	for _, settings := range w.stores {
		probes.Go(func() {
			switch answered, err := prepareStore(ctx, w.Service, settings, true, w.Log); {
			case ctx.Err() != nil:
			case err != nil:
				w.Log.Warn("a store is down", "store", settings.Name, "error", err)
			case !answered:
				w.Log.Warn("a store has not answered yet", "store", settings.Name)
			}
		})
	}
}

// LoadModels gets the stores' embedding models and then the judge's, and tries again until it has them.
// It returns when ctx ends, since a store may yet be switched to another model.
func (w *Worker) LoadModels(ctx context.Context) {
	var loads sync.WaitGroup
	defer loads.Wait()
	for _, m := range w.models {
		loads.Go(func() { w.loadWhenWanted(ctx, m) })
	}
	if first := w.needed(); first != nil { // The judge's download does not slow that of the model that searches need.
		<-first.tried
	}
	w.fetchJudge(ctx)
}

// fetchJudge downloads the judge's model, which is loaded at its first use.
func (w *Worker) fetchJudge(ctx context.Context) {
	if w.judge != nil && !w.judge.Fetched() {
		w.Log.Info("downloading the judge's model; until it is here, changed facts are only flagged", "model", w.judge.Name())
		w.persist(ctx, "could not download the judge's model", func() error { return w.judge.Fetch(ctx) })
	}
}

// persist repeats an attempt until it succeeds or ctx ends, and logs the warning after each failure.
func (w *Worker) persist(ctx context.Context, warning string, attempt func() error) {
	var failure error
	logged := func(retries uint64) (time.Duration, bool) {
		wait, _ := modelRetries(retries)
		if ctx.Err() == nil {
			w.Log.Warn(warning, "error", failure, "retry_in", wait.String())
		}
		return wait, false
	}
	_ = retry.Do(ctx, logged, func(context.Context) error { // only the end of ctx is an error
		failure = attempt()
		return retry.RetryableError(failure)
	})
}

// AwaitModel waits a while for the first attempt of LoadModels. It returns the embedder's name, or "" while search is by keyword alone.
func (w *Worker) AwaitModel(wait time.Duration) string {
	m := w.needed()
	switch {
	case w.Embedder == nil:
		w.Log.Info("searching by keyword only, as MEMWEIR_EMBEDDER is none")
		return ""
	case m == nil:
		return w.Embedder.Name()
	}
	w.Log.Info("loading the embedding model, which the first run downloads", "model", m.Name())
	select {
	case <-m.tried:
		if m.loaded {
			return m.Name()
		}
	case <-time.After(wait):
		w.Log.Info("searching by keyword only until the download ends")
	}
	return ""
}
