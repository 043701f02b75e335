package entity

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is a run of letters and digits, with the punctuation that paths and identifiers have inside.
type word struct {
	text  string
	start int
	// literal is the mention that its form alone shows, or zero.
	literal Mention
	// gap is the text between the word before and this one.
	gap string
	// opens says that it may start a sentence, and heading that its line is a Markdown heading.
	opens, heading bool
	possessive     bool
}

func (w word) end() int { return w.start + len(w.text) }

// A scanner cuts a text into words.
type scanner struct {
	text    string
	words   []word
	end     int // of the last word, with its ending
	heading bool
}

func scan(text string) []word {
	s := scanner{text: text, words: make([]word, 0, len(text)/5)}
	for at := 0; at < len(text); {
		if at == 0 || text[at-1] == '\n' {
			title := strings.TrimLeft(text[at:min(at+7, len(text))], "#")
			s.heading = text[at] == '#' && strings.HasPrefix(title, " ")
		}
		n := urlLen(text[at:])
		if n > 0 {
			s.push(word{text: text[at : at+n], start: at, literal: Mention{Text: text[at : at+n], Kind: URL}}, at+n)
		} else if n = tokenLen(text[at:]); n > 0 {
			s.readToken(at, at+n)
		} else {
			_, n = utf8.DecodeRuneInString(text[at:])
		}
		at += n
	}
	return s.words
}

// urlLen measures the URL at the start of text, without the punctuation of the sentence around it.
func urlLen(text string) int {
	const longestScheme = 20
	scheme, _, found := strings.Cut(text[:min(len(text), longestScheme+len("://"))], "://")
	if !found || scheme == "" || strings.Trim(strings.ToLower(scheme), "abcdefghijklmnopqrstuvwxyz0123456789+") != "" {
		return 0
	}
	end, depth := len(scheme)+len("://"), 0
	for at, r := range text {
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth < 0 || unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune("<>\"`|", r) ||
			r >= utf8.RuneSelf && !isAlphanumeric(r) && !unicode.IsMark(r) || at == end && isUnspaced(r) && text[at-1] < utf8.RuneSelf && isAlphanumeric(rune(text[at-1])) {
			break
		}
		if at >= end && !strings.ContainsRune(".,;:!?'*", r) {
			end = at + utf8.RuneLen(r)
		}
	}
	if end == len(scheme)+len("://") {
		return 0
	}
	return end
}

// tokenLen measures the word at the start of text, with the punctuation that clings to it.
func tokenLen(text string) (n int) {
	for n < len(text) {
		r, size := utf8.DecodeRuneInString(text[n:])
		switch rest := text[n+size:]; {
		case r == ':':
			if !strings.HasSuffix(text[:n], ":") && (rest == "" || !strings.Contains(`0123456789:\/`, rest[:1])) {
				return n
			}
		case n > 0 && (r == '-' && strings.HasPrefix(rest, "-") && isAlphanumeric(rune(text[n-1])) || r == '.' && strings.HasPrefix(rest, "..") && text[n-1] != '/'):
			return n // a dash or an ellipsis
		case isAlphanumeric(r) && !isUnspaced(r), n > 0 && unicode.IsMark(r), strings.ContainsRune(`_-./\@#$~+&%'’`, r):
		case n > 0 && text[n-1] == '/':
			if size = segmentLen(text[n:]); size == 0 {
				return n
			}
		default:
			return n
		}
		n += size
	}
	return n
}

// segmentLen measures a part of a path that elsewhere would end a word: "[id]", "{store}", or letters of a script without spaces.
func segmentLen(text string) int {
	text = text[:min(len(text), maxNameBytes)]
	if i := strings.IndexByte("[({", text[0]); i >= 0 {
		n := strings.IndexByte(text, "])}"[i]) + 1
		if strings.ContainsFunc(text[:n], func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
			return 0
		}
		return n
	}
	rest := strings.TrimLeftFunc(text, isUnspaced)
	if len(rest) < 2 || rest[0] != '.' && rest[0] != '/' {
		return 0
	}
	return len(text) - len(rest)
}

// isUnspaced reports whether a letter is of a script that may touch a Latin word with no space between.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// readToken takes the punctuation and the ending off a token, and adds the word that is left.
func (s *scanner) readToken(start, end int) {
	code := strings.HasSuffix(s.text[:start], "`") && strings.HasPrefix(s.text[end:], "`")
	text := strings.TrimLeft(s.text[start:end], "'’:+&%")
	if strings.HasPrefix(text, "...") || hasSuffix(s.text[:start], ")", "]") {
		text = strings.TrimLeft(text, ".")
	}
	start, text = end-len(text), strings.TrimRight(text, `.:-'’&%@$~\`)
	if bare := strings.Trim(text, "_"); !code && strings.HasPrefix(text, "_") && strings.HasSuffix(text, "_") { // emphasis
		start, text = start+strings.Index(text, bare), bare
	}
	if len(text) > maxURLBytes || !strings.ContainsFunc(text, isAlphanumeric) {
		return
	}
	w := word{text: text, start: start}
	end = w.end()
	if before, after, found := cutApostrophe(text); found && clitics[strings.ToLower(after)] {
		w.text, w.possessive = before, true
	} else if found && elisions[strings.ToLower(before)] {
		w.text, w.start = after, end-len(after)
	}
	call := strings.HasPrefix(s.text[end:], "()")
	if w.literal = literal(w.text, code || call); w.literal.Kind == "" && strings.Contains(w.text, "/") {
		s.pushAlternatives(w, end)
		return
	}
	s.push(w, end)
}

func cutApostrophe(text string) (before, after string, found bool) {
	at := strings.LastIndexAny(text, "'’")
	if at < 0 {
		return text, "", false
	}
	_, size := utf8.DecodeRuneInString(text[at:])
	return text[:at], text[at+size:], true
}

// pushAlternatives adds each side of a word such as "Postgres/MySQL".
func (s *scanner) pushAlternatives(w word, end int) {
	at := w.start
	for part := range strings.SplitSeq(w.text, "/") {
		if part != "" {
			s.push(word{text: part, start: at, literal: literal(part, false)}, at+len(part))
		}
		at += len(part) + 1
	}
	s.end = end
}

func (s *scanner) push(w word, end int) {
	w.gap, w.heading, w.opens = s.text[s.end:w.start], s.heading, true
	if len(s.words) > 0 {
		last := s.words[len(s.words)-1]
		numbering := last.opens && strings.HasPrefix(w.gap, ")") || strings.HasPrefix(w.gap, "]") && len(last.text) == 1
		label := strings.HasSuffix(w.gap, "(") && strings.HasPrefix(s.text[end:], ":")
		w.opens = numbering || label || strings.ContainsFunc(w.gap, endsSentence) && !follows(last, w)
	}
	s.words, s.end = append(s.words, w), end
}

// endsSentence reports whether an ordinary word may have a capital after that mark.
func endsSentence(r rune) bool {
	return strings.ContainsRune(".!?:\n\r\t|>-\"“„«…•—–¿¡。！？：", r) || r >= utf8.RuneSelf && unicode.Is(unicode.So, r)
}

// follows reports whether only spaces lie between the two, or the dot of a title or an initial.
func follows(last, w word) bool {
	if last.possessive {
		return false
	}
	gap, dotted := strings.CutPrefix(w.gap, ".")
	if dotted && !titles[last.text] && !abbreviations[last.text] && (utf8.RuneCountInString(last.text) > 1 || !startsUpper(last.text) || isCommon(w.text) && len(w.text) > 1) {
		return false
	}
	return gap != "" && strings.Trim(gap, " \u00a0") == ""
}
