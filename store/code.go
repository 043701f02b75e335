package store

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/memweir/memweir/internal/memory"
)

// chunksAtOnce keeps a reply within a page's size.
const chunksAtOnce = 8

const selectChunks = `SELECT ` + recordColumns + ` FROM memweir_records r WHERE r.generation = CAST(?1 AS INTEGER)
	AND r.kind = 'chunk' AND r.id = 0 AND r.part >= ?2 AND r.part < ?3 ORDER BY r.part`

// Code returns a deployment's code, checked against its hash.
func (s *Store) Code(ctx context.Context, head Head, d memory.Deployment) ([]byte, error) {
	var found decoder
	for first := 0; first < d.Chunks(); first += chunksAtOnce {
		rows, err := s.retryRead(ctx, s.requestRetries(), selectChunks, head.Generation, memory.ChunkPart(d.SHA256, first), memory.ChunkPart(d.SHA256, first+chunksAtOnce))
		if err != nil {
			return nil, err
		}
		if err := found.addAll(rows); err != nil {
			return nil, err
		}
	}
	code := make([]byte, 0, d.Size)
	for _, chunk := range found.Chunks {
		code = append(code, chunk.Data...)
	}
	if fmt.Sprintf("%x", sha256.Sum256(code)) != d.SHA256 {
		return nil, fmt.Errorf("%w: the code %.12s is incomplete; deploy the module again", ErrDamaged, d.SHA256)
	}
	return code, nil
}
