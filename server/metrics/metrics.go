// Package metrics counts a worker's work, and serves the counts to Prometheus.
//
// A label's value is a word of the program's own or the name of a configured store, never a user's text.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/memweir/memweir/internal/host"
)

const (
	namespace  = "memweir"
	storeLabel = "store"
)

var latencyBuckets = []float64{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30}

// Metrics holds one process's series. It implements host.Observer.
type Metrics struct {
	registry         *prometheus.Registry
	requests         *prometheus.CounterVec
	latency          *prometheus.HistogramVec
	queryVectors     *prometheus.CounterVec
	embedderFailures *prometheus.CounterVec
}

// New returns metrics that have counted nothing.
func New(version string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	f := factory{promauto.With(registry)}
	f.gauge("build_info", "Always 1.", "version").WithLabelValues(version).Set(1)
	return &Metrics{
		registry:         registry,
		requests:         f.counter("http_requests_total", "Requests answered.", storeLabel, "method", "route", "status"),
		latency:          f.seconds("http_request_duration_seconds", "Time to answer a request.", storeLabel, "method", "route"),
		queryVectors:     fromZero(f.counter("query_vector_cache_total", "Lookups of a query's vector.", "result"), "hit", "miss"),
		embedderFailures: fromZero(f.counter("embedder_failures_total", "Searches and writes that went on without a vector.")),
	}
}

// Store registers a store's series. It panics on a name that it has seen.
func (m *Metrics) Store(name string) host.StoreObserver {
	return newStoreMetrics(factory{promauto.With(prometheus.WrapRegistererWith(prometheus.Labels{storeLabel: name}, m.registry))})
}

// QueryVectorSought implements host.Observer.
func (m *Metrics) QueryVectorSought(cached bool) {
	m.queryVectors.WithLabelValues(either(cached, "hit", "miss")).Inc()
}

// EmbedderFailed implements host.Observer.
func (m *Metrics) EmbedderFailed() { m.embedderFailures.WithLabelValues().Inc() }

// A factory makes and registers series in memweir's namespace.
type factory struct{ auto promauto.Factory }

func (f factory) counter(name, help string, labels ...string) *prometheus.CounterVec {
	return f.auto.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, labels)
}

func (f factory) gauge(name, help string, labels ...string) *prometheus.GaugeVec {
	return f.auto.NewGaugeVec(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, labels)
}

func (f factory) seconds(name, help string, labels ...string) *prometheus.HistogramVec {
	return f.auto.NewHistogramVec(prometheus.HistogramOpts{Namespace: namespace, Name: name, Help: help, Buckets: latencyBuckets}, labels)
}

// fromZero shows a counter of one label or none before it first moves, or Prometheus would miss that increase.
func fromZero(counter *prometheus.CounterVec, values ...string) *prometheus.CounterVec {
	if len(values) == 0 {
		counter.WithLabelValues()
	}
	for _, value := range values {
		counter.WithLabelValues(value)
	}
	return counter
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
