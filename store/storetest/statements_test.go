package storetest_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

func expect(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got error %v, want %v", err, want)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func facts(from, to int64) (records memory.Records) {
	for id := from; id <= to; id++ {
		records.Memories = append(records.Memories, &memory.Memory{ID: id, Content: fmt.Sprint("fact ", id)})
		records.Vectors = append(records.Vectors, memory.Vector{ID: id, Model: "old", Embedding: [][]int16{{1}}})
	}
	return records
}

// A tour takes a store through every statement that package store has.
type tour struct {
	*testing.T
	st *store.Store
}

func (t tour) head() store.Head {
	head, err := t.st.Head(t.Context())
	expect(t.T, err, nil)
	return head
}

func (t tour) commit(change store.Change, key string) error {
	commit := store.NewCommit(t.head())
	expect(t.T, commit.Add(change, store.Receipt{Key: key}), nil)
	return t.st.Commit(t.Context(), commit)
}

func (t tour) write(change store.Change) {
	t.Helper()
	expect(t.T, t.commit(change, uuid.NewString()), nil)
}

func (t tour) stage(strategy store.Strategy, records memory.Records) *store.Import {
	im, err := t.st.BeginImport(t.Context(), strategy, time.Minute)
	expect(t.T, err, nil)
	t.Cleanup(im.Published)
	expect(t.T, errors.Join(im.Stage(t.Context(), records), im.Flush(t.Context())), nil)
	return im
}

func (t tour) holds(memories int) {
	t.Helper()
	_, records, err := t.st.Dump(t.Context(), true)
	expect(t.T, err, nil)
	equal(t.T, len(records.Memories), memories)
	problems, err := t.st.Check(t.Context())
	expect(t.T, err, nil)
	equal(t.T, strings.Join(problems, "; "), "")
}

func (t tour) run() {
	t.appendAndKill()
	t.replaceAndUndo()
	t.switchModel()
}

func (t tour) appendAndKill() {
	expect(t.T, t.commit(store.Change{Records: facts(1, 3)}, "first"), nil)
	expect(t.T, t.commit(store.Change{}, "first"), store.ErrRepeatedKey)
	im := t.stage(store.Append, facts(4, 6))
	_, err := t.st.BeginImport(t.Context(), store.Merge, time.Minute)
	expect(t.T, err, store.ErrImportInProgress)
	t.holds(3)
	t.write(store.Change{Publish: im})
	expect(t.T, im.End(t.Context()), nil)

	dead := t.stage(store.Append, facts(7, 8))
	expect(t.T, dead.End(t.Context()), nil)
	expect(t.T, t.commit(store.Change{Publish: dead}, "late"), store.ErrLeaseLost)
	expect(t.T, errors.Join(dead.Stage(t.Context(), facts(9, 9)), dead.Flush(t.Context())), store.ErrLeaseLost)
	imports, err := t.st.Imports(t.Context())
	expect(t.T, err, nil)
	equal(t.T, imports[0].State+" "+imports[1].State, "killed published")
	t.sweeps(store.Swept{Imports: 1, Rows: 4})
	t.holds(6)
}

func (t tour) sweeps(want store.Swept) {
	t.Helper()
	swept, err := t.st.Sweep(t.Context(), 0, 0)
	expect(t.T, err, nil)
	equal(t.T, swept, want)
}

func (t tour) replaceAndUndo() {
	im := t.stage(store.Replace, facts(20, 21))
	expect(t.T, t.commit(store.Change{}, "meanwhile"), store.ErrReplaceInProgress)
	t.write(store.Change{Publish: im})
	t.holds(2)
	generations, err := t.st.Generations(t.Context())
	expect(t.T, err, nil)
	t.write(store.Change{Undo: &generations[0]})
	t.sweeps(store.Swept{Generations: 1, Rows: 5})
	t.holds(6)
}

func (t tour) switchModel() {
	t.write(store.Change{Records: memory.Records{
		Vectors:   []memory.Vector{{ID: 1, Model: "new", Embedding: [][]int16{{2}}}},
		Decisions: []memory.Decision{{New: 2, Old: 1}},
	}})
	t.write(store.Change{Model: "new"})
	expect(t.T, t.st.DropOtherVectors(t.Context(), t.head()), nil)
	for model, want := range map[string]int{"old": 0, "new": 1} {
		_, ids, _, err := t.st.VectorIDs(t.Context(), model)
		expect(t.T, err, nil)
		equal(t.T, len(ids), want)
	}
	history, err := t.st.History(t.Context(), t.head(), []int64{1})
	expect(t.T, err, nil)
	equal(t.T, len(history.Decisions), 1)
}

func TestEveryEngineRunsTheStatementsWithoutScanning(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, conn := storetest.Init(t, location)
		var seen sync.Map
		conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
			if !strings.HasSuffix(statement.SQL, "AS broken") { // the invariant check is meant to read everything
				seen.Store(statement.SQL, statement)
			}
			return storetest.None
		})
		tour{t, st}.run()
		conn.Follow(nil)
		for _, statement := range seen.Range {
			checkPlan(t, conn, statement.(store.Statement))
		}
		for _, statement := range commitTriggerSteps(t, conn) {
			checkPlan(t, conn, statement)
		}
	})
}

// commitTriggerSteps returns the trigger's statements with parameters for NEW, since no plan shows a trigger's inside.
func commitTriggerSteps(t *testing.T, conn store.Conn) (steps []store.Statement) {
	rows, err := conn.Run(t.Context(), store.Statement{SQL: `SELECT sql FROM sqlite_master WHERE name = 'memweir_commit'`})
	expect(t, err, nil)
	_, body, _ := strings.Cut(rows[0][0], "BEGIN")
	body = regexp.MustCompile(`(?i)RAISE ?\([^)]*\)`).ReplaceAllString(body, "1")
	for sql := range strings.SplitSeq(regexp.MustCompile(`(?i)\bNEW\.\w+`).ReplaceAllString(body, "?1"), ";") {
		if strings.Contains(sql, "?1") {
			steps = append(steps, store.Statement{SQL: sql, Args: []string{"[]"}})
		}
	}
	if len(steps) == 0 {
		t.Fatalf("no steps in %s", rows[0][0])
	}
	return steps
}

var (
	growingTableScan = regexp.MustCompile(`SCAN (r|memweir_records|memweir_receipts)\b`)
	wholeReceiptKey  = regexp.MustCompile(`memweir_receipts_by_key \(generation=\? AND write_key=\?\)`)
)

func checkPlan(t *testing.T, conn store.Conn, statement store.Statement) {
	statement.SQL = "EXPLAIN QUERY PLAN " + statement.SQL
	rows, err := conn.Run(t.Context(), statement)
	expect(t, err, nil)
	plan := strings.ReplaceAll(fmt.Sprint(rows), "r VIRTUAL TABLE", "json_each")
	if growingTableScan.MatchString(plan) || strings.Contains(statement.SQL, "r.write_key =") && !wholeReceiptKey.MatchString(plan) {
		t.Errorf("%s\nreads more than it needs: %s", statement.SQL, plan)
	}
}

func TestEveryEngineRenewsAndExpiresALeaseByItsOwnClock(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, conn := storetest.Init(t, location)
		heartbeats := make(chan store.Statement, 100)
		conn.Follow(func(n int, statement store.Statement) storetest.Fault {
			switch n {
			case 1:
				return storetest.LoseReply // so that the lease is found again by its id
			case 2, 3:
				return storetest.None
			}
			heartbeats <- statement
			return storetest.LoseRequest
		})
		im, err := st.BeginImport(t.Context(), store.Append, 400*time.Millisecond)
		expect(t, err, nil)
		heartbeat := <-heartbeats
		im.Published()
		conn.Follow(nil)

		// From here the test sets the terms, so that a slow machine changes nothing.
		_, err = conn.Run(t.Context(), store.Statement{SQL: `UPDATE memweir_imports SET expires_at = expires_at + 3600000`, Write: true})
		expect(t, err, nil)
		tour{t, st}.sweeps(store.Swept{})
		heartbeat.Args[1] = "0"
		for _, renewed := range []int{1, 0} {
			rows, err := conn.Run(t.Context(), heartbeat)
			expect(t, err, nil)
			equal(t, len(rows), renewed)
		}
		tour{t, st}.sweeps(store.Swept{Imports: 1})
	})
}
