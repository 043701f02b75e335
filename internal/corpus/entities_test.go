package corpus

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
)

func TestOneEntityIsAsTheListHasIt(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"Ana", "Ana Lima", "José", "JOSE", "Signal", "The", "of", "'s", "O’Brien", "PAY-1", "pay-1", "#12", "src/a.go", "./src/A.go:3", `src\a.go`,
		"getUser", "GetUser", "`getuser`", "C++", "--dry-run", "https://example.com/a?b=-1", "3f2a9c1", "Москва", "Straße", "配置", "docs/设计.md",
		"Die Häuser und", "Las Casas", "Running", "U.S.", "Bank of England",
	})
	gaps := rapid.SampledFrom([]string{" ", " ", " ", ". ", ", ", "\n", "/", "-", " (", ""})
	rapid.Check(t, func(t *rapid.T) {
		s := emptySnapshot()
		for id := range int64(5) {
			var text strings.Builder
			for _, piece := range rapid.SliceOfN(pieces, 1, 5).Draw(t, "pieces") {
				text.WriteString(piece + gaps.Draw(t, "gap"))
			}
			s = s.With(fact(id+1, text.String()))
		}
		for _, listed := range s.Entities(acceptAll) {
			if one := s.Entity(listed.Text, acceptAll); !reflect.DeepEqual(one, listed) {
				t.Fatalf("the list has %+v, and the look-up %+v", listed, one)
			}
		}
	})
}

func TestMentionsAreKeptOnlyOnceListedAndOnlyForTheirText(t *testing.T) {
	base := emptySnapshot().With(fact(1, "See PAY-1"))
	if base.Entity("PAY-1", acceptAll) == nil || base.mentions.size() != 0 {
		t.Fatal("a look-up failed, or kept something")
	}
	kept := &base.EntityMentions(base.Get(1))[0]
	planned, landed := base.With(fact(2, "See PAY-2")), base.With(fact(2, "See PAY-3"))
	if planned.Entities(acceptAll)[1].Text != "PAY-2" || landed.Entities(acceptAll)[1].Text != "PAY-3" {
		t.Error("two snapshots with one id got the same entities")
	}
	if &landed.EntityMentions(landed.Get(1))[0] != kept {
		t.Error("an untouched memory was read again")
	}
	if purged := landed.With(fact(1, "")).With(fact(2, "")); purged.mentions.size() != 0 {
		t.Error("the mentions of purged texts are kept")
	}
}

func TestTheFirstHitLiftsWhatSharesARareEntity(t *testing.T) {
	asked := seededVector(1, 64)
	s := emptySnapshot().With(fact(1, "Billing is led by Ana Lima")).With(vectorOf(1, asked))
	near := func(id int64, cosine float64) memory.Records {
		v := seededVector(id, 64)
		for i := range v {
			v[i] = int16(cosine*float64(asked[i]) + math.Sqrt(1-cosine*cosine)*float64(v[i]))
		}
		return vectorOf(id, v)
	}
	s = s.With(fact(2, "Ana Lima sits in Porto")).With(near(2, 0.5))
	for id := int64(3); id < 70; id++ { // enough to fill both legs
		s = s.With(fact(id, "Billing has a long note about something else")).With(near(id, 0.6))
	}
	q := Query{Text: "billing led", Vector: asked, Limit: 2, Accept: acceptAll}
	lifted := func(s *Snapshot, q Query) bool {
		hits := s.Search(q)
		if hits[0].Memory.ID != 1 {
			t.Errorf("the first hit is %d", hits[0].Memory.ID)
		}
		return hits[1].Memory.ID == 2
	}
	weighted, filtered, crowded := q, q, s
	weighted.VectorWeight = new(0.5)
	for id := int64(100); id < 100+maxRareHolders; id++ {
		crowded = crowded.With(fact(id, "We met Ana Lima"))
	}
	filtered.Accept = func(m *memory.Memory) bool { return m.ID < 100 }
	if got := [4]bool{lifted(s, q), lifted(s, weighted), lifted(crowded, q), lifted(crowded, filtered)}; got != [4]bool{true, false, false, true} {
		t.Errorf("lifted by default, with a weight, for a common entity, and where it is rare to the caller: %v", got)
	}
	if lifted(s.With(near(2, 0)), q) {
		t.Error("a memory with nothing of the query was lifted")
	}
}
