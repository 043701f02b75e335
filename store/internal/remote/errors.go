package remote

import (
	"fmt"
	"strings"

	"github.com/memweir/memweir/store"
)

// SQLError classes the failure of a statement by the SQLite result code that its text names.
func SQLError(text string) error {
	names := func(codes ...string) bool { return Mentions(text, codes...) }
	switch {
	case names("SQLITE_IOERR", "SQLITE_INTERRUPT", "SQLITE_INTERNAL"):
		return fmt.Errorf("the database failed: %s", text)
	case names("SQLITE_BUSY", "SQLITE_LOCKED", "database is locked", "database is busy"):
		return fmt.Errorf("%w: %s", store.ErrLocked, text)
	case names("SQLITE_CORRUPT", "SQLITE_NOTADB"):
		return fmt.Errorf("%w: %s", store.ErrDamaged, text)
	case names("SQLITE_FULL"):
		return fmt.Errorf("%w: %s", store.ErrDiskFull, text)
	case names("SQLITE_TOOBIG"):
		return fmt.Errorf("%w: %s", store.ErrTooLarge, text)
	}
	return fmt.Errorf("%w: %s", store.ErrRefused, text)
}

// StatusError classes a failure of which only the HTTP status is understood.
func StatusError(status int, text string) error {
	const requestTimeout, tooLarge = 408, 413
	switch {
	case status == tooLarge:
		return fmt.Errorf("%w: HTTP %d: %s", store.ErrTooLarge, status, text)
	case status/100 == 4 && status != requestTimeout:
		return fmt.Errorf("%w: HTTP %d: %s; check the store's URL", store.ErrRefused, status, text)
	}
	return fmt.Errorf("the database failed: HTTP %d: %s", status, text)
}

// Mentions reports whether text holds any of the phrases, in whatever case.
func Mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	for _, phrase := range phrases {
		if strings.Contains(text, strings.ToLower(phrase)) {
			return true
		}
	}
	return false
}
