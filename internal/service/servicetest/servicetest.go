// Package servicetest gives tests a real service on real SQLite.
package servicetest

import (
	"path/filepath"
	"testing"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/dial"
	"github.com/memweir/memweir/store/storetest"
)

// Database creates a store in a new file, and returns the file's path.
func Database(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "store.db")
	st := Open(t, path, nil)
	if _, err := st.Init(t.Context()); err != nil {
		t.Fatal(err)
	}
	if err := st.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

// Open returns the store at a path or URL, whether it exists or not. wrap may be nil.
func Open(t testing.TB, location string, wrap func(store.Conn) store.Conn) *store.Store {
	t.Helper()
	st, err := dial.Open(location, storetest.Options(wrap))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = st.Close() })
	return st
}

// New returns a service that is closed when the test ends. Without stores it gets
// one named "default", and each StoreOptions without a Store gets a new, empty one.
func New(t testing.TB, options host.Options) *service.Service {
	t.Helper()
	stores := append([]host.StoreOptions{}, options.Stores...)
	if len(stores) == 0 {
		stores = []host.StoreOptions{{Name: "default"}}
	}
	for i := range stores {
		if stores[i].Store == nil {
			stores[i].Store = Open(t, Database(t), nil)
		}
	}
	options.Stores = stores
	svc := service.New(options)
	t.Cleanup(func() {
		if err := svc.Close(); err != nil {
			t.Errorf("close the service: %v", err)
		}
	})
	return svc
}
