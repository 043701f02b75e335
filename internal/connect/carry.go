package connect

import (
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

var (
	secretName = regexp.MustCompile(`_(TOKEN|API_KEY)(_|$)`)
	// serverOnly are the settings that `memweir mcp` has no use for.
	serverOnly = []string{"MEMWEIR_ADDR", "MEMWEIR_API_TOKENS_FILE", "MEMWEIR_RATE_LIMIT_PER_MINUTE", "MEMWEIR_AUTH_STORE", "MEMWEIR_PUBLIC_URL",
		"MEMWEIR_OAUTH_TOKEN_LIFE", "MEMWEIR_TLS_CERT_FILE", "MEMWEIR_TLS_KEY_FILE", "MEMWEIR_EXPIRY_WEBHOOK_URL", "MEMWEIR_EXPIRY_WEBHOOK_URL_FILE"}
	// modelSettings hold a name or a folder.
	modelSettings = []string{"MEMWEIR_EMBEDDING_MODEL", "MEMWEIR_RERANK_MODEL", "MEMWEIR_JUDGE_MODEL"}
)

// Carry returns the settings as an agent's file may hold them: with paths that work from any
// directory, and without secrets, whose names it returns apart. It is given the variables in effect.
func Carry(variables map[string]string, dir string) (env map[string]string, withheld []string, err error) {
	env = map[string]string{}
	for _, given := range slices.Sorted(maps.Keys(variables)) { // MEMWEIR_ comes after MEMORA_, and wins
		name, value := strings.Replace(given, "MEMORA_", "MEMWEIR_", 1), strings.TrimSpace(variables[given])
		switch {
		case value == "" || slices.Contains(serverOnly, name):
		case strings.HasSuffix(name, "_FILE"):
			env[name] = absolute(dir, value)
		case secretName.MatchString(name):
			withheld = append(withheld, name)
		case strings.HasPrefix(name, "MEMWEIR_"):
			if env[name], err = portable(name, value, dir); err != nil {
				return nil, nil, err
			}
		}
	}
	return env, withheld, nil
}

func portable(name, value, dir string) (string, error) {
	switch {
	case name == "MEMWEIR_DATABASES":
		return portableStores(value, dir)
	case strings.HasSuffix(name, "_URL"):
		return value, checkURL(name, value)
	case name == "MEMWEIR_SNAPSHOT_DIR" && value == "none":
	case strings.HasSuffix(name, "_DIR"), slices.Contains(modelSettings, name) && isDir(absolute(dir, value)):
		return absolute(dir, value), nil
	}
	return value, nil
}

func portableStores(value, dir string) (string, error) {
	var stores map[string]string
	if json.Unmarshal([]byte(value), &stores) != nil {
		return "", memory.Invalid("MEMWEIR_DATABASES", "must be a JSON object from store names to URLs")
	}
	for name, location := range stores {
		if strings.Contains(location, "://") {
			if err := checkURL("MEMWEIR_DATABASES", location); err != nil {
				return "", err
			}
		} else if path, isURL := strings.CutPrefix(location, "file:"); !isURL {
			stores[name] = absolute(dir, path)
		} else if !filepath.IsAbs(path) {
			stores[name] = "file:" + absolute(strings.NewReplacer("%", "%25", "?", "%3F").Replace(dir), path)
		}
	}
	return compactJSON(stores), nil
}

// checkURL refuses where leaving the setting out would silently change the store or the model.
func checkURL(name, location string) error {
	parsed, err := url.Parse(location)
	if err == nil && parsed.User == nil && (parsed.RawQuery == "" || strings.HasPrefix(parsed.RawQuery, "mode=") && len(parsed.Query()) == 1) {
		return nil
	}
	return memory.Invalid(name, "has a URL with a user or a query, which may be a secret and is not copied; give the secret in a _FILE variable")
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
