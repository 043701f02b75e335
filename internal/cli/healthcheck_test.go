package cli

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
)

func TestServeCheckFindsOnlyALiveServer(t *testing.T) {
	m := newMachine(t)
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	_, stderr := m.exits(1, "serve", "--check", "--addr", other.Listener.Addr().String())
	contains(t, stderr, "no server is alive at "+other.URL, "answered 404")
	absent(t, filepath.Join(m.dataDir, "tokens.json"))

	url := decode[welcome](t, m.serve("--json").stdout.String()).URL
	contains(t, m.ok("serve", "--check", "--addr", strings.TrimPrefix(url, "http://127.0.0.1")), url+" is alive")
}

func TestInitPreparesAWorker(t *testing.T) {
	m := newMachine(t)
	m.env["MEMWEIR_EMBEDDER"] = "none"
	_, stderr := m.exits(2, "init", "--fetch-model")
	contains(t, stderr, "MEMWEIR_EMBEDDER", "--fetch-model")

	m = newMachine(t).useRealModel()
	contains(t, m.ok("init", "--fetch-model", "--first-token"), "all-MiniLM-L6-v2 is ready", "tokens.json is ready", "Created the store default")
	contains(t, m.ok("token", "list"), "admin")
}
