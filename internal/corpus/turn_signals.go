package corpus

import (
	"hash/maphash"
	"strings"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
)

// What sets one turn of a conversation before another, each as so much cosine.
const (
	// turnLengthWeight sets longer turns before short ones such as "Thanks!", which score only through their neighbours.
	turnLengthWeight = 0.07
	// speakerWeight is what a turn gains if the query names who said it, and loses if it names only another speaker.
	speakerWeight = 0.1
	// newsWeight is what a turn gains if it says when something happened, and loses if it ends in a question.
	newsWeight = 0.1
	// replyWeight is the share that a reply gains of the coverage of the question before it.
	replyWeight = 0.4
	// sessionWeight is the share that a turn loses of how far its session matches worse than the best one.
	sessionWeight = 0.4
)

// Memories without a thread are a transcript if there are leastTranscript candidates, and most open with a label that leastPerSpeaker share.
const leastTranscript, leastPerSpeaker = 20, 3

var timeWords = keyword.ParseQuery("yesterday today tomorrow last next ago recently weekend")

// A conversation is what the turns among a search's candidates tell about one another.
type conversation struct {
	*scorer
	snapshot *Snapshot
	// prevails is set if most of the candidates are turns.
	prevails     bool
	speakers     map[string]int  // how many candidates open with each label
	named        map[string]bool // the speakers that the query names
	tellsTime    map[int64]bool
	sessions     map[threadKey]*session
	bestCosine   float64 // of any session
	bestCoverage float64
}

// A session is the candidates of one thread, or of one day and project in a transcript, with the best of each leg among them.
type session evidence

func (s *Snapshot) conversationOf(r *scorer) *conversation {
	chat := &conversation{scorer: r, snapshot: s, speakers: map[string]int{}, named: map[string]bool{}, tellsTime: map[int64]bool{},
		sessions: map[threadKey]*session{}, bestCosine: -1}
	for _, c := range r.candidates {
		chat.speakers[speaker(c.Memory)]++
	}
	count := 0
	for i := range r.candidates {
		if c := &r.candidates[i]; len(c.neighbours) > 0 || chat.hasSpeaker(c) {
			count++
		}
	}
	chat.prevails = len(r.candidates) >= leastTranscript && 2*count > len(r.candidates)
	chat.readTurns()
	return chat
}

// speaker returns the label that a memory opens with, as in "Ana: see you at noon", or "".
func speaker(m *memory.Memory) string {
	const longestLabel = 40
	text := spoken(m)
	if label, _, found := strings.Cut(text[:min(len(text), longestLabel)], ": "); found {
		return label
	}
	return ""
}

func (chat *conversation) hasSpeaker(c *candidate) bool {
	label := speaker(c.Memory)
	return label != "" && chat.speakers[label] >= leastPerSpeaker
}

func (chat *conversation) isTurn(c *candidate) bool {
	return len(c.neighbours) > 0 || chat.prevails && chat.hasSpeaker(c)
}

// readTurns fills in the named speakers, the sessions, and the turns that tell a time.
func (chat *conversation) readTurns() {
	var ids []int64
	labels := map[string]bool{}
	for i := range chat.candidates {
		if c := &chat.candidates[i]; chat.isTurn(c) {
			ids, labels[speaker(c.Memory)] = append(ids, c.Memory.ID), true
			chat.sessionOf(c).add(chat.known[c.Memory.ID])
		}
	}
	if ids == nil {
		return
	}
	for label := range labels {
		if chat.words.Covers(keyword.ParseQuery(label)) {
			chat.named[label] = true
		}
	}
	for _, s := range chat.sessions {
		if chat.bestCoverage = max(chat.bestCoverage, chat.coverage(s.terms)); s.cosine != nil {
			chat.bestCosine = max(chat.bestCosine, *s.cosine)
		}
	}
	for i, terms := range chat.snapshot.text.TermScores(timeWords, ids) {
		chat.tellsTime[ids[i]] = sum(terms) > 0
	}
}

func (chat *conversation) sessionOf(c *candidate) *session {
	const day = 24 * 60 * 60
	var key threadKey
	if len(c.neighbours) > 0 {
		key = threadKeyOf(c.Memory)
		key.position, key.id = 0, 0
	} else {
		key = threadKey{scope: maphash.String(hashSeed, c.Memory.Project), position: c.Memory.OccurredAt().Unix() / day}
	}
	if chat.sessions[key] == nil {
		chat.sessions[key] = &session{terms: make([]float64, len(c.terms))}
	}
	return chat.sessions[key]
}

func (s *session) add(turn evidence) {
	if turn.cosine != nil && (s.cosine == nil || *turn.cosine > *s.cosine) {
		s.cosine = turn.cosine
	}
	for i, score := range turn.terms {
		s.terms[i] = max(s.terms[i], score)
	}
}

// ownSignals is what a turn gains by its length and its speaker.
func (chat *conversation) ownSignals(c *candidate) float64 {
	gain := turnLengthWeight * logLength(spoken(c.Memory))
	if chat.named[speaker(c.Memory)] {
		gain += speakerWeight
	}
	return gain
}

// contextSignals is what a turn gains or loses by its part in the conversation.
func (chat *conversation) contextSignals(c *candidate) (gain float64) {
	if len(chat.named) > 0 && !chat.named[speaker(c.Memory)] {
		gain -= speakerWeight
	}
	if chat.tellsTime[c.Memory.ID] {
		gain += newsWeight
	}
	if text := strings.TrimSpace(c.Memory.Content); strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") {
		gain -= newsWeight
	}
	s := chat.sessionOf(c)
	if s.cosine != nil {
		gain -= sessionWeight * (chat.bestCosine - *s.cosine) / chat.scale
	}
	if len(c.neighbours) == 0 { // The session's words stand in for the neighbours'.
		coverage := chat.coverage(s.terms)
		return gain - sessionWeight*(chat.bestCoverage*chat.bestCoverage-coverage*coverage)
	}
	if previous := c.neighbours[0]; previous.earlier && strings.ContainsAny(chat.snapshot.Get(previous.id).Content, "?？") {
		gain += replyWeight * chat.coverage(chat.known[previous.id].terms)
	}
	return gain
}
