package llm

import "strings"

var (
	sentenceEnds = []string{".", "!", "?", ":", "\n", "。"}
	clauseEnds   = append(strings.Fields(`; 、 and but while whereas because although though unless except so aber und mais et pero`), sentenceEnds...)
	cessations   = strings.Fields(`stopped quit ceased formerly previously`) // they negate their clause
	clitics      = strings.Fields(`s re ve ll d m`)
	periods      = strings.Fields(`hour day night week month quarter year`)
)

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

// commonWords are no names, even at the start of a sentence.
var commonWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range synonyms(`a about above according additionally after again against all along already also always an another any anyone are as at avoid
		be been before being below besides between both by can could currently did do does during each either else ever every everyone everything
		finally for from further furthermore generally had has have he her here him his how however i if in instead into is it its just keep
		let longer make many me might more moreover most much must my next normally note now of often on only or other otherwise our out over
		per please remember several shall she should since some someone sometimes still such than that the their them then there therefore
		these they this those through thus to too typically under until up upon us use used uses using usually very via
		was we were what when whenever where whether which who whose why with within would yes yet you your`) {
		words[word] = true
	}
	return words
}()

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
