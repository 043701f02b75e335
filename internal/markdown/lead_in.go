package markdown

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// usualLeadBytes is how far a lead-in reaches beyond its one sentence, and maxSentenceBytes how long that may be.
	usualLeadBytes   = 120
	maxSentenceBytes = 400
	// maxLeadBytes bounds the lead-ins of all levels together.
	maxLeadBytes = 1000
	// maxLabelWords is the most words of a label, which says nothing by itself.
	maxLabelWords = 4
)

var (
	boldStart = lazy.Regexp(`^(?:\*\*|__)\S`)
	allBold   = lazy.Regexp(`^(?:\*\*([^*]+)\*\*|__([^_]+)__)(:?)$`)
	// closed is the end of a sentence that needs nothing after it, and punctuated that of any.
	closed     = lazy.Regexp(`[.!。！][")”’]*(?:\s+#\S+)*$`)
	punctuated = lazy.Regexp(`[.!?:,;。！？：…][")”’*_]*$`)
	// pointsAhead is how a closed sentence announces a list.
	pointsAhead = lazy.Regexp(`(?i)\b(?:following|follows|below|listed|these|here (?:is|are))\b`)
	// forbids is a sentence without which the items after it might say the opposite.
	forbids = lazy.Regexp(`(?i)\b(?:never|avoid|(?:do|must|should|may) ?n[o'’]t|not allowed|forbidden|prohibited|banned)\b`)
)

// A leadIn is the passages that a fragment cannot be read without, the outermost first.
type leadIn []passage

func endsInColon(plain string) bool {
	return strings.HasSuffix(plain, ":") || strings.HasSuffix(plain, "：")
}

// isBareLabel reports whether a passage only names what should follow, as "**Places:**" does. "**Never force-push main**" is a rule.
func isBareLabel(p passage) bool {
	words := len(strings.Fields(p.plain))
	if len(p.plain) > usualLeadBytes/3 || len(p.urls)+len(p.wikiLinks) > 0 {
		return false
	}
	return endsInColon(p.plain) && words <= maxLabelWords || allBold().MatchString(p.text) && words == 1 && !closed().MatchString(p.plain)
}

// introduces reports whether the next block cannot be read without this one.
func introduces(b, next block) bool {
	if b.kind != textBlock || next.kind == gapBlock || next.kind == headingBlock {
		return false
	}
	bold := allBold().MatchString(b.text)
	if next.kind == listBlock || next.kind == tableBlock {
		return bold || !closed().MatchString(b.plain) || pointsAhead().MatchString(lastSentence(b.plain))
	}
	sibling := bold == allBold().MatchString(next.text) && (bold || endsInColon(next.plain)) // as in an empty form
	return !sibling && (endsInColon(b.plain) || bold && !closed().MatchString(b.plain))
}

// mayForbid reports whether a paragraph that can stand alone might still be about the list after it.
func mayForbid(b, next block) bool {
	return b.kind == textBlock && next.kind == listBlock && forbids().MatchString(lastSentence(b.plain))
}

func lastSentence(plain string) string {
	sentences := sentencesOf(plain)
	return sentences[len(sentences)-1]
}

// extend returns the lead-in with one more passage. What the longer lead-in has no room for becomes a fragment, so that nothing is lost.
func (r *reader) extend(lead leadIn, p passage, kind Kind) leadIn {
	longer := lead.with(p)
	if !isShort(p) || len(longer) <= len(lead) {
		r.emit(lead, p, kind)
	}
	return longer
}

// with drops all but the outermost passage if there is no room for another.
func (l leadIn) with(p passage) leadIn {
	p = shortened(p)
	size := len(p.text)
	for _, outer := range l {
		size += len(outer.text) + len(": ")
	}
	if size > maxLeadBytes {
		l = l[:1]
	}
	return append(slices.Clip(l), p)
}

// isShort reports whether all of a passage can be a lead-in.
func isShort(p passage) bool {
	return len(p.text) <= maxSentenceBytes && (len(p.plain) <= usualLeadBytes || len(sentencesOf(p.plain)) == 1)
}

// shortened returns a passage as a lead-in. Of a long one it takes the sentences that announce what follows, or else the first.
func shortened(p passage) passage {
	if isShort(p) {
		p.text = allBold().ReplaceAllString(oneLine(p.text), "$1$2$3")
		return p
	}
	sentences := sentencesOf(p.plain)
	last := sentences[len(sentences)-1]
	text := sentences[0]
	if !closed().MatchString(last) || pointsAhead().MatchString(last) || forbids().MatchString(last) {
		text = last
		for i := len(sentences) - 2; i >= 0 && len(sentences[i])+len(text) <= usualLeadBytes; i-- {
			text = sentences[i] + text
		}
	}
	if text = strings.TrimSpace(text); len(text) > maxSentenceBytes {
		const half = maxSentenceBytes/2 - len(" … ")
		text = memory.Clip(text, half) + " … " + strings.ToValidUTF8(text[len(text)-half:], "")
	}
	return passage{text: text, spans: p.spans}
}

// before returns the passage after the lead-in: on the same line, unless it is to start its own.
func (l leadIn) before(p passage, ownLine bool) passage {
	for _, outer := range slices.Backward(l) {
		separator := " "
		if ownLine {
			separator, ownLine = "\n", false
		}
		if !punctuated().MatchString(outer.text[max(0, len(outer.text)-16):]) {
			separator = ":" + separator
		}
		p = outer.then(separator, p)
	}
	return p
}
