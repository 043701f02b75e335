package metrics

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

var actions = []string{string(api.ActionCreated), string(api.ActionSuperseded), string(api.ActionLinked), string(api.ActionSkipped)}

// storeMetrics are the series of one store. It implements host.StoreObserver.
type storeMetrics struct {
	roundTrips                    *prometheus.HistogramVec
	databaseErrors, rows          *prometheus.CounterVec
	fetches, evictions            *prometheus.CounterVec
	snapshotBytes                 prometheus.Gauge
	facts, decisions, verdicts    *prometheus.CounterVec
	moduleFailures, judgeFailures *prometheus.CounterVec
	expiryAlerts                  *prometheus.CounterVec
	sweeps, swept, expiries       *prometheus.CounterVec
}

func newStoreMetrics(f factory) *storeMetrics {
	return &storeMetrics{
		roundTrips:     f.seconds("db_round_trip_duration_seconds", "Time of one statement; the count is the round trips.", "kind"),
		databaseErrors: fromZero(f.counter("db_errors_total", "Statements that failed, retried or not.", "kind"), "read", "write"),
		rows:           fromZero(f.counter("db_rows_returned_total", "Rows that statements returned.", "kind"), "read", "write"),
		fetches:        f.counter("snapshot_fetches_total", "Checks that the snapshot is fresh, by what they took.", "result"),
		evictions:      fromZero(f.counter("snapshot_evictions_total", "Snapshots dropped to meet the budget.")),
		snapshotBytes:  f.gauge("snapshot_bytes", "Size of the snapshot in RAM.").WithLabelValues(),
		facts:          fromZero(f.counter("absorbed_facts_total", "Facts absorbed, by what became of them.", "action"), actions...),
		decisions:      f.counter("decisions_total", "Recorded decisions on whether a memory supersedes another.", "outcome"),
		verdicts:       f.counter("gate_verdicts_total", "Verdicts in recorded decisions.", "gate", "verdict"),
		moduleFailures: fromZero(f.counter("module_failures_total", "Failed calls of modules.", "hook"), memory.HookGate, memory.HookProject),
		judgeFailures:  fromZero(f.counter("judge_failures_total", "Pairs that the LLM judge gave no verdict on.")),
		sweeps:         fromZero(f.counter("sweeps_total", "Sweeps run.", "result"), "ok", "failed"),
		swept:          fromZero(f.counter("swept_total", "Things that sweeps removed.", "kind"), "imports", "generations", "rows"),
		expiryAlerts:   fromZero(f.counter("expiry_alerts_total", "Sweeps that expired more memories than the threshold.")),
		expiries:       fromZero(f.counter("expired_memories_total", "Memories whose expiry was recorded.")),
	}
}

func (s *storeMetrics) Ran(write bool, rows int, took time.Duration, err error) {
	kind := either(write, "write", "read")
	s.roundTrips.WithLabelValues(kind).Observe(took.Seconds())
	s.rows.WithLabelValues(kind).Add(float64(rows))
	if err != nil && !errors.Is(err, context.Canceled) && !store.LacksEntries(err) {
		s.databaseErrors.WithLabelValues(kind).Inc()
	}
}

func (s *storeMetrics) Swept(swept store.Swept, err error) {
	s.sweeps.WithLabelValues(either(err == nil, "ok", "failed")).Inc()
	s.swept.WithLabelValues("imports").Add(float64(swept.Imports))
	s.swept.WithLabelValues("generations").Add(float64(swept.Generations))
	s.swept.WithLabelValues("rows").Add(float64(swept.Rows))
}

func (s *storeMetrics) Fetched(how corpus.Fetch) { s.fetches.WithLabelValues(string(how)).Inc() }

func (s *storeMetrics) Held(bytes int64) { s.snapshotBytes.Set(float64(bytes)) }

func (s *storeMetrics) Evicted() {
	s.evictions.WithLabelValues().Inc()
	s.snapshotBytes.Set(0)
}

func (s *storeMetrics) Absorbed(outcomes []absorb.Outcome) {
	for _, outcome := range outcomes {
		s.facts.WithLabelValues(string(outcome.Action)).Inc()
	}
}

func (s *storeMetrics) Decided(decisions []memory.Decision) {
	for _, decision := range decisions {
		s.decisions.WithLabelValues(string(decision.Outcome)).Inc()
		for _, gate := range decision.Gates {
			s.verdicts.WithLabelValues(either(gate.Shadow, "shadow_module", gate.Gate), gate.Verdict).Inc()
		}
	}
}

func (s *storeMetrics) ModuleFailed(hook string) { s.moduleFailures.WithLabelValues(hook).Inc() }

func (s *storeMetrics) JudgeFailed() { s.judgeFailures.WithLabelValues().Inc() }

func (s *storeMetrics) Expired(memories int, alert bool) {
	s.expiries.WithLabelValues().Add(float64(memories))
	if alert {
		s.expiryAlerts.WithLabelValues().Inc()
	}
}
