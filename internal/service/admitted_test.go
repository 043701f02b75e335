package service_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/transfer"
)

// A parkingEmbedder holds its first call until it is released, and counts all.
type parkingEmbedder struct {
	host.Embedder
	calls           atomic.Int64
	parked, release chan struct{}
}

func (e *parkingEmbedder) EmbedDocuments(context.Context, []string) ([]memory.Embedding, error) {
	if e.calls.Add(1) == 1 {
		close(e.parked)
		<-e.release
	}
	return nil, errors.New("no vectors")
}

func TestARefusedWriteHasDoneNoWork(t *testing.T) {
	embedder := &parkingEmbedder{Embedder: modeltest.Embedder(t), parked: make(chan struct{}), release: make(chan struct{})}
	c := newClient(t, host.Options{Embedder: embedder, MaxInflight: 1})
	file, err := transfer.Options{}.Open(strings.NewReader(`{"content": "Fine"}` + "\n" + `{"content": ""}`))
	c.check(err)
	defer file.Close()
	done := make(chan error)
	go func() {
		_, err := try(c, api.Absorb, api.AbsorbRequest{Facts: []string{"Holds the one place"}})
		done <- err
	}()
	<-embedder.parked
	_, updateErr := try(c, api.Update, api.UpdateRequest{ID: 1, Content: new("A new text")})
	// Had the file been read, its second line would be the refusal.
	_, importErr := try(c, api.Import, api.ImportRequest{File: file, Strategy: "append"})
	if !errors.Is(updateErr, api.ErrBusy) || !errors.Is(importErr, api.ErrBusy) || embedder.calls.Load() != 1 {
		t.Errorf("update: %v; import: %v; %d calls of the embedder", updateErr, importErr, embedder.calls.Load())
	}
	close(embedder.release)
	c.check(<-done)
}
