package importer_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

var update = flag.Bool("update", false, "rewrite testdata/kinds.golden, to which a new kind may only add")

// private stands wherever a record of everyKind can quote memory 2. As bytes, it is privateBase64 in JSON.
const private, privateBase64 = "PRIVATE!!", "UFJJVkFURSEh"

// everyKind returns a sound store's records, in their order, with at least one of each kind.
func everyKind(t *testing.T) memory.Records {
	at := time.Date(2026, 1, 31, 14, 5, 0, 0, time.UTC)
	labels := memory.Labels{Tags: []string{private}, Metadata: memory.StoredMetadata(`{"note":"` + private + `"}`)}
	retired := memory.Retirements{{State: memory.Superseded, At: at, By: "ana", Reason: private, Successor: 2}}
	verdicts := []memory.GateVerdict{{Gate: "module", Verdict: "allow", Reason: private, Module: "rules", Log: private}}
	code := []byte("code")
	sum := fmt.Sprintf("%x", sha256.Sum256(code))
	attachments, _ := memory.Attach(2, []byte(private))
	records := memory.Records{
		Memories: []*memory.Memory{
			{ID: 1, Content: "a < b", CreatedAt: at, Retirements: retired},
			{ID: 2, Content: private, Project: "web", Source: private, Author: "ana", CreatedAt: at, Labels: labels, Revision: 1,
				Access: memory.Access{Owner: "ana", Readers: []string{"bo"}, Subjects: []string{private}}},
		},
		States:  []memory.StateChange{{ID: 1, Retirements: retired}},
		Vectors: []memory.Vector{{ID: 2, Model: "m", Embedding: memory.Embedding{{32767, 0}, {0, -32767}}}},
		Links: []memory.Link{
			{From: 1, To: 2, Type: memory.LinkRelatedTo, CreatedAt: at},
			{From: 2, To: 1, Type: memory.LinkSupersedes, CreatedAt: at, Reason: private},
		},
		Decisions: []memory.Decision{{New: 2, Old: 1, At: at, Caller: "ana", Context: private, Cosine: new(0.5), Gates: verdicts,
			Outcome: memory.OutcomeSuperseded, Reason: private}},
		Edits:       []memory.Edit{{ID: 2, At: at, By: "ana", Tags: labels.Tags, Metadata: labels.Metadata}},
		Filings:     []memory.Filing{{ID: 2, At: at, Rules: verdicts}},
		Attachments: attachments,
		Modules: []memory.Module{{Name: "rules", Removed: true, Versions: []memory.Deployment{
			{SHA256: sum, Size: len(code), Hooks: []string{memory.HookGate}, Config: json.RawMessage("null"), At: at}}}},
		Chunks: memory.ChunksOf(sum, code),
	}
	for field, list := range reflect.ValueOf(records).Fields() {
		if list.Len() == 0 {
			t.Fatalf("everyKind has no %s", field.Name)
		}
	}
	return records
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A kindsStore is a store, the connection under it, and a service on it.
type kindsStore struct {
	*store.Store
	conn   store.Conn
	client api.Client
}

func newKindsStore(t *testing.T, location string) kindsStore {
	st, conn := storetest.Init(t, location)
	svc := servicetest.New(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: st}}})
	return kindsStore{st, conn, svc.As(memory.Admin(), "default")}
}

func (s kindsStore) commit(t *testing.T, records memory.Records) {
	head, err := s.Head(t.Context())
	must(t, err)
	commit := store.NewCommit(head)
	must(t, commit.Add(store.Change{Records: records}, store.Receipt{Key: "key", Response: "{}"}))
	must(t, s.Commit(t.Context(), commit))
}

func (s kindsStore) dump(t *testing.T) (records memory.Records, export string) {
	head, records, err := s.Dump(t.Context(), true)
	must(t, err)
	var out strings.Builder
	must(t, transfer.Export(&out, head.NextID, records))
	return records, out.String()
}

func (s kindsStore) rows(t *testing.T) (text string) {
	rows, err := s.conn.Run(t.Context(), store.Statement{SQL: `SELECT kind, id, part, other_id, common, body FROM memweir_records ORDER BY kind, id, part`})
	must(t, err)
	for _, row := range rows {
		text += strings.Join(row, "|") + "\n"
	}
	return text
}

func TestEveryKindIsStoredExportedAndImported(t *testing.T) {
	want, first := everyKind(t), newKindsStore(t, storetest.Database(t, "sqlite"))
	first.commit(t, want)
	got, export := first.dump(t)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("from the store:\n%s", diff)
	}

	if *update {
		must(t, os.WriteFile("testdata/kinds.golden", []byte(first.rows(t)+export), 0o644))
	}
	golden, err := os.ReadFile("testdata/kinds.golden")
	must(t, err)
	if diff := cmp.Diff(string(golden), first.rows(t)+export); diff != "" {
		t.Errorf("stored or exported bytes have changed:\n%s", diff)
	}

	file, err := transfer.Open(strings.NewReader(export))
	must(t, err)
	defer file.Close()
	second := newKindsStore(t, storetest.Database(t, "sqlite"))
	_, err = api.Import.Call(t.Context(), second.client, api.ImportRequest{File: file, Strategy: "replace"})
	must(t, err)
	if got, _ := second.dump(t); !cmp.Equal(want, got) {
		t.Errorf("after an import:\n%s", cmp.Diff(want, got))
	}
}

func TestAPurgeReachesEveryKind(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		st, before := newKindsStore(t, location), everyKind(t)
		st.commit(t, before)
		_, err := api.Purge.Call(t.Context(), st.client, api.MemoryRequest{ID: 2})
		must(t, err)
		if rows := st.rows(t); strings.Contains(rows, private) || strings.Contains(rows, privateBase64) {
			t.Errorf("the purge left:\n%s", rows)
		}
		if after, _ := st.dump(t); len(after.Vectors) > 0 || !cmp.Equal(before.Modules, after.Modules) || !cmp.Equal(before.Chunks, after.Chunks) {
			t.Errorf("the purge left a vector, or touched a module:\n%s", cmp.Diff(before, after))
		}
	})
}
