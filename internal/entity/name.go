package entity

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxNameWords bounds a name. A longer run of capitals is a title or a shout.
const maxNameWords = 8

// readName adds the name that starts at that word, if one does, and returns the number of words read.
func (f *finder) readName(first int) int {
	run := f.words[first : first+f.runLen(first)]
	read := max(len(run), 1)
	for len(run) > 1 && (titles[run[0].text] || isDate(run[0].text) && !givenNames[run[0].text]) {
		run = withoutFirst(run)
	}
	switch {
	case len(run) == 0:
	case run[0].heading || len(run) > maxNameWords:
		f.addTitle(run)
	case len(run) == 1:
		f.addWord(run[0], f.words[first+read:], f.words[:first+read-1])
	case f.hasOrdinaryStart(run):
		f.addRun(run, true)
		if rest := withoutFirst(run); len(rest) == 1 {
			f.addWord(rest[0], f.words[first+read:], f.words[:first+read-1])
		} else {
			f.addRun(rest, false)
		}
	default:
		f.addRun(run, false)
	}
	return read
}

// runLen counts the words with capitals from that one on, with the particles between them, as in "Bank of the West".
func (f *finder) runLen(first int) (n int) {
	for i := first; i < len(f.words); i++ {
		w := f.words[i]
		if i > first && !follows(f.words[i-1], w) && (w.gap != " & " || f.words[i-1].possessive) {
			break
		}
		switch {
		case n > 0 && i-first < n+2 && particles[w.text] && !f.german, n > 0 && w.text == "the" && f.words[i-1].text == "of":
			continue
		case !isNameWord(w), n > 0 && isDate(w.text) && (!givenNames[w.text] || i-first > n):
			return n
		case n > 0 && i-first > n && isGeneric(w.text):
			return n
		}
		if n = i - first + 1; nameIn(w.text) != w.text {
			break
		}
	}
	return n
}

func isNameWord(w word) bool {
	if w.literal.Kind != "" || !startsUpper(w.text) && !isBrand(w.text) || strings.HasSuffix(w.text, "'t") || strings.HasSuffix(w.text, "’t") {
		return false
	}
	if strings.ContainsAny(w.text, "0123456789") && versionForm().MatchString(w.text) {
		return false
	}
	return !functionWords[strings.ToLower(w.text)] && (!w.opens || !foreignOpeners[w.text]) || countries[w.text]
}

// nameIn cuts the ordinary word off one such as "Berlin-based".
func nameIn(text string) string {
	if name, rest, found := strings.Cut(text, "-"); found && startsLower(rest) && isCommon(rest[strings.LastIndexByte(rest, '-')+1:]) {
		return name
	}
	return text
}

func withoutFirst(run []word) []word {
	return run[1+slices.IndexFunc(run[1:], isNameWord):]
}

// hasOrdinaryStart reports whether the first word has its capital only for its place, as in "Ask Ana Lima" but not in "New York".
func (f *finder) hasOrdinaryStart(run []word) bool {
	first := run[0].text
	switch lower := strings.ToLower(first); {
	case f.german:
		return false
	case !run[0].opens || !isCapitalised(first) || givenNames[first] || nameStarts[first] || !isCommon(first):
		return false
	case leadWords[lower] || hasSuffix(lower, "ed", "ing", "ly"):
		return true
	}
	return !isCapitalised(run[1].text) && !particles[run[1].text] || particles[run[1].text] && !nameHeads[first] || !isCommon(run[1].text)
}

func (f *finder) addRun(run []word, doubtful bool) {
	last := run[len(run)-1]
	plain := !slices.ContainsFunc(run, func(w word) bool { return !isGeneric(w.text) && !particles[w.text] })
	f.add(Mention{Text: f.text[run[0].start : last.start+len(nameIn(last.text))], Kind: Name, Doubtful: doubtful || plain})
}

// addTitle reads words that all have a capital. Only those that are no ordinary words are taken for names.
func (f *finder) addTitle(run []word) {
	ordinary := func(w word) bool { return isCommon(w.text) || isGeneric(w.text) || !isNameWord(w) }
	if len(run) <= maxNameWords {
		f.addRun(run, true)
	}
	for start := 0; start < len(run); start++ {
		n := slices.IndexFunc(run[start:], ordinary)
		if n < 0 {
			n = len(run) - start
		}
		if 0 < n && n <= maxNameWords {
			f.addRun(run[start:start+n], !f.english)
		}
		start += n
	}
}

// addWord adds a name of one word, given the words on each side.
func (f *finder) addWord(w word, after, before []word) {
	text := nameIn(w.text)
	if utf8.RuneCountInString(text) < 2 || isGeneric(text) || titles[text] || abbreviations[text] || isDate(text) && !actsAsPerson(after) {
		return
	}
	if strings.Count(text, ".") == len(text)/2 && strings.HasPrefix(f.text[w.end():], ".") { // U.S.
		text = f.text[w.start : w.end()+1]
	}
	var doubtful bool
	switch {
	case !isCapitalised(text):
	case f.german: // where every noun has a capital
		doubtful = len(before) == 0 || !germanPrepositions[before[len(before)-1].text] && !titles[before[len(before)-1].text]
	case !w.opens:
	case givenNames[text] && w.possessive, actsAsPerson(after):
	case len(after) > 0 && after[0].text == "are":
		doubtful = true
	default:
		doubtful = isCommon(text) || text != w.text || !f.english && !w.possessive
	}
	f.add(Mention{Text: text, Kind: Name, Doubtful: doubtful})
}

// actsAsPerson reports whether the words start with a verb whose subject is somebody.
func actsAsPerson(after []word) bool {
	return len(after) > 0 && after[0].gap == " " && personVerbs[after[0].text]
}

// isGeneric reports whether a word in capitals names nothing in particular, as "API", "PRs" and "NEVER" do not.
func isGeneric(text string) bool {
	text = strings.TrimSuffix(text, "s")
	return !strings.ContainsFunc(text, unicode.IsLower) && !countries[text] && (acronyms[text] || len(text) > 2 && isCommon(text))
}

func isDate(text string) bool { return dates[text] || dates[strings.TrimSuffix(text, "s")] }

func startsUpper(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r) || unicode.IsTitle(r)
}

func startsLower(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(r)
}

// isCapitalised reports whether a word is written as any would be at the start of a sentence.
func isCapitalised(text string) bool {
	_, size := utf8.DecodeRuneInString(text)
	return startsUpper(text) && !strings.ContainsFunc(text[size:], func(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) || r == '.' || r == '+' || r == '#' })
}
