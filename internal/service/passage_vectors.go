package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const (
	// receiptRoom is what a commit of many memories keeps free for its receipt.
	receiptRoom = 4 << 10
	// bulkEmbedTime keeps a request within a client's patience. The vectors that are left are filled in later.
	bulkEmbedTime = 40 * time.Second
	// embedBatchBytes of passages go to the embedder at once, so that each call ends well within its time.
	embedBatchBytes = 8 << 10
)

// passageVectors embeds a write's many memories before its commit, whose plan may give them other ids.
type passageVectors struct {
	host.Call
	embeddings map[string]memory.Embedding // by passage
}

func newPassageVectors(c host.Call) passageVectors {
	return passageVectors{c, map[string]memory.Embedding{}}
}

// embed leaves out the memories whose embeddings are known. It stops once the vectors fill the room, the time is up, or the embedder fails.
func (p passageVectors) embed(ctx context.Context, snapshot *corpus.Snapshot, fresh []*memory.Memory, known map[int64]memory.Embedding, room int) {
	if p.CheckModel(snapshot, nil) != nil {
		return
	}
	todo := slices.DeleteFunc(slices.Clone(fresh), func(m *memory.Memory) bool { return known[m.ID] != nil })
	for began := time.Now(); len(todo) > 0 && room > 0 && time.Since(began) < bulkEmbedTime; {
		var passages []string
		for bytes := 0; len(todo) > 0 && bytes < embedBatchBytes; todo = todo[1:] {
			passages, bytes = append(passages, todo[0].Passage()), bytes+len(todo[0].Passage())
		}
		embeddings := p.Embeddings(ctx, passages)
		if embeddings == nil {
			return
		}
		for i, embedding := range embeddings {
			p.embeddings[passages[i]] = embedding
			room -= store.VectorBytes(memory.Vector{Embedding: embedding})
		}
	}
}

// vectors returns as many of the new memories' as are at hand and fit.
func (p passageVectors) vectors(snapshot *corpus.Snapshot, fresh []*memory.Memory, known map[int64]memory.Embedding, room int) (vectors []memory.Vector) {
	for _, m := range fresh {
		v := memory.Vector{ID: m.ID, Model: snapshot.Head().Model, Embedding: known[m.ID]}
		if made := p.embeddings[m.Passage()]; made != nil && p.CheckModel(snapshot, made[0]) == nil {
			v.Model, v.Embedding = cmp.Or(v.Model, p.Embedder.Name()), made
		}
		if v.Embedding != nil && store.VectorBytes(v) <= room {
			vectors, room = append(vectors, v), room-store.VectorBytes(v)
		}
	}
	return vectors
}
