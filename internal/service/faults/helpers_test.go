package faults

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/internal/vec"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

const name = "default"

var (
	admin = memory.Admin()
	long  = storetest.Long
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A seeded embedder draws each text's vectors from its hash, one for every 200 bytes.
type seeded struct {
	name      string
	dimension int
}

var small = seeded{"seeded", 8}

func (e seeded) Name() string { return e.name }

func (e seeded) EmbedQuery(_ context.Context, text string) ([]int16, error) {
	hash := fnv.New64a()
	hash.Write([]byte(e.name + text))
	random, vector := rand.New(rand.NewPCG(hash.Sum64(), 0)), make([]float32, e.dimension)
	for i := range vector {
		vector[i] = random.Float32() // so any two are close, and an absorb has the most pairs to record
	}
	return vec.Quantize(vector), nil
}

func (e seeded) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	embeddings := make([]memory.Embedding, len(texts))
	for i, text := range texts {
		for window := range slices.Chunk([]byte(text), 200) {
			vector, _ := e.EmbedQuery(ctx, string(window))
			embeddings[i] = append(embeddings[i], vector)
		}
	}
	return embeddings, nil
}

// A worker is a process of its own on a database.
type worker struct {
	*service.Service
	t    *testing.T
	conn *storetest.Conn
}

// newWorker takes over conn. The options may have one store, for its settings.
func newWorker(t *testing.T, conn store.Conn, options host.Options) worker {
	faulty := storetest.Wrap(conn)
	if options.Embedder == nil {
		options.Embedder = small
	}
	if options.Stores == nil {
		options.Stores = make([]host.StoreOptions, 1)
	}
	options.Stores[0].Name, options.Stores[0].Store = name, store.New(faulty, false)
	return worker{Service: servicetest.New(t, options), t: t, conn: faulty}
}

func connect(t *testing.T, location string) store.Conn {
	_, conn := storetest.Open(t, location)
	return conn
}

func (w worker) absorb(key, metadata string, facts ...string) (api.Absorbed, error) {
	return api.Absorb.Call(w.t.Context(), w.As(admin, name), api.AbsorbRequest{Key: key, Facts: facts, Filing: api.Filing{Metadata: memory.StoredMetadata(metadata)}})
}

func (w worker) remember(metadata string, facts ...string) api.Absorbed {
	w.t.Helper()
	result, err := w.absorb("", metadata, facts...)
	check(w.t, err)
	return result
}

func (w worker) importFacts(key string, strategy store.Strategy, facts ...string) (api.ImportReport, error) {
	var lines strings.Builder
	for _, fact := range facts {
		fmt.Fprintf(&lines, "{\"content\": %q}\n", fact)
	}
	file, err := transfer.Open(strings.NewReader(lines.String()))
	if err != nil {
		return api.ImportReport{}, err
	}
	defer file.Close()
	return api.Import.Call(w.t.Context(), w.As(admin, name), api.ImportRequest{File: file, Key: key, Strategy: string(strategy)})
}

func (w worker) mustImport(strategy store.Strategy, facts ...string) {
	w.t.Helper()
	_, err := w.importFacts("", strategy, facts...)
	check(w.t, err)
}

// live returns the texts of the active memories, sorted.
func (w worker) live() (texts []string) {
	w.t.Helper()
	page, err := api.List.Call(w.t.Context(), w.As(admin, name), api.ListRequest{Limit: 1000})
	check(w.t, err)
	for _, m := range page.Memories {
		texts = append(texts, m.Content)
	}
	slices.Sort(texts)
	return texts
}

func (w worker) wantLive(texts ...string) {
	w.t.Helper()
	if got, want := w.live(), slices.Sorted(slices.Values(texts)); !slices.Equal(got, want) {
		w.t.Errorf("the store shows %q, want %q", got, want)
	}
}

func (w worker) wantSound() {
	w.t.Helper()
	call, err := w.Authorize(admin, name, memory.RoleAdmin)
	check(w.t, err)
	if problems, err := call.DB.Check(w.t.Context()); err != nil || len(problems) > 0 {
		w.t.Errorf("the store has problems: %q, %v", problems, err)
	}
}

// numbered returns count facts, numbered from first.
func numbered(first, count int) []string {
	facts := make([]string, count)
	for i := range facts {
		n := first + i
		facts[i] = fmt.Sprintf("Parcel %d for customer %d left depot %d on the evening run, and its invoice went to accounting", n, n%977, n%31)
	}
	return facts
}

// onD1 runs test on D1's engine, which has the tightest limits and counts rows, and in a long run on every back end.
func onD1(t *testing.T, test func(t *testing.T, backEnd string)) {
	for _, backEnd := range storetest.BackEnds {
		if long || backEnd == "d1" {
			t.Run(backEnd, func(t *testing.T) { test(t, backEnd) })
		}
	}
}
