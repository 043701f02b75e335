package sqlite

import (
	"errors"
	"fmt"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/memweir/memweir/store"
)

// classify wraps an error of SQLite's in the store error that says what it means.
func classify(err error) error {
	var meaning error
	switch resultCode(err) {
	case codes.SQLITE_OK, codes.SQLITE_IOERR, codes.SQLITE_INTERRUPT:
		return err // not SQLite's, or the outcome is unknown
	case codes.SQLITE_BUSY, codes.SQLITE_LOCKED, codes.SQLITE_PROTOCOL:
		meaning = store.ErrLocked
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		meaning = store.ErrDamaged
	case codes.SQLITE_CANTOPEN, codes.SQLITE_PERM:
		meaning = store.ErrUnreadable
	default:
		meaning = store.ErrRefused
	}
	return fmt.Errorf("%w: %w", meaning, err)
}

// resultCode returns SQLite's primary result code, which is SQLITE_OK for any other error.
func resultCode(err error) int {
	return extendedCode(err) & 0xff
}

func extendedCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return codes.SQLITE_OK
}
