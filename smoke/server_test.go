package smoke

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
)

func wantRefusal(t *testing.T, err error, status int) {
	t.Helper()
	if refusal, ok := errors.AsType[*rig.Refusal](err); !ok || refusal.Status != status {
		t.Errorf("got %v, want HTTP %d", err, status)
	}
}

func TestLogsHoldNoTokenAndNoMemoryText(t *testing.T) {
	const private, wrongToken = "marzipan", "not-the-right-token"
	for _, format := range []string{"text", "json"} {
		t.Run(format, func(t *testing.T) {
			machine := newMachine(t)
			machine.Setenv("MEMWEIR_LOG_LEVEL", "debug")
			machine.Setenv("MEMWEIR_LOG_FORMAT", format)
			server := serve(t, machine)
			fact := request("one", "The vault's code word is "+private)
			fact.Context, fact.Metadata = private, map[string]any{"note": private}
			_, err := server.Absorb(store, fact)
			check(t, err)
			wantFirst(t, server, private, fact.Facts[0])
			_, err = server.Absorb(store, request("one", private))
			wantRefusal(t, err, http.StatusConflict)
			wantRefusal(t, server.Post("/api/v1/default/search?q="+private, map[string]string{private: private}, nil), http.StatusBadRequest)
			stranger := *server
			stranger.Token = wrongToken
			_, err = stranger.Search(store, private, 1)
			wantRefusal(t, err, http.StatusUnauthorized)
			check(t, server.Stop())

			printed := server.Output() + server.Log()
			if logged := strings.Count(printed, "request_id"); logged < 5 {
				t.Errorf("%d of 5 requests are logged:\n%s", logged, printed)
			}
			for _, secret := range []string{server.Token, wrongToken, private} {
				if strings.Contains(printed, secret) {
					t.Errorf("%q is in:\n%s", secret, printed)
				}
			}
		})
	}
}

func TestTheServerKeepsTheContract(t *testing.T) {
	machine := newMachine(t)
	server := serve(t, machine)
	var report struct {
		OK             bool
		Passed, Failed int
	}
	check(t, machine.RunJSON(&report, "contract", "live", "--write", "--base", server.URL, "--store", store, "--token-file", server.TokenFile))
	if !report.OK || report.Passed == 0 || report.Failed != 0 {
		t.Errorf("got %+v", report)
	}
	if len(stored(t, machine)) == 0 {
		t.Error("the checks of absorb stored nothing")
	}
	_, err := machine.Run("contract", "validate") // the embedded copy
	check(t, err)
}
