package transfer

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
)

var (
	anyText = rapid.StringN(0, 20, -1)
	anyName = rapid.StringN(1, 8, -1)
	anyTime = rapid.Map(rapid.Int64Range(-6e16, 25e16), func(micros int64) time.Time { return time.UnixMicro(micros).UTC() })
)

func drawMemory(t *rapid.T, id int64) *memory.Memory {
	metadata, _ := memory.NewMetadata(map[string]any{anyText.Draw(t, "key"): []any{anyText.Draw(t, "text"), rapid.Uint64().Draw(t, "number")}})
	m := &memory.Memory{
		ID: id, Content: "<x>" + anyText.Draw(t, "content"), Project: rapid.SampledFrom([]string{"", "web"}).Draw(t, "project"),
		Source: anyText.Draw(t, "source"), Author: anyText.Draw(t, "author"), CreatedAt: anyTime.Draw(t, "created"),
		Labels:   memory.Labels{Tags: rapid.SliceOfN(anyName, 0, 3).Draw(t, "tags"), Metadata: metadata},
		Revision: rapid.IntRange(0, 3).Draw(t, "revision"),
		Access:   memory.Access{Owner: anyText.Draw(t, "owner"), Readers: []string{"*", "a"}, Writers: []string{"b"}, Subjects: []string{anyName.Draw(t, "subject")}},
	}
	for _, state := range rapid.SliceOfN(rapid.SampledFrom([]memory.State{memory.Superseded, memory.Deleted, memory.Purged}), 0, 3).Draw(t, "states") {
		r := memory.Retirement{State: state, At: anyTime.Draw(t, "at"), By: anyText.Draw(t, "by"), Reason: anyText.Draw(t, "reason")}
		if state == memory.Superseded {
			r.Successor = memory.MaxID
		}
		if _, twice := m.InForce(state); twice || rapid.Bool().Draw(t, "undone") {
			r.UndoneAt, r.UndoneBy = anyTime.Draw(t, "undone at"), anyText.Draw(t, "undone by")
		}
		m.Retirements = m.With(r)
	}
	if m.State() == memory.Purged {
		m.Content = ""
	}
	return m
}

func drawRecords(t *rapid.T) (r memory.Records) {
	window := rapid.Map(rapid.SliceOfN(rapid.Float32Range(-1, 1), 4, 4), func(v []float32) []int16 { return vec.Quantize(append(v, 0.1)) })
	for i := range rapid.Int64Range(0, 4).Draw(t, "memories") {
		m := drawMemory(t, i+1)
		r.Memories = append(r.Memories, m)
		if windows := rapid.SliceOfN(window, 0, 2).Draw(t, "windows"); len(windows) > 0 && m.Content != "" {
			r.Vectors = append(r.Vectors, memory.Vector{ID: m.ID, Model: "m", Embedding: windows})
		}
		r.Links = append(r.Links, memory.Link{From: m.ID, To: memory.MaxID, Type: memory.LinkExtends,
			CreatedAt: m.CreatedAt, Reason: anyText.Draw(t, "reason"), RemovedAt: anyTime.Draw(t, "removed")})
		r.Decisions = append(r.Decisions, memory.Decision{New: m.ID, Old: memory.MaxID, NewRevision: m.Revision, OldRevision: 1,
			At: m.CreatedAt, Caller: m.Author, Context: m.Source, Cosine: rapid.Ptr(rapid.Float64Range(-1, 1), true).Draw(t, "cosine"),
			Gates: []memory.GateVerdict{{Gate: "g", Verdict: "v", Reason: m.Owner}}[:i%2], Outcome: memory.OutcomeKept, Reason: m.Owner})
	}
	return r
}

func exported(t interface{ Fatalf(string, ...any) }, nextID int64, r memory.Records) string {
	var out strings.Builder
	if err := Export(&out, nextID, r); err != nil {
		t.Fatalf("%v", err)
	}
	return out.String()
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want, nextID := drawRecords(t), rapid.Int64Range(1, memory.MaxID+1).Draw(t, "next id")
		text := exported(t, nextID, want)
		got := readValid(t, text)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
		if header, _, _ := read(text); !header.Native || exported(t, header.NextID, got) != text {
			t.Fatalf("under %+v the second export differs from\n%s", header, text)
		}
	})
}

func TestTheFormatStaysAsItIs(t *testing.T) {
	const text = `{"format":"memweir","version":1,"next_id":3,"records":1}
{"kind":"memory","id":2,"content":"a < b","project":"","tags":[],"metadata":{},"created_at":"2026-01-31T14:05:00Z",` +
		`"state":"active","superseded_by":null,"vector":{"model":"m","dimension":2,"base64":"/38AAA=="}}
`
	records := readValid(t, text)
	if got := exported(t, 3, records); got != text || records.Vectors[0].Embedding[0][0] != 32767 {
		t.Errorf("got %s from %v", got, records.Vectors)
	}
	records.Vectors[0].Embedding[0][0] = 0
	if again := readValid(t, exported(t, 3, records)); len(again.Vectors) != 0 {
		t.Errorf("a vector with no direction came back as %v", again.Vectors)
	}
}

// FuzzRead checks that a file is refused as invalid, or else that its valid records survive an export.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		header + clean, "[" + firstLine + ",\n" + secondLine + "]", gzipped(clean), "\xff\xfe{\x00}\x00",
		`{"id":1,"content":"x","state":"deleted","superseded_by":2,"created_at":"2 Jan 2024","vector":{"model":"m","dimension":1,"base64":"/38="}}`,
		`{"kind":"link","from":1,"to":2,"type":"extends"}`,
		`{"kind":"decision","new":1,"old":2,"at":1704153600,"cosine":0.5,"outcome":"kept","gates":[{"gate":"g","verdict":"v"}]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, entries, err := read(text)
		if _, invalid := errors.AsType[*memory.InvalidError](err); err != nil && !invalid {
			t.Fatal(err)
		}
		for _, entry := range entries {
			if entry.Err != nil || len(entry.Records.Memories) > 0 && entry.Records.Memories[0].ID == 0 {
				continue
			}
			if diff := cmp.Diff(entry.Records, readValid(t, exported(t, 1, entry.Records))); diff != "" {
				t.Fatal(diff)
			}
		}
	})
}
