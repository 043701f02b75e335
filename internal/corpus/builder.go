package corpus

import (
	"maps"
	"slices"
	"sync"
	"unsafe"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
	"github.com/memweir/memweir/store"
)

// A builder makes the next snapshot from records. It is a store.Sink.
type builder struct {
	base *Snapshot // nil if starting from nothing
	next *Snapshot // nil until the first record

	// A state can arrive before its memory, and the keyword index is cheaper in bulk.
	states  map[int64]memory.Retirements
	texts   map[int64]keyword.Document
	retract []int64
	// labels are the last memory's. The memories of one call share theirs, which count once.
	labels memory.Labels
	// restarted says that the store does not continue what the load began with, and purges that a record is of a purged memory.
	restarted, purges bool
}

func newBuilder(base *Snapshot) *builder {
	return &builder{base: base, states: map[int64]memory.Retirements{}, texts: map[int64]keyword.Document{}}
}

// forking serialises copies of trees, since a copy also marks its original.
var forking sync.Mutex

func fork(base *Snapshot) *Snapshot {
	if base == nil {
		return empty()
	}
	forking.Lock()
	defer forking.Unlock()
	s := *base
	s.selected = nil
	for _, t := range s.tables() {
		t.detach()
	}
	return &s
}

// Restart implements store.Sink.
func (b *builder) Restart() {
	*b = *newBuilder(nil)
	b.restarted = true
}

// Add implements store.Sink. The vectors must be of the store's model.
func (b *builder) Add(records memory.Records) {
	if records.Len() == 0 {
		return
	}
	if b.next == nil {
		b.next = fork(b.base)
	}
	b.next.changed += records.Len()
	b.addVectors(records.Vectors)
	for _, m := range records.Memories {
		b.addMemory(m)
		b.purges = b.purges || m.Content == ""
	}
	for _, change := range records.States {
		b.states[change.ID] = change.Retirements
		b.purges = b.purges || change.Retirements.State() == memory.Purged
	}
	for _, module := range records.Modules {
		b.next.setModule(module)
	}
	for _, link := range records.Links {
		b.next.setLink(link)
	}
}

func (b *builder) addVectors(vectors []memory.Vector) {
	s := b.next
	var rows []vec.Row
	dimension := s.vectors.Dim()
	for _, v := range vectors {
		if len(v.Embedding) == 0 {
			s.eraseVector(v.ID)
			continue
		}
		if dimension == 0 {
			dimension = len(v.Embedding[0])
		}
		// A second copy adds nothing. The rows of one that is replaced stay in the matrix, as those of an erased one do.
		misfit := slices.ContainsFunc(v.Embedding, func(window []int16) bool { return len(window) != dimension })
		if misfit || s.holds(v) {
			continue
		}
		s.rows.put(v.ID, rowSpan{first: int32(s.vectors.Len() + len(rows)), count: int32(len(v.Embedding))})
		s.unscored.delete(v.ID)
		for _, window := range v.Embedding {
			rows = append(rows, vec.Row{Label: v.ID, Vector: window})
		}
	}
	if len(rows) > 0 {
		s.vectors = s.vectors.Append(rows)
	}
}

// holds reports whether the memory has this very embedding. A patch of its heading gives it another.
func (s *Snapshot) holds(v memory.Vector) bool {
	span := s.span(v.ID)
	appended := span.count > 0 && int(span.first) < s.vectors.Len()
	return appended && slices.EqualFunc(s.Embedding(v.ID), v.Embedding, slices.Equal)
}

// eraseVector leaves the rows in the matrix, where searches pass over them, until the next file or full load.
func (s *Snapshot) eraseVector(id int64) {
	s.rows.delete(id)
	if m := s.Get(id); m != nil && m.Passage() != "" {
		s.unscored.add(id)
	}
}

func (b *builder) addMemory(given *memory.Memory) {
	var retirements memory.Retirements
	if old := b.next.dropActivity(given.ID); old != nil {
		retirements = old.Retirements
	}
	if given.IsActivity() {
		m := *given
		m.Retirements = retirements
		b.next.setActivity(&m)
	} else {
		b.addIndexed(given) // which may be the stub of a purged observation, whose state comes with it
	}
}

func (b *builder) addIndexed(given *memory.Memory) {
	s, m := b.next, *given
	old, _ := s.memories.get(m.ID)
	m.Retirements = nil
	if old != nil {
		m.Retirements = old.Retirements
		if s.lapsed.delete(m.ID) { // its time may have been extended
			m.Retirements = m.Retirements[:len(m.Retirements)-1]
		}
		s.wordings.delete(hashedID{hashOf(memory.Wording(old.Content)), m.ID})
	}
	if m.Content != "" {
		s.wordings.add(hashedID{hashOf(memory.Wording(m.Content)), m.ID})
	}
	if text := m.KeywordText(); old == nil || old.KeywordText() != text || !slices.Equal(old.Tags, m.Tags) {
		b.texts[m.ID] = keyword.Document{ID: m.ID, Text: text, Tags: m.Tags}
		if old != nil {
			b.retract = append(b.retract, m.ID)
			s.mentions.forget(m.ID)
		}
	}
	if !m.SameLabels(b.labels) && (old == nil || !m.SameLabels(old.Labels)) {
		s.memoryBytes += labelBytes(m.Labels)
	}
	b.labels = m.Labels
	s.replace(old, &m)
}

// replace puts m in the place of old, which may be nil.
func (s *Snapshot) replace(old, m *memory.Memory) {
	if old != nil {
		if s.memories.inRAM(m.ID) {
			s.memoryBytes -= heapBytes(old)
		}
		s.claims.delete(hashedID{claimHash(old), m.ID})
		s.unscored.delete(m.ID)
		s.rechecks.delete(m.ID)
		s.expiries.delete(expiryKey(old))
		s.threads.delete(threadKeyOf(old))
		s.documents.remove(old)
		for key := range subjectKeys(old) {
			s.subjects.delete(key)
		}
	}
	for key := range subjectKeys(m) {
		s.subjects.add(key)
	}
	s.documents.add(m)
	if m.Metadata.Thread() != "" {
		s.threads.add(threadKeyOf(m))
	}
	if !m.ExpiresAt.IsZero() && m.State() == memory.Active {
		s.expiries.add(expiryKey(m))
	}
	s.memoryBytes += heapBytes(m)
	s.memories.put(m.ID, m)
	if m.Metadata.ClaimKey() != "" && m.State() == memory.Active {
		s.claims.add(hashedID{claimHash(m), m.ID})
	}
	if m.Recheck && m.State() == memory.Active {
		s.rechecks.add(m.ID)
	}
	if s.span(m.ID).count == 0 && m.Passage() != "" {
		s.unscored.add(m.ID)
	}
}

// finish returns the snapshot at head. The builder must not be used again.
func (b *builder) finish(head store.Head) *Snapshot {
	switch {
	case b.next == nil && b.base != nil:
		return b.base.at(head)
	case b.next == nil:
		b.next = fork(nil)
	}
	s := b.next
	for id, retirements := range b.states {
		if old, found := s.memories.get(id); found {
			m := *old
			m.Retirements = retirements
			s.lapsed.delete(id)
			s.replace(old, &m)
		} else if old, found := s.activity.byID.get(id); found {
			m := *old
			m.Retirements = retirements
			s.setActivity(&m)
		}
	}
	b.indexTexts()
	s.head = head
	return s
}

func (b *builder) indexTexts() {
	if len(b.retract) > 0 {
		b.next.text = b.next.text.Remove(b.retract)
	}
	docs := make([]keyword.Document, 0, len(b.texts))
	for _, id := range slices.Sorted(maps.Keys(b.texts)) {
		if doc := b.texts[id]; doc.Text != "" {
			docs = append(docs, doc)
		}
	}
	if len(docs) > 0 {
		b.next.text = b.next.text.Add(docs)
	}
}

// at returns the same contents under another head.
func (s *Snapshot) at(head store.Head) *Snapshot {
	if s.head == head {
		return s
	}
	moved := *s
	moved.head = head
	return &moved
}

func heapBytes(m *memory.Memory) int64 {
	const rounding = 32
	const imageBytes = int(unsafe.Sizeof(memory.Image{})) + 80 // with its hash and type
	images := len(m.Images) * imageBytes
	for _, image := range m.Images {
		images += len(image.Caption)
	}
	return int64(int(unsafe.Sizeof(*m)) + rounding + images + len(m.Content) + len(m.Retirements)*int(unsafe.Sizeof(memory.Retirement{})))
}

func labelBytes(labels memory.Labels) int64 {
	const stringHeader = 16
	n := len(labels.Metadata.String())
	for _, tag := range labels.Tags {
		n += stringHeader + len(tag)
	}
	return int64(n)
}
