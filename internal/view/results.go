package view

import (
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

// A Listed is a memory with its open conflicts.
type Listed struct {
	Memory
	Conflicts []Rival `json:"conflicts"`
}

func newListed(m *memory.Memory, conflicts map[int64][]corpus.Conflict) Listed {
	return Listed{NewMemory(m), Rivals(m.ID, conflicts[m.ID])}
}

// A Page is part of a list. NextCursor is null on the last.
type Page struct {
	Memories   []Listed `json:"memories"`
	Total      int      `json:"total"`
	NextCursor *string  `json:"next_cursor"`
	Note       string   `json:"note,omitempty"`
}

// NewPage keeps the list's order.
func NewPage(r service.ListResult) Page {
	return Page{each(r.Memories, func(m *memory.Memory) Listed { return newListed(m, r.Conflicts) }), r.Total, orNull(r.Next), r.Note}
}

// A Hit is one search result. Cosine is null where there is no vector to compare.
type Hit struct {
	Rank   int      `json:"rank"`
	Score  float64  `json:"score"`
	Cosine *float64 `json:"cosine"`
	Listed
}

// Found is a search's hits, best first.
type Found struct {
	Count          int    `json:"count"`
	Results        []Hit  `json:"results"`
	EmbeddingModel string `json:"embedding_model"`
	Unscored       int    `json:"unscored"`
	Reranked       bool   `json:"reranked"`
	TookMS         int64  `json:"took_ms"`
	Note           string `json:"note,omitempty"`
}

// NewFound ranks the hits from 1.
func NewFound(r service.SearchResult) Found {
	hits := make([]Hit, len(r.Hits))
	for i, hit := range r.Hits {
		hits[i] = Hit{i + 1, hit.Score, hit.Cosine, newListed(hit.Memory, r.Conflicts)}
	}
	return Found{len(hits), hits, r.Model, r.Unscored, r.Reranked, r.Took.Milliseconds(), r.Note}
}

// A Change is a memory as a write left it. Changed is false if it was already as asked.
type Change struct {
	Memory   Linked   `json:"memory"`
	Changed  bool     `json:"changed"`
	Redacted []string `json:"redacted"`
}

// NewChange is the view of an update, a delete, a restore, a link or a resolve.
func NewChange(c service.Changed) Change {
	return Change{NewLinked(c.Linked), !c.Unchanged, orEmpty(c.Redacted)}
}

// Created is a new memory, and what storing it did.
type Created struct {
	Memory   Linked       `json:"memory"`
	Decision FactDecision `json:"decision"`
	Similarity
}

// NewCreated takes the request as it was given.
func NewCreated(r service.CreateRequest, c service.Created, texts Texts) Created {
	return Created{NewLinked(c.Linked), NewFactDecision(r.Content, c.Outcome, texts), NewSimilarity(r.Similarity, c.Outcome.Similar, texts)}
}

// A Relation is a link, with the memory at its other end.
type Relation struct {
	memory.Link
	Other  Memory   `json:"other"`
	Cosine *float64 `json:"cosine"`
}

// Relations keeps the list's order.
func Relations(list []service.Relation) []Relation {
	return each(list, func(r service.Relation) Relation { return Relation{r.Link, NewMemory(r.Other), r.Cosine} })
}
