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
	AND r.kind = ?2 AND r.id = CAST(?3 AS INTEGER) AND r.part >= ?4 AND r.part < ?5 ORDER BY r.part`

// Code returns a deployment's code, checked against its hash.
func (s *Store) Code(ctx context.Context, head Head, d memory.Deployment) ([]byte, error) {
	code, whole, err := s.readChunks(ctx, head, "chunk", 0, d.SHA256)
	if err == nil && !whole {
		return nil, fmt.Errorf("%w: the code %.12s is incomplete; deploy the module again", ErrDamaged, d.SHA256)
	}
	return code, err
}

// Attachment returns the bytes with that hash which the memory owns, and reports whether it has them whole.
func (s *Store) Attachment(ctx context.Context, head Head, id int64, hash string) (data []byte, whole bool, _ error) {
	return s.readChunks(ctx, head, "attachment", id, hash)
}

func (s *Store) readChunks(ctx context.Context, head Head, kind string, id int64, hash string) (data []byte, whole bool, _ error) {
	var found decoder
	for first, more := 0, true; more; first += chunksAtOnce {
		rows, err := s.retryRead(ctx, s.requestRetries(), selectChunks, head.Generation, kind, id, memory.ChunkPart(hash, first), memory.ChunkPart(hash, first+chunksAtOnce))
		if err != nil {
			return nil, false, err
		}
		if err := found.addAll(rows); err != nil {
			return nil, false, err
		}
		more = len(rows) == chunksAtOnce
	}
	for _, chunk := range found.Chunks {
		data = append(data, chunk.Data...)
	}
	for _, attachment := range found.Attachments {
		data = append(data, attachment.Data...)
	}
	return data, fmt.Sprintf("%x", sha256.Sum256(data)) == hash, nil
}
