package cli

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
)

func TestEveryLineEndEndsAFact(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.stdin = "Apples are red\rBoats float\r\nCats purr\u2028Dogs bark\n\rEels swim\r"
		if facts := decode[absorbReport](t, m.ok("absorb", "-", "--json")).Facts; len(facts) != 5 {
			t.Errorf("got %+v", facts)
		}
	})
}

func TestARepeatedFlagIsUsedOrRefused(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "--source", "mail", "--type", "todo", "--type=todo", "-p", "a", "-pa", "-t", "x", "-t", "y", "Fix the door")
		contains(t, m.ok("list", "--as-of", "0s", "--as-of", "0s", "--json", "--json", "--store", "default", "--store", "default"), `["x","y"]`)
		for _, args := range [][]string{
			{"list", "--type", "todo", "--type", "issue"}, {"list", "-p", "a", "--project=b"}, {"list", "--limit", "1", "--limit", "2"},
			{"absorb", "--source", "cli", "--source", "mail", "A fact"}, {"absorb", "--dry-run", "--dry-run=false", "A fact"},
			{"update", "1", "--metadata", `{"a":1}`, "--metadata", `{"b":1}`}, {"token", "create", "--role", "read", "--role", "admin"},
			{"list", "--from", "7d", "--from", "1d"}, {"absorb", "--ttl", "1h", "--ttl", "2h", "A fact"},
		} {
			m.fails(exitUsage, "bad_request", "is given twice with different values", args...)
		}
	})
}

func TestEveryWriteSaysThatItRedacts(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		const secret = "Tr1cky-Horse-42"
		m.stdin = `{"id":1,"content":"Imported","metadata":{"db":{"password":"` + secret + `"}}}
{"kind":"edit","id":1,"revision":0,"at":"2026-01-01T00:00:00Z","metadata":{"password":"` + secret + `"}}`
		contains(t, m.ok("import", "-", "--strategy", "append", "--json"), "secrets are redacted: 2")
		for _, args := range [][]string{
			{"absorb", "DB_PASSWORD=" + secret}, {"absorb", "--metadata", `{"passwords":[8675309,"` + secret + `"]}`, "A fact"},
			{"update", "1", "The password is " + secret}, {"update", "3", "--metadata", `{"password":"` + secret + `"}`},
			{"delete", "3", "--reason", "password=" + secret},
		} {
			args = append(args, "--idempotency-key", uuid.NewString())
			text := m.ok(args...)
			contains(t, text, "redacted: password")
			lacks(t, text, secret)
			contains(t, m.ok(append(args, "--json")...), `"redacted":["password"]`)
		}
		lacks(t, m.ok("export"), secret, "8675309")
	})
}

func TestAnUnknownStatusIsTakenWithAWarning(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		contains(t, m.ok("absorb", "--type", "todo", "--metadata", `{"status":"wip"}`, "Fix the door"), "warning: metadata.status")
		lacks(t, m.ok("update", "1", "--metadata", `{"status":"closed"}`), "warning")
		contains(t, m.ok("update", "1", "--metadata", `{"status":7}`), "warning: metadata.status")
		lacks(t, m.ok("absorb", "--metadata", `{"status":"wip"}`, "No task at all"), "warning")
		m.stdin = `{"content":"It leaks","readers":["bob"],"metadata":{"type":"issue","status":"triaged"}}`
		contains(t, m.ok("import", "-", "--strategy", "append", "--json"), "metadata.status of this issue", "open to all")
	})
}

func TestAnUnknownOutcomeNamesAKeyThatTheCommandTakes(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		var out, errs stream
		in := &invocation{process: m.process(&out, &errs), globals: globals{JSON: true}}
		in.fail(api.WithKey(fmt.Errorf("write: %w", api.OutcomeUnknown(store.ErrOutcomeUnknown, "a batch's")), "k1"))
		contains(t, out.String(), `"retry":"same_key"`, `"idempotency_key":"k1"`, "--idempotency-key k1")
		out = stream{}
		in.fail(api.WithKey(errors.New("a plain fault"), "k1"))
		lacks(t, out.String(), "k1")

		m.ok("absorb", "First version")
		for range 2 {
			contains(t, m.ok("update", "1", "Second version", "--idempotency-key", "k1"), "#2")
		}
		m.ok("delete", "1")
		for range 2 { // a second restore would undo the supersession too
			contains(t, m.ok("restore", "1", "--idempotency-key", "k2"), "still superseded")
		}
	})
}
