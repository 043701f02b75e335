package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/lexicon"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

const (
	// Most of a text is lost if it has leastCharsToLose, and its facts have under leastKept of that.
	leastCharsToLose = 100
	leastKept        = 0.4
	// mostListed bounds the numbers or dates that one warning names.
	mostListed = 5
)

const (
	months   = `January|February|March|April|May|June|July|August|September|October|November|December`
	weekdays = `(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day`
	unit     = `(?:day|week|month|year)s?`
	amount   = `(?:\d+|an?|two|three|four|five|six|seven|eight|nine|ten|a few)`
)

// Dates in words are known in English only.
var (
	relativeDate = lazy.Regexp(`(?i)\b(?:yesterday|today|tonight|tomorrow|(?:last|next|this) (?:night|morning|weekend|week|month|year|` +
		`spring|summer|autumn|fall|winter|` + weekdays + `|` + months + `)|` + amount + ` ` + unit + ` ago|in ` + amount + ` ` + unit + `)\b`)
	// namedDate leaves out May, which is as often a verb or a name.
	namedDate = lazy.Regexp(`\b(?:` + strings.Replace(months, "May|", "", 1) + `|` + weekdays + `)`)
	monthName = lazy.Regexp(`\b(?:` + months + `)\b`)
	year      = lazy.Regexp(`\b(?:19|20)\d\d\b`)
	number    = lazy.Regexp(`\d{1,3}(?:,\d{3})+\b|\d+`)
)

// anchored adds the day on which it was said to a fact whose relative date the model did not resolve.
func anchored(fact string, said time.Time) string {
	if !relativeDate().MatchString(fact) || year().MatchString(fact) {
		return fact
	}
	return fmt.Sprintf("%s (said on %s)", fact, said.Format(time.DateOnly))
}

var firstPerson = lazy.Regexp(`^(?:I|My|We|Our)\b`)

// attributed names the speaker of a fact that the model left in the first person, in English.
func attributed(fact string, said *memory.Memory) string {
	if !firstPerson().MatchString(fact) {
		return fact
	}
	speaker, _ := secrets.Redact(said.Speaker())
	if strings.EqualFold(speaker, "user") {
		speaker = "The user"
	}
	return speaker + " said: " + fact
}

// losses warns of what the unread turns have and the facts lack.
func losses(turns []turn, facts []Fact) (warnings []string) {
	var all, own strings.Builder
	for _, fact := range facts {
		all.WriteString(fact.Text + "\n")
	}
	var ids []string
	said := 0
	for _, t := range turns {
		if !t.unread {
			continue
		}
		own.Reset()
		for _, fact := range facts {
			if slices.ContainsFunc(fact.Turns, t.Same) {
				own.WriteString(fact.Text + "\n")
			}
		}
		if hasInserts(t.Memory) {
			warnings = append(warnings, fmt.Sprintf("not read: a part of turn #%d, which looks like recalled memories or a program's text", t.ID))
		}
		if lost := lostNumbers(t.text, all.String()); len(lost) > 0 {
			warnings = append(warnings, fmt.Sprintf("numbers lost: no fact has %s, of turn #%d", listed(lost), t.ID))
		}
		if lost := lostDates(t.text, own.String()); len(lost) > 0 {
			warnings = append(warnings, fmt.Sprintf("dates lost: no fact has %s, of turn #%d", listed(lost), t.ID))
		}
		ids, said = append(ids, fmt.Sprintf("#%d", t.ID)), said+utf8.RuneCountInString(t.text)
	}
	if kept := utf8.RuneCountInString(all.String()) - len(facts); said >= leastCharsToLose && float64(kept) < leastKept*float64(said) {
		warnings = append(warnings, fmt.Sprintf("most of the text lost: the facts have %d characters for the %d of %s", kept, said, listed(ids)))
	}
	return warnings
}

// lostNumbers leaves out those of relative dates, and takes a month's name or a number in words for its digits.
func lostNumbers(text, facts string) (lost []string) {
	value := func(digits string) string { return strings.TrimLeft(strings.ReplaceAll(digits, ",", ""), "0") }
	known := map[string]bool{"": true}
	for _, digits := range number().FindAllString(facts+" "+numberKeys(facts), -1) {
		known[value(digits)] = true
	}
	for _, name := range monthName().FindAllString(facts, -1) {
		known[strconv.Itoa(slices.Index(strings.Split(months, "|"), name)+1)] = true
	}
	for _, digits := range number().FindAllString(relativeDate().ReplaceAllString(text, ""), -1) {
		if !known[value(digits)] {
			known[value(digits)], lost = true, append(lost, digits)
		}
	}
	return lost
}

// numberKeys returns the numbers that the text has in words, as digits with spaces between them.
func numberKeys(text string) string {
	var keys []string
	for rest := words(number().ReplaceAllString(text, " ")); len(rest) > 0; {
		key, length := lexicon.Number(rest)
		if length > 0 {
			keys = append(keys, key)
		}
		rest = rest[max(length, 1):]
	}
	return strings.Join(keys, " ")
}

// lostDates returns the dates in words that the facts do not repeat. Any of them may have become a calendar date there.
func lostDates(text, facts string) (lost []string) {
	if year().MatchString(facts) {
		return nil
	}
	dates := relativeDate().FindAllString(text, -1)
	if monthName().MatchString(facts) {
		dates = nil
	}
	for _, date := range append(dates, namedDate().FindAllString(relativeDate().ReplaceAllString(text, ""), -1)...) {
		if !strings.Contains(strings.ToLower(facts), strings.ToLower(date)) && !slices.Contains(lost, date) {
			lost = append(lost, date)
		}
	}
	return lost
}

func listed(items []string) string {
	text := fmt.Sprintf("%.200s", strings.Join(items[:min(len(items), mostListed)], ", "))
	if len(items) > mostListed {
		text += fmt.Sprintf(" and %d more", len(items)-mostListed)
	}
	return text
}
