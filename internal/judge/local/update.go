package local

import "slices"

// An update is what a text such as "X moved from A to B, because ..." announces.
type update struct {
	claim    phrase // the clause that announces it
	verb     word   // of change, if the claim has one
	agent    phrase // who made the change, which is no part of the topic
	topic    phrase // what changed
	from, to phrase // either may be empty
	after    []phrase
}

const announcing = cue | change | leaving

// clauses splits sentences where a new statement starts. A fragment stays with its neighbour, which it may narrow.
func clauses(sentences []phrase) (all []phrase) {
	for _, s := range sentences {
		start := 0
		for i := 1; i < len(s); i++ {
			if s[start:i].states() && (startsClause(s[i:]) || givesPurpose(s[start:i], s[i:])) {
				all, start = append(all, s[start:i]), i
			}
		}
		all = append(all, s[start:])
	}
	return all
}

// states reports whether the phrase has a verb of its own.
func (p phrase) states() bool {
	return p.has(change|leaving|turning|dating) || p.mainVerb() < len(p) && p[p.mainVerb()].text != ":"
}

func startsClause(p phrase) bool {
	if len(p) < 2 || p[0].is(reason) {
		return len(p) >= 2
	}
	switch p[0].text {
	case ",", ":":
		return p[1].is(negation|pronoun|reason) || !p[1].is(preposition) && (len(p.content()) > 2 || p[1:].has(verb|announcing))
	case "and", "but":
		return p[1].is(announcing|turning|pronoun|personal) || p[1].participle() || p[1:].has(verb)
	case "after":
		return !p[1].is(quantity) && slices.ContainsFunc(p, func(w word) bool { return w.participle() || w.is(past|article) })
	}
	return false
}

// givesPurpose is true between the halves of "raised to 5 minutes | to cut the load".
func givesPurpose(before, rest phrase) bool {
	return len(rest) > 2 && rest[0].text == "to" && !rest[1].is(quantity|proper|filler) && before[len(before)-1].is(quantity) && before.find(rest[0]) >= 0
}

// withoutStep drops the size of a change that also gives its result: "pushed back a week, to 16 May".
func withoutStep(claim phrase) phrase {
	at := claim.index(change) + 1
	step := claim[at:].until(direction)
	if at > 0 && len(step) < len(claim[at:]) && step.content().all(quantity) && (step[0].is(indefinite) || step[0].text == "by") {
		return slices.Concat(claim[:at], claim[at+len(step):])
	}
	return claim
}

// readUpdates reads each clause that announces a change. One that is followed by a caveat is left out.
func readUpdates(old phrase, sentences []phrase) (updates []update) {
	all := clauses(sentences)
	for i, clause := range all {
		if !clause.has(announcing) || slices.ContainsFunc(all[i+1:], func(p phrase) bool { return takesBack(p, old) }) {
			continue
		}
		u := update{claim: withoutStep(undated(clause.trimLink(), old)), after: all[i+1:]}
		u.readParts()
		for _, next := range u.after {
			u.continueWith(next.trimLink())
		}
		if i > 0 && all[i-1].has(former) && len(u.topic.without(pronoun)) == 0 { // X used to be A, but it moved to B
			u.topic = all[i-1].until(former).content()
		}
		updates = append(updates, u)
	}
	return updates
}

func (p phrase) trimLink() phrase {
	for len(p) > 1 && (p[0].is(reason) || p[0].is(joiner) && !p[0].is(preposition) || p[0].text == ":") {
		p = p[1:]
	}
	return p
}

// takesBack reports whether a later clause may narrow or undo the change. Denying the old value does neither.
func takesBack(clause, old phrase) bool {
	if clause.has(cue) || len(clause.content().without(caveat).minus(old)) == 0 && len(clause.content()) > 0 {
		clause = clause.without(negation)
	}
	return clause.has(caveat)
}

// undated drops "on Monday" or "in July" where it can only say when the change was made.
func undated(claim, old phrase) phrase {
	if old.has(month | weekday | clock) {
		return claim
	}
	for i, w := range claim {
		date := claim[i+1:].while(quantity)
		dates := w.text == "since" || (w.text == "on" || w.text == "in") && claim.has(change|leaving)
		if dates && len(date) == 1 && date[0].is(month|weekday) && !date[0].endsInS() {
			return slices.Concat(claim[:i], claim[i+2:])
		}
	}
	return claim
}

// readParts sorts the claim's words into agent, topic and values.
func (u *update) readParts() {
	p, part := u.claim, &u.topic
	at := p.index(change | leaving)
	if at >= 0 {
		u.verb = p[at]
	}
	passive := at > 0 && slices.ContainsFunc(p[:at], func(w word) bool { return w.is(copula) && w.text != ":" || w.text == "been" })
	for i, w := range p {
		switch {
		case i == at && !passive && w.is(namesOld|leaving), i > at && w.is(namesOld) && (at >= 0 || w.text != "from"):
			part = &u.from
		case i == at && !passive && i+1 < len(p) && p[i+1].is(article|possessive) && !p[i+1].is(indefinite|owning):
			u.agent, u.topic = u.topic, nil
		case at >= 0 && i > at && len(u.to) == 0 && u.leadsToValue(w):
			part = &u.to
		case w.is(preposition) && part.all(weekday|month) && p[i+1:].all(quantity): // to Friday at 5pm
		case (w.is(preposition|joiner) || w.is(indefinite) && part.has(quantity) || w.text == "per") && len(*part) > 0:
			part = &u.topic
		case !w.is(filler) && i != at && !w.is(personal):
			*part = append(*part, w)
		}
	}
}

func (u *update) leadsToValue(w word) bool {
	return w.is(direction) || u.verb.is(namesOld|leaving) && (w.text == "with" || w.text == "by" || w.text == "for")
}

// continueWith takes a value from a later clause: ", not A" or "; it is B now".
func (u *update) continueWith(next phrase) {
	switch {
	case len(u.from) == 0 && next[0].text == "not":
		u.from = next.content()
	case len(u.to) == 0 && u.verb.is(change) && next[0].text == "it" && next.has(cue) && next.has(copula) && !next.has(negation):
		u.to = next[1:].content()
	}
}
