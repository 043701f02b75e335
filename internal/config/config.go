// Package config reads memweir's settings from flags and the environment.
package config

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
)

// Config is every setting, checked and with its default filled in.
type Config struct {
	// With a Server, only DataDir, Project, ToolProfile, ToolOutput and Log are read besides.
	Server Server

	DataDir     string // absolute; "" if the user has no home and named none
	Addr        string
	Stores      []Store // sorted by name, never empty
	Project     string
	Tags        memory.TagPolicy
	TokensFile  string // absolute; "" if there is no DataDir and none was named
	MaxInflight int
	CacheBytes  int64
	ImportLease time.Duration
	AllowTTL    bool
	ToolProfile string // "default" or "full"
	ToolOutput  string // "json" or "compact"
	RateLimit   int    // requests a minute for each token; 0 is no limit
	Embedder    Embedder
	// RerankModel is a name or a folder, "" for the default, or NoReranker.
	RerankModel string
	Judge       Judge
	Enrichment  Enrichment
	Team        Team
	Log         Log
	// CompileCacheDir holds modules' native code; "" if the user has no cache directory.
	CompileCacheDir string
	// SnapshotDir holds the stores' snapshot files, or is "". With NoSnapshotFiles it is the default one, which a purge still clears.
	SnapshotDir     string
	NoSnapshotFiles bool
}

// NoReranker turns reranking off.
const NoReranker = "none"

// TokensFileName is the default tokens file, in the data directory.
const TokensFileName = "tokens.json"

// Log says what is logged, and how.
type Log struct {
	Level slog.Level
	JSON  bool
}

// Flags are the settings given on the command line. Each outranks its variable unless it is empty.
type Flags struct {
	DataDir    string
	Addr       string
	TokensFile string
	Model      string
	Server     string
	TokenFile  string
}

// An Error is a setting that cannot be used.
type Error struct {
	Name string // the variable or flag, as the user gave it
	Err  error
}

func (e *Error) Error() string { return e.Name + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// ErrNoDataDir is for an operation that needs Config.DataDir when there is none.
var ErrNoDataDir error = &Error{"MEMWEIR_DATA_DIR", errors.New("must be set, because this user has no home directory")}

// Load reads all settings, and reports every malformed one as an *Error. It reads no file but those of secrets.
func Load(getenv func(string) string, flags Flags) (Config, error) {
	r := &reader{getenv: getenv}
	var c Config
	c.DataDir = parse(r, r.own("DATA_DIR").or("--data-dir", flags.DataDir), defaultDataDir(runtime.GOOS, getenv), absolute)
	c.ToolProfile = parse(r, r.own("TOOL_PROFILE"), "default", oneOf("default", "full"))
	c.ToolOutput = parse(r, r.own("TOOL_OUTPUT"), "json", oneOf("json", "compact"))
	c.Log = Log{
		Level: parse(r, r.own("LOG_LEVEL"), slog.LevelInfo, logLevel),
		JSON:  parse(r, r.own("LOG_FORMAT"), "text", oneOf("text", "json")) == "json",
	}
	var remote bool
	if c.Server, remote = readServer(r, flags); remote {
		c.Project = parse(r, r.own("PROJECT"), "", defaultProject(nil))
		return c, errors.Join(r.errs...)
	}
	c.Addr = parse(r, r.own("ADDR").or("--addr", flags.Addr), "127.0.0.1:8920", address)
	c.Stores = readStores(r, c.DataDir)
	c.Project = parse(r, r.own("PROJECT"), "", defaultProject(c.Stores))
	c.Tags = parse(r, r.inherited("TAGS"), memory.TagPolicy{}, memory.ParseTagPolicy)
	c.TokensFile = parse(r, r.inherited("API_TOKENS_FILE").or("--tokens-file", flags.TokensFile), within(c.DataDir, TokensFileName), absolute)
	c.MaxInflight = parse(r, r.inherited("API_MAX_INFLIGHT"), 64, between(1, 1<<20))
	c.CacheBytes = int64(parse(r, r.inherited("CORPUS_CACHE_BUDGET_MB"), 384, between(1, math.MaxInt32))) << 20
	c.ImportLease = parse(r, r.own("IMPORT_LEASE"), time.Minute, lease)
	c.AllowTTL = parse(r, r.own("ALLOW_TTL"), false, onOrOff)
	c.RateLimit = parse(r, r.own("RATE_LIMIT_PER_MINUTE"), 0, between(0, math.MaxInt32))
	c.Embedder = readEmbedder(r, flags.Model)
	c.RerankModel = r.own("RERANK_MODEL").value
	c.Judge = readJudge(r, c.Embedder)
	c.Enrichment = readEnrichment(r, c.Judge, c.Tags)
	c.Team = readTeam(r, c.Stores)
	c.CompileCacheDir = CompileCacheDir(runtime.GOOS, getenv)
	c.SnapshotDir = cacheDir(runtime.GOOS, getenv, "snapshots")
	if dir := r.own("SNAPSHOT_DIR"); dir.value == "none" {
		c.NoSnapshotFiles = true
	} else {
		c.SnapshotDir = parse(r, dir, c.SnapshotDir, absolute)
	}
	return c, errors.Join(r.errs...)
}

func address(text string) (string, error) {
	_, port, err := net.SplitHostPort(text)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return "", errors.New("must be HOST:PORT with a port from 0 to 65535, such as 127.0.0.1:8920")
	}
	return text, nil
}

// fullHome refuses a ~ that no shell expanded, as in JSON or after --flag=. It would make a folder of that name.
func fullHome(path string) (string, error) {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return "", errors.New("a ~ is not expanded here; write the home directory in full")
	}
	return path, nil
}

func absolute(path string) (string, error) {
	if _, err := fullHome(path); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func lease(text string) (time.Duration, error) {
	d, err := dates.Duration(text)
	if err != nil || d < time.Second {
		return 0, errors.New("must be a duration of at least 1s, such as 60s")
	}
	return d, nil
}

func logLevel(text string) (level slog.Level, err error) {
	if text, err = oneOf("debug", "info", "warn", "error")(text); err != nil {
		return level, err
	}
	err = level.UnmarshalText([]byte(text))
	return level, err
}

// defaultProject refuses a project that no write could ever be filed under.
func defaultProject(stores []Store) func(string) (string, error) {
	return func(project string) (string, error) {
		if !memory.ValidName(project) {
			return "", fmt.Errorf("must be %s", nameRule)
		}
		allowed := len(stores) == 0 // their own error is reported
		for _, store := range stores {
			allowed = allowed || store.Projects.Check("project", project) == nil
		}
		if !allowed {
			return "", fmt.Errorf("%q is not among the projects that MEMWEIR_PROJECTS declares", project)
		}
		return project, nil
	}
}
