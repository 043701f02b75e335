package llm

import (
	"fmt"
	"slices"
	"strings"
)

// maxQuoted is how many details one fault names.
const maxQuoted = 8

// Unfaithful says what a merged note drops from its sources or adds to them: numbers, names, negations, or most of
// the words. It goes by the texts alone, and in doubt finds a fault, since a refused merge loses nothing.
func Unfaithful(sources []string, note string) (faults []string) {
	merged, all := readDetails(note), readDetails(strings.Join(sources, "\n"))
	var each []*details
	for _, source := range sources {
		each = append(each, readDetails(source))
	}
	add := func(format string, found []string) {
		if len(found) > 0 {
			faults = append(faults, fmt.Sprintf(format, quoteSome(found)))
		}
	}
	var dropped, contradicted []string
	for _, source := range each {
		dropped = append(dropped, source.namesMissingFrom(merged, source.caseless)...)
		contradicted = append(contradicted, merged.negationsAgainst(source)...)
	}
	add("drops the number or date %s", all.numbersMissingFrom(merged))
	add("invents the number or date %s", merged.numbersMissingFrom(all))
	add("drops the name %s", dropped)
	add("invents the name %s", merged.namesMissingFrom(all, false))
	add("drops the negation %s", all.negationsMissingFrom(merged))
	add("invents the negation %s", merged.negationsMissingFrom(all))
	add("has %s, which a source says without the negation", contradicted)
	add("turns %s into its opposite", slices.Concat(all.reversedIn(merged), merged.reversedIn(all)))
	switch {
	case len(faults) > 0:
	case slices.ContainsFunc(each, func(source *details) bool { return source.shareIn(merged) < 0.5 }):
		faults = []string{"drops most of the words of a source"}
	case merged.shareIn(all) < 0.5:
		faults = []string{"is mostly words that no source has"}
	}
	return faults
}

func quoteSome(found []string) string {
	var quoted []string
	for _, text := range found {
		if text = fmt.Sprintf("%.60q", text); !slices.Contains(quoted, text) {
			quoted = append(quoted, text)
		}
		if len(quoted) > maxQuoted {
			return strings.Join(quoted[:maxQuoted], ", ") + " and more"
		}
	}
	return strings.Join(quoted, ", ")
}

func (d *details) numbersMissingFrom(other *details) (missing []string) {
	for _, number := range d.numbers {
		if !other.values[number.key] {
			missing = append(missing, number.text)
		}
	}
	return missing
}

// namesMissingFrom, with anyWord, takes every uncommon word for a name.
func (d *details) namesMissingFrom(other *details, anyWord bool) (missing []string) {
	for _, w := range d.words {
		switch {
		case w.kind == certainName && !other.spellings[w.key] && !other.spellings[w.key+"s"],
			(w.kind == possibleName || anyWord && w.kind == plainWord) && !other.has(w.stem):
			missing = append(missing, w.text)
		}
	}
	return missing
}

// negationsMissingFrom looks for each negation by the words that it covers. Those that
// no other negation covers decide, so that "no meat" does not stand in for "no fish".
func (d *details) negationsMissingFrom(other *details) (missing []string) {
	covering := map[string]int{}
	for _, n := range d.negations {
		for _, stem := range n.stems {
			covering[stem]++
		}
	}
	for _, n := range d.negations {
		present := slices.DeleteFunc(slices.Clone(n.stems), func(stem string) bool { return !other.has(stem) })
		if own := slices.DeleteFunc(slices.Clone(present), func(stem string) bool { return covering[stem] > 1 }); len(own) > 0 {
			present = own
		}
		if len(other.negations) == 0 || len(n.stems) > 0 && !slices.ContainsFunc(present, func(stem string) bool { return other.negated[stem] }) {
			missing = append(missing, n.text)
		}
	}
	return missing
}

// negationsAgainst returns those of d's negations whose words a source without any affirms, and d does not.
func (d *details) negationsAgainst(source *details) (found []string) {
	for _, n := range d.negations {
		shared := slices.DeleteFunc(slices.Clone(n.stems), func(stem string) bool { return !source.affirmed[stem] })
		onlyNegated := slices.ContainsFunc(shared, func(stem string) bool { return !d.affirmed[stem] })
		if len(source.negations) == 0 && 2*len(shared) > len(n.stems) && onlyNegated {
			found = append(found, n.text)
		}
	}
	return found
}

// reversedIn returns the words with a negating prefix, such as "disabled", of which the other text has only the
// opposite, and the words of which it has only such a form.
func (d *details) reversedIn(other *details) (found []string) {
	const shortest = 4 // "into" is no opposite of "to"
	for _, w := range d.words {
		opposed := func(prefix string) bool {
			rest, negating := strings.CutPrefix(w.key, prefix)
			return negating && len(rest) >= shortest && (other.spellings[rest] || other.spellings["en"+rest]) ||
				len(w.key) >= shortest && (other.spellings[prefix+w.key] || other.spellings[prefix+strings.TrimPrefix(w.key, "en")])
		}
		if !other.has(w.stem) && slices.ContainsFunc(negationPrefixes, opposed) {
			found = append(found, w.text)
		}
	}
	return found
}

// shareIn is the part of d's uncommon words that the other text has.
func (d *details) shareIn(other *details) float64 {
	kept := 0
	for _, w := range d.words {
		if other.has(w.stem) {
			kept++
		}
	}
	if kept == len(d.words) {
		return 1
	}
	return float64(kept) / float64(len(d.words))
}
