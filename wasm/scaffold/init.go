// Package scaffold starts a module's project, and builds it with its language's own toolchain.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/memweir/memweir/wasm/sdk"
)

// A template that Go's tools would take for one of ours ends in .tmpl.
//
//go:embed all:templates
var templates embed.FS

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// Init writes a project with a starter gate, its test cases and a copy of the SDK into dir, which must be
// missing or empty. lang is go, rust or as.
func Init(dir, name, lang string) error {
	if !slices.ContainsFunc(languages, func(l language) bool { return l.name == lang }) {
		return fmt.Errorf("unknown language %q: use go, rust or as (AssemblyScript)", lang)
	}
	if !validName.MatchString(name) {
		return fmt.Errorf("module name %q: use 1 to 64 lower-case letters, digits, - and _, starting with a letter or digit", name)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := requireEmpty(dir); err != nil {
		return err
	}
	fill := strings.NewReplacer("{{name}}", name, "{{file}}", filepath.Base(output(dir)))
	for _, tree := range []string{"shared", lang} {
		if err := copyTree(dir, templates, path.Join("templates", tree), fill); err != nil {
			return err
		}
	}
	return copyTree(filepath.Join(dir, "memweir"), sdk.Source, lang, fill)
}

func requireEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if len(entries) > 0 {
		return fmt.Errorf("%s is not empty: choose a new directory", dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(dir, 0o755)
	}
	return err
}

func copyTree(dir string, from fs.FS, root string, fill *strings.Replacer) error {
	return fs.WalkDir(from, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := filepath.Join(dir, strings.TrimSuffix(strings.TrimPrefix(name, root), ".tmpl"))
		if entry.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		text, err := fs.ReadFile(from, name)
		if err != nil {
			return err
		}
		return os.WriteFile(target, []byte(fill.Replace(string(text))), 0o644)
	})
}
