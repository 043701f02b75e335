package corpus

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/corpus/keyword"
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

// A turn is what a candidate is to a conversation.
type turn struct {
	spoken, speaker string
	session         *session // nil if it is no turn
	tellsTime       bool
}

func (t turn) isTurn() bool { return t.session != nil }

// A conversation is what the turns among a search's candidates tell about one another.
type conversation struct {
	*scorer
	snapshot *Snapshot
	// prevails is set if most of the candidates are turns.
	prevails     bool
	named        map[string]bool // the speakers that the query names
	sessions     map[threadKey]*session
	bestCosine   float64 // of any session
	bestCoverage float64
}

// A session is the candidates of one thread, or of one day and project in a transcript, with the best of each leg among them.
type session evidence

// conversationOf fills in each candidate's turn.
func (s *Snapshot) conversationOf(r *scorer) *conversation {
	chat := &conversation{scorer: r, snapshot: s, named: map[string]bool{}, sessions: map[threadKey]*session{}, bestCosine: -1}
	speakers := map[string]int{}
	for _, c := range r.candidates {
		c.spoken = spoken(c.Memory)
		c.speaker = speakerOf(c.spoken)
		speakers[c.speaker]++
	}
	turns := slices.DeleteFunc(slices.Clone(r.candidates), func(c *candidate) bool {
		return len(c.neighbours) == 0 && (c.speaker == "" || speakers[c.speaker] < leastPerSpeaker)
	})
	if chat.prevails = len(r.candidates) >= leastTranscript && 2*len(turns) > len(r.candidates); !chat.prevails {
		turns = slices.DeleteFunc(turns, func(c *candidate) bool { return len(c.neighbours) == 0 })
	}
	if len(turns) > 0 {
		chat.read(turns)
	}
	return chat
}

// speakerOf returns the label that a text opens with, as in "Ana: see you at noon", or "".
func speakerOf(text string) string {
	const longestLabel = 40
	if label, _, found := strings.Cut(text[:min(len(text), longestLabel)], ": "); found {
		return label
	}
	return ""
}

// read finds the named speakers, the sessions, and the turns that tell a time.
func (chat *conversation) read(turns []*candidate) {
	ids, speakers := make([]int64, len(turns)), map[string]bool{}
	for i, c := range turns {
		ids[i], speakers[c.speaker], c.session = c.Memory.ID, true, chat.sessionOf(c)
		c.session.add(c.own)
	}
	for speaker := range speakers {
		if chat.words.Covers(keyword.ParseQuery(speaker)) {
			chat.named[speaker] = true
		}
	}
	for _, s := range chat.sessions {
		if chat.bestCoverage = max(chat.bestCoverage, chat.coverage(s.terms)); s.cosine != nil {
			chat.bestCosine = max(chat.bestCosine, *s.cosine)
		}
	}
	for i, terms := range chat.snapshot.text.TermScores(timeWords, ids) {
		turns[i].tellsTime = sum(terms) > 0
	}
}

func (chat *conversation) sessionOf(c *candidate) *session {
	const day = 24 * 60 * 60
	var key threadKey
	if len(c.neighbours) > 0 {
		key = threadKeyOf(c.Memory)
		key.position, key.id = 0, 0
	} else {
		key = threadKey{scope: hashOf(c.Memory.Project), position: c.Memory.OccurredAt().Unix() / day}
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
	gain := turnLengthWeight * logLength(c.spoken)
	if chat.named[c.speaker] {
		gain += speakerWeight
	}
	return gain
}

// contextSignals is what a turn gains or loses by its part in the conversation.
func (chat *conversation) contextSignals(c *candidate) (gain float64) {
	if len(chat.named) > 0 && !chat.named[c.speaker] {
		gain -= speakerWeight
	}
	if c.tellsTime {
		gain += newsWeight
	}
	if text := strings.TrimSpace(c.Memory.Content); strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") {
		gain -= newsWeight
	}
	s := c.session
	if s.cosine != nil {
		gain -= sessionWeight * (chat.bestCosine - *s.cosine) / chat.scale
	}
	if len(c.neighbours) == 0 { // The session's words stand in for the neighbours'.
		coverage := chat.coverage(s.terms)
		return gain - sessionWeight*(chat.bestCoverage*chat.bestCoverage-coverage*coverage)
	}
	return gain + replyWeight*chat.questionCoverage(c.neighbours[0])
}

// questionCoverage is the coverage of a turn's first neighbour if that comes before it and asks something, or else 0.
func (chat *conversation) questionCoverage(previous neighbourTurn) float64 {
	coverage := chat.coverage(chat.known[previous.id].terms)
	if coverage == 0 || !previous.earlier {
		return 0
	}
	if text := chat.snapshot.Get(previous.id).Content; strings.Contains(text, "?") || strings.Contains(text, "？") {
		return coverage
	}
	return 0
}
