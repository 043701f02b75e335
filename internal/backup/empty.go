package backup

import (
	"errors"
	"fmt"
	"os"

	"github.com/memweir/memweir/internal/transfer"
)

// CheckEmpty says why an empty store should not be backed up in dir: its last backup
// there holds memories, or may do so. Retention would in time remove the only copies.
func CheckEmpty(dir, store string) error {
	last, err := Newest(dir, store)
	if errors.Is(err, ErrNone) {
		return nil
	} else if err != nil {
		return err
	}
	switch held, err := holdsMemories(last.Path); {
	case err != nil:
		return fmt.Errorf("it is empty, and its last backup %s cannot be read (%v)", last.Path, err) //nolint:errorlint // it is no fault in the user's input
	case held:
		return fmt.Errorf("it is empty, but its last backup %s is not", last.Path)
	}
	return nil
}

func holdsMemories(path string) (bool, error) {
	raw, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer raw.Close()
	file, err := transfer.Open(raw)
	if err != nil {
		return false, err
	}
	defer file.Close()
	if !file.Header().Native {
		return false, errors.New("it has no header")
	}
	records, err := readRecords(file)
	return len(records.Memories) > 0, err
}
