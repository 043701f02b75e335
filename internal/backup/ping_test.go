package backup

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
)

func TestPingRetriesOnlyWhatMayPass(t *testing.T) {
	for want, statuses := range map[string][]int{
		"": {503, 200},
		"the dead-man URL answered with status 404": {404},
		"the dead-man URL answered with status 502": {429, 500, 502},
	} {
		var requests atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(statuses[min(int(requests.Add(1)), len(statuses))-1])
		}))
		t.Cleanup(server.Close)
		monitor, err := NewMonitor(server.URL)
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if err := monitor.Ping(t.Context()); err != nil {
			got = err.Error()
		}
		if got != want || int(requests.Load()) != len(statuses) {
			t.Errorf("%v gave %q after %d requests", statuses, got, requests.Load())
		}
	}
}
