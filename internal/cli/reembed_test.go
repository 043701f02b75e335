package cli

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/model/openai/openaitest"
)

// knowEndpoint sets an endpoint's address and key, and does not choose it.
func (m *machine) knowEndpoint(script openaitest.Script) *openaitest.Endpoint {
	endpoint := openaitest.Start(m.t, script)
	m.env["MEMWEIR_EMBEDDING_BASE_URL"], m.env["MEMWEIR_EMBEDDING_API_KEY"] = endpoint.BaseURL, openaitest.Key
	return endpoint
}

func (m *machine) choose(embedder, name string) {
	m.env["MEMWEIR_EMBEDDER"], m.env["MEMWEIR_EMBEDDING_MODEL"] = embedder, name
}

func TestReembedToAnEndpointAndBack(t *testing.T) {
	m := newMachine(t).useRealModel()
	endpoint := m.knowEndpoint(nil)
	m.ok("absorb", "Deploys are frozen on Fridays", "The cat sleeps on the sofa")
	contains(t, m.ok("reembed", "--model", "openai:tiny"), "Embedded 2 memories", "in place of "+model.DefaultModel,
		"MEMWEIR_EMBEDDER=openai MEMWEIR_EMBEDDING_MODEL=tiny")

	m.fails(exitFailure, "store_degraded", "`memweir reembed`", "search", "cat")
	_, stderr := m.exits(exitOK, "absorb", "Invoices go out monthly")
	contains(t, stderr, "stored without vectors", "openai:tiny", "`memweir reembed`")

	m.choose("openai", "tiny")
	before := endpoint.Requests.Load()
	_, stderr = m.exits(exitOK, "absorb", "Backups go to Oslo")
	if lacks(t, stderr, "without vectors"); endpoint.Requests.Load() != before+2 {
		t.Errorf("%d requests, want one for the fact and one to fill in", endpoint.Requests.Load()-before)
	}
	contains(t, m.ok("search", "--json", "cat"), `"embedding_model":"openai:tiny"`, `"unscored":0`)
	contains(t, m.serve("--json").stdout.String(), `"embedding_model":"openai:tiny"`)

	m.choose("", "")
	contains(t, m.ok("reembed", "--json"), `"from":"openai:tiny"`, `"embedded":4`, `"MEMWEIR_EMBEDDER":"local"`)
	contains(t, m.ok("search", "-n", "1", "where does my pet nap"), "The cat")
}

func TestReembedGoesOnWhereItStopped(t *testing.T) {
	m := newMachine(t)
	var facts strings.Builder
	for i := range 300 {
		fmt.Fprintf(&facts, "Host %d is up\n", i)
	}
	m.stdin = facts.String()
	m.ok("absorb", "-")
	m.knowEndpoint(func(n int, w http.ResponseWriter) bool {
		if n == 5 { // after the proof and a commit of 256
			w.WriteHeader(http.StatusForbidden)
		}
		return n == 5
	})
	m.choose("openai", "tiny")
	_, stderr := m.exits(exitFailure, "reembed")
	contains(t, stderr, "403", "256 memories are kept")
	contains(t, m.ok("reembed", "--json"), `"embedded":44,"kept":256`)
}

func TestReembedChangesNothingWithoutItsModel(t *testing.T) {
	m := newMachine(t)
	m.ok("init")
	m.fails(exitUsage, "bad_request", "MEMWEIR_EMBEDDER", "reembed")
	m.knowEndpoint(nil)
	m.choose("openai", "tiny")
	m.ok("absorb", "A fact")

	m.env["MEMWEIR_EMBEDDING_API_KEY"] = "wrong"
	m.fails(exitFailure, "internal", "check the API key", "reembed", "--model", "other")
	t.Setenv("HF_HUB_OFFLINE", "1")
	m.env["MEMWEIR_EMBEDDER"], m.env["MEMWEIR_MODEL_DIR"] = "local", t.TempDir()
	m.fails(exitFailure, "internal", "cannot be had, so the store is unchanged", "reembed", "--model", model.DefaultModel)

	m.env["MEMWEIR_EMBEDDER"], m.env["MEMWEIR_EMBEDDING_API_KEY"] = "openai", openaitest.Key
	contains(t, m.ok("search", "--json", "fact"), `"embedding_model":"openai:tiny"`, `"unscored":0`)
	m.env["MEMWEIR_EMBEDDING_BASE_URL"] = "no scheme"
	m.fails(exitUsage, "bad_config", "MEMWEIR_EMBEDDING_BASE_URL", "reembed")
}
