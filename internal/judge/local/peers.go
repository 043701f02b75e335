package local

import (
	"regexp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model"
)

// leastToFlagPeers is higher than leastToFlag: the model takes the later of two notes for news, but passages were written to hold together.
const leastToFlagPeers = 0.85

var (
	// sectionWords name a part of any guide. A heading of only these does not say what its passages are about, as "Staging" does.
	sectionWords = strings.Fields(`a about additional advanced agent ai and architecture background basic before best build building caveat check
		checklist claude code coding command commit common config configuration context contributing convention detail dev development do
		documentation environment example faq for formatting general getting git gotcha guide guideline how important in info information
		install installation instruction introduction key known local maintenance md misc more note of operation other overview pitfall
		policy practice preference prerequisite principle process project quick readme reference release reminder requirement rule run
		runbook running setting setup stack standard start started structure style summary tech test testing the tip to tool tooling
		troubleshooting usage warning workflow deploy deployment`)
	negations = strings.Fields(`not no never don't doesn't isn't aren't cannot can't won't mustn't shouldn't`)

	labelEnd = regexp.MustCompile(`:\s|\n`)
	// openingTerm is what a list's item or a table's row defines: a name in code or in bold, a link, or a first cell.
	openingTerm = regexp.MustCompile("^(?:`[^`]+`|\\*\\*[^*]+\\*\\*|\\[[^]]{2,}\\])")
)

// statements returns what sets two passages apart: their texts without the headings and lead-ins that they share, and
// without headings that name no subject. With those in front, unlike texts read alike, and like ones as about two things.
func statements(pair judge.Pair) judge.Pair {
	if !pair.Peers && !pair.Fragment && (pair.OldHeading == "" || pair.NewHeading == "") {
		return pair
	}
	older, newer := strings.TrimPrefix(pair.Old, pair.OldHeading+": "), strings.TrimPrefix(pair.New, pair.NewHeading+": ")
	if pair.Peers {
		older, newer = withoutSharedLabels(older, newer)
	}
	a, b := subject(pair.OldHeading, pair.NewHeading, older), subject(pair.NewHeading, pair.OldHeading, newer)
	pair.Old, pair.New, pair.OldHeading, pair.NewHeading = labelled(a, older), labelled(b, newer), a, b
	return pair
}

func labelled(label, text string) string {
	if label == "" {
		return text
	}
	return label + ": " + text
}

// withoutSharedLabels keeps the last label before a bare value, as in "Port: 8080".
func withoutSharedLabels(a, b string) (string, string) {
	const leastWords = 3
	for {
		at := labelEnd.FindStringIndex(a)
		if at == nil || !strings.HasPrefix(b, a[:at[1]]) || min(len(read(a[at[1]:])), len(read(b[at[1]:]))) < leastWords {
			return a, b
		}
		a, b = strings.TrimSpace(a[at[1]:]), strings.TrimSpace(b[at[1]:])
	}
}

// subject returns the titles of a heading that the other heading lacks, and that tell more than the text does.
func subject(heading, other, text string) string {
	shared, own := strings.Split(other, " > "), read(text).folded()
	titles := slices.DeleteFunc(strings.Split(heading, " > "), func(title string) bool {
		return slices.Contains(shared, title) || !slices.ContainsFunc(read(title).folded(), func(word string) bool {
			same := func(known string) bool { return sameName(known, strings.TrimSuffix(word, ".md")) }
			return !slices.ContainsFunc(sectionWords, same) && !slices.ContainsFunc(own, same)
		})
	})
	return strings.Join(titles, " > ")
}

// otherTopic reports whether the form of two passages shows that they are about different things.
func otherTopic(pair judge.Pair) bool {
	return pair.OldHeading != "" && pair.NewHeading != "" || otherTerm(pair.Old, pair.New)
}

// otherTerm reports whether each opens by naming something that the other does not mention.
func otherTerm(older, newer string) bool {
	a, b := termOf(older), termOf(newer)
	return a != "" && b != "" && (!strings.Contains(newer, a) || !strings.Contains(older, b))
}

func termOf(text string) string {
	if term := openingTerm.FindString(text); term != "" {
		return term
	}
	if first, _, isRow := strings.Cut(text, "\n"); isRow && strings.Contains(first, ": ") {
		return first + "\n"
	}
	if at := labelEnd.FindStringIndex(text); at != nil && text[at[0]] == ':' {
		return text[:at[0]+1]
	}
	return ""
}

// peerVerdict flags only what the model is sure of. Passages that overlap are no restatements: their author wanted both.
func peerVerdict(pair judge.Pair, r model.Relation) judge.Answer {
	switch opposed := r.Replaces + r.Conflict; {
	case r.Partial || apart(pair.Old, pair.New):
	case opposed >= leastToFlagPeers, opposed >= leastToFlag && negated(pair):
		return confident(judge.Conflicts, "the two passages may contradict each other", opposed)
	}
	return confident(judge.Unrelated, "both can be true", r.Beside)
}

// negated reports whether only one of two passages with many words in common is a negation.
func negated(pair judge.Pair) bool {
	negates := func(text string) bool {
		return slices.ContainsFunc(read(text).folded(), func(word string) bool { return slices.Contains(negations, word) })
	}
	return negates(pair.Old) != negates(pair.New) && read(pair.Old).overlap(read(pair.New)) >= leastOverlap
}

// peerRules flags two passages that differ in nothing but one number.
func peerRules(pair judge.Pair) judge.Answer {
	older, newer := read(pair.Old).folded(), read(pair.New).folded()
	if dropped := absent(older, newer); len(older) == len(newer) && len(dropped) == 1 && changesOneValue(older, newer) &&
		numberPattern.MatchString(older[dropped[0]]) && numberPattern.MatchString(newer[dropped[0]]) {
		return judge.Answer{Verdict: judge.Conflicts, Reason: "the same statement with another value"}
	}
	return judge.Answer{Verdict: judge.Unrelated, Reason: "no rule relates them"}
}
