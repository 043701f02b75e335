package absorb_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
	"github.com/memweir/memweir/store/dial"
)

// A world is a snapshot that takes in each plan.
type world struct {
	*testing.T
	snapshot *corpus.Snapshot
	last     memory.Records
}

func newWorld(t *testing.T) *world {
	st, err := dial.Open(filepath.Join(t.TempDir(), "store.db"), dial.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = st.Close() }()
	if _, err := st.Init(t.Context()); err != nil {
		t.Fatal(err)
	}
	snapshot, err := corpus.NewCache(1<<20, slog.Default()).NewSource(t.Context(), "default", st, 0).Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return &world{T: t, snapshot: snapshot}
}

func say(metadata string, texts ...string) absorb.Call {
	call := absorb.Call{Caller: memory.Caller{Role: memory.RoleWrite}, Project: "shop", Now: time.Unix(1e9, 0),
		Labels: memory.Labels{Metadata: memory.StoredMetadata(metadata)}, Model: "test", Floor: new(0.5)}
	for _, text := range texts {
		call.Facts = append(call.Facts, absorb.Fact{Text: text})
	}
	return call
}

// at gives the facts vectors at these angles, in degrees. The floor lies at 60.
func at(call absorb.Call, angles ...float64) absorb.Call {
	for i, angle := range angles {
		sin, cos := math.Sincos(angle * math.Pi / 180)
		call.Facts[i].Embedding = memory.Embedding{vec.Quantize([]float32{float32(sin), float32(cos)})}
	}
	return call
}

func by(agent string, access memory.Access, call absorb.Call) absorb.Call {
	call.Caller.Agent, call.Access, call.Access.Owner = agent, access, agent
	return call
}

func in(project string, call absorb.Call) absorb.Call {
	call.Project = project
	return call
}

// absorb checks the outcomes, spelled as in "superseded #2 retires [1]; skipped #2".
func (w *world) absorb(call absorb.Call, want string) {
	w.Helper()
	records, outcomes, err := absorb.Plan(w.snapshot, call)
	if err != nil {
		w.Fatal(err)
	}
	w.snapshot, w.last = w.snapshot.With(records), records
	var got []string
	for _, o := range outcomes {
		text := fmt.Sprintf("%s #%d", o.Action, o.MemoryID)
		if o.Supersedes != nil {
			text += fmt.Sprint(" retires ", o.Supersedes)
		}
		if o.Conflicts != nil {
			text += fmt.Sprint(" flags ", o.Conflicts)
		}
		if o.RelatedTo != 0 {
			text += fmt.Sprint(" near #", o.RelatedTo)
		}
		got = append(got, text)
	}
	if strings.Join(got, "; ") != want {
		w.Fatalf("got %+v, want %s", outcomes, want)
	}
}

func (w *world) wantLive(want ...int64) {
	w.Helper()
	var live []int64
	for m := range w.snapshot.All() {
		if m.State() == memory.Active {
			live = append(live, m.ID)
		}
	}
	if !slices.Equal(live, want) {
		w.Errorf("live: %v, want %v", live, want)
	}
}

// wantDecision checks the last plan's one decision, spelled as in "type:refuse kept".
func (w *world) wantDecision(want ...string) {
	w.Helper()
	var all []string
	for _, decision := range w.last.Decisions {
		var got string
		for _, gate := range decision.Gates {
			got += gate.Gate + ":" + gate.Verdict + " "
		}
		all = append(all, got+string(decision.Outcome))
	}
	if !slices.Equal(all, want) {
		w.Errorf("decisions: %q, want %q", all, want)
	}
}

func (w *world) wantLink(from int64, kind memory.LinkType, to int64) {
	w.Helper()
	if links := w.last.Links; len(links) != 1 || links[0].From != from || links[0].Type != kind || links[0].To != to {
		w.Errorf("links: %+v, want %d %s %d", links, from, kind, to)
	}
}

func (w *world) retire(id int64, state memory.State) {
	w.snapshot = w.snapshot.With(memory.Records{States: []memory.StateChange{{ID: id, Retirements: memory.Retirements{{State: state}}}}})
}

const key = `{"claim_key":"db"}`

func TestDuplicatesWithinAndAcrossCalls(t *testing.T) {
	w := newWorld(t)
	w.absorb(say("", "Runs on 16", "runs on 16.", " ", "Runs on 18"), "created #1; skipped #1; skipped #0; created #2")
	w.absorb(say(`{"other":1}`, "RUNS ON 18"), "skipped #2")
	if w.last.Len() != 0 {
		t.Errorf("a duplicate wrote %+v", w.last)
	}
}

func TestTheSameWordsInAnotherScopeAreStored(t *testing.T) {
	w := newWorld(t)
	for i, call := range []absorb.Call{
		say("", "A"), in("blog", say("", "A")), say(`{"type":"todo"}`, "A"), say(key, "A"),
		by("ann", memory.Access{}, say("", "A")),
		by("ann", memory.Access{Readers: []string{"bob"}}, say("", "A")),
		by("ann", memory.Access{Subjects: []string{"bob"}}, say("", "A")),
	} {
		w.absorb(call, fmt.Sprint("created #", i+1))
		w.absorb(call, fmt.Sprint("skipped #", i+1))
	}
}

func TestDeletedTextStaysOutButPurgedTextDoesNot(t *testing.T) {
	w := newWorld(t)
	w.absorb(say("", "A", "B"), "created #1; created #2")
	w.retire(1, memory.Deleted)
	w.retire(2, memory.Purged)
	w.absorb(say("", "A", "B"), "skipped #1; created #3")
	w.absorb(say(`{"supersedes":3}`, "A"), "skipped #1") // nothing live could take 3's place
	w.wantLive(3)
}

func TestGoingBackIsAnUpdate(t *testing.T) {
	w := newWorld(t)
	w.absorb(say(key, "A"), "created #1")
	w.absorb(say(key, "B"), "superseded #2 retires [1]")
	w.absorb(say(key, "A"), "superseded #3 retires [2]")
	w.wantLink(3, memory.LinkSupersedes, 2)
	w.absorb(in("blog", say(key, "C")), "created #4")
	w.wantLive(3, 4)
}

func TestANamedTargetNeedsNoSimilarity(t *testing.T) {
	w := newWorld(t)
	w.absorb(at(say("", "A"), 0), "created #1")
	w.absorb(at(say(`{"supersedes":[1,1]}`, "B"), 90), "superseded #2 retires [1]")
	w.wantDecision("type:pass project:pass access:pass floor:waived superseded")
	w.absorb(say(`{"supersedes":1}`, "B"), "skipped #2")
	w.absorb(say(`{"supersedes":2}`, "B"), "skipped #2")
	w.wantLive(2)
}

func TestASupersededIDOnlyFlagsItsSuccessor(t *testing.T) {
	w := newWorld(t)
	w.absorb(say("", "A"), "created #1")
	w.absorb(say(`{"supersedes":1}`, "B"), "superseded #2 retires [1]")
	w.absorb(say(`{"supersedes":1}`, "C"), "linked #3 flags [2]")
	w.wantLink(3, memory.LinkContradicts, 2)
	w.wantLive(2, 3)
}

func TestAnUnreadableIDLooksLikeAMissingOne(t *testing.T) {
	w := newWorld(t)
	w.absorb(at(by("ann", memory.Access{}, say(key, "A")), 0), "created #1")
	for id := 1; id <= 2; id++ {
		_, _, err := absorb.Plan(w.snapshot, by("bob", memory.Access{}, say(fmt.Sprintf(`{"supersedes":%d}`, id), "B")))
		if want := fmt.Sprint("metadata.supersedes: there is no memory ", id); fmt.Sprint(err) != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	w.absorb(at(by("bob", memory.Access{}, say(key, "A")), 0), "created #2")
	if len(w.last.Decisions) > 0 {
		t.Errorf("an unreadable memory was a candidate: %+v", w.last.Decisions)
	}
}

func TestFactsOfOneCallNeverRetireEachOther(t *testing.T) {
	w := newWorld(t)
	w.absorb(say(key, "A", "B"), "created #1; created #2")
	w.absorb(say(key, "C", "B"), "superseded #3 retires [1]; skipped #2")
	w.absorb(say(`{"claim_key":"db","supersedes":2}`, "D", "E"), "superseded #4 retires [2 3]; created #5")
	w.wantLive(4, 5)
}

func TestASkippedFactStillRetiresItsTargets(t *testing.T) {
	w := newWorld(t)
	w.absorb(say("", "A", "B"), "created #1; created #2")
	w.absorb(say(`{"type":"todo"}`, "C"), "created #3")
	w.absorb(say(`{"supersedes":[1,3]}`, "B"), "skipped #2 retires [1]")
	w.wantLink(2, memory.LinkSupersedes, 1)
	w.wantLive(2, 3)
}

func TestNamingATargetOverridesNoGate(t *testing.T) {
	old, named := say("", "A"), say(`{"supersedes":1}`, "B")
	public := memory.Access{Readers: []string{memory.Everyone}}
	shared := memory.Access{Readers: public.Readers, Writers: public.Readers}
	for name, c := range map[string]struct {
		old, new          absorb.Call
		outcome, decision string
	}{
		"a note and a todo": {old: say(`{"type":"todo"}`, "A"), new: named, decision: "type:refuse kept"},
		"another project":   {old: in("blog", old), new: named, decision: "type:pass project:refuse kept"},
		"private over open": {old: old, new: by("ann", memory.Access{}, named), decision: "type:pass project:pass access:refuse kept"},
		"other subjects": {old: old, new: by("", memory.Access{Subjects: []string{"bob"}}, named),
			decision: "type:pass project:pass access:refuse kept"},
		"not writable": {by("ann", public, old), by("bob", public, named),
			"linked #2 flags [1]", "type:pass project:pass access:flag floor:waived flagged"},
		"writable": {by("ann", shared, old), by("bob", shared, named),
			"superseded #2 retires [1]", "type:pass project:pass access:pass floor:waived superseded"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.absorb(c.old, "created #1")
			w.absorb(c.new, cmp.Or(c.outcome, "created #2"))
			w.wantDecision(c.decision)
		})
	}
}

func TestSimilarityOnlyLinks(t *testing.T) {
	w := newWorld(t)
	w.absorb(at(say("", "A", "B"), 0, 70), "created #1; created #2")
	w.wantDecision("type:pass project:pass access:pass floor:refuse kept")
	w.absorb(at(say("", "C"), 30), "linked #3 near #1")
	w.wantLink(3, memory.LinkRelatedTo, 1)
	w.absorb(at(in("blog", say("", "D")), 0), "created #4")

	uncalibrated := at(say("", "E"), 0)
	uncalibrated.Floor = nil
	w.absorb(uncalibrated, "created #5")
	flagOnly := "type:pass project:pass access:pass floor:flag kept"
	w.wantDecision(flagOnly, flagOnly, flagOnly)
	w.wantLive(1, 2, 3, 4, 5)
}

func TestTheLastIDIsNeverPassed(t *testing.T) {
	w := newWorld(t)
	w.snapshot = w.snapshot.With(memory.Records{Memories: []*memory.Memory{{ID: memory.MaxID, Content: "A"}}})
	if _, _, err := absorb.Plan(w.snapshot, say("", "B")); err == nil {
		t.Error("a memory got an id that clients would round")
	}
}
