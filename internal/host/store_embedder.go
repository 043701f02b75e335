package host

import (
	"context"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
)

// modelProbeTime is how long a store that is not in RAM has to name its model.
const modelProbeTime = 2 * time.Second

// A followingEmbedder is whichever of a Host's two the store has when a call first needs one.
type followingEmbedder struct{ chosen func() Embedder }

func (h *Host) storeEmbedder(st *openStore) Embedder {
	if h.Multilingual == nil {
		return h.Embedder
	}
	return followingEmbedder{sync.OnceValue(func() Embedder {
		ctx, cancel := context.WithTimeout(h.Life, modelProbeTime)
		defer cancel()
		model, _ := st.Source.Model(ctx) // the operation reports a store that fails
		return h.embedderFor(model)
	})}
}

func (h *Host) embedderFor(model string) Embedder {
	if h.Multilingual != nil && h.Multilingual.Name() == model {
		return h.Multilingual
	}
	return h.Embedder
}

func (e followingEmbedder) Name() string { return e.chosen().Name() }

func (e followingEmbedder) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	return e.chosen().EmbedQuery(ctx, text)
}

func (e followingEmbedder) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	return e.chosen().EmbedDocuments(ctx, texts)
}

// ChooseEmbedder settles the call's embedder now. A load that starts afterwards need not read the store's head again.
func (c *Call) ChooseEmbedder() {
	if following, undecided := c.Embedder.(followingEmbedder); undecided {
		c.Embedder = following.chosen()
	}
}

// FollowModel changes the call's embedder if the snapshot shows that the store has been switched, and reports whether it did.
func (c *Call) FollowModel(snapshot *corpus.Snapshot) bool {
	current := c.embedderFor(snapshot.Head().Model)
	if current == nil || current.Name() == c.Embedder.Name() {
		return false
	}
	c.Embedder = current
	return true
}

// ModelOf returns the name of the embedder that serves a configured store, or "" if there is none.
func (h *Host) ModelOf(store string) string {
	if h.Embedder == nil {
		return ""
	}
	return h.storeEmbedder(h.stores[store]).Name()
}
