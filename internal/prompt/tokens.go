package prompt

import (
	"strings"
	"unicode/utf8"
)

// The costs are in tenths of a token.
const (
	token = 10
	// usualPair and otherPair are for a letter after another, and capitalPair for a capital after a capital.
	usualPair, otherPair, capitalPair = 2, 9, 7
	cyrillicLetter                    = 14
)

// usualPairs are the commonest pairs of letters in English, which vocabularies join into long tokens.
var usualPairs = set(`th he in er an re on at en nd ti es or te of ed is it al ar st to nt ng se ha as ou io le ve co me de hi ri ro ic ne ea ra
	ce li ch ll be ma si om ur ca el ta la ns di fo ho pe ec pr no ct us ac ot il tr ly nc et ut ss so rs un lo wa ge ie wh ee wi em ad ol rt po we
	ul ni ts mo ow pa im mi ai sh ir su id os iv am fi ci vi pl ig tu ev ld ry mp fe bl ab gh ty op wo sa ay ex fr oo av ag if ap gr od bo sp rd do
	uc bu ov by rm ep tt oc fa ef cu rn sc gi da yo cr cl du qu ue ff ba ey ls va um pp up lu go ht ru ug ds lt pi rc rr eg ck ew`)

// usualWords are one token in any vocabulary.
var usualWords = set(`the of and to in is that for it as was with be by on not he this are or his from at which but have an had they you were
	their one all we can her has there been if more when will would who so no she other its may these what them than some him time into only do
	such my new about out also two any up first could our then most see me should after said your very between made many over like those did now
	even well where must people through how same work before each use used uses every because under never always after day days team data`)

func set(list string) map[string]bool {
	members := map[string]bool{}
	for member := range strings.FieldsSeq(list) {
		members[member] = true
	}
	return members
}

// Tokens estimates what a text costs a model. It errs on the high side, since models' tokenizers differ:
// a digit or a mark is a token, and so is each byte of a character outside ASCII and Russian's small letters.
// The estimate of two texts together is at most the sum of theirs, unless they meet inside a word.
func Tokens(text string) int {
	tenths := 0
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case isLetter(text[at]):
			size = wordLength(text[at:])
			tenths += wordCost(text[at : at+size])
		case r == ' ' && at+1 < len(text) && isLetter(text[at+1]): // is part of the word's first token
		case 'а' <= r && r <= 'я':
			tenths += cyrillicLetter
		default:
			tenths += size * token
		}
		at += size
	}
	return (tenths + token - 1) / token
}

func isLetter(b byte) bool  { return isCapital(b) || 'a' <= b && b <= 'z' }
func isCapital(b byte) bool { return 'A' <= b && b <= 'Z' }

// wordLength ends a word before a capital that follows a small letter, as in an identifier.
func wordLength(text string) int {
	n := 1
	for n < len(text) && isLetter(text[n]) && (isCapital(text[n-1]) || !isCapital(text[n])) {
		n++
	}
	return n
}

func wordCost(word string) int {
	cost, lower := token, strings.ToLower(word)
	if usualWords[lower] && word[1:] == lower[1:] {
		return cost
	}
	for i := 1; i < len(word); i++ {
		switch {
		case isCapital(word[i]):
			cost += capitalPair
		case usualPairs[lower[i-1:i+1]]:
			cost += usualPair
		default:
			cost += otherPair
		}
	}
	return cost
}
