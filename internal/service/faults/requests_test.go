package faults

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// The bounds hold for statedSize. A quick run takes a fifth of the size, and of the bounds.
const statedSize = 10_000

var storeSize = map[bool]int{true: statedSize, false: statedSize / 5}[long]

func scaled(bound int) int { return bound * storeSize / statedSize }

var fullSize = seeded{"seeded", 384}

// A meter counts what all of its workers send to one database.
type meter struct {
	t        *testing.T
	location string
	proxy    *storetest.Proxy // nil on SQLite
	conns    []*storetest.Conn
}

func newMeter(t *testing.T, backEnd string) *meter {
	m := &meter{t: t, location: storetest.Database(t, backEnd)}
	if storetest.Init(t, m.location); backEnd != "sqlite" {
		m.proxy = storetest.ProxyOf(t, m.location)
	}
	return m
}

func (m *meter) worker(embedder seeded, maxStaleness time.Duration) worker {
	w := newWorker(m.t, connect(m.t, m.location), host.Options{
		Embedder: embedder, StoreTimeout: time.Minute, Stores: []host.StoreOptions{{MaxStaleness: maxStaleness}}})
	m.conns = append(m.conns, w.conn)
	return w
}

func (m *meter) total() (traffic storetest.Traffic) {
	if m.proxy != nil {
		return m.proxy.Counts()
	}
	for _, conn := range m.conns {
		requests, _ := conn.Counts()
		traffic.Requests += requests
	}
	return traffic
}

// atMost fails the test if do sends more requests. It returns the rows that D1 read.
func (m *meter) atMost(limit int, what string, do func()) (rowsRead int) {
	m.t.Helper()
	before := m.total()
	do()
	after := m.total()
	requests, rowsRead := after.Requests-before.Requests, after.RowsRead-before.RowsRead
	m.t.Logf("%s: %d requests, %d rows read, %d written", what, requests, rowsRead, after.RowsWritten-before.RowsWritten)
	if requests > limit {
		m.t.Errorf("%s took %d requests, want at most %d", what, requests, limit)
	}
	return rowsRead
}

func (w worker) wantFound(fact string) {
	w.t.Helper()
	found, err := api.Search.Call(w.t.Context(), w.As(admin, name), api.SearchRequest{Query: fact, Limit: 1})
	check(w.t, err)
	if len(found.Results) != 1 || found.Results[0].Content != fact || found.Unscored != 0 {
		w.t.Errorf("a search for %q gave %+v", fact, found)
	}
}

func (w worker) wantTotal(want int) {
	w.t.Helper()
	if page, err := api.List.Call(w.t.Context(), w.As(admin, name), api.ListRequest{Limit: 1}); err != nil || page.Total != want {
		w.t.Errorf("the store holds %d memories, %v; want %d", page.Total, err, want)
	}
}

func TestRequestsOnALargeStore(t *testing.T) {
	t.Parallel()
	onD1(t, func(t *testing.T, backEnd string) {
		m, facts := newMeter(t, backEnd), numbered(1, storeSize)
		writer, reader, relaxed := m.worker(fullSize, 0), m.worker(fullSize, 0), m.worker(fullSize, time.Hour)
		m.atMost(scaled(80), "import", func() { writer.mustImport(store.Append, facts...) })
		m.atMost(scaled(15), "cold load", func() { reader.wantFound(facts[0]) })
		reader.wantTotal(storeSize)

		search := func(w worker) func() { return func() { w.wantFound(facts[storeSize-1]) } }
		get := func(w worker) func() {
			return func() {
				_, err := api.Get.Call(t.Context(), w.As(admin, name), api.GetRequest{ID: int64(storeSize)})
				check(t, err)
			}
		}
		if rows := max(m.atMost(1, "warm search", search(reader)), m.atMost(1, "warm get", get(reader))); rows >= 10 || backEnd == "d1" && rows == 0 {
			t.Errorf("a warm read was counted at %d rows, want 1 to 9", rows)
		}
		relaxed.wantTotal(storeSize)
		m.atMost(0, "search within the staleness bound", search(relaxed))
		m.atMost(0, "get within the staleness bound", get(relaxed))

		writer.wantTotal(storeSize)
		more := numbered(storeSize+1, 20)
		m.atMost(2, "absorb of 20 facts", func() { writer.remember("", more...) })
		m.atMost(1, "search after another worker's absorb", func() { reader.wantFound(more[19]) })
		m.atMost(2, "absorb of 1 fact", func() { writer.remember("", keyFact) })

		workers := []worker{writer, reader, relaxed, m.worker(fullSize, 0)}
		workers[3].wantTotal(storeSize + 21)
		m.atMost(scaled(2000), fmt.Sprint(scaled(1000), " absorbs from 32 clients on 4 workers"), func() { contend(t, workers, 32, scaled(1000)) })
		reader.wantTotal(storeSize + 21 + scaled(1000))
		reader.wantSound()
	})
}

// contend has each client send its share of the absorbs to one worker, back to back.
func contend(t *testing.T, workers []worker, clients, absorbs int) {
	var group sync.WaitGroup
	waits := make([]time.Duration, absorbs)
	for client := range clients {
		group.Go(func() {
			for n := client; n < absorbs; n += clients {
				began := time.Now()
				if _, err := workers[client%len(workers)].absorb(fmt.Sprint("key-", n), "", fmt.Sprint("Ticket ", n, " was closed")); err != nil {
					t.Errorf("absorb %d: %v", n, err)
				}
				waits[n] = time.Since(began)
			}
		})
	}
	group.Wait()
	slices.Sort(waits)
	t.Logf("an absorb took %v at the median, and %v at worst", waits[absorbs/2], waits[absorbs-1])
}

// Absorbs leave decisions and links between the memories, which make the store longer than an import would.
func TestColdLoadOfAStoreFilledByAbsorbs(t *testing.T) {
	size := statedSize / 10
	if long {
		size = statedSize
	}
	t.Parallel()
	m, facts := newMeter(t, "d1"), numbered(1, size)
	writer := m.worker(crowded, 0)
	for batch := range slices.Chunk(facts, api.MaxFacts) {
		writer.remember("", batch...)
	}
	reader := m.worker(crowded, 0)
	m.atMost(max(3, 15*size/statedSize), "cold load", func() { reader.wantTotal(size) })
	m.atMost(2, "absorb of 20 facts with five neighbours each", func() { writer.remember("", numbered(size+1, 20)...) })
}
