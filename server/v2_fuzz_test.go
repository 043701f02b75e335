package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/judge/local"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// Each input goes to every operation of the table, on a store that earlier inputs have written to.
func FuzzV2Requests(f *testing.F) {
	f.Add("1", "", "", "")
	f.Add("a%2Fb", "limit=-1&%zz", "two words", "[")
	f.Add("rule", "strategy=merge&hints=%7B%22cwd%22%3A%22/%22%7D", "k", `{"content":"Owls hunt"}`)
	f.Add("rule", "", "", "--b\r\nContent-Disposition: form-data; name=\"config\"\r\n\r\n{\r\n--b--\r\n")
	values := []string{`null`, `true`, `0`, `1e400`, `-9223372036854775809`, `""`, `"7d"`, `"\ud800"`, `[]`, `[1,2]`, `["a",null]`, `{"a":{"$gte":[]}}`}
	seeded := map[string]bool{}
	for _, op := range api.Operations {
		for _, field := range op.Fields {
			if !seeded[field.Name] {
				value := values[len(seeded)%len(values)]
				f.Add("1", field.Name+"="+url.QueryEscape(value), "", "")
				f.Add("1", "", "", fmt.Sprintf(`{%q:%s}`, field.Name, value))
			}
			seeded[field.Name] = true
		}
	}

	path, log := filepath.Join(f.TempDir(), "tokens.json"), slog.New(slog.DiscardHandler)
	token := must(auth.Create(path, auth.Grant{Label: "admin", Stores: []string{"default"}, Role: memory.RoleAdmin}))
	svc := servicetest.New(f, host.Options{AllowTTL: true, Judges: judge.Judges{Local: local.Rules}})
	svc.Tokens.File = must(auth.Open(path, log))
	server := New(Options{Service: svc})
	f.Fuzz(func(t *testing.T, segment, query, key, body string) {
		segment = url.PathEscape(segment)
		fill := strings.NewReplacer("{store}", "default", "{id}", segment, "{to}", "2", "{name}", segment)
		for _, op := range api.Operations {
			r := httptest.NewRequestWithContext(t.Context(), op.Method, "/api/v2"+fill.Replace(op.Path), strings.NewReader(body))
			r.URL.RawQuery, r.Header = query, http.Header{"Authorization": {"Bearer " + token}, api.KeyHeader: {key}}
			if strings.HasPrefix(body, "--b") {
				r.Header.Set("Content-Type", "multipart/form-data; boundary=b")
			}
			response := httptest.NewRecorder()
			if server.ServeHTTP(response, r); response.Code >= http.StatusInternalServerError { // A panic is a 500 too.
				t.Errorf("%s: %d %s", op.Name, response.Code, response.Body)
			}
		}
	})
}
