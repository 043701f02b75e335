package config

import (
	"encoding/json"
	"strings"
)

// ImportSource gives the URL of a database to import the credentials that a store named "import" would get.
// It withholds MEMWEIR_D1_TOKEN, and says so, if the configured stores show that to be for other hosts.
func ImportSource(location string, getenv func(string) string) (source Store, withheld bool, err error) {
	databases, err := json.Marshal(map[string]string{"import": location})
	if err != nil {
		return Store{}, false, err
	}
	withheld = tokenIsForOtherHosts(location, getenv)
	cfg, err := loadD1(string(databases), func(name string) string {
		if withheld && strings.TrimSuffix(name, "_FILE") == "MEMWEIR_D1_TOKEN" {
			return ""
		}
		return getenv(name)
	})
	if err != nil {
		return Store{}, withheld, err
	}
	source, err = cfg.Store("import")
	return source, withheld, err
}

// loadD1 loads those stores, with no other settings than D1's.
func loadD1(databases string, getenv func(string) string) (Config, error) {
	return Load(func(name string) string {
		switch {
		case name == "MEMWEIR_DATABASES":
			return databases
		case strings.HasPrefix(name, "MEMWEIR_D1_"), strings.HasPrefix(name, "CLOUDFLARE_"):
			return getenv(name)
		}
		return ""
	}, Flags{})
}

func tokenIsForOtherHosts(location string, getenv func(string) string) bool {
	r := &reader{getenv: getenv}
	general, given := r.secret("MEMWEIR_D1_TOKEN")
	cfg, err := loadD1(getenv("MEMWEIR_DATABASES"), getenv)
	if !given || err != nil { // with malformed stores, whose it is cannot be told
		return given
	}
	used := false
	for _, s := range cfg.Stores {
		if strings.HasPrefix(s.scheme(), "d1") && s.Token == general {
			if sameOrigin(s.URL, location) {
				return false
			}
			used = true
		}
	}
	return used
}
