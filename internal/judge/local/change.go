package local

import "slices"

// statedChange: the new text announces that the old sentence's subject, and nothing narrower, has left the old value.
func statedChange(old phrase, new []phrase) bool {
	if compound(old) || old.has(negation) {
		return false
	}
	return slices.ContainsFunc(readUpdates(old, new), func(u update) bool {
		if u.claim.has(negation) && u.ends(old) {
			return true
		}
		return u.done() && (u.leaves(old) || u.movesQuantity(old) || u.movesName(old))
	})
}

// done is false for a change that is denied, still to be made ("must be raised") or long past ("had moved").
func (u update) done() bool {
	pending := slices.ContainsFunc(u.claim, func(w word) bool { return w.text == "had" || w.text == "be" || w.text == "to be" })
	return !pending && !u.claim.without(leaving).has(negation) && (u.verb.class != 0 || !u.claim.historic())
}

// ends: "X no longer does Y", where the old sentence says that X does Y, perhaps with more detail.
func (u update) ends(old phrase) bool {
	at, claim := old.mainVerb(), u.claim
	cut := claim.index(negation)
	if at == len(old) || !claim.has(cue) || claim.historic() || len(claim.only(negation)) > 1 {
		return false
	}
	subject, ended, predicate := claim[:cut].content(), claim[cut:].content(), old[at:]
	if len(ended) == 0 || len(predicate.content()) == 0 || len(ended.minus(predicate)) > 0 || ended.find(predicate.content()[0]) != 0 {
		return false
	}
	rest := predicate[predicate.find(ended[len(ended)-1])+1:]
	whole := len(rest) == 0 || rest[0].is(filler|period) || rest[0].text == "every" || len(predicate.content().minus(ended)) == 0
	return whole && len(claim[cut:].only(preposition).minus(old)) == 0 && namesSubject(subject, old[:at]) && len(subject.without(personal|implied).minus(old)) == 0
}

// leaves: the old value is named as the one given up.
func (u update) leaves(old phrase) bool {
	from := u.from.without(generic)
	if len(from) == 0 || len(from.minus(old)) > 0 || len(u.to) > 0 && len(u.to.minus(old)) == 0 {
		return false
	}
	value := withNames(old, from.minus(u.to))
	switch {
	case len(value) == 0, u.mayStillHold(old, value):
		return false
	case u.verb.is(succeeding), u.verb.is(namesOld) && u.claim.find(word{stem: "as"}) >= 0 && len(u.to) == 0: // B took over from A as X
		u.topic = u.topic.minus(u.claim.until(change).only(proper))
		rest := old.content().minus(value).where(isTopical)
		return len(rest) > 0 && len(rest.minus(u.topic).without(generic|implied)) == 0 && len(u.strangers(old)) == 0
	case len(value.minus(old.subject())) == 0:
		return false
	case u.verb.is(leaving):
		return u.gaveUp(old, value)
	case u.verb.class == 0: // X uses B instead of A
		return u.repeatsVerb(old) && u.withoutNewValue(old).about(old, value)
	}
	return len(u.to) > 0 && old.find(word{stem: "from"}) < 0 && u.about(old, value) // who is from A stays so
}

// mayStillHold: one can move from a town and still like it, or switch from a language and still speak it.
func (u update) mayStillHold(old, value phrase) bool {
	if value.hasAny(nationality) {
		return len(u.topic.shared(old).without(proper|implied)) == 0
	}
	return old.has(many) && (value.has(city|country) || !u.verb.is(namesOld|hosting) && !u.repeatsVerb(old))
}

// gaveUp: "left A" ends a job there, and any other tie to A only if something takes its place.
func (u update) gaveUp(old, value phrase) bool {
	if old.has(employing) && value.all(proper) && !value.has(city|country) {
		post := old[old.mainVerb():].content().without(proper) // works as a nurse at A
		return u.about(old, slices.Concat(value, post))
	}
	successor := len(u.to) > 0 && !u.verb.is(residing) || slices.Concat(u.after...).has(cue|change|joining)
	plain := !u.verb.is(residing|change) || old.has(using|hosting) && !old.has(residing) // one can leave a town for a day, and drop a phone
	return (successor || plain) && u.about(old, value)
}

func (u update) repeatsVerb(old phrase) bool {
	at := old.mainVerb()
	return at < len(old) && u.claim.find(old[at]) >= 0 || old.has(using) || u.claim.has(using)
}

// withoutNewValue takes out of the topic the run of new words that ends just before the old value or the claim.
func (u update) withoutNewValue(old phrase) update {
	head := u.claim.until(namesOld)
	start := min(head.mainVerb()+1, len(head))
	for start < len(head) && (head[start].is(filler) || old.find(head[start]) >= 0) {
		start++
	}
	u.topic = u.topic.minus(head[start:].until(preposition).minus(old))
	return u
}

// withNames widens some of a sentence's words to the whole names and quantities that they are part of.
func withNames(p, some phrase) (whole phrase) {
	for _, run := range slices.Concat(p.runs(proper), p.runs(quantity)) {
		if len(run.shared(some)) > 0 {
			whole = append(whole, run...)
		}
	}
	return append(whole, some...)
}

// movesQuantity: the old sentence's one quantity that the update does not repeat has a successor of the same kind.
func (u update) movesQuantity(old phrase) bool {
	source := u.to
	if u.verb.class == 0 {
		source = u.claim[min(u.claim.mainVerb(), len(u.claim)):].until(namesOld)
	}
	was, is := unrepeated(old, u.claim), unrepeated(source, old)
	if len(was) == 0 || len(was) > 1 && !old.has(clock) || !slices.EqualFunc(was, is, rivals) || len(u.from.minus(old)) > 0 {
		return false
	}
	value, successor := slices.Concat(was...), slices.Concat(is...)
	if old.has(many) && (u.verb.class == 0 || !value.has(unit) || value.has(clock)) {
		return false
	}
	at := old.find(value[0])
	inSubject := at < old.mainVerb() && old.mainVerb() < len(old) && !old[0].is(verb)
	if at == 0 || inSubject || len(u.to.minus(successor).minus(old)) > 0 || u.verb.class == 0 && mayAdd(old, value) {
		return false
	}
	label, next := old[at-1], old[min(at+1, len(old)-1)]
	versioned := label.is(proper) && u.claim.find(label) >= 0 && (u.verb.class != 0 || old.has(hosting|using))
	counted := next.endsInS() && u.claim.find(next) >= 0
	u.topic = u.topic.minus(successor)
	return (dimension(value) != 0 || hasAttribute(old.subject()) || versioned || counted || u.verb.class != 0 && label.is(attribute)) && u.about(old, value)
}

// mayAdd reports whether "now" with another such value may give one more: now open on Sundays, now has a $5 voucher.
func mayAdd(old, value phrase) bool {
	before := old[:old.find(value[0])]
	oneOfSeveral := before[len(before)-1].is(indefinite) || before.has(indefinite) && value.has(month|weekday|clock)
	return value.has(weekday) && !old.subject().has(attribute|occasion) || oneOfSeveral && !old.has(attribute)
}

// unrepeated returns the quantities of p that the other phrase does not have in full.
func unrepeated(p, other phrase) []phrase {
	return slices.DeleteFunc(p.runs(quantity), func(run phrase) bool { return len(run.minus(other)) == 0 })
}

// movesName: the update gives another name to the very relation that the old predicate states.
func (u update) movesName(old phrase) bool {
	subject, predicate := old.subject(), old[old.mainVerb():]
	if u.verb.is(naming) && predicate.has(naming) { // project A was renamed to B
		u.topic = u.topic.minus(predicate)
	}
	value := predicate.content().minus(u.topic).where(isTopical)
	if len(u.from) > 0 || len(u.to) == 0 || len(value.minus(u.to)) == 0 || u.verb.is(leaving) || old.has(many) {
		return false
	}
	return !slices.Concat(value, u.to).has(quantity) && len(predicate.only(preposition)) <= 1 &&
		distinctNames(value.minus(u.to.only(setting)), u.to) && u.fitsRelation(subject, predicate, value) && u.about(old, value)
}

func (u update) fitsRelation(subject, predicate, value phrase) bool {
	named := value.all(proper) && u.to.all(proper)
	switch last := u.to[len(u.to)-1]; {
	case len(u.to) > 1 && last.is(setting|role|attribute) && predicate[len(predicate)-1].stem == last.stem:
		return true // "is on the free plan", "upgraded to the pro plan"
	case u.verb.is(naming):
		return predicate.has(naming) || headOf(subject).text == "name"
	case u.verb.is(residing) && predicate.has(residing):
		return named && (samePlaceKind(value, u.to) || u.to.all(city) && !value.has(city|country))
	case u.verb.is(hosting) && predicate.has(hosting):
		return named && (samePlaceKind(value, u.to) || !slices.Concat(value, u.to).has(city|country))
	}
	sets := hasAttribute(subject) && predicate[0].is(copula) && !predicate.has(preposition)
	return sets && !u.verb.is(residing) && (named || plainValue(value) && plainValue(u.to))
}

// about reports whether the update has the old sentence's topic: it adds nothing, and leaves out only what a second mention may.
func (u update) about(old, value phrase) bool {
	at := old.mainVerb()
	if old[0].is(verb) && !old[0].is(copula) && !old[:min(at+1, len(old))].has(copula) { // a note with no subject
		at = 0
	}
	said := slices.Concat(u.agent, u.topic, u.to, u.from)
	if len(u.strangers(old)) > 0 || u.otherAgent(old[:at].minus(value), old) {
		return false
	}
	before := old[at:max(at, old.find(value[0]))].content().minus(value).where(isTopical).minus(said).without(generic)
	after := old[at:].content().minus(value).minus(said).only(proper | quantity | qualifier)
	return len(before)+len(after) == 0 && namesSubject(said, old[:at].minus(value)) && (at > 0 || len(said.minus(value).shared(old)) > 0)
}

// otherAgent reports whether someone whom the old fact does not name may have changed a thing of their own.
func (u update) otherAgent(subject, old phrase) bool {
	if len(u.agent.without(personal|implied).minus(old)) == 0 {
		return false
	}
	inFull := len(subject.content().without(generic|implied|personal).minus(u.topic)) == 0
	return !inFull || len(u.topic.shared(old)) < 2 && len(u.from) == 0 && !u.agent.has(role)
}

// strangers are the topic's words that the old sentence lacks. Each may name another subject, attribute or scope.
func (u update) strangers(old phrase) phrase {
	return u.topic.minus(old).where(func(w word) bool {
		neutral := !w.is(proper) && (w.is(verb) && w.is(hosting|using|employing) || w.is(measuring|timing) && !old.has(measuring|timing|attribute))
		return !neutral && !w.is(generic|implied|dating)
	})
}

// namesSubject reports whether some words name a subject. They may leave out the speaker, and ordinary words if most remain.
func namesSubject(said, subject phrase) bool {
	words := subject.content().without(personal | implied).where(func(w word) bool { return !w.participle() || said.find(w) >= 0 })
	missing, head := words.minus(said).without(generic), headOf(subject)
	kept := words.shared(said)
	if len(missing) == 0 {
		return len(kept) > 0 || len(words) == 0
	}
	identified := len(kept) >= 2 || slices.ContainsFunc(kept, word.identifier)
	return identified && len(kept) >= len(missing) && missing.find(head) < 0 && !missing.has(proper|quantity|qualifier|possessive|unique)
}

// isTopical is false for the words that only link a subject to its value.
func isTopical(w word) bool {
	return w.is(proper|quantity) || !w.is(verb|measuring|timing|residing|hosting|exclusive|naming|attribute) && !w.participle()
}

// compound reports whether a sentence may make two claims. "Is formatted with X" makes one, and so does "Lee & Sons".
func compound(p phrase) bool {
	for i, w := range p {
		instrument := i > 0 && w.text == "with" && (p[i-1].participle() || p[i-1].is(copula|verb))
		if w.is(joiner) && !instrument {
			return true
		}
	}
	return false
}
