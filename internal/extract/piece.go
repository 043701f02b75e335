package extract

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

const (
	// pieceBytes and pieceTurns bound a piece. With the instructions and an answer it fits a context of 4,096 tokens, in English.
	pieceBytes = 6000
	pieceTurns = 40
	// contextTurns come before each turn that is read, each cut to its last contextBytes. They are among the contextReach before it.
	contextTurns = 4
	contextBytes = 800
	contextReach = 100
)

// A turn is what the model sees of one.
type turn struct {
	*memory.Memory
	text   string
	person bool // or else an assistant
	// unread says that its facts are wanted. Any other turn is context.
	unread bool
}

func newTurn(m *memory.Memory, unread bool) turn {
	text, _ := secrets.Redact(ownText(m)) // An import may have kept its secrets.
	if !unread && len(text) > contextBytes {
		text = "…" + strings.ToValidUTF8(text[len(text)-contextBytes:], "")
	}
	return turn{Memory: m, text: text, person: voiceOf(m) == person, unread: unread}
}

// Pending reports whether a memory is a live turn with a person's own words, whose facts have yet to be extracted.
func Pending(m *memory.Memory) bool {
	return m.IsTurn() && m.State() == memory.Active && !m.Extracted() && voiceOf(m) == person && ownText(m) != ""
}

// A Piece is turns that are read together, all with the same access. Its last turn is unread.
type Piece struct{ turns []turn }

// Pieces cuts the pending turns that are wanted into pieces. The thread is live turns, in order.
func Pieces(thread []*memory.Memory, wanted func(*memory.Memory) bool) (pieces []Piece) {
	next := 0 // the first turn after the last piece
	for i, m := range thread {
		if !wanted(m) || !Pending(m) {
			continue
		}
		unread := newTurn(m, true)
		if more, last := append(contextOf(m, thread[next:i]), unread), len(pieces)-1; last >= 0 && pieces[last].hasRoomFor(more) {
			pieces[last].turns = append(pieces[last].turns, more...)
		} else {
			pieces = append(pieces, Piece{append(contextOf(m, thread[:i]), unread)})
		}
		next = i + 1
	}
	return pieces
}

// contextOf leaves out turns with another access than m's, which its facts must not reveal.
func contextOf(m *memory.Memory, before []*memory.Memory) (turns []turn) {
	for _, other := range slices.Backward(before[max(0, len(before)-contextReach):]) {
		if len(turns) == contextTurns {
			break
		}
		if t := newTurn(other, false); t.text != "" && other.SameAccess(m.Access) {
			turns = append(turns, t)
		}
	}
	slices.Reverse(turns)
	return turns
}

func (p Piece) hasRoomFor(more []turn) bool {
	all, size := slices.Concat(p.turns, more), 0
	for _, t := range all {
		size += len(t.text)
	}
	return size <= pieceBytes && len(all) <= pieceTurns && all[0].SameAccess(all[len(all)-1].Access)
}

// Unread returns the turns whose facts the piece is to give. There is at least one.
func (p Piece) Unread() (turns []*memory.Memory) {
	for _, t := range p.turns {
		if t.unread {
			turns = append(turns, t.Memory)
		}
	}
	return turns
}

// questions returns the piece's turns once for each part of its last one, which alone can be too long for a piece.
func (p Piece) questions() (questions [][]turn) {
	last := len(p.turns) - 1
	for rest := p.turns[last].text; rest != ""; {
		turns, end := slices.Clone(p.turns), partEnd(rest)
		turns[last].text, rest = rest[:end], rest[end:]
		questions = append(questions, turns)
	}
	return questions
}

// partEnd returns the length of the text's first part, which ends with a line, a sentence or a word if it can.
func partEnd(text string) int {
	if len(text) <= pieceBytes {
		return len(text)
	}
	for _, mark := range []string{"\n", ". ", "。", " "} {
		if at := strings.LastIndex(text[:pieceBytes], mark); at > pieceBytes/2 {
			return at + len(mark)
		}
	}
	return len(strings.ToValidUTF8(text[:pieceBytes], ""))
}
