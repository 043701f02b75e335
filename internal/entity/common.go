package entity

import (
	_ "embed"
	"strings"
	"sync"
)

// commonList has the words that this project's docs and training streams write in lower case, without their regular endings.
//
//go:embed common.txt
var commonList string

var commonWords = sync.OnceValue(func() map[string]bool { return set(commonList) })

// endings are those of regular English forms, each with what the plain word has in its place.
var endings = [][2]string{
	{"s", ""}, {"es", ""}, {"ies", "y"}, {"ed", ""}, {"ed", "e"}, {"ied", "y"}, {"ing", ""}, {"ing", "e"}, {"ly", ""}, {"ers", ""}, {"ers", "e"},
}

// IsOrdinary reports whether a word, in any letter case, is a form of one on the list of ordinary English.
func IsOrdinary(text string) bool {
	lower := strings.ToLower(text)
	if commonWords()[lower] || functionWords[lower] || leadWords[lower] {
		return true
	}
	for _, ending := range endings {
		if stem, found := strings.CutSuffix(lower, ending[0]); found && len(stem) > 2 && commonWords()[stem+ending[1]] {
			return true
		}
	}
	return false
}

// isCommon also takes a long word for ordinary English by its ending.
func isCommon(text string) bool {
	lower := strings.ToLower(text)
	return IsOrdinary(lower) || len(lower) > 6 && hasSuffix(strings.TrimSuffix(lower, "s"), "ed", "ing", "lly", "tely", "usly", "ntly", "ably",
		"tion", "sion", "ment", "nes", "ity", "able", "ful", "ive", "ship", "ical")
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(text, suffix) {
			return true
		}
	}
	return false
}
