package store

import (
	"context"
	"regexp"
	"slices"
)

// An Inspectable is a Conn to a file, which its own reads could change.
type Inspectable interface {
	// Inspect returns a Conn to the same file that leaves the disk as it is.
	Inspect() FileConn
}

// A FileConn is a Conn that can check its file's pages.
type FileConn interface {
	Conn
	Integrity(ctx context.Context) (problems []string, err error)
}

// Inspection returns the store as one that cannot write, to be used and closed in place of s, which must be unused.
func (s *Store) Inspection() *Store {
	if file, ok := s.conn.(Inspectable); ok {
		return New(file.Inspect(), true)
	}
	return New(s.conn, true)
}

// File returns the file under an Inspection. A remote store has none.
func (s *Store) File() (FileConn, bool) {
	file, ok := s.conn.(FileConn)
	return file, ok
}

var schemaObject = regexp.MustCompile(`IF NOT EXISTS (\w+)`)

// MissingSchema names the tables, indexes and triggers that the database lacks.
func (s *Store) MissingSchema(ctx context.Context) (missing []string, err error) {
	rows, err := s.retryRead(ctx, s.requestRetries(), `SELECT name FROM sqlite_master`)
	if err != nil {
		return nil, err
	}
	present := slices.Concat(rows...)
	for _, statement := range schema {
		if name := schemaObject.FindStringSubmatch(statement)[1]; !slices.Contains(present, name) {
			missing = append(missing, name)
		}
	}
	return missing, nil
}
