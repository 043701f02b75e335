package lexicon

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/lazy"
)

var (
	plainNumber   = lazy.Regexp(`^(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?|-?\d[\d.:]*)-?(\pL*)$`)
	versionPrefix = lazy.Regexp(`^v(\d)`)
)

// Number returns a key for the number that the tokens start with, and how many of them it takes, or 0. A number is a quantity with
// its unit, a version, a date or any other word with a digit. The key is the same for "three days" and "3-day", and has the digits.
func Number(tokens []string) (key string, length int) {
	at := func(i int) string {
		if i >= len(tokens) {
			return ""
		}
		return strings.TrimSuffix(strings.Trim(Fold(tokens[i]), "`"), "'s")
	}
	first := versionPrefix().ReplaceAllString(at(0), "$1")
	key, length = spelledNumber(at)
	if plain := plainNumber().FindStringSubmatch(first); plain != nil && (plain[2] == "" || units[plain[2]] != "") {
		key, length = strings.TrimSpace(strings.ReplaceAll(plain[1], ",", "")+" "+units[plain[2]]), 1
	} else if strings.ContainsFunc(first, unicode.IsNumber) {
		return first, 1
	}
	switch {
	case length > 0 && !strings.Contains(key, " ") && units[at(length)] != "":
		key, length = key+" "+units[at(length)], length+1
	case length > 0:
	case (first == "every" || first == "each") && slices.Contains(periods, at(1)):
		key, length = "every "+at(1), 2
	case numberLike[first] != "":
		key, length = numberLike[first], 1
	}
	return key, length
}

// spelledNumber reads English number words, such as "twenty-five", "two hundred" or "three-day", from the tokens that at returns.
func spelledNumber(at func(int) string) (key string, length int) {
	var total, part int64
	const longest = 6 // tokens, which keeps the value within an int64
	for ; length < longest; length++ {
		nextTotal, nextPart := total, part
		for i, name := range strings.SplitN(at(length), "-", 3) {
			switch value, known := numberWords[name]; {
			case !known && i > 0 && units[name] != "":
				return strconv.FormatInt(nextTotal+nextPart, 10) + " " + units[name], length + 1
			case !known, value < 100 && nextPart%100 > 0 && (nextPart%10 > 0 || nextPart%100 < 20 || value > 9):
				return strconv.FormatInt(total+part, 10), length
			case value < 100:
				nextPart += value
			case value == 100:
				nextPart = max(nextPart, 1) * value
			default:
				nextTotal, nextPart = nextTotal+max(nextPart, 1)*value, 0
			}
		}
		total, part = nextTotal, nextPart
	}
	return strconv.FormatInt(total+part, 10), length
}
