package service_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
)

var sampleTexts = []string{`"I live in Oslo"`, `"I live in Lima"`, `"My card ends in 4421"`, `"Refunds take five days"`, `"I live in Oslo, see [[notes]] and [[faq]]"`}

// samples are the values, as JSON, that a request's field of that name may get. They are few, so that people's requests collide.
// A field that is not here, and is no id, switch or choice, is left out. An operation that needs it fails the test.
var samples = map[string][]string{
	"content": sampleTexts, "query": sampleTexts, "topic": sampleTexts, "contains": {`"oslo"`},
	"facts":   {`["I live in Oslo"]`, `["I live in Lima", "My card ends in 4421"]`, `["Refunds take nine days"]`},
	"entries": {`[{"content": "I live in Oslo", "metadata": {"type": "todo"}}, {"content": "I live in Lima", "metadata": {"claim_key": "home"}}]`},
	"metadata": {`{"claim_key": "home"}`, `{"type": "todo"}`, `{"thread": "chat"}`, `{"section": "home"}`, `{"project": "shop"}`, `{"user_id": "bob"}`,
		`{"supersedes": ID}`},
	"project": {`"shop"`, `"shops"`}, "from": {`"shop"`, `"shops"`}, "to": {`"shop"`, `"web"`},
	"tags": {`["home"]`, `["shop/cards"]`}, "tags_any": {`["home"]`}, "context": {`"in a chat"`}, "reason": {`"asked to"`}, "section": {`"home"`},
	"subject": {`"ana"`, `"bob"`}, "name": {`"ana"`, `"bob"`}, "subjects": {`["ana"]`, `["bob"]`, `["ana", "bob"]`, `[]`}, "readers": {`["*"]`},
	"key": {`"notes.md"`, `"faq.md"`}, "folder": {`"/notes"`}, "version": {`1`}, "limit": {`2`}, "threshold": {`0.5`},
	"thread": {`"chat"`}, "entity": {`"Oslo"`, `"Lima"`}, "neighbours": {`2`}, "settled_at": {`"2026-01-01T00:00:00Z"`}, "counted": {`"tags:home"`, `"unscored"`},
	"messages": {`[{"role": "user", "content": "I live in Oslo", "id": "1"}, {"role": "assistant", "content": "Noted"}]`, `[{"role": "user", "content": "yes", "id": "1"}]`},
	"ids":      {`[ID, ID]`}, "seed_ids": {`[ID, ID]`},
	"session": {`"s1"`}, "objective": sampleTexts, "kind": {`"log"`}, "verification_method": {`"rerun"`},
	"observations": {`[{"id": "1", "kind": "prompt", "text": "I live in Oslo"}, {"id": "2", "kind": "edit", "files": ["home.go"]}]`},
	"moves":        {`[{"id": ID, "to": "web", "content_sha256": "` + strings.Repeat("0", 64) + `", "metadata_sha256": "` + strings.Repeat("0", 64) + `"}]`},
	"sha256":       {fmt.Sprintf(`"%x"`, sha256.Sum256(thumbnail))},
	api.KeyHeader:  {`"k1"`, `"k2"`, `"k3"`, `"k4"`, `"k5"`, `"k6"`, `"k7"`, `"k8"`},
}

// twins are two stores with the same ids. In place of what others wrote in the first, the second has memories that resemble nothing.
type twins struct {
	*testing.T
	*rand.Rand
	crowded, quiet client
	lastID         int64
	written        map[string][]int64 // by subject
	succeeded      map[*api.Operation]bool
}

func TestASubjectsTokenLearnsNothingOfAnother(t *testing.T) {
	embedder, succeeded := &rememberingEmbedder{Embedder: modeltest.Embedder(t)}, map[*api.Operation]bool{}
	seeds := 2
	if os.Getenv("MEMWEIR_TEST_LONG") == "1" {
		seeds = 16
	}
	for seed := range seeds {
		agent := []string{"", "bot"}[seed%2]
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			options := host.Options{Embedder: embedder, Judges: always([]judge.Verdict{judge.Conflicts, judge.Replaces}[(seed+seed/2)%2])}
			w := &twins{T: t, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), written: map[string][]int64{}, succeeded: succeeded,
				crowded: newClient(t, options).as(agent), quiet: newClient(t, options).as(agent)}
			for _, c := range []client{w.crowded, w.quiet} {
				c.withLLM().remember(`{"claim_key": "home"}`, "Refunds take five days")
				c.storeDocument("faq.md", "Cards are kept in Oslo. See [[notes]].")
			}
			w.noteWritten("")
			public := w.publicMemories()
			for range 4 {
				for _, op := range api.Operations {
					w.step(op)
				}
			}
			if after := w.publicMemories(); after != public {
				t.Errorf("the memories about nobody changed from\n%s to\n%s", public, after)
			}
		})
	}
	for _, op := range api.Operations {
		if op.Role != memory.RoleAdmin && !succeeded[op] {
			t.Errorf("%s never succeeded; give its fields values in samples", op.Name)
		}
	}
}

// step has the others use the operation in the crowded store, and then Ana in both.
func (w *twins) step(op *api.Operation) {
	if op.Role == memory.RoleAdmin {
		if reply, _ := send(w.crowded.about("ana"), op, nil); !strings.Contains(reply, "needs the role admin") {
			w.Fatalf("%s gave a subject's token %s", op.Name, reply)
		}
		return
	}
	if op == api.Consolidate.Operation { // chance seldom gives her two that can be merged
		for _, c := range []client{w.crowded, w.quiet} {
			c.about("ana").createAll(api.Filing{}, slices.Repeat([]string{"I live in Oslo"}, 4)...)
		}
		w.noteWritten("ana")
	}
	if op == api.Resolve.Operation || op == api.Reopen.Operation { // or a conflict
		for _, c := range []client{w.crowded, w.quiet} {
			c.about("ana").createAll(api.Filing{}, "I live in Oslo", "I live in Lima")
			must(c.about("ana"), api.Link, api.LinkRequest{From: w.lastID + 2, To: w.lastID + 1, Type: memory.LinkContradicts})
		}
		w.noteWritten("ana")
	}
	if op == api.Reopen.Operation { // or the time at which she settled it
		w.settleAndReopen()
	}
	if op.Role == memory.RoleWrite {
		w.othersWrite(op)
	}
	for tries := 0; tries < 3 || !w.succeeded[op] && tries < 100; tries++ {
		fields := w.draw(op, "ana")
		got, succeeded := send(w.crowded.about("ana"), op, fields)
		if want, _ := send(w.quiet.about("ana"), op, fields); got != want {
			w.Fatalf("%s %v gave\n%s\nand without the others\n%s", op.Name, fields, got, want)
		}
		w.succeeded[op] = w.succeeded[op] || succeeded
		w.noteWritten("ana")
	}
}

// settleAndReopen does so in both stores, with the conflict between the last two memories.
func (w *twins) settleAndReopen() {
	var learned []string
	for _, c := range []client{w.crowded.about("ana"), w.quiet.about("ana")} {
		settled := must(c, api.Resolve, api.ResolveRequest{ID: w.lastID, OtherID: w.lastID - 1, Keep: api.KeepNew}).Settlement
		reply, succeeded := send(c, api.Reopen.Operation, map[string]string{
			"id": fmt.Sprint(w.lastID), "other_id": fmt.Sprint(w.lastID - 1), "settled_at": fmt.Sprintf("%q", settled.At.Format(time.RFC3339Nano))})
		learned, w.succeeded[api.Reopen.Operation] = append(learned, reply), succeeded
	}
	w.crowded.wantSame("the undo", learned[0], learned[1])
}

// othersWrite acts as Bob, as the application for Bob or for him and Ana, and as an admin who purges.
func (w *twins) othersWrite(op *api.Operation) {
	for range 2 {
		send(w.crowded.about("bob"), op, w.draw(op, "bob"))
	}
	hasField := func(name string) bool {
		return slices.ContainsFunc(op.Fields, func(f api.Field) bool { return f.Name == name })
	}
	if hasField("subjects") && !hasField("id") {
		fields := w.draw(op, "bob")
		fields["subjects"], fields["key"] = pick(w.Rand, []string{`["bob"]`, `["ana", "bob"]`}), `"notes.md"` // faq.md would become Bob's
		send(w.crowded, op, fields)
	}
	for range w.noteWritten("bob") {
		must(w.quiet.about("nobody else"), api.Create, api.CreateRequest{Content: "Zzz"})
	}
	if ids := w.written["bob"]; len(ids) > 0 && w.IntN(10) == 0 {
		_, _ = try(w.crowded.admin(), api.Purge, api.MemoryRequest{ID: pick(w.Rand, ids)}) // a part of a document may be refused
	}
}

// noteWritten counts the new memories of the crowded store as that subject's.
func (w *twins) noteWritten(subject string) (count int) {
	for ; ; count++ {
		if _, err := try(w.crowded.admin(), api.Get, api.GetRequest{ID: w.lastID + 1}); err != nil {
			return count
		}
		w.lastID++
		w.written[subject] = append(w.written[subject], w.lastID)
	}
}

func (w *twins) publicMemories() string {
	return fmt.Sprint(api.Each(w.written[""], func(id int64) string {
		text, err := json.Marshal(must(w.crowded.admin(), api.Get, api.GetRequest{ID: id}).Memory)
		w.crowded.check(err)
		return string(text)
	}))
}

// draw returns the fields of a request, by name. Most ids are among the subject's latest.
func (w *twins) draw(op *api.Operation, subject string) map[string]string {
	id := func(string) string {
		if own := w.written[subject]; len(own) > 0 && w.IntN(4) > 0 {
			return fmt.Sprint(pick(w.Rand, own[max(0, len(own)-pick(w.Rand, []int{4, 4, len(own)})):]))
		}
		return fmt.Sprint(pick(w.Rand, []int64{1 + w.Int64N(w.lastID), pick(w.Rand, w.written[""])}))
	}
	fields := map[string]string{}
	for _, f := range op.Fields {
		values := samples[f.Name]
		switch {
		case f.IsID() && f.Container() != reflect.Slice:
			values = []string{"ID"}
		case f.Enum != nil && f.Container() != reflect.Slice:
			values = api.Each(f.Enum, func(choice string) string { return fmt.Sprintf("%q", choice) })
		case f.Element().Kind() == reflect.Bool && f.Name != "profile":
			values = []string{"true", "false"}
		}
		if f.Name == "subject" && f.Container() == reflect.Slice {
			values = samples["subjects"]
		}
		if op == api.GetFileHistory.Operation && f.Name == "path" {
			values = []string{`["home.go"]`}
		}
		if f.In == api.InUpload || f.In == api.InDownload {
			continue
		} else if len(values) == 0 && f.Required {
			w.Fatalf("%s needs values for %s in samples", op.Name, f.Name)
		}
		if len(values) > 0 && (f.Required || f.Name == "observations" || w.IntN(4) == 0) {
			fields[f.Name] = sampleID.ReplaceAllStringFunc(pick(w.Rand, values), id)
		}
	}
	return fields
}

var (
	sampleID = regexp.MustCompile(`\bID\b`)
	// A list's cursor holds a time, and is told from other cursors by its length. So does a root's metadata, and thus its hash.
	moments = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|last active [\d :-]+|"took_ms":\d+|"next_cursor":"[^"]{22,}"|"metadata_sha256":"\w+"`)
)

func pick[T any](r *rand.Rand, values []T) T { return values[r.IntN(len(values))] }

// send returns all that a caller learns from a request, without the times.
func send(c client, op *api.Operation, fields map[string]string) (learned string, succeeded bool) {
	request, reply := reflect.New(op.Request).Interface(), reflect.New(op.Reply).Interface()
	var file strings.Builder
	for _, f := range op.Fields {
		switch value := f.Of(request); {
		case f.In == api.InDownload:
			value.Set(reflect.ValueOf(api.WriteTo{Writer: &file}))
		case f.In == api.InUpload && value.Kind() == reflect.Slice:
			value.SetBytes(thumbnail)
		case fields[f.Name] != "":
			c.check(json.Unmarshal([]byte(fields[f.Name]), value.Addr().Interface()))
		}
	}
	if err := c.svc.As(c.caller, "default").Do(c.Context(), op, request, reply); err != nil {
		return moments.ReplaceAllString(fmt.Sprint(api.CodeOf(err), ": ", err), "TIME"), false
	}
	text, err := json.Marshal(reply)
	c.check(err)
	return moments.ReplaceAllString(string(text)+file.String(), "TIME"), true
}

// A rememberingEmbedder is the real model, which embeds each passage once.
type rememberingEmbedder struct {
	host.Embedder
	passages, queries sync.Map
}

func (e *rememberingEmbedder) EmbedQuery(ctx context.Context, text string) ([]int16, error) {
	if known, found := e.queries.Load(text); found {
		return known.([]int16), nil
	}
	vector, err := e.Embedder.EmbedQuery(ctx, text)
	e.queries.Store(text, vector)
	return vector, err
}

func (e *rememberingEmbedder) EmbedDocuments(ctx context.Context, texts []string) (all []memory.Embedding, _ error) {
	for _, text := range texts {
		known, found := e.passages.Load(text)
		if !found {
			fresh, err := e.Embedder.EmbedDocuments(ctx, []string{text})
			if err != nil {
				return nil, err
			}
			known, _ = e.passages.LoadOrStore(text, fresh[0])
		}
		all = append(all, known.(memory.Embedding))
	}
	return all, nil
}
