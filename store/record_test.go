package store_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

var (
	awkward = rapid.SampledFrom([]string{"\x00", `"`, `'`, `\`, `\u0000`, "😀", "𠜎", "\u2028", "\r\n", "<&>", "?1", "null", "[1]", "007", "1e3"})
	texts   = rapid.Map(rapid.SliceOfN(rapid.OneOf(awkward, rapid.StringN(0, 8, -1)), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	lists   = rapid.SliceOfN(texts, 0, 2)
	ids     = rapid.OneOf(rapid.Int64Range(1, 4), rapid.Int64Range(1, memory.MaxID-1))
	times   = rapid.Map(rapid.Int64Range(0, 1<<52), func(micros int64) time.Time { return time.UnixMicro(micros).UTC() })
	numbers = rapid.SampledFrom([]json.Number{"9007199254740993", "-123456789012345678901234567890", "1.10", "1e400", "-0"})
)

func drawMemory(t *rapid.T) *memory.Memory {
	metadata, err := memory.NewMetadata(rapid.MapOfN(texts, rapid.OneOf(texts.AsAny(), numbers.AsAny(), lists.AsAny()), 0, 3).Draw(t, "metadata"))
	is(t, err, nil)
	return &memory.Memory{
		ID: ids.Draw(t, "id"), Content: texts.Draw(t, "content"), Project: texts.Draw(t, "project"),
		Source: texts.Draw(t, "source"), Author: texts.Draw(t, "author"), CreatedAt: times.Draw(t, "created"),
		Labels: memory.Labels{Tags: lists.Draw(t, "tags"), Metadata: metadata}, Revision: rapid.IntRange(0, 3).Draw(t, "revision"),
		Access: memory.Access{Owner: texts.Draw(t, "owner"), Readers: lists.Draw(t, "readers"), Writers: lists.Draw(t, "writers"), Subjects: lists.Draw(t, "subjects")},
	}
}

func drawState(t *rapid.T) memory.StateChange {
	return memory.StateChange{ID: ids.Draw(t, "id"), Retirements: some(t, func(t *rapid.T) memory.Retirement {
		return memory.Retirement{State: memory.Superseded, At: times.Draw(t, "at"), By: texts.Draw(t, "by"), Reason: texts.Draw(t, "reason"),
			Successor: ids.Draw(t, "successor"), UndoneAt: times.Draw(t, "undone"), UndoneBy: texts.Draw(t, "undoer")}
	})}
}

func drawVector(t *rapid.T) memory.Vector {
	dim := rapid.IntRange(1, 5).Draw(t, "dimension")
	return memory.Vector{ID: ids.Draw(t, "id"), Model: "a/'model'", Embedding: rapid.SliceOfN(rapid.SliceOfN(rapid.Int16(), dim, dim), 0, 3).Draw(t, "windows")}
}

func drawLink(t *rapid.T) memory.Link {
	return memory.Link{From: ids.Draw(t, "from"), To: ids.Draw(t, "to"), CreatedAt: times.Draw(t, "created"), Reason: texts.Draw(t, "reason"),
		Type:      rapid.SampledFrom([]memory.LinkType{memory.LinkSupersedes, memory.LinkRelatedTo}).Draw(t, "type"),
		RemovedAt: rapid.OneOf(times, rapid.Just(time.Time{})).Draw(t, "removed")}
}

func drawDecision(t *rapid.T) memory.Decision {
	return memory.Decision{New: ids.Draw(t, "new"), Old: ids.Draw(t, "old"), NewRevision: 1, OldRevision: 2, At: times.Draw(t, "at"),
		Caller: texts.Draw(t, "caller"), Context: texts.Draw(t, "context"), Cosine: rapid.Ptr(rapid.Float64Range(-1, 1), true).Draw(t, "cosine"),
		Gates: []memory.GateVerdict{{Gate: "type", Verdict: "allow", Reason: texts.Draw(t, "why")}}, Outcome: memory.OutcomeKept, Reason: texts.Draw(t, "reason")}
}

func some[T any](t *rapid.T, draw func(*rapid.T) T) []T {
	return rapid.SliceOfN(rapid.Custom(draw), 0, 3).Draw(t, "list")
}

func TestEveryRecordRoundTripsByDeltaAndByFullLoad(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		storetest.BreaksInvariants(t)
		base, all := head(t, st), contents{}
		rapid.Check(t, func(rt *rapid.T) {
			records := memory.Records{Memories: some(rt, drawMemory), States: some(rt, drawState),
				Vectors: some(rt, drawVector), Links: some(rt, drawLink), Decisions: some(rt, drawDecision)}
			receipt := store.Receipt{Key: uuid.NewString(), Caller: texts.Draw(rt, "caller"), RequestHash: "00123", Response: texts.Draw(rt, "response")}
			commit, since, delta := store.NewCommit(base), base, contents{}
			is(rt, commit.Add(store.Change{Records: records}, receipt), nil)
			// The last receipt is the mark, which needs a response that is JSON.
			is(rt, commit.Add(store.Change{}, store.Receipt{Key: uuid.NewString(), Response: store.Salted("{}")}), nil)
			conn.Follow(nil)
			is(rt, st.Commit(t.Context(), commit), nil)
			base = commit.Head()
			all.Add(records)

			loaded, err := st.Load(t.Context(), store.LoadRequest{Since: since, Keys: []string{receipt.Key, "absent"}, Everything: true}, delta)
			is(rt, err, nil)
			same(rt, state{loaded, delta}, state{store.Loaded{Head: base, Receipts: map[string]store.Receipt{receipt.Key: receipt}}, holding(records)})
			requests, _ := conn.Counts()
			same(rt, requests, 2)
		})
		same(t, load(t, st).Contents, all)
	})
}

func TestDecisionsAreFoundByEitherMemoryOnceAndOldestFirst(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, _ *storetest.Conn) {
		storetest.BreaksInvariants(t)
		decisions := []memory.Decision{
			{New: 150, Old: 2, At: time.Unix(1, 0), Context: "why"}, {New: 2, Old: 1, At: time.Unix(2, 0)}, {New: 300, Old: 301, At: time.Unix(3, 0)},
		}
		write(t, st, memory.Records{Decisions: decisions})
		many := make([]int64, 200)
		for i := range many {
			many[i] = int64(i + 1)
		}
		for _, about := range [][]int64{{2}, many} {
			got, err := st.History(t.Context(), head(t, st), about)
			is(t, err, nil)
			same(t, got.Decisions, decisions[:2])
		}
	})
}

func TestUnreadableRecordIsReportedAsDamage(t *testing.T) {
	eachStore(t, func(t *testing.T, st *store.Store, conn *storetest.Conn) {
		write(t, st, fact(1, "whole"))
		for _, damage := range []string{`body = '{'`, `kind = 'vector', body = '3:AAAA'`, `kind = 'other'`} {
			exec(t, conn, `UPDATE memweir_records SET `+damage)
			_, err := st.Load(t.Context(), store.LoadRequest{Everything: true}, contents{})
			is(t, err, store.ErrDamaged)
		}
	})
}
