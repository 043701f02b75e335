package vocab

import (
	"maps"
	"testing"

	"pgregory.net/rapid"
)

func TestTableAnswersAsAMap(t *testing.T) {
	spellings := rapid.StringOfN(rapid.RuneFrom([]rune("abé")), 0, 4, -1)
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.MapOf(spellings, rapid.Int32()).Draw(t, "ids")
		table := New(len(ids), maps.All(ids))
		delete(ids, "")
		for _, spelling := range rapid.SliceOfN(spellings, 20, 20).Draw(t, "asked") {
			want, known := ids[spelling]
			if got, found := table.Find(spelling); found != known || found && got != want {
				t.Fatalf("%q gives %d, %v, want %d, %v", spelling, got, found, want, known)
			}
		}
	})
}
