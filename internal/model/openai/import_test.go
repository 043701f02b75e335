package openai

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store/dial"
)

func TestAnImportWaitsOutARateLimit(t *testing.T) {
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	limited := answering(6, 429, "", "Retry-After", "0.2")
	e, endpoint := embedderAt(t, func(n int, w http.ResponseWriter) bool { return n > 3 && limited(n, w) })
	st, err := dial.Open(filepath.Join(t.TempDir(), "a.db"), dial.Options{})
	check(err)
	_, err = st.Init(t.Context())
	check(err)
	svc := service.New(host.Options{Stores: []host.StoreOptions{{Name: "a", Store: st}}, Embedder: e})
	defer svc.Close()

	const rows = 400
	var lines strings.Builder
	for i := range rows {
		fmt.Fprintf(&lines, "{\"content\": \"Host %d is in rack %d\"}\n", i, i%7)
	}
	file, err := transfer.Open(strings.NewReader(lines.String()))
	check(err)
	defer file.Close()
	_, err = api.Import.Call(t.Context(), svc.As(memory.Admin(), "a"), api.ImportRequest{File: file, Strategy: "append"})
	check(err)

	_, scored, _, err := st.VectorIDs(t.Context(), "openai:tiny")
	if check(err); len(scored) != rows || endpoint.Requests.Load() <= 6 {
		t.Errorf("%d of %d rows have a vector, after %d requests", len(scored), rows, endpoint.Requests.Load())
	}
}
