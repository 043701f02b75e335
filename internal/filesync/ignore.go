package filesync

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/transfer"
)

const ignoreFile = ".gitignore"

// A rule is one line of an ignore file.
type rule struct {
	dir, glob         string // the glob is for paths below dir
	negated, dirsOnly bool
}

var (
	trailingSpaces = regexp.MustCompile(`(\\.)| +$`)
	braces         = regexp.MustCompile(`\\?([{}])`)
)

// parseRule turns git's pattern into doublestar's.
func parseRule(line, dir string) rule {
	r := rule{dir: dir}
	line, r.negated = strings.CutPrefix(trailingSpaces.ReplaceAllString(line, "$1"), "!")
	line, r.dirsOnly = strings.CutSuffix(line, "/")
	if strings.HasSuffix(line, "/**") { // all that is in a directory, and not that itself
		line += "/*"
	}
	if line != "" && !strings.Contains(line, "/") {
		line = "**/" + line
	}
	r.glob = braces.ReplaceAllString(strings.TrimPrefix(line, "/"), `\$1`)
	return r
}

// rules are those that hold in a directory, the strongest last.
type rules []rule

// ignore looks at the path alone. Its caller does not enter a directory that is ignored.
func (r rules) ignore(path string, isDir bool) bool {
	for _, rule := range slices.Backward(r) {
		rest, _ := below(rule.dir, path)
		if matched, _ := doublestar.Match(rule.glob, rest); matched && (isDir || !rule.dirsOnly) { // A malformed pattern matches nothing.
			return !rule.negated
		}
	}
	return false
}

// enter returns the rules that hold in dir, given those of its parent. A repository starts anew.
func (r rules) enter(dir string) (_ rules, err error) {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		if top, gitDir, _ := hints.Repository(dir); top == dir {
			if r, err = rules(nil).with(filepath.Join(gitDir, "info", "exclude"), dir); err != nil {
				return nil, err
			}
		}
	}
	return r.with(filepath.Join(dir, ignoreFile), dir)
}

// with adds the patterns of a file, if there is one. They are relative to dir.
func (r rules) with(file, dir string) (rules, error) {
	data, err := readFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot tell what to ignore: %s: %s", file, cause(err))
	}
	r = slices.Clip(r)
	for line := range strings.SplitSeq(transfer.PlainText(data), "\n") {
		if line != "" && !strings.HasPrefix(line, "#") {
			r = append(r, parseRule(line, dir))
		}
	}
	return r, nil
}

// rulesAbove returns the rules that a path's repository has for it, and whether they ignore it. The user named
// the path, so the rules that ignore it are dropped.
func rulesAbove(path string, isDir bool) (r rules, ignored bool, err error) {
	top, _, found := hints.Repository(path)
	if !found {
		return nil, false, nil
	}
	for _, next := range descent(top, path) {
		if r, err = r.enter(filepath.Dir(next)); err != nil {
			return nil, false, err
		}
		if r.ignore(next, isDir || next != path) {
			r, ignored = nil, true
		}
	}
	return r, ignored, nil
}

// descent lists the paths on the way from dir down to path, without dir.
func descent(dir, path string) (steps []string) {
	for ; len(path) > len(dir); path = filepath.Dir(path) {
		steps = append(steps, path)
	}
	slices.Reverse(steps)
	return steps
}

// ignoreFilesAbove lists where a path's repository may have rules for it.
func ignoreFilesAbove(path string) (files []string) {
	if top, _, found := hints.Repository(path); found {
		for _, next := range descent(top, path) {
			files = append(files, filepath.Join(filepath.Dir(next), ignoreFile))
		}
	}
	return files
}
