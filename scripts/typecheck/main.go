// Command typecheck checks that the memweir binary's source is well typed on each GOOS/GOARCH given, and compares no memories by pointer.
// It reads only the declarations of dependencies, so it takes seconds where a cross-build takes minutes.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	for _, platform := range os.Args[1:] {
		if err := check(".", platform); err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", platform, err)
			os.Exit(1)
		}
		fmt.Println("== Type-checked for", platform)
	}
}

// A listed is a package as `go list` describes it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string // of the standard library's vendored packages
	Module          struct{ Main bool }
}

// check takes the package in dir, and all that it imports.
func check(dir, platform string) error {
	goos, goarch, _ := strings.Cut(platform, "/")
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,Module", ".")
	list.Dir, list.Stderr, list.Env = dir, os.Stderr, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+goarch)
	output, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	c := checker{token.NewFileSet(), types.SizesFor("gc", goarch), map[string]*types.Package{"unsafe": types.Unsafe}, new([]error)}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); { // each after its imports
		var p listed
		if err := decoder.Decode(&p); err != nil {
			return err
		}
		if err := c.add(p); err != nil {
			return err
		}
	}
	return errors.Join(*c.comparisons...)
}

type checker struct {
	positions   *token.FileSet
	sizes       types.Sizes
	checked     map[string]*types.Package
	comparisons *[]error // see pointerComparisons
}

func (c checker) add(p listed) error {
	if c.checked[p.ImportPath] != nil {
		return nil
	}
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(c.positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		files = append(files, file)
	}
	var problems []error
	config := types.Config{
		IgnoreFuncBodies: !p.Module.Main, Sizes: c.sizes, Importer: importer{c.checked, p.ImportMap},
		Error: func(err error) { problems = append(problems, err) },
	}
	var info *types.Info
	if p.Module.Main {
		info = &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Instances: map[*ast.Ident]types.Instance{}, Uses: map[*ast.Ident]types.Object{}}
	}
	c.checked[p.ImportPath], _ = config.Check(p.ImportPath, c.positions, files, info) // problems has the error
	if info != nil && problems == nil {
		*c.comparisons = append(*c.comparisons, c.pointerComparisons(info)...)
	}
	return errors.Join(problems...)
}

type importer struct {
	checked map[string]*types.Package
	renamed map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if renamed, found := i.renamed[path]; found {
		path = renamed
	}
	if i.checked[path] == nil {
		return nil, errors.New("go list left it out")
	}
	return i.checked[path], nil
}
