package model

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestARerankerRestsAfterAFailedDownload(t *testing.T) {
	var requests atomic.Int32
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer hub.Close()
	t.Setenv("HF_ENDPOINT", hub.URL)
	t.Setenv("HF_HUB_OFFLINE", "")
	reranker, err := NewReranker(LocalOptions{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	load := func(wantRequests int32) {
		t.Helper()
		if err := reranker.Load(t.Context()); !errors.Is(err, ErrUnavailable) || requests.Load() != wantRequests {
			t.Errorf("got %v after %d requests, want %d", err, requests.Load(), wantRequests)
		}
	}
	load(1)
	load(1)
	reranker.reader.cooldown = 0
	load(2)
}
