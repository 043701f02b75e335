package d1

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/memweir/memweir/store/internal/remote"
)

func TestWorkerOverItsLimitNamesThePlan(t *testing.T) {
	for _, page := range []string{"error code: 1102", strings.Repeat("<meta>", 100) + "<h2>Worker exceeded resource limits</h2>"} {
		if _, err := new(Conn).decode(remote.Reply{Status: http.StatusServiceUnavailable, Body: []byte(page)}); !errors.Is(err, errWorkerLimit) {
			t.Errorf("error %v", err)
		}
	}
}
