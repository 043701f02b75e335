package corpus

import (
	"context"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
)

const testModel = "test"

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newStore returns an empty store on SQLite. wrap may be nil.
func newStore(t *testing.T, wrap func(store.Conn) store.Conn) *store.Store {
	st := must(dial.Open(filepath.Join(t.TempDir(), "store.db"), dial.Options{Wrap: wrap}))
	t.Cleanup(func() { _ = st.Close() })
	must(st.Init(t.Context()))
	return st
}

func newSource(t *testing.T, st *store.Store, maxStaleness time.Duration) *Source {
	return NewCache(1<<30, slog.New(slog.DiscardHandler)).NewSource(t.Context(), "default", st, maxStaleness)
}

// land commits the records as another process would.
func land(st *store.Store, records memory.Records) store.Head {
	commit := store.NewCommit(must(st.Head(context.Background())))
	err := commit.Add(store.Change{Records: records}, store.Receipt{Key: uuid.NewString(), RequestHash: "hash", Response: "{}"})
	if err == nil {
		err = st.Commit(context.Background(), commit)
	}
	return must(commit.Head(), err)
}

func emptySnapshot() *Snapshot { return newBuilder(nil).finish(store.Head{NextID: 1}) }

func fact(id int64, text string) memory.Records {
	return memory.Records{Memories: []*memory.Memory{{ID: id, Content: text, CreatedAt: epoch}}}
}

func seededVector(seed int64, dimension int) []int16 {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	values := make([]float32, dimension)
	for i := range values {
		values[i] = random.Float32() - 0.5
	}
	return vec.Quantize(values)
}

func vectorOf(id int64, windows ...[]int16) memory.Records {
	return memory.Records{Vectors: []memory.Vector{{ID: id, Model: testModel, Embedding: windows}}}
}

func acceptAll(*memory.Memory) bool { return true }
