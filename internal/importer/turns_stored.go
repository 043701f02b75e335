package importer

import (
	"crypto/sha256"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
)

type digest [12]byte

func hashOf(texts ...string) digest {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return digest(sum[:])
}

// messageHash is equal for a message and its copies. One that a resumed session repeats is known in any thread.
func messageHash(source, thread, id, text string) digest {
	if transfer.CopiedOnResume(source, id) {
		return hashOf(source, id, text)
	}
	return hashOf(thread, id)
}

// A thread is where a conversation's new turns go.
type thread struct {
	project string
	last    int64 // its highest position
	newest  int64 // its highest id, whose project counts if the thread is in several
}

// StoredTurns are the hashes of a store's turns about the import's subjects, in any state and project. It is a store.Sink.
type StoredTurns struct {
	subjects []string
	messages map[digest]struct{}
	threads  map[digest]thread
	stubs    map[int64]int // the number of purged memories, by their creation in microseconds
}

// NewStored returns an empty index, for one Select.
func (t *Turns) NewStored() *StoredTurns {
	s := &StoredTurns{subjects: t.options.Subjects}
	s.Restart()
	return s
}

// Restart empties the index.
func (s *StoredTurns) Restart() {
	s.messages, s.threads, s.stubs = map[digest]struct{}{}, map[digest]thread{}, map[int64]int{}
}

// Add takes in the records' memories.
func (s *StoredTurns) Add(records memory.Records) {
	for _, m := range records.Memories {
		s.AddMemory(m)
	}
}

// AddMemory takes in one of the store's memories.
func (s *StoredTurns) AddMemory(m *memory.Memory) {
	if m.Content == "" { // a stub, which a load gives apart from its state
		s.stubs[m.CreatedAt.UnixMicro()]++
	}
	if !m.IsTurn() || m.Owner != "" || !slices.Equal(m.Subjects, s.subjects) {
		return
	}
	s.messages[messageHash(m.Source, m.Metadata.Thread(), m.MessageID(), m.Content)] = struct{}{}
	name := hashOf(m.Metadata.Thread())
	home := s.threads[name]
	if m.ID > home.newest {
		home.project, home.newest = m.Project, m.ID
	}
	home.last = max(home.last, m.Position())
	s.threads[name] = home
}

// claim reports whether the store, or the file before this, has the message.
func (s *StoredTurns) claim(m transfer.Message) (known bool) {
	key := messageHash(m.Source, m.Thread, m.ID, m.Text)
	_, known = s.messages[key]
	known = known || s.hasID(m)
	s.messages[key] = struct{}{}
	return known
}

// hasID reports whether the message's thread has its id, as it does if the message came from an export or from /conversations.
func (s *StoredTurns) hasID(m transfer.Message) bool {
	_, has := s.messages[hashOf(m.Thread, m.ID)]
	return has
}

// claimStub reports whether a purged memory of that time is left, which then stands for this message and no other.
func (s *StoredTurns) claimStub(at time.Time) bool {
	if at.IsZero() || s.stubs[at.UnixMicro()] == 0 {
		return false
	}
	s.stubs[at.UnixMicro()]--
	return true
}
