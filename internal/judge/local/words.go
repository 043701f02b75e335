package local

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed words.txt
var wordLists string

// A class is a set of the roles that a word can play.
type class uint64

const (
	filler       class = 1 << iota // left out when texts are compared
	article                        // or a possessive
	indefinite                     // "a X" is one of several
	preposition                    // in, on, for
	direction                      // to, from
	copula                         // is, and the signs that stand for it
	verb                           // can be the main verb
	past                           // a verb in the past tense
	plural                         // a plural copula
	joiner                         // may start a second claim
	reason                         // starts an explanation
	pronoun                        // stands for something that the text may not name
	personal                       // first or second person
	negation                       // not, never
	cue                            // says that things are different now
	recent                         // says when they changed
	hedge                          // marks a plan, guess, report, history or exception
	condition                      // a hedge that does no harm if both facts have it
	dating                         // a hedge that may only say when a change was made
	implied                        // a subject that notes leave out
	qualifier                      // tells siblings apart
	additive                       // says that the old still holds
	caveat                         // may narrow or take back what came before
	change                         // a verb that leads to a new value
	namesOld                       // is followed by the value given up
	turning                        // an event that often ends a state
	transient                      // a state that is expected to end
	many                           // a relation that has many values at once
	measuring                      // a relation to one quantity
	timing                         // a relation to one time
	residing                       // a relation to one place
	hosting                        // a relation to the system that holds something
	using                          // a relation to a tool
	employing                      // a relation to an employer
	naming                         // a relation to a name
	exclusive                      // a relation to one named thing
	attribute                      // a noun that has one value
	setting                        // an attribute whose value may be an ordinary word
	role                           // an attribute whose value is someone's name
	unique                         // makes an attribute of any noun
	choice                         // makes a setting of any noun
	generic                        // adds nothing to an attribute's name
	describing                     // describes a value, and is not one
	numeral                        // a number
	month                          // January
	weekday                        // Monday
	period                         // weekly
	unit                           // of any of the next five kinds, or of its own
	span                           // of time
	clock                          // a time of day
	money                          // a currency
	bytes                          // an amount of data
	mass                           // a weight or dose
	city                           // a well-known one
	country                        // a well-known one
	nationality                    // capitalised, but not a name
	abbreviation                   // its full stop ends no sentence
	foreign                        // shows another language
	english                        // shows English
	asking                         // starts a question
	listed                         // is in some list
	proper                         // by its spelling: capitalised, or an identifier
	possessive                     // by its spelling: ends in 's

	quantity = numeral | month | weekday | period | unit
)

var classNames = map[string]class{
	"filler": filler, "article": article, "indefinite": indefinite, "preposition": preposition, "direction": direction,
	"copula": copula, "verb": verb, "past": past, "plural": plural, "joiner": joiner, "reason": reason,
	"pronoun": pronoun, "personal": personal, "negation": negation, "cue": cue, "recent": recent, "hedge": hedge,
	"condition": condition, "dating": dating, "implied": implied, "qualifier": qualifier,
	"additive": additive, "caveat": caveat, "change": change, "names_old": namesOld,
	"turning": turning, "transient": transient, "many": many,
	"measuring": measuring, "timing": timing, "residing": residing, "hosting": hosting, "using": using, "employing": employing, "naming": naming,
	"exclusive": exclusive, "attribute": attribute, "setting": setting, "role": role, "unique": unique,
	"choice": choice, "generic": generic, "describing": describing, "numeral": numeral, "month": month, "weekday": weekday,
	"period": period, "unit": unit, "span": span, "clock": clock, "money": money, "bytes": bytes, "mass": mass,
	"city": city, "country": country, "nationality": nationality, "abbreviation": abbreviation,
	"foreign": foreign, "english": english, "asking": asking,
}

type lexicon struct {
	classes            map[string]class
	aliases, opposites pairs
	sizes              map[string]float64
}

var vocabulary = sync.OnceValue(func() lexicon {
	l := lexicon{classes: map[string]class{}, aliases: pairs{}, opposites: pairs{}, sizes: map[string]float64{}}
	var add func(entry string)
	for line := range strings.Lines(wordLists) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "#"):
		case line == "[opposites]":
			add = l.opposites.add
		case line == "[aliases]":
			add = l.aliases.add
		case line == "[sizes]":
			add = l.addSize
		case strings.HasPrefix(line, "["):
			classes := classesOf(line)
			add = func(entry string) { l.addWord(entry, classes) }
		default:
			for entry := range strings.FieldsSeq(line) {
				add(entry)
			}
		}
	}
	return l
})

func classesOf(heading string) (classes class) {
	for name := range strings.FieldsSeq(strings.Trim(heading, "[]")) {
		if classNames[name] == 0 {
			panic("words.txt: there is no class " + name)
		}
		classes |= classNames[name]
	}
	return classes
}

func (l lexicon) addWord(entry string, classes class) {
	entry, inflects := strings.CutSuffix(strings.ReplaceAll(entry, "_", " "), "+")
	l.classes[entry] |= classes | listed
	if inflects {
		l.classes[entry+"s"] |= classes | listed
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
