package filesync

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/transfer"
)

// maxFileBytes leaves room for a document in UTF-32, with its byte order mark.
const maxFileBytes = 4*api.MaxDocumentBytes + 4

var (
	errNotRegular = errors.New("it is not a regular file")
	errTooLarge   = fmt.Errorf("it is larger than a document's limit of %d KiB; split it, or ignore it", api.MaxDocumentBytes>>10)
)

// A tree is what a walk found. Its paths are absolute.
type tree struct {
	files  []string         // of Markdown
	links  []string         // to Markdown files and to folders
	unread map[string]error // folders, and links that lead to no file

	visit func(dir string)
}

// walk reads a directory, given the rules of its parent. It follows no link, and so meets no loop.
func (t *tree) walk(dir string, above rules) {
	if t.visit != nil {
		t.visit(dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.unread[dir] = err
		return
	}
	rules, err := above.enter(dir)
	if err != nil {
		t.unread[dir] = err
		return
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case isHidden(path) || rules.ignore(path, entry.IsDir()):
		case entry.IsDir():
			t.walk(path, rules)
		case entry.Type()&fs.ModeSymlink != 0:
			t.addLink(path)
		case isMarkdown(path):
			t.files = append(t.files, path)
		}
	}
}

// addLink records a link that the user may have expected to be followed.
func (t *tree) addLink(path string) {
	switch target, err := os.Stat(path); {
	case !isMarkdown(path):
		if err == nil && target.IsDir() {
			t.links = append(t.links, path)
		}
	case err != nil:
		t.unread[path] = fmt.Errorf("it is a broken link: %s", cause(err))
	case !target.Mode().IsRegular():
		t.unread[path] = errNotRegular
	default:
		t.links = append(t.links, path)
	}
}

// mayHold reports whether a file lies where the walk could not look.
func (t *tree) mayHold(path string) bool {
	for unread := range t.unread {
		if _, inside := below(unread, path); inside {
			return true
		}
	}
	return false
}

// descend returns the rules of a path's parent, and whether a walk of root would get to the path if it existed.
func descend(root, path string, isDir bool) (r rules, reached bool, err error) {
	if _, inside := below(root, path); !inside {
		return nil, false, nil
	}
	if r, _, err = rulesAbove(root, true); err != nil {
		return nil, false, err
	}
	for _, next := range descent(root, path) {
		if r, err = r.enter(filepath.Dir(next)); err != nil {
			return nil, false, err
		}
		if isHidden(next) || isLink(next) || r.ignore(next, isDir || next != path) {
			return nil, false, nil
		}
	}
	return r, true, nil
}

// reaches is descend for those who take rules that cannot be read as a no.
func reaches(root, path string, isDir bool) bool {
	_, reached, _ := descend(root, path, isDir)
	return reached
}

func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func isMarkdown(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".md" || extension == ".markdown"
}

// readText returns a file's text as a document has it.
func readText(path string) (string, error) {
	data, err := readFile(path)
	if err != nil {
		return "", err
	}
	text, err := transfer.DocumentText(data)
	if err == nil && len(text) > api.MaxDocumentBytes {
		return "", errTooLarge
	}
	return text, err
}

// readFile opens no pipe or device, which could make it wait for ever.
func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

// cause is an error's text without the path, which a report gives beside it.
func cause(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err.Error()
	}
	return strings.TrimPrefix(err.Error(), "file: ")
}
