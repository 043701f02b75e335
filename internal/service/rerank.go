package service

import (
	"context"
	"errors"
	"time"
)

// A Reranker reads a query together with each text, which is slower than comparing vectors, and more exact.
type Reranker interface {
	// Load returns at once if the model is ready.
	Load(ctx context.Context) error
	// Relevance returns a logit for each text.
	Relevance(ctx context.Context, query string, texts []string) ([]float64, error)
}

// rerankerWait is how long a search waits for the reranker's download, which then goes on without it.
const rerankerWait = 20 * time.Second

// relevance returns nil where the reranker does not answer: the hits then keep their usual order.
func (s *Service) relevance(ctx context.Context, query string, texts []string) (logits []float64) {
	err := s.awaitReranker(ctx)
	if err == nil {
		logits, err = s.reranker.Relevance(ctx, query, texts)
	}
	if err != nil && ctx.Err() == nil {
		s.log.WarnContext(ctx, "going on without reranking", "error", err)
	}
	return logits
}

func (s *Service) awaitReranker(ctx context.Context) error {
	loaded := make(chan error, 1)
	go func() { loaded <- s.reranker.Load(s.life) }()
	select {
	case err := <-loaded:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(rerankerWait):
		return errors.New("the model is still being downloaded")
	}
}
