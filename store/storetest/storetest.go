// Package storetest runs tests on every back end, and makes their connections fail.
package storetest

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
)

// Token is the gateway's secret. A process under test needs it in MEMWEIR_D1_TOKEN.
const Token = "storetest-secret"

// BackEnds are the names that Database takes.
var BackEnds = []string{"sqlite", "d1", "gateway", "libsql"}

// Each runs test once for each back end, with the URL of a new database that holds no store yet.
// Afterwards it checks the invariants of the store, if the test has left one that can be read.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	on(t, BackEnds, test)
}

// Long is set by `scripts/test --long`.
var Long = os.Getenv("MEMWEIR_TEST_LONG") == "1"

// Sample is Each in a long run. Otherwise it takes only the nth back end, counting round.
func Sample(t *testing.T, n int, test func(t *testing.T, location string)) {
	t.Helper()
	if Long {
		Each(t, test)
	} else {
		on(t, BackEnds[n%len(BackEnds):][:1], test)
	}
}

func on(t *testing.T, backEnds []string, test func(t *testing.T, location string)) {
	t.Helper()
	for _, backEnd := range backEnds {
		t.Run(backEnd, func(t *testing.T) {
			location := Database(t, backEnd)
			test(t, location)
			checkInvariants(t, location)
		})
	}
}

var unsound sync.Map // of the tests that break invariants on purpose

// BreaksInvariants spares a test of Each the check at its end.
func BreaksInvariants(t *testing.T) { unsound.Store(t, true) }

func checkInvariants(t *testing.T, location string) {
	t.Helper()
	if _, spared := unsound.LoadAndDelete(t); spared || t.Failed() {
		return
	}
	st, _ := Open(t, location)
	problems, err := st.WithTimeout(5 * time.Second).Check(t.Context())
	if len(problems) > 0 || err != nil && !errors.Is(err, store.ErrRefused) {
		t.Errorf("the store's invariants: %q, %v", problems, err)
	}
}

// Database returns the URL of an empty database that lasts as long as the test.
// Except on sqlite, that is the URL of a Proxy in front of a real engine.
func Database(t testing.TB, backEnd string) string {
	t.Helper()
	switch backEnd {
	case "sqlite":
		return filepath.Join(t.TempDir(), "store.db")
	case "d1":
		return newProxy(t, d1Protocol, post(borrowD1(t).rest+"/raw"))
	case "gateway":
		return newProxy(t, d1Protocol, post(borrowD1(t).gateway+"/raw"))
	case "libsql":
		return newProxy(t, libSQLProtocol, startTurso(t).forward)
	}
	t.Fatalf("no back end is named %q", backEnd)
	return ""
}

// Options open any database of this package. wrap may be nil.
func Options(wrap func(store.Conn) store.Conn) dial.Options {
	return dial.Options{D1Token: Token, LibSQLToken: Token, Wrap: wrap}
}

// Open returns the store at location, whether it exists or not, and the connection
// under it. Both are closed when the test ends.
func Open(t testing.TB, location string) (*store.Store, *Conn) {
	t.Helper()
	var conn *Conn
	st, err := dial.Open(location, Options(func(inner store.Conn) store.Conn {
		conn = Wrap(inner)
		return conn
	}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = st.Close() })
	return st, conn
}

// Init is Open, and creates the store unless it exists.
func Init(t testing.TB, location string) (*store.Store, *Conn) {
	t.Helper()
	st, conn := Open(t, location)
	if _, err := st.Init(t.Context()); err != nil {
		t.Fatal(err)
	}
	return st, conn
}
