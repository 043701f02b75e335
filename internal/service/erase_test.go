package service_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// Each text that an erasure of quill must destroy has the word zebulon.
const quill = "Quillfeather"

func (c client) erase(subject string) api.Erased {
	c.Helper()
	return must(c, api.EraseSubject, api.EraseRequest{Name: subject})
}

// storedBytes returns every row of the database, and all that its files hold if it has any.
func storedBytes(t *testing.T, location string) []byte {
	t.Helper()
	var all bytes.Buffer
	files, _ := filepath.Glob(location + "*") // a URL matches none
	for _, file := range files {
		raw, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		all.Write(raw)
	}
	if len(files) > 0 {
		return all.Bytes()
	}
	_, conn := storetest.Open(t, location)
	for _, table := range []string{"records", "receipts", "imports", "entries", "inbox", "staging"} {
		rows, err := conn.Run(t.Context(), store.Statement{SQL: "SELECT * FROM memweir_" + table})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(&all, rows)
	}
	return all.Bytes()
}

func wantErased(t *testing.T, location string, traces ...string) {
	t.Helper()
	stored := bytes.ToLower(storedBytes(t, location))
	for _, trace := range append(traces, quill, "zebulon", commit.KeyPrefix(quill)) {
		if at := bytes.Index(stored, []byte(strings.ToLower(trace))); at >= 0 {
			t.Errorf("the database still has %q: %q", trace, stored[max(0, at-200):min(len(stored), at+100)])
		}
	}
}

func TestAnErasureLeavesNoByteOfTheSubject(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		c := clientOn(t, location, nil)
		own := c.as(quill + "-bot").about(quill)
		own.caller.Label = quill
		photo, text := imagetest.PNG(1, 600), "# Zebulon\n\nThe zebulon plan.\n\n## More\n\nAnother zebulon line."
		keyed := api.AbsorbRequest{Key: "k", Facts: []string{"Lives in Zebulon Street"}, Filing: api.Filing{
			Context: "the zebulon call", Metadata: memory.StoredMetadata(`{"claim_key":"zebulon"}`), Sharing: api.Sharing{Subjects: []string{quill}},
		}}
		c.createAbout("Refunds take five days", "")
		c.createAbout("Likes tea", "", "bob")
		shared := c.createAbout("They met in Zebulon", "", quill, "bob").ID
		c.absorb(keyed)
		first := must(own, api.Create, api.CreateRequest{Key: "zebulon", Content: "Owes zebulon 10", Filing: api.Filing{Project: "quillfeather", Tags: []string{"zebulon"}}}).Memory.ID
		own.attach(first, photo, "at zebulon")
		must(own, api.Update, api.UpdateRequest{ID: own.reword(first, "Owes zebulon 20"), Tags: &[]string{"zebulon2"}})
		turns := said(nil, "zebulon hello", "zebulon bye")
		turns.Thread = "zebulon thread"
		turnIDs := must(own, api.AppendTurns, turns).TurnIDs
		must(own, api.Link, api.LinkRequest{From: turnIDs[0], To: 1})
		must(own, api.Delete, api.DeleteRequest{ID: turnIDs[1], Reason: "zebulon asked"})
		must(c, api.Purge, api.MemoryRequest{ID: own.createAbout("Zebulon, purged before", "").ID})
		own.storeDocument("zebulon.md", text)
		own.storeDocument("zebulon.md", text+" Zebulon again.")
		c.restoreFrom(c.exported(), "replace")
		keyed.Key, keyed.Facts = "later", []string{"Lives in Zebulon Square"}
		c.absorb(keyed)
		own.createAbout("Zebulon, after the replace", "")

		before := c.exported()
		preview := must(c, api.EraseSubject, api.EraseRequest{Name: quill, DryRun: true})
		if c.exported() != before || !bytes.Contains(storedBytes(t, location), []byte("Zebulon Street")) {
			t.Error("the dry run changed the store")
		}
		got := c.erase(quill)
		if preview.DryRun = false; !reflect.DeepEqual(got, preview) {
			t.Errorf("got %+v after the dry run %+v", got, preview)
		}
		if got.Turns != 2 || got.Documents != 1 || got.Images != 1 || got.Replaced != got.Memories-2 || !slices.Equal(got.Shared, []int64{shared}) {
			t.Errorf("got %+v", got)
		}
		c.absorb(keyed) // the key is spent
		wantErased(t, location, base64.StdEncoding.EncodeToString(photo)[100:160], base64.StdEncoding.EncodeToString([]byte(text))[:24])
		c.wantLive(2, 1)
		c.wantRestorable()
		if again := c.erase(quill); again.Memories+again.Replaced != 0 {
			t.Errorf("the repeat gave %+v", again)
		}
		if _, err := try(c.as("other"), api.Get, api.GetRequest{ID: first}); api.CodeOf(err) != api.NotFound {
			t.Error("another agent sees the stub of a private memory")
		}
		must(c, api.UndoImport, api.UndoRequest{Force: true})
		c.wantLive(2, 1)
		c.wantRestorable()
	})
}

func TestAnErasureFollowsVersionsAndChangesOfSubjects(t *testing.T) {
	location := storetest.Database(t, "sqlite")
	c := clientOn(t, location, nil)
	reassign := func(id int64, subjects ...string) int64 {
		return must(c, api.Update, api.UpdateRequest{ID: id, Sharing: api.Sharing{Subjects: subjects}}).Memory.ID
	}
	unfiled := c.createAbout("Zebulon, filed late", "").ID
	c.restoreFrom(c.exported(), "replace") // Only its text finds the displaced copy.
	reassign(unfiled, quill)
	misfiled := c.createAbout("Bob has a cat", `{"note":"zebulon"}`, quill).ID
	must(c, api.Update, api.UpdateRequest{ID: misfiled, Metadata: new(memory.StoredMetadata(`{"note":null}`))})
	reassign(misfiled, "bob")
	rewritten := c.reword(reassign(c.createAbout("Bob sails with Zebulon", "", "bob", quill).ID, "bob"), "Bob sails")
	turn := must(c, api.AppendTurns, said([]string{quill}, "zebulon says")).TurnIDs[0]
	citing := c.createAbout("Kettles leak", "").ID
	must(c, api.Link, api.LinkRequest{From: citing, To: turn})

	got := c.erase(quill)
	if !slices.Equal(got.Reassigned, []int64{misfiled, rewritten}) {
		t.Errorf("got %+v", got)
	}
	wantErased(t, location)
	c.wantLive(citing, rewritten, misfiled)
	c.wantRestorable()
}

func TestAnErasureTakesTheFactsOfATurnThatGotItsSubjectLater(t *testing.T) {
	c, _ := extractingClient(t, chat.OpenAI, host.Options{}, restate)
	got := c.extract(said(nil, "I keep bees"))
	c.wantExtracted(got.Extracted, api.ExtractionDone, 0, "Ana keep bees")
	must(c, api.Update, api.UpdateRequest{ID: got.TurnIDs[0], Sharing: api.Sharing{Subjects: []string{"ana"}}})
	c.erase("ana")
	c.wantLive()
}

func TestAnErasureKnowsAnImportedFactByItsTurnAndListsMentions(t *testing.T) {
	c := newClient(t, host.Options{})
	const at = `"created_at":"2026-01-01T00:00:00Z"`
	c.importLines(store.Replace,
		`{"id":1,"content":"I moved","subjects":["ana"],"metadata":{"type":"turn","thread":"t","role":"user","turn_position":1}}`,
		`{"id":2,"content":"The user moved",`+at+`}`, `{"kind":"link","from":2,"to":1,"type":"references",`+at+`}`,
		`{"id":3,"content":"Ana's desk is free"}`, `{"id":4,"content":"Bananas","subjects":["Ana"]}`, `{"id":5,"content":"Tea","metadata":{"user_id":"ana"}}`)
	if got := c.erase("ana"); got.Memories != 2 || !slices.Equal(got.Mentions, []int64{3, 5}) {
		t.Errorf("got %+v", got)
	}
	c.refusal("bad_request", "name")(try(c, api.EraseSubject, api.EraseRequest{}))
}

// Rows of several lengths, and neighbours that grow, make SQLite move them between pages.
func TestALargeSubjectIsErasedFromEveryPage(t *testing.T) {
	count := 300
	if storetest.Long {
		count = 20_000
	}
	storetest.Sample(t, 0, func(t *testing.T, location string) {
		c, random := clientOn(t, location, nil), rand.New(rand.NewPCG(1, 1))
		var lines []string
		for i := range count {
			lines = append(lines, fmt.Sprintf(`{"content":"%s%d","subjects":[%q]}`, strings.Repeat("zebulon ", 1+random.IntN(60)), i, quill),
				fmt.Sprintf(`{"content":"Parcel %d","subjects":["bob"]}`, i))
		}
		c.importLines(store.Append, lines...)
		for range 100 {
			padding := memory.StoredMetadata(fmt.Sprintf(`{"note":%q}`, strings.Repeat("x", random.IntN(900))))
			must(c, api.Update, api.UpdateRequest{ID: int64(2 + 2*random.IntN(300)), Metadata: &padding})
		}
		c.importLines(store.Replace, lines...)
		if got := c.erase(quill); got.Memories != count || got.Replaced != count {
			t.Errorf("got %+v", got)
		}
		if filepath.IsAbs(location) { // The rows of a remote store would not fit one reply.
			wantErased(t, location)
		}
		if text := c.exported(); strings.Contains(text, quill) || strings.Count(text, "Parcel") != count {
			t.Error("the export has the subject, or lacks the other's memories")
		}
	})
}

func TestStubsTooLargeForOneCommitAreErasedInSeveral(t *testing.T) {
	c := newClient(t, host.Options{})
	var lines []string
	for i := range 200 {
		var readers []string
		for j := range 90 {
			readers = append(readers, fmt.Sprintf(`"%0120d"`, 100*i+j))
		}
		lines = append(lines, fmt.Sprintf(`{"content":"x","subjects":["ana"],"owner":"bot","readers":[%s]}`, strings.Join(readers, ",")))
	}
	c.importLines(store.Append, lines...)
	if got := c.erase("ana"); got.Memories != len(lines) {
		t.Errorf("got %+v", got)
	}
	c.wantLive()
}

func TestEveryWorkerForgetsItsQueriesAfterAnErasure(t *testing.T) {
	location, embedder := storetest.Database(t, "sqlite"), &switchedEmbedder{Embedder: &passageLog{}}
	c, other := clientOn(t, location, embedder), clientAt(t, location, embedder)
	c.createAbout("Likes tea", "", "ana")
	for _, worker := range []client{c, other, c, other} {
		worker.search("tea", api.Filter{})
	}
	c.erase("ana")
	for _, worker := range []client{c, other} {
		worker.wantLive()
		worker.search("tea", api.Filter{})
	}
	if embedded := embedder.queries.Load(); embedded != 4 {
		t.Errorf("the query was embedded %d times", embedded)
	}
}
