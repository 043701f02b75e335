// Package llm judges, enriches and merges facts with a chat model. It trusts neither the stored text
// nor the model: text travels as data between delimiters with a fresh nonce, and
// an answer counts only if it holds that nonce and passes local checks.
package llm

import (
	"context"
	"errors"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model/chat"
)

// A Judge is safe for concurrent use. Its tiers are two Models even if they
// are alike, so that a stalled strong one cannot starve the fast one.
type Judge struct {
	Fast, Strong *chat.Model
}

var _ judge.Remote = (*Judge)(nil)

// ask decodes the model's answer into reply. Its errors quote neither the prompt nor the endpoint.
func ask(ctx context.Context, round *chat.Round, p *prompt, reply any) error {
	text, err := round.Ask(ctx, p.request())
	if err == nil {
		return decodeAnswer(text, p.nonce, reply)
	}
	// Some models finish their answer, and then ramble on to their limit.
	if errors.Is(err, chat.ErrCutShort) && decodeAnswer(text, p.nonce, reply) == nil {
		return nil
	}
	return err
}
