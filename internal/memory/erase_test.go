package memory

import "testing"

func TestANameIsMentionedOnlyAsAWord(t *testing.T) {
	for _, row := range []struct {
		text, name string
		want       bool
	}{
		{"Ana's phone", "ana", true}, {"user_ana", "Ana", true}, {"a banana for ana", "ana", true}, {"bananas", "ana", false},
		{"u12", "u1", false}, {"mail:ana@example.com.", "ana@example.com", true}, {"Élan", "lan", false}, {"请找王伟谈", "王伟", true},
		{"anything", "", false}, {"", "ana", false},
	} {
		if got := Mentions(row.text, row.name); got != row.want {
			t.Errorf("%q in %q: %t", row.name, row.text, got)
		}
	}
}
