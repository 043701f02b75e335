package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

var (
	weights    = bytes.Repeat([]byte("weights!"), worthShowing/4)
	weightsSum = fmt.Sprintf("%x", sha256.Sum256(weights))
	pinned     = Repo{Name: "acme/tiny", Files: []File{{Path: "weights", SHA256: weightsSum}}}
)

// fakeHub is HF_ENDPOINT for one test, and remembers the ranges asked of it.
type fakeHub struct {
	mu     sync.Mutex
	ranges []string
}

func startHub(t *testing.T, handler http.HandlerFunc) *fakeHub {
	t.Helper()
	hub := &fakeHub{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hub.mu.Lock()
		hub.ranges = append(hub.ranges, r.Header.Get("Range"))
		hub.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	t.Setenv("HF_ENDPOINT", server.URL+"/")
	t.Setenv("HF_HUB_OFFLINE", "")
	return hub
}

func (h *fakeHub) wantRequests(t *testing.T, ranges ...string) {
	t.Helper()
	h.mu.Lock()
	defer h.mu.Unlock()
	if !slices.Equal(h.ranges, ranges) {
		t.Errorf("requests had the ranges %q, want %q", h.ranges, ranges)
	}
}

func serveWeights(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
}

func sendStart(w http.ResponseWriter) {
	w.Header().Set("Content-Length", strconv.Itoa(len(weights)))
	_, _ = w.Write(weights[:1000])
	_ = http.NewResponseController(w).Flush()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustFetch(t *testing.T, dir string, repo Repo) {
	t.Helper()
	must(t, Fetch(t.Context(), dir, repo, nil))
	if got, err := os.ReadFile(filepath.Join(dir, "weights")); !bytes.Equal(got, weights) {
		t.Fatalf("wrong content of %d bytes: %v", len(got), err)
	}
}

func wantFailure(t *testing.T, dir string, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want an error naming %q", err, cause)
	}
	if _, err := os.Stat(filepath.Join(dir, "weights")); err == nil {
		t.Error("a failed download left a file under the final name")
	}
}

func TestCompleteFolderNeedsNoRequestAndNoLock(t *testing.T) {
	hub, dir := startHub(t, serveWeights), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "weights"), weights, 0o400))
	mustFetch(t, dir, pinned)
	hub.wantRequests(t)
	if entries, _ := os.ReadDir(dir); len(entries) != 2 { // and the note of its checksum
		t.Errorf("the folder now holds %v", entries)
	}
}

func TestDamagedFileIsFetchedAgain(t *testing.T) {
	hub, dir := startHub(t, serveWeights), t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "weights"), bytes.ToUpper(weights), 0o600))
	mustFetch(t, dir, pinned)
	hub.wantRequests(t, "")
}

func TestLeftoverPart(t *testing.T) {
	ignoreRange := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(weights) }
	for name, c := range map[string]struct {
		part    []byte
		handler http.HandlerFunc
		ranges  []string
	}{
		"continued":     {weights[:5], serveWeights, []string{"bytes=5-"}},
		"wrong":         {[]byte("wrong"), serveWeights, []string{"bytes=5-", ""}},
		"complete":      {weights, serveWeights, []string{"bytes=2097152-"}},
		"too long":      {append(slices.Clone(weights), 0), serveWeights, []string{"bytes=2097153-", ""}},
		"range ignored": {weights[:5], ignoreRange, []string{"bytes=5-"}},
	} {
		t.Run(name, func(t *testing.T) {
			hub, dir := startHub(t, c.handler), t.TempDir()
			must(t, os.WriteFile(filepath.Join(dir, "weights.part"), c.part, 0o600))
			mustFetch(t, dir, pinned)
			hub.wantRequests(t, c.ranges...)
		})
	}
}

func TestCutConnectionIsContinued(t *testing.T) {
	hub := startHub(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Range") == "" {
			sendStart(w)
			return
		}
		serveWeights(w, r)
	})
	mustFetch(t, t.TempDir(), pinned)
	hub.wantRequests(t, "", "bytes=1000-")
}

func TestFailures(t *testing.T) {
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		cause   string
	}{
		"wrong bytes": {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("<html>")) }, "checksum"},
		"missing":     {http.NotFound, "no such model"},
		"private":     {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }, "not public"},
		"overloaded":  {func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }, "503"},
		"always cut":  {func(w http.ResponseWriter, _ *http.Request) { sendStart(w) }, "cut"},
		"silent":      {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "stalled"},
		"stalls":      {func(w http.ResponseWriter, r *http.Request) { sendStart(w); <-r.Context().Done() }, "stalled"},
	} {
		t.Run(name, func(t *testing.T) {
			startHub(t, c.handler)
			f := fetcher{dir: t.TempDir(), repo: pinned, progress: io.Discard, stallTimeout: defaultStallTimeout}
			if c.cause == "stalled" {
				f.stallTimeout = 100 * time.Millisecond
			}
			wantFailure(t, f.dir, f.fetch(t.Context()), c.cause)
		})
	}
}

func TestSlowDownloadOutlastsTheStallLimit(t *testing.T) {
	startHub(t, func(w http.ResponseWriter, _ *http.Request) {
		for chunk := range slices.Chunk(weights, len(weights)/64) {
			_, _ = w.Write(chunk)
			time.Sleep(25 * time.Millisecond)
		}
	})
	must(t, fetcher{dir: t.TempDir(), repo: pinned, progress: io.Discard, stallTimeout: time.Second}.fetch(t.Context()))
}

func TestSettingsThatPreventADownload(t *testing.T) {
	for name, value := range map[string]string{"HF_HUB_OFFLINE": "1", "HF_ENDPOINT": "no-scheme"} {
		t.Run(name, func(t *testing.T) {
			hub, dir := startHub(t, serveWeights), t.TempDir()
			t.Setenv(name, value)
			wantFailure(t, dir, Fetch(t.Context(), dir, pinned, nil), name)
			hub.wantRequests(t)
		})
	}
}

func TestConcurrentFetchesDownloadOnce(t *testing.T) {
	hub, dir := startHub(t, serveWeights), t.TempDir()
	var group sync.WaitGroup
	errs := make([]error, 6)
	for i := range errs {
		group.Go(func() { errs[i] = Fetch(t.Context(), dir, pinned, nil) })
	}
	group.Wait()
	must(t, errors.Join(errs...))
	hub.wantRequests(t, "")
}

func TestWaitingForTheLockEndsWithTheContext(t *testing.T) {
	hub, dir := startHub(t, serveWeights), t.TempDir()
	lock, err := fetcher{dir: dir}.lock(t.Context())
	must(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	wantFailure(t, dir, Fetch(ctx, dir, pinned, nil), "deadline")
	hub.wantRequests(t)
	must(t, lock.Close())
}

func TestMirrorWithOnlyTheMainBranch(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/acme/tiny/resolve/main/weights", serveWeights)
	startHub(t, mux.ServeHTTP)
	mustFetch(t, t.TempDir(), Repo{Name: pinned.Name, Revision: "0123abc", Files: pinned.Files})
}

// announcing serves as the hub does: large files by a redirect to storage.
func announcing(sum string) http.HandlerFunc {
	mux := http.NewServeMux()
	mux.HandleFunc("/acme/tiny/resolve/main/weights", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Linked-Etag", `"`+sum+`"`)
		http.Redirect(w, r, "/storage", http.StatusFound)
	})
	mux.HandleFunc("/storage", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Etag", `"`+strings.Repeat("e", 64)+`"`)
		serveWeights(w, r)
	})
	mux.HandleFunc("/acme/tiny/resolve/main/sub/small", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Etag", `W/"ce013625030ba8dba906f756967f9e9ca394464a"`) // by git hash-object
		_, _ = io.WriteString(w, "hello\n")
	})
	return mux.ServeHTTP
}

var unpinned = Repo{Name: "acme/tiny", Files: []File{{Path: "sub/small"}, {Path: "extra", Optional: true}, {Path: "weights"}}}

func TestAnnouncedChecksumsAreKeptForOfflineUse(t *testing.T) {
	startHub(t, announcing(weightsSum))
	dir := t.TempDir()
	mustFetch(t, dir, unpinned)
	t.Setenv("HF_HUB_OFFLINE", "true")
	mustFetch(t, dir, unpinned)

	must(t, os.Truncate(filepath.Join(dir, "weights"), 10))
	t.Setenv("HF_HUB_OFFLINE", "0")
	mustFetch(t, dir, unpinned)
}

func TestAnnouncedChecksumIsEnforced(t *testing.T) {
	for sum, cause := range map[string]string{strings.Repeat("0", 64): "does not match", "v1": "announces no checksum"} {
		startHub(t, announcing(sum))
		dir := t.TempDir()
		wantFailure(t, dir, Fetch(t.Context(), dir, unpinned, nil), cause)
	}
}

func TestProgressInALogIsAFewPlainLines(t *testing.T) {
	startHub(t, serveWeights)
	var log strings.Builder
	must(t, Fetch(t.Context(), t.TempDir(), pinned, &log))
	got := log.String()
	if strings.Count(got, "\n") != 5 || strings.ContainsAny(got, "\r\x1b") || !strings.HasSuffix(got, "Downloading acme/tiny: 100% of 2 MB\n") {
		t.Errorf("got %q", got)
	}
}

func TestBarCountsWhatWasAlreadyThere(t *testing.T) {
	var terminal strings.Builder
	bar := newBarMeter(&terminal, "Downloading", 60, 100)
	_, _ = bar.Write(make([]byte, 40))
	bar.end()
	if got := terminal.String(); !strings.Contains(got, "100%") || !strings.HasSuffix(got, "\n") {
		t.Errorf("got %q", got)
	}
}
