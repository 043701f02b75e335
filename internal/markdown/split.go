package markdown

import (
	"hash/crc32"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// usualProseBytes is the length from which prose is split between sentences. The judge reads no more.
	usualProseBytes = 2000
	// maxBodyBytes is the most of any text. It leaves room in a memory for the lead-in, and for the marks of redacted secrets.
	maxBodyBytes = memory.MaxContentChars - 4*maxLeadBytes
)

var (
	// sentenceEnd takes an abbreviation such as "e.g." for none.
	sentenceEnd = lazy.Regexp(`(?:[^\s.]{2}|\d)[.!?][")”’*_]*\s+|[。！？]`)
	lineEnd     = lazy.Regexp(`\n`)
	wordEnd     = lazy.Regexp(`\s`)
)

// sentencesOf returns at least one sentence. Together they are the text.
func sentencesOf(text string) (sentences []string) {
	last := 0
	for _, at := range sentenceEnd().FindAllStringIndex(text, -1) {
		if at[1] < len(text) {
			sentences, last = append(sentences, text[last:at[1]]), at[1]
		}
	}
	return append(sentences, text[last:])
}

// split returns a text in parts. One that is to stay whole is split only if no memory can hold it.
func split(text string, whole bool) []string {
	at := 0
	if !whole && len(text) > usualProseBytes {
		at = seam(text, sentenceEnd())
	}
	for _, end := range []*regexp.Regexp{lineEnd(), wordEnd()} {
		if at == 0 && len(text) > maxBodyBytes {
			at = seam(text, end)
		}
	}
	if at == 0 && len(text) > maxBodyBytes {
		for at = len(text) / 2; !utf8.RuneStart(text[at]); {
			at--
		}
	}
	if at == 0 {
		return []string{strings.TrimRight(text, " \t\n")}
	}
	return append(split(text[:at], whole), split(text[at:], whole)...)
}

// seam chooses one of the ends that lie away from the text's edges, or 0. It goes by a hash
// of the words before each, and not by position, so that an edit elsewhere leaves the seam where it was.
func seam(text string, end *regexp.Regexp) (best int) {
	const context = 48
	var least uint32
	edge := max(usualProseBytes/8, len(text)/64)
	for _, at := range end.FindAllStringIndex(text[:len(text)-edge], -1) {
		if at[1] < edge {
			continue
		}
		// Of equal ends, as in a text that repeats itself, the one in the middle is taken.
		if sum := crc32.ChecksumIEEE([]byte(text[at[1]-context : at[1]])); best == 0 || sum < least || sum == least && at[1] <= len(text)/2 {
			best, least = at[1], sum
		}
	}
	return best
}
