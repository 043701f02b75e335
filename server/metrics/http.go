package metrics

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	dto "github.com/prometheus/client_model/go"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/wire"
)

// Path is where the metrics are served.
const Path = "/metrics"

var methods = []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}

// Answered counts a request. It has a store only if it passed the gate, and its route is a pattern.
func (m *Metrics) Answered(c echo.Context, took time.Duration) {
	method := either(slices.Contains(methods, c.Request().Method), c.Request().Method, "other")
	store, route := wire.CallOf(c).Store, cmp.Or(c.Path(), "unrouted")
	m.requests.WithLabelValues(store, method, route, strconv.Itoa(c.Response().Status)).Inc()
	m.latency.WithLabelValues(store, method, route).Observe(took.Seconds())
}

// Mount serves admins the series of the process, and those of their token's stores.
func (m *Metrics) Mount(router *echo.Echo, gate wire.Gate) {
	router.GET(Path, gate.RequireToken(memory.RoleAdmin, func(c echo.Context, call wire.Call) error {
		promhttp.HandlerFor(m.seenBy(call.Caller), promhttp.HandlerOpts{}).ServeHTTP(c.Response(), c.Request())
		return nil
	}))
}

func (m *Metrics) seenBy(caller memory.Caller) prometheus.GathererFunc {
	hidden := func(series *dto.Metric) bool {
		return slices.ContainsFunc(series.GetLabel(), func(label *dto.LabelPair) bool {
			return label.GetName() == storeLabel && label.GetValue() != "" && !caller.Granted(label.GetValue())
		})
	}
	return func() ([]*dto.MetricFamily, error) {
		families, err := m.registry.Gather()
		for _, family := range families {
			family.Metric = slices.DeleteFunc(family.Metric, hidden)
		}
		return slices.DeleteFunc(families, func(family *dto.MetricFamily) bool { return len(family.GetMetric()) == 0 }), err
	}
}
