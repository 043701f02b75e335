package local

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/judge"
)

type labelledPair struct{ label, old, new string }

func labelledPairs(t testing.TB) (pairs []labelledPair) {
	text, err := os.ReadFile("testdata/pairs.txt")
	if err != nil {
		t.Fatal(err)
	}
	label := ""
	for line := range strings.Lines(string(text)) {
		if heading, found := strings.CutPrefix(line, "["); found {
			label = strings.Fields(heading)[0]
		} else if old, new, found := strings.Cut(strings.TrimSpace(line), " | "); found && label != "" {
			pairs = append(pairs, labelledPair{label, old, new})
		}
	}
	return pairs
}

func TestNothingTrueIsReplaced(t *testing.T) {
	for _, p := range labelledPairs(t) {
		for _, cosine := range []*float64{nil, new(0.4), new(0.99)} {
			if got := Judge(judge.Pair{Old: p.old, New: p.new, Cosine: cosine}); p.label != "replace" && got.Verdict == judge.Replaces {
				t.Errorf("%q, then %q: %v", p.old, p.new, got)
			}
		}
	}
}

func TestMostChangesAreNoticed(t *testing.T) {
	verdicts, total := map[judge.Verdict]int{}, 0
	for _, p := range labelledPairs(t) {
		if p.label == "replace" {
			verdicts[Judge(judge.Pair{Old: p.old, New: p.new, Cosine: new(0.6)}).Verdict]++
			total++
		}
	}
	if replaced := verdicts[judge.Replaces]; total == 0 || 100*replaced < 70*total || 100*(replaced+verdicts[judge.Conflicts]) < 95*total {
		t.Errorf("of %d changes: %v", total, verdicts)
	}
}

func TestVerdicts(t *testing.T) {
	long := strings.Repeat("The port is 80. ", 3000)
	for _, c := range []struct {
		old, new string
		want     judge.Verdict
	}{
		{"Billing runs on PostgreSQL 16", "Billing runs on PostgreSQL 18", judge.Replaces},
		{"I love olives", "I hate olives", judge.Replaces},
		{"Ada uses Vim.", "Ada switched from Vim to Emacs.", judge.Replaces},
		{"The rent is $900.", "The rent went up to $950 in March.", judge.Replaces},
		{"Noor works at Tern.", "Noor left Tern and joined Globex.", judge.Replaces},
		{"Staging listens on port 8080", "Staging now listens on port 8443", judge.Replaces},
		{"The user prefers dark mode", "The user prefers short answers", judge.Unrelated},
		{"The launch is in March", "The launch is in Berlin", judge.Unrelated},
		{"Ada uses Vim.", "Ada uses Emacs.", judge.Conflicts},
		{"Port serwera: 8080", "Port serwera: 9090", judge.Conflicts},
		{"The user prefers dark mode.", "User prefers dark mode", judge.Duplicate},
		{"Staging listens on 8080", "Production listens on 9090", judge.Unrelated},
		{"This is fact number 7 of the list.", "Fact number 8 is on the list, too.", judge.Unrelated},
		{"Server 1 is healthy.", "Server 2 is healthy.", judge.Unrelated},
		{"User likes jazz.", "User likes techno.", judge.Unrelated},
		{"Nora lives in Leeds.", "Nora plans to move to Paris.", judge.Unrelated},
		{"Maya: I love hiking!", "Maya: I hate hiking!", judge.Unrelated},
		{long, long + "The port is 90.", judge.Unrelated},
	} {
		if got := Judge(judge.Pair{Old: c.old, New: c.new, Cosine: new(0.8)}); got.Verdict != c.want {
			t.Errorf("%.50q, then %.50q: %v, want %s", c.old, c.new, got, c.want)
		}
	}
}

// Word salad reaches corners of the rules that real sentences do not.
func TestAQuestionReplacesNothing(t *testing.T) {
	pairs := labelledPairs(t)
	var words []string
	for _, p := range pairs {
		words = append(words, strings.Fields(p.old+" "+p.new)...)
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			p := rapid.SampledFrom(pairs).Draw(t, "pair")
			edited := strings.Fields(p.new)
			edited = slices.Insert(edited, rapid.IntRange(0, len(edited)).Draw(t, "at"), rapid.SampledFrom(words).Draw(t, "word"))
			text := strings.Join(edited, " ")
			if Judge(judge.Pair{Old: text, New: p.old}).Reason == "" {
				t.Fatal("no reason")
			}
			if got := Judge(judge.Pair{Old: p.old, New: strings.TrimRight(text, ".!?; ") + "?"}); got.Verdict == judge.Replaces {
				t.Fatalf("%q, then %q?: %v", p.old, text, got)
			}
		}
	})
}

func FuzzJudge(f *testing.F) {
	for _, p := range labelledPairs(f) {
		f.Add(p.old, p.new)
	}
	f.Fuzz(func(t *testing.T, old, new string) {
		if got := Judge(judge.Pair{Old: old, New: new}); got.Reason == "" || got.Verdict == judge.Failed {
			t.Errorf("got %v", got)
		}
	})
}

func BenchmarkJudge(b *testing.B) {
	pairs := labelledPairs(b)
	for i := 0; b.Loop(); i++ {
		Judge(judge.Pair{Old: pairs[i%len(pairs)].old, New: pairs[i%len(pairs)].new})
	}
}
