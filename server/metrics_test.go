package server

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	promodel "github.com/prometheus/common/model"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/server/metrics"
	"github.com/memweir/memweir/wasm/wasmtest"
)

// A watched worker reports to its metrics, as under `memweir serve`.
type watched struct {
	*worker
	service *service.Service
}

func watch(t *testing.T, options host.Options) watched {
	t.Helper()
	m := metrics.New("1.2.3")
	options.Observer = m
	svc := servicetest.New(t, options)
	return watched{startWith(t, Options{Service: svc, Metrics: m}), svc}
}

// A scrape is the samples of one answer, parsed by Prometheus's own parser.
type scrape promodel.Vector

func (w watched) scrape(label string) scrape {
	w.t.Helper()
	response, err := http.DefaultClient.Do(w.request(label, http.MethodGet, metrics.Path, ""))
	if err != nil {
		w.t.Fatal(err)
	}
	defer response.Body.Close()
	parser := expfmt.NewTextParser(promodel.LegacyValidation)
	families, err := parser.TextToMetricFamilies(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		w.t.Fatalf("got %d, %v", response.StatusCode, err)
	}
	return scrape(must(expfmt.ExtractSamples(&expfmt.DecodeOptions{}, slices.Collect(maps.Values(families))...)))
}

// sum adds up the series that match a selector such as "sweeps_total result=ok".
func (s scrape) sum(selector string) (total float64) {
	name, labels, _ := strings.Cut(selector, " ")
	for _, sample := range s {
		matches := strings.TrimPrefix(string(sample.Metric[promodel.MetricNameLabel]), "memweir_") == name
		for label := range strings.FieldsSeq(labels) {
			key, value, _ := strings.Cut(label, "=")
			matches = matches && string(sample.Metric[promodel.LabelName(key)]) == value
		}
		if matches {
			total += float64(sample.Value)
		}
	}
	return total
}

// rises are by how much each selector should go up.
type rises map[string]float64

const some = -1 // any rise above zero

// moves sends the admin's request, such as "GET default/stats", and checks what it does to the metrics.
func (w watched) moves(line, key, body string, status int, want rises) {
	w.t.Helper()
	before := w.scrape("admin")
	method, path, _ := strings.Cut(line, " ")
	request := w.request("admin", method, "/api/v2/"+path, body)
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
	}
	if got := w.do(request); got.status != status {
		w.t.Fatalf("%s: got %d %s", line, got.status, got.text)
	}
	after := w.scrape("admin")
	for selector, rise := range want {
		if got := after.sum(selector) - before.sum(selector); got != rise && (rise != some || got <= 0) {
			w.t.Errorf("%s %s: %s rose by %v, want %v", line, body, selector, got, rise)
		}
	}
}

const (
	absorbLine  = "POST default/absorb"
	searchLine  = "POST default/search"
	firstFact   = `{"facts":["The API listens on port 8080"]}`
	replacement = `{"facts":["The API listens on port 9090"],"metadata":{"supersedes":1}}`
)

func TestMetricsCountAbsorbsOnce(t *testing.T) {
	w := watch(t, host.Options{})
	w.moves(absorbLine, "a", firstFact, 200, rises{
		"http_requests_total store=default method=POST route=/api/v2/:store/absorb status=200": 1,
		"http_request_duration_seconds_count route=/api/v2/:store/absorb":                      1,
		"http_request_duration_seconds_sum route=/api/v2/:store/absorb":                        some,
		"db_round_trip_duration_seconds_count store=default kind=write":                        1,
		"db_rows_returned_total kind=read":                                                     some,
		"absorbed_facts_total action=created":                                                  1,
		"db_errors_total":                                                                      0,
	})
	w.moves(absorbLine, "b", firstFact, 200, rises{"absorbed_facts_total action=skipped": 1})
	nothing := rises{"absorbed_facts_total": 0, "decisions_total": 0, "gate_verdicts_total": 0}
	w.moves(absorbLine, "", `{"dry_run":true,`+replacement[1:], 200, nothing)
	w.moves(absorbLine, "c", replacement, 200, rises{
		"absorbed_facts_total action=superseded": 1, "decisions_total outcome=superseded": 1, "gate_verdicts_total gate=type verdict=pass": 1,
	})
	w.moves(absorbLine, "c", replacement, 200, nothing)
	w.moves(absorbLine, "c", firstFact, 409, nothing)
	w.moves("POST default/memories/1/purge", "", "", 200, nothing)
}

func TestMetricsFollowTheCaches(t *testing.T) {
	path := servicetest.Database(t)
	on := func() host.StoreOptions {
		return host.StoreOptions{Name: "default", Store: servicetest.Open(t, path, nil)}
	}
	w := watch(t, host.Options{Embedder: modeltest.Embedder(t), CacheBytes: 1,
		Stores: []host.StoreOptions{on(), {Name: "unconfigured", MaxStaleness: time.Hour}}})
	const query = `{"query":"port"}`
	w.moves(searchLine, "", query, 200, rises{"snapshot_fetches_total result=cold": 1, "query_vector_cache_total result=miss": 1})
	w.moves(searchLine, "", query, 200, rises{"snapshot_fetches_total result=unchanged": 1, "query_vector_cache_total result=hit": 1})
	watch(t, host.Options{Stores: []host.StoreOptions{on()}}).moves(absorbLine, "", firstFact, 200, nil)
	w.moves(searchLine, "", query, 200, rises{"snapshot_fetches_total result=updated": 1, "snapshot_bytes": some, "absorbed_facts_total": 0})
	w.moves("POST unconfigured/search", "", query, 200, rises{"snapshot_evictions_total store=default": 1})
	w.moves("POST unconfigured/search", "", query, 200, rises{"snapshot_fetches_total result=trusted": 1, "db_round_trip_duration_seconds_count": 0})
	if held := w.scrape("admin").sum("snapshot_bytes store=default"); held != 0 {
		t.Errorf("an evicted snapshot still counts %v bytes", held)
	}
}

// An unreachable stands for the endpoint of a judge or an embedder that is down.
type unreachable struct{ host.Embedder }

func (unreachable) EmbedQuery(context.Context, string) ([]int16, error) {
	return nil, io.ErrUnexpectedEOF
}

func (unreachable) Judge(_ context.Context, pairs []judge.Pair) ([]judge.Answer, int) {
	return slices.Repeat([]judge.Answer{{Verdict: judge.Failed, Reason: "down"}}, len(pairs)), 1
}

func (unreachable) Survey(context.Context, []judge.Item) ([]judge.Finding, error) {
	return nil, io.ErrUnexpectedEOF
}

func TestMetricsCountFailures(t *testing.T) {
	down := unreachable{modeltest.Embedder(t)}
	missing := servicetest.Open(t, filepath.Join(t.TempDir(), "missing.db"), nil)
	w := watch(t, host.Options{Embedder: down, Judges: judge.Judges{Remote: down},
		Stores: []host.StoreOptions{{Name: "default"}, {Name: "unconfigured", Store: missing}}})
	w.moves(searchLine, "", `{"query":"port"}`, 200, rises{"embedder_failures_total": 1})
	w.moves(absorbLine, "", firstFact, 200, nil)
	w.moves(absorbLine, "", `{"facts":["The API listens on port 7070"]}`, 200, rises{"judge_failures_total": 1})

	hanging := string(wasmtest.LoopingOn('~'))
	w.moves("PUT default/modules/rule", "", hanging, 200, nil)
	w.moves(absorbLine, "", `{"facts":["Notes are in ~/notes"],"metadata":{"supersedes":2}}`, 200, rises{
		"module_failures_total hook=gate": some, "gate_verdicts_total gate=module verdict=failed": some,
	})
	w.moves("POST default/modules/rule/replay", "", hanging, 200, rises{"module_failures_total": 0})
	w.moves("PUT default/modules/rule", "", string(wasmtest.Project(`{"project":"Not A Name"}`)), 200, nil)
	w.moves(absorbLine, "", replacement, 422, rises{"module_failures_total hook=project": 1})
	w.moves("PUT default/modules/rule", "", gateSaying("veto"), 200, nil)
	w.moves(absorbLine, "", replacement, 200, rises{"gate_verdicts_total gate=module verdict=veto": some})

	w.moves("GET unconfigured/health", "", "", 503, rises{"db_errors_total store=unconfigured kind=read": some})
	w.moves("POST unconfigured/sweep", "", "", 500, rises{"sweeps_total result=failed": 1})
}

func TestMetricsCountUpkeep(t *testing.T) {
	w := watch(t, host.Options{AllowTTL: true})
	w.moves(absorbLine, "", firstFact, 200, nil)
	w.moves("POST default/import?strategy=replace", "", `{"content":"Herons wade"}`, 200, rises{"absorbed_facts_total": 0})
	w.moves("POST default/sweep", "", `{"undo_window_seconds":0}`, 200, rises{
		"sweeps_total result=ok": 1, "swept_total kind=generations": 1, "swept_total kind=rows": some,
	})
	w.moves("POST default/import?strategy=append", "", `{"content":"The lift is out","expires_at":"2020-01-01T00:00:00Z"}`, 200, rises{"expired_memories_total": 0})
	var upkeep sync.WaitGroup
	t.Cleanup(upkeep.Wait)
	upkeep.Go(func() { w.service.Maintain(t.Context()) })
	for deadline := time.Now().Add(time.Minute); w.scrape("admin").sum("expired_memories_total") != 1; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the expiry was never counted")
		}
	}
}

func TestMetricsShowAnAdminItsStoresAndNobodysText(t *testing.T) {
	w := watch(t, host.Options{Stores: []host.StoreOptions{{Name: "default"}, {Name: "other"}}})
	w.do(w.request("", http.MethodGet, metrics.Path, "")).want(t, 401, "bad_token")
	w.do(w.request("writer", http.MethodGet, metrics.Path, "")).want(t, 403, "store_forbidden")
	w.moves(absorbLine, "", `{"facts":["canary"],"project":"canary"}`, 200, nil)
	w.moves("GET canary/stats", "", "", 403, rises{"http_requests_total store= status=403": 1})
	w.moves("GET default/memories/1/canary", "", "", 404, rises{"http_requests_total route=unrouted": 1})
	w.moves("canary default/stats", "", "", 405, rises{"http_requests_total method=other": 1})
	for label, stores := range map[string][2]string{"admin": {`"default"`, `"other"`}, "outsider": {`"other"`, `"default"`}} {
		seen := w.scrape(label)
		text := fmt.Sprint(promodel.Vector(seen))
		if !strings.Contains(text, "store="+stores[0]) || strings.Contains(text, "store="+stores[1]) || strings.Contains(text, "canary") {
			t.Errorf("%s sees:\n%s", label, text)
		}
		if seen.sum("go_goroutines") == 0 || seen.sum("build_info version=1.2.3") != 1 {
			t.Errorf("%s misses the process's series", label)
		}
	}
}

func TestLivenessNeedsNoTokenAndNoStore(t *testing.T) {
	missing := servicetest.Open(t, filepath.Join(t.TempDir(), "missing.db"), nil)
	w := watch(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: missing}}})
	got := w.do(w.request("", http.MethodGet, LivenessPath, "")).want(t, 200, "")
	if got.body["status"] != "alive" || missing.Requests() != 0 {
		t.Errorf("got %s, after %d statements", got.text, missing.Requests())
	}
}
