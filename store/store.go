// Package store is memweir's schema and write protocol, written once for every
// SQL back end. A back end only carries single statements: there is no Begin.
//
// Invariants:
//
//  1. Commits are serial. One planned at seq N lands as N+1 or not at all, because
//     the head check, the records and the receipts are one statement.
//  2. A write's receipt is part of its commit, and a key has one receipt per
//     generation. So a write lands once however often it is sent.
//  3. A missing receipt proves nothing until the same statement shows the head at
//     or past the attempted seq. Before that, the request may yet arrive.
//  4. Each record has a position in its generation: the number of bytes written
//     there before it. A rewritten record moves to the end, and none is removed
//     while a snapshot could hold it. So a range of positions is a page of bounded
//     size, and all that lies past a snapshot's Head.Size is its delta.
//  5. What is too big for one statement is staged under the one import lease, each row
//     with its marker, and has no position until one commit publishes it. Staging and
//     publishing test the lease inside the statement, by the database's clock.
//  6. The sweep first marks an import or a generation as killed, and deletes only rows of what is so marked.
//  7. Reads never write, create a file or set up a schema.
package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"
)

// A Conn carries statements to one database. It is safe for concurrent use.
type Conn interface {
	// Run executes one statement atomically and returns its rows as text, with ""
	// for NULL. It never sends a write twice. An error that is neither ErrRefused
	// nor ErrPassing leaves the outcome of a write unknown.
	Run(ctx context.Context, statement Statement) ([][]string, error)
	Close() error
}

// A Statement is one piece of SQL with its positional parameters. Its result columns
// have distinct names that are no numbers, since D1's engine goes by them.
type Statement struct {
	SQL   string
	Args  []string
	Write bool
}

// A Creator is a Conn whose database Init can bring into being.
type Creator interface {
	Create(ctx context.Context) error
}

// A Store is one database that holds memories.
type Store struct {
	conn       Conn
	readOnly   bool
	timeout    time.Duration
	requests   *atomic.Int64
	observer   Observer
	migrations []migration
}

// New returns the store behind conn. It sends nothing.
func New(conn Conn, readOnly bool) *Store {
	return &Store{conn: conn, readOnly: readOnly, timeout: DefaultTimeout, requests: new(atomic.Int64), observer: unobserved{}, migrations: migrations}
}

// ReadOnly reports whether every write is refused with ErrReadOnly.
func (s *Store) ReadOnly() bool { return s.readOnly }

// Requests counts the statements sent so far.
func (s *Store) Requests() int64 { return s.requests.Load() }

// Close releases the connection.
func (s *Store) Close() error { return s.conn.Close() }

func (s *Store) read(ctx context.Context, sql string, args ...any) ([][]string, error) {
	return s.run(ctx, Statement{SQL: sql, Args: asText(args)})
}

func (s *Store) write(ctx context.Context, sql string, args ...any) ([][]string, error) {
	if s.readOnly {
		return nil, ErrReadOnly
	}
	return s.run(ctx, Statement{SQL: sql, Args: asText(args), Write: true})
}

func (s *Store) run(ctx context.Context, statement Statement) ([][]string, error) {
	s.requests.Add(1)
	began := time.Now()
	rows, err := s.conn.Run(ctx, statement)
	s.observer.Ran(statement.Write, len(rows), time.Since(began), err)
	// These two quote a path, which must not pass for a message of the engine.
	if err == nil || errors.Is(err, ErrMissing) || errors.Is(err, ErrUnreadable) {
		return rows, err
	}
	for text, meaning := range engineMessages {
		if strings.Contains(err.Error(), text) {
			return nil, meaning
		}
	}
	if statement.Write && !errors.Is(err, ErrRefused) && !errors.Is(err, ErrPassing) {
		return nil, unansweredError{err}
	}
	return nil, err
}

func asText(args []any) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			texts[i] = text
		} else {
			texts[i] = fmt.Sprint(arg)
		}
	}
	return texts
}
