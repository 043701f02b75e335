// Package openai gets vectors from OpenAI-compatible endpoints.
package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/memweir/memweir/internal/model/endpoint"
	"github.com/memweir/memweir/internal/vec"
)

// NamePrefix starts the name that an endpoint's model has in a store.
const NamePrefix = "openai:"

// defaultBatchSize is Workers AI's limit. With windowBytes it holds a request to 48 kB of text.
const defaultBatchSize = 100

// An Embedder gets vectors from an endpoint. It is safe for concurrent use.
type Embedder struct {
	client    *endpoint.Client
	model     string
	batchSize atomic.Int64 // the most inputs in a request
	dimension atomic.Int64 // of the first good answer
}

// NewEmbedder returns an embedder for one of the endpoint's models. It contacts nothing. A batchSize of 0 is the default.
func NewEmbedder(client *endpoint.Client, model string, batchSize int) *Embedder {
	e := &Embedder{client: client, model: model}
	e.batchSize.Store(int64(cmp.Or(batchSize, defaultBatchSize)))
	return e
}

// Name identifies the model's vectors in a store.
func (e *Embedder) Name() string { return NamePrefix + e.model }

// EmbedQuery returns the vector of a query: for a long one, the mean of its windows.
func (e *Embedder) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	vectors, err := e.embed(ctx, windows(text))
	if err != nil {
		return nil, err
	}
	if len(vectors) == 1 {
		return vectors[0], nil
	}
	sum := make([]float32, len(vectors[0]))
	for _, vector := range vectors {
		for i, value := range vector {
			sum[i] += float32(value)
		}
	}
	return vec.Quantize(sum), nil
}

// EmbedDocuments returns each text's vectors, one for each window from its start to its end.
func (e *Embedder) EmbedDocuments(ctx context.Context, texts []string) ([][][]int16, error) {
	var inputs []string
	bounds := []int{0}
	for _, text := range texts {
		inputs = append(inputs, windows(text)...)
		bounds = append(bounds, len(inputs))
	}
	vectors, err := e.embed(ctx, inputs)
	if err != nil {
		return nil, err
	}
	embeddings := make([][][]int16, len(texts))
	for i := range texts {
		embeddings[i] = slices.Clip(vectors[bounds[i]:bounds[i+1]])
	}
	return embeddings, nil
}

type embeddingsReply struct {
	Data []struct {
		Index     int
		Embedding []*float32 // a NaN arrives as null
	}
}

// embed halves a batch that the endpoint refuses. It keeps the smaller size only once
// all inputs have passed, since the refusal may have been for one of them.
func (e *Embedder) embed(ctx context.Context, inputs []string) (all [][]int16, err error) {
	size := int(e.batchSize.Load())
	for len(all) < len(inputs) {
		batch := inputs[len(all):min(len(all)+size, len(inputs))]
		vectors, err := e.embedBatch(ctx, batch)
		if len(batch) > 1 && maybeTooMany(err) {
			size = len(batch) / 2
			continue
		}
		if err != nil {
			return nil, err
		}
		all = append(all, vectors...)
	}
	e.batchSize.Store(min(int64(size), e.batchSize.Load()))
	return all, nil
}

// maybeTooMany reports whether err is one with which endpoints refuse too many inputs.
func maybeTooMany(err error) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, endpoint.Status(err))
}

func (e *Embedder) embedBatch(ctx context.Context, batch []string) ([][]int16, error) {
	var reply embeddingsReply
	if err := e.client.Post(ctx, "embeddings", map[string]any{"model": e.model, "input": batch}, &reply); err != nil {
		return nil, err
	}
	vectors, err := reply.placed(len(batch))
	if err != nil {
		return nil, e.client.WithHost(err)
	}
	return vectors, e.client.WithHost(e.checkDimension(vectors))
}

// placed returns the vectors in the order of the inputs. A missing index is 0, which some servers leave out.
func (r embeddingsReply) placed(count int) (vectors [][]int16, err error) {
	if len(r.Data) != count {
		return nil, fmt.Errorf("it gave %d vectors for %d texts", len(r.Data), count)
	}
	vectors = make([][]int16, count)
	for _, item := range r.Data {
		if item.Index < 0 || item.Index >= count || vectors[item.Index] != nil {
			return nil, errors.New("it gave a vector whose index is repeated or out of range")
		}
		if vectors[item.Index], err = quantized(item.Embedding); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// quantized need not look for infinities: decoding refuses a number beyond a float32.
func quantized(values []*float32) ([]int16, error) {
	floats := make([]float32, len(values))
	for i, value := range values {
		if value == nil {
			return nil, errors.New("it gave a vector with a value that is not a number")
		}
		floats[i] = *value
	}
	if !slices.ContainsFunc(floats, func(value float32) bool { return value != 0 }) {
		return nil, errors.New("it gave a vector that is empty or all zero")
	}
	return vec.Quantize(floats), nil
}

func (e *Embedder) checkDimension(vectors [][]int16) error {
	got := len(vectors[0])
	if slices.ContainsFunc(vectors, func(vector []int16) bool { return len(vector) != got }) {
		return errors.New("it gave vectors of unequal dimensions")
	}
	if e.dimension.CompareAndSwap(0, int64(got)); e.dimension.Load() != int64(got) {
		return fmt.Errorf("it gave vectors of %d dimensions, after %d before", got, e.dimension.Load())
	}
	return nil
}
