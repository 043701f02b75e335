package contract

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/contracts"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A checkout is a directory with a copy of the contracts, to damage.
type checkout struct {
	*testing.T
	root string
}

func newCheckout(t *testing.T) checkout {
	c := checkout{t, t.TempDir()}
	must(t, os.CopyFS(filepath.Join(c.root, "contracts"), contracts.Files))
	return c
}

func (c checkout) path(name string) string { return filepath.Join(c.root, "contracts", apiV1, name) }
func (c checkout) remove(name string)      { must(c, os.RemoveAll(c.path(name))) }

func (c checkout) write(name, text string) {
	must(c, os.MkdirAll(filepath.Dir(c.path(name)), 0o700))
	must(c, os.WriteFile(c.path(name), []byte(text), 0o600))
}

func (c checkout) replace(name, from, to string) {
	data, err := os.ReadFile(c.path(name))
	must(c, err)
	c.write(name, strings.ReplaceAll(string(data), from, to))
}

func (c checkout) regenerate() {
	found, err := hashFiles(os.DirFS(c.path(".")))
	must(c, err)
	var manifest strings.Builder
	for _, name := range slices.Sorted(maps.Keys(found)) {
		fmt.Fprintf(&manifest, "%s  %s\n", found[name], name)
	}
	c.write(manifestFile, manifest.String())
}

func TestValidateSaysWhichCopyItChecked(t *testing.T) {
	c := newCheckout(t)
	foreign := t.TempDir()
	must(t, os.MkdirAll(filepath.Join(foreign, "contracts", "token", "v2"), 0o700))
	for _, test := range []struct{ cwd, dir, want string }{
		{foreign, "", "embedded"},
		{c.root, "", filepath.Join(c.root, "contracts")},
		{foreign, c.root, filepath.Join(c.root, "contracts")},
		{c.root, "contracts", filepath.Join(c.root, "contracts")},
		{foreign, c.path("."), c.path(".")},
	} {
		t.Chdir(test.cwd)
		got, err := Validate(test.dir)
		if err != nil || !got.OK || !strings.Contains(got.Source, test.want) {
			t.Errorf("Validate(%q) = %v, %v; want a pass of %s", test.dir, got, err, test.want)
		}
	}
	for _, dir := range []string{foreign, filepath.Join(foreign, "absent")} {
		if _, err := Validate(dir); err == nil || !strings.Contains(err.Error(), dir) {
			t.Errorf("Validate(%q) = %v, want an error that names it", dir, err)
		}
	}
}

func TestValidateNamesTheDamage(t *testing.T) {
	const ranked, search = "fixtures/search/200-ranked.json", "schemas/search-request.json"
	for want, damage := range map[string]func(checkout){
		search + ": changed":      func(c checkout) { c.replace(search, "Not blank.", "Not empty.") },
		ranked + ": missing":      func(c checkout) { c.remove(ranked) },
		`notes\x1b[2J.txt: extra`: func(c checkout) { c.write("notes\x1b[2J.txt", "") },
		search + ": changed, and the manifest was regenerated": func(c checkout) {
			c.replace(search, "Not blank.", "Not empty.")
			c.regenerate()
		},
		"open manifest.sha256":             func(c checkout) { c.remove(".") },
		"CRLF line endings":                func(c checkout) { c.replace(manifestFile, "\n", "\r\n") },
		"manifest.sha256: line 1":          func(c checkout) { c.write(manifestFile, "nonsense\n") },
		"v2: this binary does not have":    func(c checkout) { c.write("../v2/"+manifestFile, "") },
		search + ": does not compile":      func(c checkout) { c.replace(search, `"integer"`, `"whole"`) },
		"leaves the contract":              func(c checkout) { c.write(search, `{"$ref": "file:///absent.json"}`) },
		"does not fit schemas/fixture":     func(c checkout) { c.replace(ranked, `"ready"`, `"sunny"`) },
		"does not fit schemas/search-resp": func(c checkout) { c.replace(ranked, `"hybrid-v1"`, `"fast"`) },
		"does not fit schemas/search-req":  func(c checkout) { c.replace(ranked, `"query"`, `"q"`) },
		"expected rank 2, got 3":           func(c checkout) { c.replace(ranked, `"rank": 2`, `"rank": 3`) },
		"declares a fault, but fits":       func(c checkout) { c.replace(search, `"maximum": 20`, `"maximum": 21`) },
		"no fixture for health 503 stale":  func(c checkout) { c.remove("fixtures/health/503-stale.json") },
		"no fixture for absorb 409 in_progress": func(c checkout) {
			c.remove("fixtures/absorb/409-in-progress.json")
		},
		"no fixture for 429 admission": func(c checkout) {
			c.remove("fixtures/absorb/429-admission.json")
			c.remove("fixtures/search/429-admission.json")
		},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			damage(c)
			got, err := Validate(c.root)
			if err != nil || got.OK || !strings.Contains(got.String(), want) {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
}

func FuzzParseManifest(f *testing.F) {
	f.Add(strings.Repeat("a", 64) + "  schemas/error.json\n")
	f.Fuzz(func(t *testing.T, text string) {
		listed, err := parseManifest(text)
		if lines := len(slices.Collect(strings.Lines(text))); err == nil && len(listed) != lines {
			t.Errorf("%d lines gave %d entries", lines, len(listed))
		}
	})
}
