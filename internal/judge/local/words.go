package local

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed words.txt
var wordLists string

// A class is a set of the roles that a word can play.
type class uint64

const (
	filler      class = 1 << iota // left out when texts are compared
	article                       // or a possessive
	indefinite                    // "a X" is one of several
	preposition                   // in, on, for
	direction                     // to, from
	copula                        // is, and the signs that stand for it
	verb                          // can be the main verb
	past                          // a verb in the past tense
	joiner                        // may start a second claim
	reason                        // starts an explanation
	pronoun                       // stands for something that the text may not name
	personal                      // first or second person
	negation                      // not, never
	cue                           // says that things are different now
	recent                        // says when they changed
	hedge                         // marks a plan, guess, report, history or exception
	condition                     // a hedge that does no harm if both facts have it
	dating                        // a hedge that may only say when a change was made
	implied                       // a subject that notes leave out
	qualifier                     // tells siblings apart
	additive                      // says that the old still holds
	caveat                        // may narrow or take back what came before
	change                        // a verb that leads to a new value
	namesOld                      // is followed by the value given up
	leaving                       // a verb whose object is given up
	succeeding                    // a verb whose subject takes another's place
	joining                       // a verb that starts a new tie
	former                        // tells what used to be
	owning                        // my, her
	anyOf                         // picks out one of several
	shareable                     // a role that several may hold
	occasion                      // a noun that is on one day
	turning                       // an event that often ends a state
	transient                     // a state that is expected to end
	many                          // a relation that has many values at once
	measuring                     // a relation to one quantity
	timing                        // a relation to one time
	residing                      // a relation to one place
	hosting                       // a relation to the system that holds something
	using                         // a relation to a tool
	employing                     // a relation to an employer
	naming                        // a relation to a name
	exclusive                     // a relation to one named thing
	attribute                     // a noun that has one value
	setting                       // an attribute whose value may be an ordinary word
	role                          // an attribute whose value is someone's name
	unique                        // makes an attribute of any noun
	generic                       // adds nothing to an attribute's name
	numeral                       // a number
	month                         // January
	weekday                       // Monday
	period                        // weekly
	unit                          // of any of the next five kinds, or of its own
	span                          // of time
	clock                         // a time of day
	money                         // a currency
	bytes                         // an amount of data
	mass                          // a weight or dose
	city                          // a well-known one
	country                       // a well-known one
	listed                        // is in some list
	proper                        // by its spelling: capitalised, or an identifier
	possessive                    // by its spelling: ends in 's

	quantity = numeral | month | weekday | period | unit
)

// A list is a role that is only ever asked about alone, so it needs no bit.
type list string

const (
	plural       list = "plural"       // a plural copula
	choice       list = "choice"       // makes a setting of any noun
	describing   list = "describing"   // describes a value, and is not one
	nationality  list = "nationality"  // capitalised, but not a name
	abbreviation list = "abbreviation" // its full stop ends no sentence
	foreign      list = "foreign"      // shows another language
	english      list = "english"      // shows English
	asking       list = "asking"       // starts a question
)

var lists = []list{plural, choice, describing, nationality, abbreviation, foreign, english, asking}

var classNames = map[string]class{
	"filler": filler, "article": article, "indefinite": indefinite, "preposition": preposition, "direction": direction,
	"copula": copula, "verb": verb, "past": past, "joiner": joiner, "reason": reason,
	"pronoun": pronoun, "personal": personal, "negation": negation, "cue": cue, "recent": recent, "hedge": hedge,
	"condition": condition, "dating": dating, "implied": implied, "qualifier": qualifier,
	"additive": additive, "caveat": caveat, "change": change, "names_old": namesOld,
	"leaving": leaving, "succeeding": succeeding, "joining": joining, "former": former, "owning": owning,
	"any_of": anyOf, "shareable": shareable, "occasion": occasion, "turning": turning, "transient": transient, "many": many,
	"measuring": measuring, "timing": timing, "residing": residing, "hosting": hosting, "using": using, "employing": employing, "naming": naming,
	"exclusive": exclusive, "attribute": attribute, "setting": setting, "role": role, "unique": unique,
	"generic": generic, "numeral": numeral, "month": month, "weekday": weekday,
	"period": period, "unit": unit, "span": span, "clock": clock, "money": money, "bytes": bytes, "mass": mass,
	"city": city, "country": country,
}

type lexicon struct {
	classes                     map[string]class
	members, aliases, opposites pairs // members pairs a word with each of its lists
	stems                       map[string]string
	sizes                       map[string]float64
}

var vocabulary = sync.OnceValue(func() lexicon {
	l := lexicon{classes: map[string]class{}, stems: map[string]string{}, members: pairs{}, aliases: pairs{}, opposites: pairs{}, sizes: map[string]float64{}}
	var add func(entry string)
	for line := range strings.Lines(wordLists) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "#"):
		case line == "[opposites]":
			add = l.opposites.add
		case line == "[aliases]":
			add = l.aliases.add
		case line == "[synonyms]":
			add = l.addSynonyms
		case line == "[sizes]":
			add = l.addSize
		case strings.HasPrefix(line, "["):
			roles := strings.Fields(strings.Trim(line, "[]"))
			add = func(entry string) { l.addWord(entry, roles) }
		default:
			for entry := range strings.FieldsSeq(line) {
				add(entry)
			}
		}
	}
	return l
})

func (l lexicon) addWord(entry string, roles []string) {
	entry, inflects := strings.CutSuffix(strings.ReplaceAll(entry, "_", " "), "+")
	if inflects {
		l.addWord(entry+"s", roles)
	}
	for _, role := range roles {
		if slices.Contains(lists, list(role)) {
			l.members[[2]string{entry, role}] = true
		} else if classNames[role] == 0 {
			panic("words.txt: there is no class " + role)
		}
		l.classes[entry] |= classNames[role] | listed
	}
}

func (w word) in(l list) bool { return vocabulary().members[[2]string{w.text, string(l)}] }

func (p phrase) hasAny(l list) bool {
	return slices.ContainsFunc(p, func(w word) bool { return w.in(l) })
}

// addSynonyms gives some words the stem of the first.
func (l lexicon) addSynonyms(entry string) {
	words := strings.Split(entry, ",")
	for _, w := range words[1:] {
		l.stems[stem(w)] = stem(words[0])
	}
}

// pairs holds each of its pairs of words in both orders.
type pairs map[[2]string]bool

func (p pairs) add(entry string) {
	left, right, _ := strings.Cut(entry, "/")
	for a := range strings.SplitSeq(left, ",") {
		for b := range strings.SplitSeq(right, ",") {
			p[[2]string{a, b}], p[[2]string{b, a}] = true, true
		}
	}
}

func (l lexicon) addSize(entry string) {
	names, number, _ := strings.Cut(entry, "=")
	size, err := strconv.ParseFloat(number, 64)
	if err != nil {
		panic("words.txt: " + err.Error())
	}
	for name := range strings.SplitSeq(names, ",") {
		l.sizes[name], l.sizes[name+"s"] = size, size
	}
}

func opposite(a, b word) bool { return vocabulary().opposites[[2]string{a.text, b.text}] }
