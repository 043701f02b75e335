// Package storetest runs tests on every back end, and makes their connections fail.
package storetest

import (
	"path/filepath"
	"testing"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
)

var backEnds = []struct {
	name        string
	newDatabase func(*testing.T) (location string)
}{
	{"sqlite", func(t *testing.T) string { return filepath.Join(t.TempDir(), "store.db") }},
}

// Each runs test once for each back end, with the URL of a new database that holds no store yet.
func Each(t *testing.T, test func(t *testing.T, location string)) {
	t.Helper()
	for _, backEnd := range backEnds {
		t.Run(backEnd.name, func(t *testing.T) { test(t, backEnd.newDatabase(t)) })
	}
}

// Open returns the store at location, whether it exists or not, and the connection
// under it. Both are closed when the test ends.
func Open(t testing.TB, location string) (*store.Store, *Conn) {
	t.Helper()
	var conn *Conn
	st, err := dial.Open(location, dial.Options{Wrap: func(inner store.Conn) store.Conn {
		conn = Wrap(inner)
		return conn
	}})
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
