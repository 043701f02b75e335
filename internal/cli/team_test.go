package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
)

func TestTokensAndTheAuditTrailWithAnAuthStore(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_AUTH_STORE"] = "default"
		made := decode[api.NewToken](t, m.ok("token", "create", "--json", "--label", "ci/deploy", "--role", "read", "--expires", "30d"))
		if made.Source != api.SourceStore || made.ExpiresAt.IsZero() || !strings.HasPrefix(made.Secret, "mw_") {
			t.Errorf("made %+v", made)
		}
		listed := m.ok("token", "list")
		contains(t, listed, made.ID, "ci/deploy", "auth store")
		m.ok("absorb", "Herons wade")
		m.ok("purge", "1", "--yes")
		contains(t, m.ok("token", "revoke", "ci/deploy"), "Revoked "+made.ID)
		lacks(t, m.ok("token", "list"), made.ID)

		trail := m.ok("audit")
		contains(t, trail, "token_created", "purge", "token_revoked")
		lacks(t, listed+trail, made.Secret, "Herons")
		first := decode[api.Audit](t, m.ok("audit", "--json", "-n", "2"))
		rest := decode[api.Audit](t, m.ok("audit", "--json", "--cursor", string(first.NextCursor)))
		if len(first.Events) != 2 || len(rest.Events) != 1 || rest.Events[0].Action != "token_created" {
			t.Errorf("the pages are %+v and %+v", first, rest)
		}
		m.fails(exitUsage, "bad_request", "cursor", "audit", "--cursor", "zz")

		leaked, notes := m.exits(exitOK, "token", "create", "--label", "leaked", "--expires", "1m")
		contains(t, notes, "It expires at ")
		contains(t, m.ok("token", "revoke", strings.TrimSpace(leaked)), "Revoked ", "leaked")
	})
}

func TestATokenWhoseReplyIsLostIsNotMadeTwice(t *testing.T) {
	m := newClient(t)
	m.env["MEMWEIR_AUTH_STORE"] = "default"
	m.behindProxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if r.Method != http.MethodGet {
			loseReply(r, forward)
		}
		forward.ServeHTTP(w, r)
	})
	for _, args := range [][]string{{"token", "create", "--label", "twin"}, {"token", "revoke", "twin"}} {
		_, stderr := m.exits(exitFailure, args...)
		contains(t, stderr, "`memweir token list` shows whether")
	}
	lacks(t, m.ok("token", "list"), "twin")
}

func TestAnAuthStoreThatCannotBeReadIsNamed(t *testing.T) {
	m := newMachine(t)
	m.env["MEMWEIR_AUTH_STORE"], m.env["MEMWEIR_DATABASES"] = "team", `{"team": `+strconv.Quote(m.file("team.db", []byte(strings.Repeat("notes ", 100))))+`}`
	_, stderr := m.exits(exitFailure, "token", "list")
	contains(t, stderr, "the auth store: ")
	lacks(t, stderr, "server's log")
}

func TestDoctorWarnsOfTokensAboutToExpire(t *testing.T) {
	for _, authStore := range []string{"", "default"} {
		m := newMachine(t)
		m.env["MEMWEIR_AUTH_STORE"] = authStore
		m.diagnosed("", "--backup-max-age", "0")
		m.ok("token", "create", "--label", "later", "--expires", "15d")
		m.diagnosed("", "--backup-max-age", "0")
		m.ok("token", "create", "--label", "soon", "--expires", "13d")
		m.diagnosed("WARN token_expiry", "--backup-max-age", "0")
		report := m.ok("doctor", "--backup-max-age", "0")
		contains(t, report, "soon at ")
		lacks(t, report, "later")
	}
}

func TestManyExpiriesRaiseAnAlert(t *testing.T) {
	for expired, alerts := range map[int]int{2: 0, 3: 1} {
		m, posted := newMachine(t), &stream{}
		hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(posted, r.Body)
			w.WriteHeader(http.StatusInternalServerError)
		}))
		defer hook.Close()
		m.env["MEMWEIR_ALLOW_TTL"], m.env["MEMWEIR_EXPIRY_ALERT_COUNT"], m.env["MEMWEIR_EXPIRY_WEBHOOK_URL"] = "1", "2", hook.URL+"/hunter2"
		for i := range expired {
			m.stdin += fmt.Sprintf(`{"content":"Lift %d is out","expires_at":"2020-01-01T00:00:00Z"}`+"\n", i)
		}
		m.ok("import", "-", "--strategy", "append")
		w := m.serve("--json")
		w.await("the expiries", func() bool {
			return strings.Contains(w.stderr.String(), []string{"memories expired", "status 500"}[alerts])
		})
		contains(t, w.callPath(m.firstToken(), "/metrics", ""), fmt.Sprintf(`memweir_expiry_alerts_total{store="default"} %d`, alerts))
		w.stop()
		if log := w.stderr.String(); strings.Count(log, "many memories expired") != alerts || strings.Count(posted.String(), `"count":3,"event":"memories_expired","store":"default"`) != alerts {
			t.Errorf("%d expired; posted %q, and logged:\n%s", expired, posted, log)
		}
		lacks(t, w.stderr.String()+posted.String(), "hunter2", "Lift")
	}
}

func TestTheAuditTrailKeepsToTheNamedStore(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useStores("one", "two")
		m.env["MEMWEIR_AUTH_STORE"] = "one"
		m.host().ok("init")
		m.ok("token", "create", "--store", "one", "--label", "first")
		m.ok("token", "create", "--store", "two", "--label", "second")
		trail := m.ok("audit", "--store", "two")
		contains(t, trail, "second")
		lacks(t, trail, "first")
	})
}
