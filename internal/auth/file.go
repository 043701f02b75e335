package auth

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

const maxFileBytes = 1 << 20

var (
	errNotRegular = errors.New("it is not a regular file")
	errSymlink    = errors.New("it is a symbolic link; give the path of the file itself")
	errTooLarge   = errors.New("the limit is 1 MiB; remove the tokens that are no longer used")
)

// load returns the file's entries, if it is safe to trust.
func load(path string) ([]record, error) {
	data, err := read(path)
	if err != nil {
		return nil, err
	}
	records, err := parse(data)
	return records, inFile(path, err)
}

func read(path string) ([]byte, error) {
	file, err := openTrusted(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w; `memweir token create` makes it", fs.ErrNotExist)
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		err = errTooLarge
	}
	return data, inFile(path, err)
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("tokens file %s: %w", path, err)
}

// writePrivate replaces a file atomically and durably, with mode 0600. The caller
// holds the lock, so one temporary name serves, and a killed writer's leftover is removed.
func writePrivate(path string, data []byte) error {
	temporary := path + ".memweir-tmp"
	if err := os.Remove(temporary); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temporary) }() // gone already, unless a step failed
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return replace(temporary, path)
}
