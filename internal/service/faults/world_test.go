package faults

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// A world is a real database, used from a bubble in which the workers' clock stands still for statements.
type world struct {
	store.Conn
	t *testing.T
}

// inWorld runs test on a new store.
func inWorld(t *testing.T, backEnd string, test func(world)) {
	storetest.InBubble(t, storetest.Database(t, backEnd), func(t *testing.T, conn store.Conn) { test(world{conn, t}) })
}

func (w world) worker() worker { return w.workerWith(small) }

// workerWith gives a worker whose leases last until expireLeases.
func (w world) workerWith(embedder seeded) worker {
	return newWorker(w.t, w, host.Options{Embedder: embedder, StoreTimeout: 200 * time.Millisecond, ImportLease: time.Hour})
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
		lines = append(lines, fmt.Sprintf("memory %q %v %s", m.Content, m.State(), m.Metadata.Text("document_attachment")))
		for _, image := range m.Images {
			lines = append(lines, fmt.Sprintf("image %q %s", m.Content, image.SHA256))
		}
	}
	for _, a := range records.Attachments {
		lines = append(lines, fmt.Sprintf("attachment %q %x", text[a.ID], sha256.Sum256(a.Data)))
	}
	for _, v := range records.Vectors {
		lines = append(lines, fmt.Sprintf("vector %q %v", text[v.ID], v.Embedding))
	}
	for _, l := range records.Links {
		lines = append(lines, fmt.Sprintf("link %q %v %q %t", text[l.From], l.Type, text[l.To], l.Removed()))
	}
	for _, d := range records.Decisions {
		lines = append(lines, fmt.Sprintf("decision %q %q", text[d.New], text[d.Old]))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// sweep removes every import without a live lease, however young.
func (w worker) sweep() api.Swept {
	w.t.Helper()
	swept, err := api.Sweep.Call(w.t.Context(), w.As(admin, name), api.SweepRequest{ImportAgeSeconds: new(0)})
	check(w.t, err)
	return swept
}
