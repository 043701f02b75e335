package faults

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// v1BodyBytes is the limit of a v1 request's body.
const v1BodyBytes = 64 << 10

// crowded has the name of a model with a calibrated floor, so that every fact gets all the pairs that it can.
var crowded = seeded{"sentence-transformers/all-MiniLM-L6-v2", 384}

// padded returns 20 distinct facts, each followed by padding.
func padded(padding string) []string {
	facts := numbered(1000, 20)
	for i := range facts {
		facts[i] = facts[i][:12] + padding
	}
	return facts
}

func largestRequests() map[string]api.AbsorbRequest {
	ids := make([]string, memory.MaxNamedTargets)
	for i := range ids {
		ids[i] = fmt.Sprint(i + 1)
	}
	targets := `"supersedes":[` + strings.Join(ids, ",") + `]`
	quotes := `"q":"` + strings.Repeat(`\"`, 30_000) + `"`
	context := strings.Repeat(`"`, memory.MaxContextChars)
	metadata := func(fields ...string) memory.Metadata {
		return memory.StoredMetadata("{" + strings.Join(fields, ",") + "}")
	}
	return map[string]api.AbsorbRequest{
		"long facts":             {Facts: padded(strings.Repeat("a b ", 800))},
		"facts of quotes":        {Facts: padded(strings.Repeat(`"`, 1600))},
		"metadata of quotes":     {Facts: padded(""), Filing: api.Filing{Context: context, Metadata: metadata(quotes)}},
		"named targets":          {Facts: padded(""), Filing: api.Filing{Context: context, Metadata: metadata(targets)}},
		"targets and metadata":   {Facts: padded(""), Filing: api.Filing{Context: context, Metadata: metadata(targets, quotes)}},
		"targets and long facts": {Facts: padded(strings.Repeat("a b ", 740)), Filing: api.Filing{Context: context, Metadata: metadata(targets)}},
	}
}

// Each request goes twice, the second time with new facts, whose candidates are then as large as it is.
func TestTheLargestV1RequestsFit(t *testing.T) {
	onD1(t, func(t *testing.T, backEnd string) {
		for title, request := range largestRequests() {
			if !long && title != "facts of quotes" && !strings.HasPrefix(title, "targets and") { // These join the others' parts.
				continue
			}
			t.Run(title, func(t *testing.T) {
				if body, _ := json.Marshal(request); len(body) > v1BodyBytes {
					t.Fatalf("a body of %d bytes is no valid v1 request", len(body))
				}
				inWorld(t, backEnd, func(w world) { absorbTwice(w, request) })
			})
		}
	})
}

func absorbTwice(w world, request api.AbsorbRequest) {
	actor := w.workerWith(crowded)
	actor.mustImport(store.Append, numbered(1, memory.MaxNamedTargets)...)
	actor.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
		if statement.Write {
			w.t.Logf("the commit takes %d bytes", len(strings.Join(statement.Args, "")))
		}
		return storetest.None
	})
	for _, word := range []string{"Packet", "Pallet"} {
		facts := make([]string, len(request.Facts))
		for i, fact := range request.Facts {
			facts[i] = word + fact[len(word):]
		}
		request.Facts = facts
		result, err := api.Absorb.Call(w.t.Context(), actor.As(admin, name), request)
		check(w.t, err)
		last, err := api.Get.Call(w.t.Context(), w.workerWith(crowded).As(admin, name), api.GetRequest{ID: int64(result.Decisions[len(facts)-1].MemoryID)})
		check(w.t, err)
		if len(result.MemoryIDs) != len(facts) || last.Content != facts[len(facts)-1] {
			w.t.Errorf("it stored %v, the last as %.40q", result.MemoryIDs, last.Content)
		}
	}
	actor.wantSound()
}

func TestAChangeTooLargeIsRefusedBeforeItIsSent(t *testing.T) {
	inWorld(t, "sqlite", func(w world) {
		actor := w.worker()
		_, err := actor.absorb("key", "", padded(strings.Repeat(`"`, 40_000))...)
		if !errors.Is(err, store.ErrTooLarge) || api.CodeOf(err) != "payload_too_large" || !strings.Contains(err.Error(), "smaller parts") {
			w.t.Errorf("got %v", err)
		}
		if _, writes := actor.conn.Counts(); writes != 0 {
			w.t.Errorf("it sent %d writes", writes)
		}
		_, err = actor.absorb("key", "", keyFact)
		check(w.t, err)
		actor.wantLive(keyFact)
	})
}
