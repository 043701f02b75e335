package contract

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func tokenFile(t *testing.T, token string) string {
	path := filepath.Join(t.TempDir(), "token")
	must(t, os.WriteFile(path, []byte(token+"\r\n"), 0o600))
	return path
}

// runLive checks a handler, and returns the report with the lines that a user would see.
func runLive(t *testing.T, handler http.Handler, target Target) (Report, string) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	target.Base, target.Store = server.URL+"/", "default"
	target.TokenFile = cmp.Or(target.TokenFile, tokenFile(t, testTokens["writer"]))
	target.Timeout = cmp.Or(target.Timeout, time.Minute)
	var lines strings.Builder
	report, err := Live(t.Context(), target, func(c Check) { fmt.Fprintln(&lines, c) })
	must(t, err)
	return report, lines.String()
}

func TestLivePassesTheRealServer(t *testing.T) {
	for name, test := range map[string]struct {
		state, token, project, want string
		write                       bool
	}{
		"reading":         {"ready", "writer", "", "needs --write", false},
		"writing":         {"ready", "writer", "", "ok    absorb: two facts go into project billing", true},
		"a named project": {"ready", "writer", "shop", "ok    search: finds the fact", true},
		"no projects":     {"no_projects", "writer", "", "ok    absorb: two facts go into project contract-check", true},
		"no model":        {"no_model", "writer", "", "ok    search: finds the fact", true},
		"read-only store": {"read_only", "writer", "", "ok    absorb: a read-only store is 501", true},
		"read-only token": {"ready", "reader", "", "validation: the token may only read", true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := newStage(t, test.state, request{})
			target := Target{TokenFile: tokenFile(t, testTokens[test.token]), Project: test.project, Write: test.write}
			for range 2 { // CI runs it again and again on one store
				if report, lines := runLive(t, server, target); !report.OK || !strings.Contains(lines, test.want) {
					t.Fatalf("want a pass with %q, got:\n%s", test.want, lines)
				}
			}
		})
	}
}

func TestLiveSendsNothingStorableWithoutWrite(t *testing.T) {
	server, absorbs := newStage(t, "ready", request{}), atomic.Int32{}
	runLive(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/absorb") {
			absorbs.Add(1)
			body, _ := io.ReadAll(r.Body)
			if rest := bytes.Trim(body, "{}[] "); len(rest) > 0 {
				t.Errorf("sent an absorb that holds %q", rest)
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
		}
		server.ServeHTTP(w, r)
	}), Target{})
	if absorbs.Load() == 0 {
		t.Error("absorb's refusals were not checked")
	}
}

// A breakage alters an answer of the real server.
type breakage func(*httptest.ResponseRecorder)

func proxy(server http.Handler, alter breakage) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, r)
		alter(answer)
		for name, values := range answer.Header() {
			w.Header()[name] = values
		}
		w.Header().Del("Content-Length")
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	})
}

func rewrite(pattern, with string) breakage {
	re := regexp.MustCompile(pattern)
	return func(a *httptest.ResponseRecorder) {
		a.Body = bytes.NewBuffer(re.ReplaceAll(a.Body.Bytes(), []byte(with)))
	}
}

func restatus(from, to int) breakage {
	return func(a *httptest.ResponseRecorder) {
		if a.Code == from {
			a.Code = to
		}
	}
}

func TestLiveFailsABrokenServer(t *testing.T) {
	var calls atomic.Int64
	for want, alter := range map[string]breakage{
		"expected rank 1, got 2":             rewrite(`"rank":1\b`, `"rank":2`),
		"expected fused never to rise":       rewrite(`"fused":[^,]+,"rank":2`, `"fused":0.08,"rank":2`),
		"expected count 2":                   rewrite(`"count":2`, `"count":3`),
		"expected a preview of at most 7":    rewrite(`"preview":"([^"]{7})"`, `"preview":"$1..."`),
		"expected the preview":               rewrite(`"preview":"Caf`, `"preview":"caf`),
		"expected a cosine to 6 decimals":    rewrite(`"cosine":[^,]+`, `"cosine":0.1234567`),
		"at '/results/0/tags': got null":     rewrite(`"tags":\[\]`, `"tags":null`),
		"additional properties 'debug'":      rewrite(`"unscored"`, `"debug":1,"unscored"`),
		"expected the counters to add up":    rewrite(`"skipped":0`, `"skipped":1`),
		"expected ascending memory_ids":      rewrite(`\[1,2\]`, `[2,1]`),
		"starts with unknown_project:":       rewrite(`unknown_project:`, `no such project`),
		"expected 409 key_conflict, got 200": restatus(409, 200),
		"expected 401 bad_token, got 403":    restatus(401, 403),
		"expected 400 bad_request, got 422":  restatus(400, 422),
		"expected Cache-Control no-store":    func(a *httptest.ResponseRecorder) { a.Header().Del("Cache-Control") },
		"byte-identical: expected the bytes": func(a *httptest.ResponseRecorder) {
			rewrite(`"took_ms":\d+`, fmt.Sprint(`"took_ms":`, calls.Add(1)))(a)
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			report, lines := runLive(t, proxy(newStage(t, "no_model", request{}), alter), Target{Write: true})
			if report.OK || !strings.Contains(lines, want) {
				t.Errorf("want a failure with %q, got:\n%s", want, lines)
			}
		})
	}
}

func TestLiveFailsChecksInTheWrongOrder(t *testing.T) {
	report, lines := runLive(t, sizeFirst(newStage(t, "ready", request{})), Target{})
	if report.OK || !strings.Contains(lines, "expected 401 bad_token, got 413") {
		t.Errorf("got:\n%s", lines)
	}
}

func sizeFirst(server http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength > 65536 {
			r.URL.Path = "/api/v1/default/search"
			r.Header.Set("Authorization", "Bearer "+testTokens["writer"])
		}
		server.ServeHTTP(w, r)
	})
}

func TestLiveWaitsOutAdmission(t *testing.T) {
	server, calls := newStage(t, "ready", request{}), atomic.Int32{}
	report, lines := runLive(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if calls.Add(1) > 1 {
			server.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
	}), Target{})
	if !report.OK {
		t.Errorf("got:\n%s", lines)
	}
}

func TestLiveStopsAtAnUnusableServer(t *testing.T) {
	const token = `s3cret/<"\>`
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("followed a redirect") }))
	defer elsewhere.Close()
	for want, handler := range map[string]http.HandlerFunc{
		"307 redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL+"?"+r.Header.Get("Authorization"), http.StatusTemporaryRedirect)
		},
		`got 500 \x1b[2J\u202eBearer [token]\n`: func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, "\x1b[2J\u202e"+r.Header.Get("Authorization"), http.StatusInternalServerError)
		},
		`got 401 "Bearer [token]"`: func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, strings.ReplaceAll(fmt.Sprintf("%q", r.Header.Get("Authorization")), "/", `\/`), http.StatusUnauthorized)
		},
		"at most 4194304 bytes": func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, maxReplyBytes+1)) },
	} {
		report, lines := runLive(t, handler, Target{TokenFile: tokenFile(t, token)})
		if report.OK || len(report.Checks) != 2 || !strings.Contains(lines, want) || strings.Contains(lines, "s3cret") {
			t.Errorf("want one failure with %q and no token, got:\n%s", want, lines)
		}
	}
}

func TestLiveTimesOut(t *testing.T) {
	hang := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	if report, lines := runLive(t, hang, Target{Timeout: 20 * time.Millisecond}); report.OK || !strings.Contains(lines, "within 20ms") {
		t.Errorf("got:\n%s", lines)
	}
}

func TestLiveRefusesABadTarget(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("sent a request") }))
	defer server.Close()
	for want, spoil := range map[string]func(*Target){
		"http or https":   func(g *Target) { g.Base = strings.TrimPrefix(g.Base, "http://") },
		"no user":         func(g *Target) { g.Base = strings.Replace(g.Base, "//", "//me:s3cret@", 1) },
		"before /api/v1":  func(g *Target) { g.Base += "/api/v1" },
		"--store":         func(g *Target) { g.Store = "../x" },
		"--project":       func(g *Target) { g.Project = "A B" },
		"--timeout":       func(g *Target) { g.Timeout = 0 },
		"name a file":     func(g *Target) { g.TokenFile = "s3cret" },
		"table of hashes": func(g *Target) { g.TokenFile = tokenFile(t, `{"ad1e": ["default"]}`) },
		"one token":       func(g *Target) { g.TokenFile = tokenFile(t, "s3cret\nother") },
	} {
		target := Target{Base: server.URL, Store: "default", TokenFile: tokenFile(t, "token"), Timeout: time.Second}
		spoil(&target)
		_, err := Live(t.Context(), target, func(Check) {})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("want an error with %q and no secret, got %v", want, err)
		}
	}
}

func TestPrintableLeavesNoControlCharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		got := printable(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")))
		if slices.ContainsFunc([]rune(got), func(r rune) bool { return r < 0x20 || r >= 0x7f && r < 0xa0 }) {
			t.Errorf("got %q", got)
		}
	})
}
