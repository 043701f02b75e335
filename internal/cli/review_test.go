package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

// Without vectors, the judge can only flag these.
const oldPort, newPort = "Staging listens on port 8080", "Staging now listens on port 8443"

func (m *machine) inConflict() *machine {
	m.ok("absorb", "-p", "team", oldPort)
	contains(m.t, m.ok("absorb", "-p", "team", newPort), "open conflict with #1")
	return m
}

func TestAConflictIsShownEverywhere(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.inConflict()
		contains(t, m.ok("get", "1"), "conflict  with the newer #2: "+newPort)
		contains(t, m.ok("search", "staging"), "#2 conflicts with the older #1")
		contains(t, m.ok("search", "staging", "--json"), `"conflicts":[{"id":1,"content":"`+oldPort+`","newer":false`)
		contains(t, m.ok("review", "--json", "-p", "team", "--limit", "1"), `{"new":{"id":2`, `"old":{"id":1`, `"total":1`)
		contains(t, m.ok("review", "--json", "-p", "other"), `"conflicts":[]`)
		contains(t, m.ok("review"), "old #1, ", "| new #2, ", "| "+newPort, "Raised ", "  memweir review resolve 2 1 --keep both\n")
		contains(t, m.ok("review", "--store", "default", "--data-dir", m.dataDir), "--keep old --store default --data-dir '")
		m.env["COLUMNS"] = "50"
		contains(t, m.ok("review"), "\n"+oldPort+"\nnew #2")
	})
}

func TestResolve(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		for keep, live := range map[string][]string{"new": {newPort}, "old": {oldPort}, "both": {oldPort, newPort}} {
			m := m.another().inConflict()
			m.fails(exitUsage, "bad_request", "--keep", "review", "resolve", "1")
			m.ok("review", "resolve", "#1", "--keep", keep)
			contains(t, m.ok("list"), live...)
			if n := m.total(); n != len(live) {
				t.Errorf("--keep %s left %d memories", keep, n)
			}
			contains(t, m.ok("review", "scan"), "0 pairs flagged")
			m.fails(exitFailure, "not_found", "open conflict", "review", "resolve", "1", "2", "--keep", keep)
		}
	})
}

func TestAScanOnlyMarksUnlessAuto(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useRealModel()
		m.env["MEMWEIR_JUDGE"] = "none"
		m.ok("absorb", oldPort)
		m.ok("absorb", newPort)
		m.fails(exitUsage, "bad_request", "needs a judge", "review", "scan")
		m.env["MEMWEIR_JUDGE"] = ""
		stdout, stderr := m.exits(exitOK, "review", "scan")
		contains(t, stdout, "Scanned 2 memories: 1 pair flagged, 0 superseded")
		contains(t, stderr, "Scanning: 2 of 2", "`memweir review`")
		contains(t, m.ok("review", "scan", "--auto", "--restart", "--json"), `"superseded":1`)
		contains(t, m.ok("history", "1"), "#2 superseded #1", "judge")
	})
}

func TestAFailingLLMCostsNoFact(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		var asked stream
		endpoint := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			fmt.Fprintln(&asked, r.Header.Get("Authorization"), string(body))
			w.WriteHeader(http.StatusBadRequest)
		}))
		defer endpoint.Close()
		m.useRealModel()
		m.env["MEMWEIR_JUDGE"] = "llm"
		m.host().fails(exitUsage, "bad_config", "MEMWEIR_LLM_MODEL", "absorb", "A fact")
		m.env["MEMWEIR_LLM_MODEL"], m.env["MEMWEIR_LLM_BASE_URL"], m.env["MEMWEIR_LLM_API_KEY"] = "tiny", endpoint.URL, "sk-1"
		m.ok("absorb", oldPort)
		contains(t, m.ok("absorb", newPort), "the judge failed", "open conflict with #1")
		contains(t, asked.String(), "Bearer sk-1", `"model":"tiny"`)
	})
}
