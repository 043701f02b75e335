package chat

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"

	"github.com/memweir/memweir/internal/model/endpoint"
)

const (
	anthropicVersion = "2026-10-21"
	// maxTokens bounds an answer and its thinking. The API requires a bound.
	maxTokens = 8192
)

// anthropicHeader presents the key both as Anthropic's SDK does now and as it used to, which gateways may still expect.
func anthropicHeader(key string) http.Header {
	header := endpoint.Bearer(key)
	header.Set("Anthropic-Version", anthropicVersion)
	if key != "" {
		header.Set("X-Api-Key", key)
	}
	return header
}

// messagesPath allows for a base URL without /v1, as Anthropic writes it, or with it, as the others do.
func messagesPath(baseURL string) string {
	if base, err := url.Parse(baseURL); err == nil && path.Base(base.Path) == "v1" {
		return "messages"
	}
	return "v1/messages"
}

func (m *Model) postAnthropic(ctx context.Context, r Request) (string, error) {
	body := map[string]any{"model": m.options.Model, "max_tokens": maxTokens, "messages": []message{{"user", r.User}}}
	if r.System != "" {
		body["system"] = r.System
	}
	if r.Schema != "" {
		body["output_config"] = map[string]any{"format": map[string]any{"type": "json_schema", "schema": r.Schema}}
	}
	var reply struct {
		Content    content
		StopReason string `json:"stop_reason"`
	}
	if err := m.client.Post(ctx, messagesPath(m.options.BaseURL), body, &reply); err != nil {
		return "", err
	}
	switch reply.StopReason {
	case "refusal":
		return "", errRefused
	case "max_tokens", "model_context_window_exceeded":
		return "", ErrCutShort
	case "schema_enforcement_failed":
		return "", errors.New("the model could not keep to the answer's schema")
	case "pause_turn": // comes of the endpoint's own tools, and none is asked for
		return "", errors.New("the model paused before it finished its answer")
	}
	return string(reply.Content), nil
}
