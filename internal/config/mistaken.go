package config

import "fmt"

// mistaken are likely guesses at a variable's name, which would be ignored in favour of a default.
var mistaken = []struct{ guess, meant string }{
	{"MEMWEIR_DATABASE", "MEMWEIR_DATABASES"},
	{"MEMWEIR_DATABASE_URL", "MEMWEIR_DATABASES"},
	{"MEMWEIR_DB", "MEMWEIR_DATABASES"},
	{"MEMWEIR_STORES", "MEMWEIR_DATABASES"},
	{"MEMWEIR_STORE", "--store"},
	{"MEMWEIR_DATADIR", "MEMWEIR_DATA_DIR"},
	{"MEMWEIR_TOKENS_FILE", "MEMWEIR_API_TOKENS_FILE"},
	{"MEMWEIR_MAX_INFLIGHT", "MEMWEIR_API_MAX_INFLIGHT"},
	{"MEMWEIR_SERVER_URL", "MEMWEIR_SERVER"},
	{"MEMWEIR_MODEL", "MEMWEIR_EMBEDDING_MODEL"},
}

// Mistaken returns a warning for each variable that looks like a setting, but is none.
func Mistaken(getenv func(string) string) (warnings []string) {
	for _, m := range mistaken {
		if getenv(m.guess) != "" && getenv(m.meant) == "" {
			warnings = append(warnings, fmt.Sprintf("%s is not a setting, and is ignored; did you mean %s?", m.guess, m.meant))
		}
	}
	return warnings
}
