package service

import (
	"context"
	"errors"
	"time"

	"github.com/memweir/memweir/internal/host"
)

// rerankerWait is how long a search waits for the reranker's download, which then goes on without it.
const rerankerWait = 20 * time.Second

// relevance returns nil where the reranker does not answer: the hits then keep their usual order.
func relevance(ctx context.Context, c host.Call, query string, texts []string) (logits []float64) {
	err := awaitReranker(ctx, c)
	if err == nil {
		logits, err = c.Reranker.Relevance(ctx, query, texts)
	}
	if err != nil && ctx.Err() == nil {
		c.Log.WarnContext(ctx, "going on without reranking", "error", err)
	}
	return logits
}

func awaitReranker(ctx context.Context, c host.Call) error {
	loaded := make(chan error, 1)
	go func() { loaded <- c.Reranker.Load(c.Life) }()
	select {
	case err := <-loaded:
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(rerankerWait):
		return errors.New("the model is still being downloaded")
	}
}
