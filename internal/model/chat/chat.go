// Package chat puts one question at a time to a chat model, through an OpenAI-compatible
// API or Anthropic's. Its errors quote neither the question nor the endpoint.
package chat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/memweir/memweir/internal/model/endpoint"
)

// The providers, each of which is an API that other hosts may offer too.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
)

const (
	maxInFlight = 4
	// shortestSecret exempts stand-in keys such as "none", which are ordinary words.
	shortestSecret = 8
)

var (
	// ErrCutShort says that the model reached a limit on tokens. An OpenAI-compatible endpoint's text so far comes with it.
	ErrCutShort = errors.New("the model's answer was cut short at its limit of tokens")

	errRefused = errors.New("the model refused to answer")
	errNoText  = errors.New("its answer holds no text")
)

// Options name a model, and where to reach it.
type Options struct {
	Provider, Model, BaseURL, APIKey string
	// Timeout bounds a Round, queueing and retries included.
	Timeout time.Duration
	// Settings and TimeoutSetting are the variables that errors name.
	Settings       endpoint.Settings
	TimeoutSetting string
}

// A Request is one question.
type Request struct {
	System, User string
	// Schema, if set, is that of an object. Not every endpoint enforces it, so
	// the texts must ask for the same form, and the caller must check the answer.
	Schema Schema
}

// A Model is safe for concurrent use. Those who share one share its bound on requests in flight.
type Model struct {
	options Options
	client  *endpoint.Client
	// post makes a request in the provider's form, and returns the answer's text.
	post          func(*Model, context.Context, Request) (string, error)
	slots         chan struct{}
	refusesSchema atomic.Bool
}

// New contacts nothing. It fails only for a bad base URL.
func New(o Options) (*Model, error) {
	post, header := (*Model).postOpenAI, endpoint.Bearer(o.APIKey)
	if o.Provider == Anthropic {
		post, header = (*Model).postAnthropic, anthropicHeader(o.APIKey)
	}
	client, err := endpoint.NewClient(o.BaseURL, header, o.Settings)
	if err != nil {
		return nil, err
	}
	return &Model{options: o, client: client, post: post, slots: make(chan struct{}, maxInFlight)}, nil
}

// RefusesSchema reports whether the endpoint has been found to answer only without a schema.
func (m *Model) RefusesSchema() bool { return m.refusesSchema.Load() }

// answer asks again without the schema if that may be what failed. It stops
// sending schemas only once that has helped, since the cause may be another.
func (m *Model) answer(ctx context.Context, r Request) (string, error) {
	plain := Request{System: r.System, User: r.User}
	if r.Schema == "" || m.RefusesSchema() {
		return m.send(ctx, plain)
	}
	text, err := m.send(ctx, r)
	if !maybeForSchema(err) {
		return text, err
	}
	if text, err = m.send(ctx, plain); err == nil {
		m.refusesSchema.Store(true)
	}
	return text, err
}

// maybeForSchema reports whether err is one of the ways in which endpoints turn down a field that they lack.
func maybeForSchema(err error) bool {
	return errors.Is(err, errNoText) || slices.Contains([]int{
		http.StatusOK, http.StatusBadRequest, http.StatusForbidden, http.StatusNotFound, http.StatusUnsupportedMediaType,
		http.StatusUnprocessableEntity, http.StatusInternalServerError, http.StatusNotImplemented,
	}, endpoint.Status(err))
}

func (m *Model) send(ctx context.Context, r Request) (string, error) {
	text, err := m.post(m, ctx, r)
	if err == nil && strings.TrimSpace(text) == "" {
		return "", m.client.WithHost(fmt.Errorf("%w; check %s and %s", errNoText, m.options.Settings.BaseURL, m.options.Settings.Model))
	}
	if key := m.options.APIKey; len(key) >= shortestSecret {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	return text, err
}
