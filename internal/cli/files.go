package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/tempfile"
	"github.com/memweir/memweir/internal/terminal"
	"github.com/memweir/memweir/internal/transfer"
)

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readFile reads a file that the user named, unless it has more bytes than the limit.
func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, usageError{err}
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, usageError{err}
	}
	if int64(len(data)) > limit {
		return nil, memory.Invalid(path, "is over the limit of %s", byteSize(int(limit)))
	}
	return data, nil
}

// readInput returns a file's text, which may have up to most bytes. It takes "-" for stdin.
func readInput(ctx context.Context, path string, stdin io.Reader, most int) (string, error) {
	source := stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", usageError{err}
		}
		defer file.Close()
		source = file
	}
	data, err := readAll(ctx, io.LimitReader(source, int64(most)+1))
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", usageError{err}
	case len(data) > most:
		return "", usageError{fmt.Errorf("%s is over %d MiB; apply its rows in parts", path, most>>20)}
	}
	return data, nil
}

// readAll gives up when ctx ends, which a read from a terminal would not notice.
func readAll(ctx context.Context, r io.Reader) (string, error) {
	var text strings.Builder
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(&text, r)
		done <- err
	}()
	select {
	case err := <-done:
		return text.String(), err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// tooDeep protects the parser's stack. The bound is loose, as it counts the brackets in texts too.
func tooDeep(text []byte) bool {
	depth := 0
	return bytes.ContainsFunc(text, func(r rune) bool {
		switch r {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(0, depth-1)
		}
		return depth > 100_000
	})
}

// writeIndented writes JSON for a person. It escapes what a terminal would act on, since the file is read in one.
func writeIndented(w io.Writer, value any) error {
	compact, err := memory.EncodeJSON(value)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := json.Indent(&text, []byte(terminal.JSON(string(compact))+"\n"), "", "  "); err != nil {
		return err
	}
	_, err = text.WriteTo(w)
	return err
}

// writeFile follows a symbolic link, and writes into a device or a pipe instead of replacing it.
func writeFile(path string, write func(io.Writer) error) error {
	switch info, err := os.Stat(path); {
	case err != nil:
		return writeAtomically(path, write)
	case info.IsDir():
		return usageError{fmt.Errorf("%s is a directory; name a file in it", path)}
	case !info.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(file), file.Close())
	case transfer.IsSQLite(path):
		return usageError{fmt.Errorf("%s is a SQLite database, which this would destroy; name another file", path)}
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return writeAtomically(target, write)
}

// writeAtomically leaves either the old file or the whole new one, which only its owner can read.
func writeAtomically(path string, write func(io.Writer) error) error {
	temp, err := tempfile.Create(filepath.Dir(path), ".memweir-export-")
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return usageError{fmt.Errorf("cannot write %s: %w", path, failure.Err)}
	} else if err != nil {
		return err
	}
	defer temp.Discard()
	if err := write(temp); err != nil {
		return err
	}
	return temp.Publish(path)
}
