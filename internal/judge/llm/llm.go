// Package llm judges facts with any OpenAI-compatible chat endpoint. It trusts
// neither the stored text nor the model: text travels as data between delimiters
// with a fresh nonce, and an answer counts only if it holds that nonce and passes local checks.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model/openai"
)

const (
	defaultTimeout = 30 * time.Second
	// maxInFlight is for each tier, so that a stalled strong one cannot starve the fast one.
	maxInFlight = 4
	// shortestSecret exempts stand-in keys such as "none", which are ordinary words.
	shortestSecret = 8

	fastKeySetting   = "MEMWEIR_LLM_API_KEY"
	strongKeySetting = "MEMWEIR_LLM_STRONG_API_KEY"
)

// An Endpoint is one tier's model and where to reach it.
type Endpoint struct {
	Model, BaseURL, APIKey string
	// Timeout bounds all that one Judge or Survey asks of the tier, queueing and retries included. Zero is 30 s.
	Timeout time.Duration
}

// Options configure a Judge. Each unset field of Strong is taken from Fast,
// but the key only together with the base URL.
type Options struct {
	Fast, Strong Endpoint
}

// A Judge is safe for concurrent use. A process shares one, which bounds its requests in flight.
type Judge struct {
	fast, strong *tier
}

var _ judge.Remote = (*Judge)(nil)

// New contacts nothing.
func New(o Options) (*Judge, error) {
	fast, err := newTier(o.Fast, fastKeySetting)
	if err != nil {
		return nil, fmt.Errorf("the LLM's %w", err)
	}
	if o.Strong.BaseURL == "" {
		o.Strong.BaseURL, o.Strong.APIKey = o.Fast.BaseURL, cmp.Or(o.Strong.APIKey, o.Fast.APIKey)
	}
	keySetting := strongKeySetting
	if o.Strong.BaseURL == o.Fast.BaseURL && o.Strong.APIKey == o.Fast.APIKey {
		keySetting = fastKeySetting
	}
	strong, err := newTier(Endpoint{
		Model: cmp.Or(o.Strong.Model, o.Fast.Model), BaseURL: o.Strong.BaseURL,
		APIKey: o.Strong.APIKey, Timeout: cmp.Or(o.Strong.Timeout, o.Fast.Timeout),
	}, keySetting)
	if err != nil {
		return nil, fmt.Errorf("the strong LLM's %w", err)
	}
	return &Judge{fast: fast, strong: strong}, nil
}

type tier struct {
	Endpoint
	client *openai.Client
	slots  chan struct{}
}

func newTier(e Endpoint, keySetting string) (*tier, error) {
	if e.Model == "" {
		return nil, errors.New("model must be named")
	}
	if e.Timeout < 0 {
		return nil, errors.New("time-out must be positive")
	}
	client, err := openai.NewClient(e.BaseURL, openai.Key{Secret: e.APIKey, Setting: keySetting})
	if err != nil {
		return nil, fmt.Errorf("base URL %w", err)
	}
	e.Timeout = cmp.Or(e.Timeout, defaultTimeout)
	return &tier{Endpoint: e, client: client, slots: make(chan struct{}, maxInFlight)}, nil
}

// A sitting is requests to a tier that share one deadline.
type sitting struct {
	*tier
	deadline time.Time
	calls    atomic.Int64
}

func (t *tier) sit() *sitting { return &sitting{tier: t, deadline: time.Now().Add(t.Timeout)} }

// ask decodes the model's answer into reply. Its errors quote neither the prompt nor the endpoint.
func (s *sitting) ask(ctx context.Context, p *prompt, reply any) error {
	timed, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()
	content, err := s.complete(timed, p)
	switch {
	case err == nil:
		return decodeAnswer(content, p.nonce, reply)
	case ctx.Err() != nil:
		return fmt.Errorf("the call ended before the model answered: %w", ctx.Err())
	case timed.Err() != nil:
		return fmt.Errorf("the model did not answer within %s", s.Timeout)
	}
	return err
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// complete sends no temperature, token limit or response format, since some models refuse each of them.
func (s *sitting) complete(ctx context.Context, p *prompt) (string, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
	}
	if !time.Now().Before(s.deadline) {
		<-ctx.Done() // the timer that freed the slot can fire a moment before this one
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	s.calls.Add(1)
	var reply struct {
		Choices []struct{ Message struct{ Content replyText } }
	}
	if err := s.client.Post(ctx, "chat/completions", map[string]any{"model": s.Model, "messages": p.messages()}, &reply); err != nil {
		return "", err
	}
	if len(reply.Choices) == 0 {
		return "", errors.New("the endpoint's answer holds no message; check the base URL")
	}
	content := string(reply.Choices[0].Message.Content)
	if len(s.APIKey) >= shortestSecret {
		content = strings.ReplaceAll(content, s.APIKey, "[key]")
	}
	return content, nil
}
