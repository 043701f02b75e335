package lexicon

import "strings"

var periods = strings.Fields(`hour day night week month quarter year`)

var numberWords = map[string]int64{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18, "nineteen": 19,
	"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90,
	"hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9,
}

// units are those that count as a part of the number before them.
var units = synonyms(`%|percent k m thousand million billion b|byte|bytes kb mb gb tb kib mib gib tib mg g kg lb|lbs mm cm km mi|mile|miles ml l am pm
	ms|millisecond|milliseconds s|sec|secs|second|seconds min|mins|minute|minutes h|hr|hrs|hour|hours d|day|days week|weeks month|months year|years`)

// numberLike are the other words and signs that state a quantity or a time.
var numberLike = synonyms(`1st|first 2nd|second 3rd|third 4th|fourth 5th|fifth 6th|sixth 7th|seventh 8th|eighth 9th|ninth 10th|tenth
	once twice half dozen double triple hundreds thousands millions trillion noon midnight today tomorrow yesterday
	every_hour|hourly every_day|daily every_night|nightly every_week|weekly every_month|monthly every_quarter|quarterly every_year|yearly|annually
	monday|mondays tuesday|tuesdays wednesday|wednesdays thursday|thursdays friday|fridays saturday|saturdays sunday|sundays
	january february april june july august september october november december
	$|usd|dollar|dollars €|eur|euro|euros £|gbp ¥ < > ≤|<= ≥|>=
	zwei drei vier fünf sechs sieben acht neun zehn deux trois quatre cinq sept huit neuf dix dos tres cuatro cinco seis siete ocho nueve diez`)

// synonyms maps each spelling of an entry, which | parts, to the first. An underscore stands for a space.
func synonyms(list string) map[string]string {
	first := map[string]string{}
	for entry := range strings.FieldsSeq(list) {
		spellings := strings.Split(strings.ReplaceAll(entry, "_", " "), "|")
		for _, spelling := range spellings {
			first[spelling] = spellings[0]
		}
	}
	return first
}
