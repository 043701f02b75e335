// Package contract checks the frozen contracts offline, and a running server against the v1 API.
package contract

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memweir/memweir/contracts"
)

// A Validation is the result of checking a copy of the contracts.
type Validation struct {
	Source    string    `json:"source"` // which copy
	OK        bool      `json:"ok"`
	Contracts []Verdict `json:"contracts"`
}

// A Verdict is what is wrong with one contract, if anything.
type Verdict struct {
	Name     string   `json:"name"`
	Files    int      `json:"files"`
	Problems []string `json:"problems"`
}

// String is the report for a terminal.
func (v Validation) String() string {
	lines := []string{"Checked " + printable(v.Source)}
	for _, c := range v.Contracts {
		if len(c.Problems) == 0 {
			lines = append(lines, fmt.Sprintf("ok    %s: %d frozen files", c.Name, c.Files))
		}
		for _, problem := range c.Problems {
			lines = append(lines, "FAIL  "+printable(c.Name+": "+problem))
		}
	}
	return strings.Join(lines, "\n")
}

// Validate checks the contracts in dir: a checkout, its contracts directory, or a copy of one
// contract. Without a dir it checks ./contracts if that holds ours, else the embedded copy.
// An error means that dir holds nothing to check.
func Validate(dir string) (Validation, error) {
	if dir == "" && !holdsContracts("contracts") {
		return validateAll("the copy embedded in this binary", contracts.Files), nil
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Validation{}, err
	}
	for _, root := range []string{dir, filepath.Join(dir, "contracts")} {
		if holdsContracts(root) {
			return validateAll("the files in "+root, os.DirFS(root)), nil
		}
	}
	if _, err := os.Stat(dir); err != nil {
		return Validation{}, err
	}
	name := identify(os.DirFS(dir))
	if name == "" {
		return Validation{}, fmt.Errorf("%s holds no contract: name a directory that has %s in it, or a copy of that", dir, apiV1)
	}
	return summarize("the files in "+dir, validateOne(name, os.DirFS(dir))), nil
}

// names lists the NAME/VERSION directories under root.
func names(root fs.FS) []string {
	found, _ := fs.Glob(root, "*/v[0-9]*") // Glob fails only on a malformed pattern
	return found
}

func subtree(root fs.FS, name string) fs.FS {
	files, err := fs.Sub(root, name)
	if err != nil {
		panic(err) // names are valid paths
	}
	return files
}

// holdsContracts tells our contracts directory from another project's of the same name.
func holdsContracts(dir string) bool {
	return slices.ContainsFunc(names(contracts.Files), func(name string) bool {
		info, err := os.Stat(filepath.Join(dir, path.Dir(name)))
		return err == nil && info.IsDir()
	})
}

// identify returns the embedded contract that has the most files in common with a copy, or "".
func identify(files fs.FS) string {
	best, most := "", 0
	for _, name := range names(contracts.Files) {
		frozen, _ := readManifest(subtree(contracts.Files, name)) // unreadable: nothing in common
		common := 0
		for file := range frozen {
			if _, err := fs.Stat(files, file); err == nil {
				common++
			}
		}
		if common > most {
			best, most = name, common
		}
	}
	return best
}

func validateAll(source string, root fs.FS) Validation {
	all := slices.Concat(names(contracts.Files), names(root))
	slices.Sort(all)
	var verdicts []Verdict
	for _, name := range slices.Compact(all) {
		verdicts = append(verdicts, validateOne(name, subtree(root, name)))
	}
	return summarize(source, verdicts...)
}

func summarize(source string, verdicts ...Verdict) Validation {
	failed := slices.ContainsFunc(verdicts, func(v Verdict) bool { return len(v.Problems) > 0 })
	return Validation{Source: source, OK: !failed, Contracts: verdicts}
}

func validateOne(name string, files fs.FS) Verdict {
	count, problems := checkFrozen(files, subtree(contracts.Files, name))
	return Verdict{Name: name, Files: count, Problems: append(append([]string{}, problems...), checkContents(files)...)}
}

// checkContents compiles a contract's schemas, and checks its fixtures if it has routes, or else its vectors.
func checkContents(files fs.FS) []string {
	if _, err := fs.Stat(files, routesFile); err != nil {
		return checkVectors(files)
	}
	a, err := loadAPI(files)
	if err != nil {
		return []string{err.Error()}
	}
	return a.checkFixtures()
}
