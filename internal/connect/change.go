package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	byteOrderMark = "\ufeff"
	maxLinks      = 40
)

// A Change is what is to become of one file. The file may hold secrets, so only a snippet's Text is for showing.
type Change struct {
	Path, Text string
	// Leftover names the settings that the entry keeps from before, though the request has none of that name.
	Leftover []string
	// Kept marks a skill that the user has changed, and that is left alone.
	Kept   bool
	before string
	// whole says that all of the file is memweir's: it needs no backup, and without a Text it goes.
	whole bool
}

// Needed reports whether the file is not yet as it should be.
func (c Change) Needed() bool { return c.Text != c.before }

// readFile takes a missing file for an empty one.
func readFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

// newChange edits a file's text as lines that all end in a line feed, and gives the result the file's own habits.
func newChange(path string, read func(string) (string, error), edit func(*document)) (Change, error) {
	before, err := read(path)
	c := Change{Path: path, Text: before, before: before}
	if err != nil {
		return c, err
	}
	if strings.HasPrefix(before, "\xff\xfe") || strings.HasPrefix(before, "\xfe\xff") {
		return c, fmt.Errorf("%s is in UTF-16; save it as UTF-8", path)
	}
	text, restore := normalize(before)
	var format syntax = jsonc{}
	if filepath.Ext(path) == ".toml" {
		format = toml{}
	}
	d := newDocument(format, text)
	if edit(d); d.err != nil {
		return c, fmt.Errorf("%s: %w; nothing was changed, so correct the file, or merge the output of --print yourself", path, d.err)
	}
	if d.text != text {
		c.Text = restore(d.text)
	}
	return c, nil
}

func normalize(original string) (text string, restore func(string) string) {
	text, marked := strings.CutPrefix(original, byteOrderMark)
	crlf := strings.Contains(text, "\r\n") && strings.Count(text, "\r\n") == strings.Count(text, "\n")
	if crlf {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	unended := text != "" && !strings.HasSuffix(text, "\n")
	if unended {
		text += "\n"
	}
	return text, func(edited string) string {
		if unended {
			edited = strings.TrimSuffix(edited, "\n")
		}
		if crlf {
			edited = strings.ReplaceAll(edited, "\n", "\r\n")
		}
		if marked {
			edited = byteOrderMark + edited
		}
		return edited
	}
}

// Apply replaces the file in one step, and returns where it kept the old text, if there was any.
func (c Change) Apply() (backup string, err error) {
	if !c.Needed() {
		return "", nil
	}
	if c.whole && c.Text == "" {
		return "", removeSkill(c.Path)
	}
	target, err := followLinks(c.Path)
	if err != nil {
		return "", err
	}
	mode, err := prepare(target)
	if err != nil {
		return "", err
	}
	if c.before != "" && !c.whole {
		if backup, err = backUp(c.Path, c.before); err != nil {
			return "", err
		}
	}
	return backup, c.replace(target, mode)
}

// followLinks returns the file that a path ends at, which need not exist.
func followLinks(path string) (string, error) {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err != nil {
			return "", err
		}
		if path = target; !filepath.IsAbs(target) {
			path = filepath.Join(dir, target)
		}
	}
	return "", fmt.Errorf("%s: too many symbolic links", path)
}

// prepare makes the file's folder, and returns the mode that the file is to have.
func prepare(path string) (fs.FileMode, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0o600, os.MkdirAll(filepath.Dir(path), 0o755)
	case err != nil:
		return 0, err
	case info.Mode().Perm()&0o200 == 0:
		return 0, fmt.Errorf("%s is read-only; make it writable, or merge the output of --print yourself", path)
	}
	return info.Mode().Perm(), nil
}

// backUp never overwrites an earlier backup.
func backUp(path, text string) (string, error) {
	for n := 1; ; n++ {
		backup := fmt.Sprintf("%s.memweir-%d.bak", path, n)
		file, err := os.OpenFile(backup, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return "", err
		}
		return backup, fill(file, text)
	}
}

func fill(file *os.File, text string) error {
	_, err := file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}

func (c Change) replace(target string, mode fs.FileMode) error {
	file, err := os.CreateTemp(filepath.Dir(target), ".memweir-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(fill(file, c.Text), os.Chmod(file.Name(), mode)); err != nil {
		return err
	}
	// A running agent writes to the same file.
	if now, err := readFile(target); err != nil {
		return err
	} else if now != c.before {
		return fmt.Errorf("%s was changed by another program meanwhile; run the command again", c.Path)
	}
	return os.Rename(file.Name(), target)
}
