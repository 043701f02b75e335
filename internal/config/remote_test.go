package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const everyBackEnd = `{"api": "d1://acct/db", "file": "a.db", "gate-way": "d1+https://gw.example/db",
	"own": "libsql://db.example", "plain": "libsql+http://x.turso.io:80", "turso": "libsql://x.turso.io?mode=ro"}`

func secretFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestEachStoreGetsOnlyItsOwnToken(t *testing.T) {
	e := env{"MEMWEIR_DATABASES": everyBackEnd}
	for _, step := range []struct {
		more env
		want string
	}{
		{env{"CLOUDFLARE_API_TOKEN": "cf", "TURSO_AUTH_TOKEN": "tu"}, "cf,,,,,tu"},
		{env{"MEMWEIR_D1_TOKEN": "d1", "MEMWEIR_LIBSQL_TOKEN_FILE": secretFile(t, "ls\r\n")}, "d1,,d1,ls,ls,ls"},
		{env{"MEMWEIR_D1_TOKEN_GATE_WAY_FILE": secretFile(t, "gw"), "MEMWEIR_LIBSQL_TOKEN_OWN": "own"}, "d1,,gw,own,ls,ls"},
	} {
		maps.Copy(e, step.more)
		var got []string
		for _, store := range load(t, e, Flags{}).Stores {
			got = append(got, store.Token)
		}
		equal(t, step.want, strings.Join(got, ","))
	}
}

func TestOnlyCloudflaresAPIIsStaleByDefault(t *testing.T) {
	for given, want := range map[string]string{"": "[1s 0s 0s 0s 0s 0s]", "0s": "[0s 0s 0s 0s 0s 0s]"} {
		var got []time.Duration
		for _, store := range load(t, env{"MEMWEIR_DATABASES": everyBackEnd, "MEMWEIR_D1_TOKEN": "t", "MEMWEIR_MAX_STALENESS": given}, Flags{}).Stores {
			got = append(got, store.MaxStaleness)
		}
		equal(t, want, fmt.Sprint(got))
	}
}

func TestEndpointAndRemoteSettings(t *testing.T) {
	c := load(t, env{
		"MEMWEIR_EMBEDDING_API_KEY_FILE": secretFile(t, "key\n"), "MEMWEIR_EMBEDDING_MODEL": "old",
		"MEMWEIR_IMPORT_LEASE": "5s", "MEMWEIR_D1_REQUESTS_PER_SECOND": "0.5",
	}, Flags{Model: "openai:new"})
	equal(t, Embedder{Kind: EmbedderOpenAI, Model: "new", BaseURL: openAIBaseURL, APIKey: "key"}, c.Embedder)
	equal(t, 5*time.Second, c.ImportLease)
	equal(t, 0.5, c.Stores[0].D1RequestsPerSecond)
}

func TestBadRemoteSettingsAreNamedOnce(t *testing.T) {
	const two = `{"a-b": "d1://acct/one", "a_b": "d1://acct/two"}`
	for want, e := range map[string]env{
		"MEMWEIR_D1_TOKEN: must be set for":    {"MEMWEIR_DATABASES": everyBackEnd},
		"MEMWEIR_D1_TOKEN: must give":          {"MEMWEIR_DATABASES": two, "MEMWEIR_D1_TOKEN": "Bearer hunter2"},
		"MEMWEIR_D1_TOKEN: is set together":    {"MEMWEIR_DATABASES": two, "MEMWEIR_D1_TOKEN": "hunter2", "MEMWEIR_D1_TOKEN_FILE": secretFile(t, "t")},
		"MEMWEIR_D1_TOKEN_FILE: must name":     {"MEMWEIR_DATABASES": two, "MEMWEIR_D1_TOKEN_FILE": "hunter2"},
		"MEMWEIR_D1_TOKEN_FILE: must give":     {"MEMWEIR_DATABASES": two, "MEMWEIR_D1_TOKEN_FILE": secretFile(t, "\n")},
		"MEMWEIR_D1_TOKEN_A_B: could be":       {"MEMWEIR_DATABASES": two, "MEMWEIR_D1_TOKEN": "t", "MEMWEIR_D1_TOKEN_A_B": "hunter2"},
		"MEMWEIR_D1_REQUESTS_PER_SECOND: must": {"MEMWEIR_D1_REQUESTS_PER_SECOND": "NaN"},
		"MEMWEIR_IMPORT_LEASE: must":           {"MEMWEIR_IMPORT_LEASE": "0s"},
		"MEMWEIR_EMBEDDING_MODEL: must":        {"MEMWEIR_EMBEDDER": "openai", "MEMWEIR_EMBEDDING_API_KEY": "hunter2"},
		"MEMWEIR_EMBEDDING_API_KEY: must":      {"MEMWEIR_EMBEDDER": "openai", "MEMWEIR_EMBEDDING_MODEL": "m"},
	} {
		_, err := Load(e.get, Flags{})
		if got := fmt.Sprint(err); !strings.HasPrefix(got, want) || strings.Contains(got, "\n") || strings.Contains(got, "hunter2") {
			t.Errorf("got %q, want one line that starts %q", got, want)
		}
	}
}
