package app

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// callExpiryWebhook posts one alert, and follows no redirect. The URL is a secret, so no error holds any part of it.
func (b Builder) callExpiryWebhook(ctx context.Context, store string, expired int) error {
	if b.Team.ExpiryWebhook == "" {
		return nil
	}
	text := fmt.Sprintf("memweir: %d memories expired at once in the store %s", expired, store)
	body, _ := json.Marshal(map[string]any{"event": "memories_expired", "store": store, "count": expired, "threshold": b.Team.ExpiryAlert, "text": text})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, b.Team.ExpiryWebhook, bytes.NewReader(body))
	if err != nil {
		return errors.New("its URL is malformed")
	}
	request.Header.Set("Content-Type", "application/json")
	client := http.Client{Timeout: 5 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return errors.New("it did not answer")
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	return nil
}
