package smoke

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
)

// A hub serves the real model's files on loopback. While it is down it drops every connection.
type hub struct {
	down atomic.Bool
	held atomic.Pointer[chan struct{}] // until it is closed, the judge's files get no answer
}

func (h *hub) holdJudge() (release func()) {
	held := make(chan struct{})
	h.held.Store(&held)
	return func() { close(held) }
}

// useOwnHub leaves the machine without a model, and with a hub of its own to get one from.
func useOwnHub(t *testing.T, machine *rig.Machine) *hub {
	t.Helper()
	fetchModels(t)
	models, err := rig.ModelDir()
	check(t, err)
	h, routes := new(hub), http.NewServeMux()
	routes.HandleFunc("/{owner}/{name}/resolve/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		if h.down.Load() {
			panic(http.ErrAbortHandler)
		}
		if held := h.held.Load(); held != nil && strings.Contains(r.PathValue("name"), "deberta") {
			select {
			case <-*held:
			case <-r.Context().Done():
			}
		}
		http.ServeFileFS(w, r, os.DirFS(models), r.PathValue("owner")+"--"+r.PathValue("name")+"/"+r.PathValue("file"))
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	machine.Setenv("HF_ENDPOINT", server.URL)
	machine.Setenv("HF_HUB_OFFLINE", "")
	machine.Setenv("MEMWEIR_MODEL_DIR", "")
	return h
}

var unrelatedFacts = []string{
	"Deploys are frozen on Fridays",
	"The office plants are watered on Mondays",
	"The billing service is written in Go",
	"Invoices go to the finance mailbox",
	"The staging cluster has three nodes",
	"Passwords are rotated every ninety days",
	"Lunch is ordered at noon",
}

// fetchModels fills the shared models directory.
func fetchModels(t *testing.T) {
	t.Helper()
	_, err := newMachine(t).Run("init", "--fetch-model")
	check(t, err)
}

// scripts/test runs this one first, to download the models.
func TestTheModelCanBeHad(t *testing.T) {
	fetchModels(t)
	check(t, serve(t, newMachine(t)).Stop())
}

func TestSearchFindsAFactByItsMeaning(t *testing.T) {
	server := serve(t, newMachine(t))
	absorb(t, server, "before", unrelatedFacts[:4]...)
	absorb(t, server, "backup", backupFact)
	absorb(t, server, "after", unrelatedFacts[4:]...)
	wantFirst(t, server, "where do backups go", backupFact)
}

func TestWithoutTheHubSearchIsByKeywordUntilTheModelArrives(t *testing.T) {
	machine := newMachine(t)
	hub := useOwnHub(t, machine)
	hub.down.Store(true)
	server, err := machine.Serve()
	check(t, err)
	t.Cleanup(server.Kill)
	check(t, server.AwaitLog("searching by keyword only"))
	if server.Model != "" {
		t.Fatalf("the server claims the model %s", server.Model)
	}

	facts := append([]string{backupFact}, unrelatedFacts...)
	absorb(t, server, "offline", facts...)
	found := wantFirst(t, server, "nightly dumps", backupFact)
	if found.Unscored != len(facts) || found.Results[0].Cosine != nil {
		t.Errorf("got %+v, want %d unscored and no cosine", found, len(facts))
	}

	hub.down.Store(false)
	check(t, server.AwaitLog("filled in vectors"))
	found = wantFirst(t, server, "where do backups go", backupFact)
	if found.Unscored != 0 || found.Results[0].Cosine == nil {
		t.Errorf("got %+v, want none unscored and a cosine", found)
	}
	check(t, server.Stop())

	hub.down.Store(true)
	restarted := serve(t, machine)
	if strings.Contains(restarted.Log(), "Downloading") {
		t.Errorf("the model was downloaded twice:\n%s", restarted.Log())
	}
}
