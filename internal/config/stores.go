package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// A Store is one configured database.
type Store struct {
	Name         string
	URL          string // may hold a secret; "" for a built-in store without a data directory
	BuiltIn      bool   // the default store in the data directory, whose URL is a plain path
	Projects     memory.Projects
	MaxStaleness time.Duration
	Token        string // for a remote store, whichever its back end
	// D1RequestsPerSecond is 0 for the back end's default.
	D1RequestsPerSecond float64
}

// Location names the store's database from any working directory.
func (s Store) Location() string {
	if s.Remote() {
		return s.URL
	}
	path, _ := filepath.Abs(strings.TrimPrefix(s.URL, "file:")) // opening the store reports a working directory that is gone
	return path
}

const nameRule = "1 to 64 of a-z, 0-9, _ and -"

// DefaultStore names the built-in store.
const DefaultStore = "default"

// Store returns the store of that name. The name may be empty if there is only one.
func (c Config) Store(name string) (Store, error) {
	for _, store := range c.Stores {
		if store.Name == name || name == "" && len(c.Stores) == 1 {
			return store, nil
		}
	}
	names := strings.Join(StoreNames(c.Stores), ", ")
	if name == "" {
		return Store{}, &Error{"--store", fmt.Errorf("is needed to choose among the stores %s", names)}
	}
	return Store{}, &Error{"--store", fmt.Errorf("no store is named %q; MEMWEIR_DATABASES configures them (now: %s)", name, names)}
}

// StoreNames returns the stores' names in order.
func StoreNames(stores []Store) []string {
	names := make([]string, len(stores))
	for i, store := range stores {
		names[i] = store.Name
	}
	return names
}

// readStores returns nil if the list of stores is malformed.
func readStores(r *reader, dataDir string) []Store {
	stores := []Store{{Name: DefaultStore, URL: within(dataDir, "default.db"), BuiltIn: true}}
	if databases := r.own("DATABASES"); databases.value != "" {
		stores = parse(r, databases, nil, parseDatabases)
	}
	projects := parse(r, r.inherited("PROJECTS"), nil, projectsOf(StoreNames(stores)))
	staleness := r.own("MAX_STALENESS")
	anyStaleness, apiStaleness := parse(r, staleness, 0, duration), parse(r, staleness, time.Second, duration)
	requestRate := parse(r, r.own("D1_REQUESTS_PER_SECOND"), 0, d1Rate)
	for i := range stores {
		s := &stores[i]
		s.Projects, s.Token, s.D1RequestsPerSecond = projects[s.Name], readToken(r, *s, stores), requestRate
		if s.MaxStaleness = anyStaleness; s.onCloudflareAPI() {
			s.MaxStaleness = apiStaleness // that API allows 4 requests a second
		}
	}
	return stores
}

func parseDatabases(text string) ([]Store, error) {
	var urls map[string]string
	if json.Unmarshal([]byte(text), &urls) != nil || len(urls) == 0 {
		return nil, errors.New(`must be a JSON object from store names to URLs, such as {"team": "/srv/team.db"}`)
	}
	if err := checkStoreNames(text); err != nil {
		return nil, err
	}
	var stores []Store
	for _, name := range slices.Sorted(maps.Keys(urls)) {
		if strings.TrimSpace(urls[name]) == "" {
			return nil, fmt.Errorf("store %q has no URL", name)
		}
		if _, err := fullHome(strings.TrimPrefix(urls[name], "file:")); err != nil {
			return nil, fmt.Errorf("store %q: %w", name, err)
		}
		stores = append(stores, Store{Name: name, URL: urls[name]})
	}
	return stores, nil
}

// projectsOf reads one list for all of the stores, or an object with a list for some.
func projectsOf(stores []string) func(string) (map[string]memory.Projects, error) {
	return func(text string) (map[string]memory.Projects, error) {
		var shared memory.Projects
		byStore := map[string]memory.Projects{}
		if strings.HasPrefix(text, "[") && json.Unmarshal([]byte(text), &shared) == nil {
			for _, store := range stores {
				byStore[store] = shared
			}
		} else if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &byStore) != nil {
			return nil, errors.New(`must be a JSON list such as ["web", "api"], or lists by store such as {"default": ["web"]}`)
		} else if err := checkStoreNames(text); err != nil {
			return nil, err
		}
		return byStore, checkProjects(byStore, stores)
	}
}

func checkProjects(byStore map[string]memory.Projects, stores []string) error {
	for _, store := range slices.Sorted(maps.Keys(byStore)) {
		if len(stores) > 0 && !slices.Contains(stores, store) {
			return fmt.Errorf("store %q is not configured; the stores are %s", store, strings.Join(stores, ", "))
		}
		for i, project := range byStore[store] {
			if !memory.ValidName(project) {
				return fmt.Errorf("project %d of store %q must be %s", i+1, store, nameRule)
			}
			if slices.Index(byStore[store], project) < i {
				return fmt.Errorf("project %q is listed twice", project)
			}
		}
	}
	return nil
}

// checkStoreNames checks the keys of a well-formed JSON object. Decoding into
// a map would keep only the last of two stores with one name.
func checkStoreNames(object string) error {
	decoder := json.NewDecoder(strings.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	var seen []string
	for decoder.More() {
		key, err := decoder.Token()
		if err = errors.Join(err, decoder.Decode(new(json.RawMessage))); err != nil {
			return err
		}
		name, _ := key.(string)
		if !memory.ValidName(name) {
			return fmt.Errorf("the name of store %d must be %s", len(seen)+1, nameRule)
		}
		if slices.Contains(seen, name) {
			return fmt.Errorf("store %q is listed twice", name)
		}
		seen = append(seen, name)
	}
	return nil
}
