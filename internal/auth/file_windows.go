package auth

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// openTrusted refuses links and devices. Windows has no mode bits: the access
// list that the file inherits from its directory is what keeps other users out.
func openTrusted(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|windows.O_FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.Mode()&fs.ModeSymlink != 0:
		err = errSymlink
	case !info.Mode().IsRegular():
		err = errNotRegular
	default:
		return file, nil
	}
	return nil, errors.Join(err, file.Close())
}

func checkParents(string) error { return nil }

// replace renames a file, waiting out a worker that has the target open for a reload.
func replace(from, to string) error {
	deadline := time.Now().Add(2 * time.Second)
	for {
		err := os.Rename(from, to)
		busy := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !busy || time.Now().After(deadline) {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}
