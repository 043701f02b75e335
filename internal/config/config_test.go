package config

import (
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memweir/memweir/internal/memory"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func load(t *testing.T, e env, flags Flags) Config {
	t.Helper()
	c, err := Load(e.get, flags)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func equal(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(memory.TagPolicy{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDefaultsApplyToUnsetAndEmptyVariables(t *testing.T) {
	xdg := t.TempDir()
	dir := filepath.Join(xdg, "memweir")
	want := Config{
		DataDir: dir, Addr: "127.0.0.1:8920", TokensFile: filepath.Join(dir, "tokens.json"),
		Stores:      []Store{{Name: "default", URL: filepath.Join(dir, "default.db"), BuiltIn: true}},
		MaxInflight: 64, CacheBytes: 384 << 20, ImportLease: time.Minute, Embedder: Embedder{Kind: EmbedderLocal},
		Judge: Judge{Kind: JudgeLocal}, ToolProfile: "default", ToolOutput: "json", Team: Team{AccessTokenLife: time.Hour, ExpiryAlert: 10},
	}
	for _, blank := range []string{"", " \n"} {
		got, err := Load(func(name string) string {
			if name == "XDG_DATA_HOME" {
				return xdg
			}
			return blank
		}, Flags{})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, want, got)
	}
}

func TestEverySetting(t *testing.T) {
	dir := t.TempDir()
	tags, _ := memory.ParseTagPolicy("ops,team/*")
	got := load(t, env{
		"MEMWEIR_DATA_DIR": dir, "MEMWEIR_ADDR": "[::1]:0",
		"MEMWEIR_DATABASES": `{"team": "team.db?mode=ro", "mine": "mine.db"}`,
		"MEMWEIR_PROJECTS":  `{"team": ["web", "api"]}`, "MEMWEIR_PROJECT": "other", "MEMWEIR_TAGS": "ops, team/*",
		"MEMWEIR_API_TOKENS_FILE": filepath.Join(dir, "t.json"), "MEMWEIR_API_MAX_INFLIGHT": "3",
		"MEMWEIR_CORPUS_CACHE_BUDGET_MB": "4096", "MEMWEIR_MAX_STALENESS": "1.5s",
		"MEMWEIR_EMBEDDER": "None", "MEMWEIR_EMBEDDING_MODEL": "a/b", "MEMWEIR_MODEL_DIR": "models", "MEMWEIR_JUDGE_MODEL": "c/d",
		"MEMWEIR_LOG_LEVEL": "DEBUG", "MEMWEIR_LOG_FORMAT": "json",
		"MEMWEIR_ALLOW_TTL": "1", "MEMWEIR_TOOL_PROFILE": "Full", "MEMWEIR_TOOL_OUTPUT": "Compact", "MEMWEIR_RATE_LIMIT_PER_MINUTE": "600",
		"MEMWEIR_AUTH_STORE": "mine", "MEMWEIR_PUBLIC_URL": "https://Memory.Example.com:443/", "MEMWEIR_OAUTH_TOKEN_LIFE": "5m",
		"MEMWEIR_TLS_CERT_FILE": filepath.Join(dir, "cert"), "MEMWEIR_TLS_KEY_FILE": filepath.Join(dir, "key"),
		"MEMWEIR_EXPIRY_ALERT_COUNT": "3", "MEMWEIR_EXPIRY_WEBHOOK_URL": "https://hooks.example.com/Secret",
	}, Flags{})
	equal(t, Config{
		DataDir: dir, Addr: "[::1]:0", Project: "other", Tags: tags, TokensFile: filepath.Join(dir, "t.json"),
		Stores: []Store{
			{Name: "mine", URL: "mine.db", MaxStaleness: 1500 * time.Millisecond},
			{Name: "team", URL: "team.db?mode=ro", MaxStaleness: 1500 * time.Millisecond, Projects: memory.Projects{"web", "api"}},
		},
		MaxInflight: 3, CacheBytes: 4 << 30, ImportLease: time.Minute, AllowTTL: true, ToolProfile: "full", ToolOutput: "compact", RateLimit: 600,
		Embedder:   Embedder{Kind: EmbedderNone, Model: "a/b", Dir: "models"},
		Judge:      Judge{Kind: JudgeLocal, Model: "c/d"},
		Enrichment: Enrichment{Tags: []string{"ops", "team"}},
		Log:        Log{Level: slog.LevelDebug, JSON: true},
		Team: Team{
			AuthStore: "mine", PublicURL: "https://memory.example.com", AccessTokenLife: 5 * time.Minute,
			CertFile: filepath.Join(dir, "cert"), KeyFile: filepath.Join(dir, "key"), ExpiryAlert: 3, ExpiryWebhook: "https://hooks.example.com/Secret",
		},
	}, got)
}

func TestMemoraNamesAreFallbacksOnlyWhereShared(t *testing.T) {
	shared := env{"PROJECTS": `["web"]`, "TAGS": "ops", "API_TOKENS_FILE": "t.json", "API_MAX_INFLIGHT": "3", "CORPUS_CACHE_BUDGET_MB": "5"}
	ours, theirs, both := env{}, env{"MEMORA_ADDR": "bad", "MEMORA_DATABASES": "bad"}, env{}
	for suffix, value := range shared {
		ours["MEMWEIR_"+suffix], theirs["MEMORA_"+suffix] = value, value
		both["MEMWEIR_"+suffix], both["MEMORA_"+suffix] = value, "[*"
	}
	want := load(t, ours, Flags{})
	equal(t, memory.Projects{"web"}, want.Stores[0].Projects)
	equal(t, want, load(t, theirs, Flags{}))
	equal(t, want, load(t, both, Flags{}))
}

func TestFlagsOutrankVariables(t *testing.T) {
	dir := t.TempDir()
	got := load(t, env{"MEMWEIR_ADDR": "bad", "MEMWEIR_DATA_DIR": "elsewhere"}, Flags{Addr: ":1", DataDir: dir})
	equal(t, []string{":1", filepath.Join(dir, "tokens.json")}, []string{got.Addr, got.TokensFile})
	if _, err := Load(env{}.get, Flags{Addr: "8920"}); err == nil || !strings.HasPrefix(err.Error(), "--addr: ") {
		t.Errorf("got %v, want an error that names the flag", err)
	}
}

func TestMalformedValuesAreNamedAndNeverQuoted(t *testing.T) {
	for name, values := range map[string][]string{
		"MEMWEIR_ADDR": {"8920", "localhost", "localhost:65536", "localhost:", "http://u:hunter2@h:1"},
		"MEMWEIR_DATABASES": {
			"libsql://h?authToken=hunter2", `{"a": "libsql://h?authToken=hunter2"`, `{"libsql://h?authToken=hunter2": "a"}`,
			`{}`, `null`, `["a"]`, `{"a": 1}`, `{"a": ""}`, `{"a": null}`, `{"a": "hunter2", "a": "y"}`,
			`{"a": "~/hunter2.db"}`, `{"a": "file:~/a.db"}`,
		},
		"MEMWEIR_DATA_DIR":               {"~", "~/data"},
		"MEMWEIR_MODEL_DIR":              {"~/models"},
		"MEMWEIR_API_TOKENS_FILE":        {"~/tokens.json"},
		"MEMWEIR_PROJECTS":               {"web,api", "null", `["Web"]`, `["a", "a"]`, `[1]`, `{"other": ["a"]}`, `{"default": "a"}`, `{"default": [], "default": []}`},
		"MEMORA_PROJECTS":                {"web"},
		"MEMWEIR_PROJECT":                {"My hunter2"},
		"MEMWEIR_TAGS":                   {"a*b"},
		"MEMWEIR_API_MAX_INFLIGHT":       {"0", "-1", "1.5", "hunter2"},
		"MEMWEIR_CORPUS_CACHE_BUDGET_MB": {"0", "1GB", "99999999999999999"},
		"MEMWEIR_MAX_STALENESS":          {"5", "-1s", "hunter2"},
		"MEMWEIR_EMBEDDER":               {"hunter2"},
		"MEMWEIR_ALLOW_TTL":              {"hunter2"},
		"MEMWEIR_TOOL_OUTPUT":            {"hunter2"},
		"MEMWEIR_TOOL_PROFILE":           {"hunter2"},
		"MEMWEIR_RATE_LIMIT_PER_MINUTE":  {"-1", "hunter2"},
		"MEMWEIR_AUTH_STORE":             {"hunter2"},
		"MEMWEIR_PUBLIC_URL":             {"hunter2", "http://example.com", "https://example.com/hunter2", "https://u:hunter2@example.com", "https://example.com?hunter2", "https://bücher.example"},
		"MEMWEIR_OAUTH_TOKEN_LIFE":       {"0", "-1h", "hunter2"},
		"MEMWEIR_EXPIRY_ALERT_COUNT":     {"0", "500", "hunter2"},
		"MEMWEIR_EXPIRY_WEBHOOK_URL":     {"hunter2", "ftp://example.com/hunter2", "https:///hunter2"},
		"MEMWEIR_LOG_LEVEL":              {"loud"},
		"MEMWEIR_LOG_FORMAT":             {"xml"},
	} {
		for _, value := range values {
			_, err := Load(env{name: value}.get, Flags{})
			var bad *Error
			if !errors.As(err, &bad) || bad.Name != name || strings.Contains(err.Error(), "hunter2") {
				t.Errorf("%s=%s: got %v", name, value, err)
			}
		}
	}
}

func TestACertificateNeedsItsKey(t *testing.T) {
	for _, name := range []string{"MEMWEIR_TLS_CERT_FILE", "MEMWEIR_TLS_KEY_FILE"} {
		if _, err := Load(env{name: "file.pem"}.get, Flags{}); err == nil || !strings.Contains(err.Error(), "set both") {
			t.Errorf("%s alone: got %v", name, err)
		}
	}
}

func TestAllMalformedValuesAreReportedTogether(t *testing.T) {
	_, err := Load(env{"MEMWEIR_ADDR": "x", "MEMWEIR_PROJECTS": `["web"]`, "MEMWEIR_PROJECT": "api"}.get, Flags{})
	if err == nil || !strings.Contains(err.Error(), "MEMWEIR_ADDR: ") || !strings.Contains(err.Error(), `MEMWEIR_PROJECT: "api"`) {
		t.Errorf("got %v", err)
	}
}

func TestDataDirPerSystem(t *testing.T) {
	xdg := t.TempDir()
	for _, c := range []struct {
		goos string
		env  env
		want string
	}{
		{"linux", env{"HOME": "/h"}, "/h/.local/share/memweir"},
		{"linux", env{"HOME": "/h", "XDG_DATA_HOME": "relative"}, "/h/.local/share/memweir"},
		{"linux", env{}, ""},
		{"darwin", env{"HOME": "/h"}, "/h/Library/Application Support/memweir"},
		{"darwin", env{"HOME": "/h", "XDG_DATA_HOME": xdg}, xdg + "/memweir"},
		{"windows", env{"HOME": "/h", "LOCALAPPDATA": "/local"}, "/local/memweir"},
	} {
		equal(t, filepath.FromSlash(c.want), defaultDataDir(c.goos, c.env.get))
	}
}

func TestChoosingAStore(t *testing.T) {
	one := load(t, env{"MEMWEIR_DATABASES": `{"a": "a.db"}`}, Flags{})
	two := load(t, env{"MEMWEIR_DATABASES": `{"a": "a.db", "b": "b.db"}`}, Flags{})
	for _, c := range []struct {
		config     Config
		name, want string
	}{{one, "", "a"}, {one, "b", ""}, {two, "b", "b"}, {two, "", ""}} {
		if got, err := c.config.Store(c.name); got.Name != c.want || (err != nil) != (c.want == "") {
			t.Errorf("Store(%q) among %d = %q, %v", c.name, len(c.config.Stores), got.Name, err)
		}
	}
}

func FuzzStores(f *testing.F) {
	f.Add(`{"a": "a.db", "b": "b.db"}`, `{"a": ["web"]}`)
	f.Add(``, `["web", "api"]`)
	f.Fuzz(func(t *testing.T, databases, projects string) {
		c, err := Load(env{"MEMWEIR_DATABASES": databases, "MEMWEIR_PROJECTS": projects}.get, Flags{})
		if err != nil {
			return
		}
		if len(c.Stores) == 0 {
			t.Fatal("no store and no error")
		}
		for _, store := range c.Stores {
			for _, name := range append([]string{store.Name}, store.Projects...) {
				if !memory.ValidName(name) {
					t.Fatalf("accepted the name %q", name)
				}
			}
		}
	})
}
