package faults

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// A world is a real database, used from a synctest bubble. Statements run outside the
// bubble, so the workers' clock stands still for them: an outage takes no time to wait
// out, and a slow machine causes no timeout.
type world struct {
	t          *testing.T
	statements chan store.Statement
	replies    chan reply
}

type reply struct {
	rows [][]string
	err  error
}

// inWorld runs test on a new store.
func inWorld(t *testing.T, backEnd string, test func(world)) {
	_, conn := storetest.Init(t, storetest.Database(t, backEnd))
	statements, replies := make(chan store.Statement), make(chan reply)
	defer close(statements)
	go func() {
		for statement := range statements {
			rows, err := conn.Run(t.Context(), statement)
			replies <- reply{rows, err}
		}
	}()
	synctest.Test(t, func(t *testing.T) { test(world{t, statements, replies}) })
}

func (w world) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w.statements <- statement
	r := <-w.replies
	return r.rows, r.err
}

func (world) Close() error { return nil }

func (w world) worker() worker { return w.workerWith(small) }

// workerWith gives a worker whose leases last until expireLeases.
func (w world) workerWith(embedder seeded) worker {
	return newWorker(w.t, w, service.Options{Embedder: embedder, Patience: 200 * time.Millisecond, ImportLease: time.Hour})
}

// expireLeases stands for the passing of a lease's term on the database's clock.
func (w world) expireLeases() {
	_, err := w.Run(w.t.Context(), store.Statement{SQL: `UPDATE memweir_imports SET expires_at = 1 WHERE state = 'open'`, Write: true})
	check(w.t, err)
}

// rows counts the records, visible or not.
func (w world) rows() string {
	rows, err := w.Run(w.t.Context(), store.Statement{SQL: `SELECT count(*) AS records FROM memweir_records`})
	check(w.t, err)
	return rows[0][0]
}

// view describes all that a fresh reader sees. It leaves out ids, which a failed import uses up, and times.
func (w world) view() string {
	head, records, err := store.New(w, false).Dump(w.t.Context(), true)
	check(w.t, err)
	text, lines := map[int64]string{}, []string{"model " + head.Model}
	for _, m := range records.Memories {
		text[m.ID] = m.Content
		lines = append(lines, fmt.Sprintf("memory %q %v", m.Content, m.State()))
	}
	for _, v := range records.Vectors {
		lines = append(lines, fmt.Sprintf("vector %q %v", text[v.ID], v.Embedding))
	}
	for _, l := range records.Links {
		lines = append(lines, fmt.Sprintf("link %q %v %q", text[l.From], l.Type, text[l.To]))
	}
	for _, d := range records.Decisions {
		lines = append(lines, fmt.Sprintf("decision %q %q", text[d.New], text[d.Old]))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// sweep removes every import without a live lease, however young.
func (w worker) sweep() store.Swept {
	w.t.Helper()
	swept, err := w.Sweep(w.t.Context(), admin, name, service.SweepRequest{ImportAge: new(time.Duration(0))})
	check(w.t, err)
	return swept
}
