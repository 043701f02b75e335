package corpus

import (
	"maps"
	"slices"
	"sync"
	"unsafe"

	"github.com/tidwall/btree"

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
}

func newBuilder(base *Snapshot) *builder {
	return &builder{base: base, states: map[int64]memory.Retirements{}, texts: map[int64]keyword.Document{}}
}

// forking serialises copies of trees, since a copy also marks its original.
var forking sync.Mutex

func fork(base *Snapshot) *Snapshot {
	if base == nil {
		immutable := btree.Options{NoLocks: true}
		return &Snapshot{
			memories: new(btree.Map[int64, *memory.Memory]),
			unscored: new(btree.Map[int64, *memory.Memory]),
			rechecks: new(btree.Map[int64, *memory.Memory]),
			rows:     new(btree.Map[int64, rowSpan]),
			wordings: btree.NewBTreeGOptions(hashedID.less, immutable),
			claims:   btree.NewBTreeGOptions(hashedID.less, immutable),
			subjects: btree.NewBTreeGOptions(hashedID.less, immutable),
			threads:  btree.NewBTreeGOptions(threadKey.less, immutable),
			expiries: btree.NewBTreeGOptions(hashedID.less, immutable),
			lapsed:   new(btree.Map[int64, *memory.Memory]),
			edges:    btree.NewBTreeGOptions(edge.less, immutable),
			mentions: new(mentionCache),

			documents: newDocumentIndex(immutable),
			activity:  newActivityIndex(immutable),
		}
	}
	forking.Lock()
	defer forking.Unlock()
	s := *base
	s.memories, s.unscored, s.rows = s.memories.Copy(), s.unscored.Copy(), s.rows.Copy()
	s.wordings, s.claims, s.edges = s.wordings.Copy(), s.claims.Copy(), s.edges.Copy()
	s.threads, s.expiries, s.lapsed = s.threads.Copy(), s.expiries.Copy(), s.lapsed.Copy()
	s.rechecks, s.subjects, s.documents = s.rechecks.Copy(), s.subjects.Copy(), s.documents.copy()
	s.activity = s.activity.copy()
	return &s
}

// Restart implements store.Sink.
func (b *builder) Restart() { *b = *newBuilder(nil) }

// Add implements store.Sink. The vectors must be of the store's model.
func (b *builder) Add(records memory.Records) {
	if records.Len() == 0 {
		return
	}
	if b.next == nil {
		b.next = fork(b.base)
	}
	b.addVectors(records.Vectors)
	for _, m := range records.Memories {
		b.addMemory(m)
	}
	for _, change := range records.States {
		b.states[change.ID] = change.Retirements
	}
	for _, module := range records.Modules {
		b.next.setModule(module)
	}
	for _, link := range records.Links {
		b.next.edges.Set(edge{at: link.From, link: &link})
		b.next.edges.Set(edge{at: link.To, link: &link})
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
		s.rows.Set(v.ID, rowSpan{first: int32(s.vectors.Len() + len(rows)), count: int32(len(v.Embedding))})
		s.unscored.Delete(v.ID)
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
	span, held := s.rows.Get(v.ID)
	appended := held && int(span.first) < s.vectors.Len()
	return appended && slices.EqualFunc(s.Embedding(v.ID), v.Embedding, slices.Equal)
}

// eraseVector leaves the rows in the matrix, where searches pass over them, until the next full load.
func (s *Snapshot) eraseVector(id int64) {
	s.rows.Delete(id)
	if m := s.Get(id); m != nil && m.Passage() != "" {
		s.unscored.Set(id, m)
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
	old, _ := s.memories.Get(m.ID)
	m.Retirements = nil
	if old != nil {
		m.Retirements = old.Retirements
		if _, lapsed := s.lapsed.Delete(m.ID); lapsed { // its time may have been extended
			m.Retirements = m.Retirements[:len(m.Retirements)-1]
		}
		s.wordings.Delete(hashedID{wordingHash(memory.Wording(old.Content)), m.ID})
	}
	if m.Content != "" {
		s.wordings.Set(hashedID{wordingHash(memory.Wording(m.Content)), m.ID})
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
		s.memoryBytes -= heapBytes(old)
		s.claims.Delete(hashedID{claimHash(old), m.ID})
		s.unscored.Delete(m.ID)
		s.rechecks.Delete(m.ID)
		s.expiries.Delete(expiryKey(old))
		s.threads.Delete(threadKeyOf(old))
		s.documents.remove(old)
		for key := range subjectKeys(old) {
			s.subjects.Delete(key)
		}
	}
	for key := range subjectKeys(m) {
		s.subjects.Set(key)
	}
	s.documents.add(m)
	if m.Metadata.Thread() != "" {
		s.threads.Set(threadKeyOf(m))
	}
	if !m.ExpiresAt.IsZero() && m.State() == memory.Active {
		s.expiries.Set(expiryKey(m))
	}
	s.memoryBytes += heapBytes(m)
	s.memories.Set(m.ID, m)
	if m.Metadata.ClaimKey() != "" && m.State() == memory.Active {
		s.claims.Set(hashedID{claimHash(m), m.ID})
	}
	if m.Recheck && m.State() == memory.Active {
		s.rechecks.Set(m.ID, m)
	}
	if _, scored := s.rows.Get(m.ID); !scored && m.Passage() != "" {
		s.unscored.Set(m.ID, m)
	}
}

// purges reports whether the records so far have a purged memory.
func (b *builder) purges() bool {
	for _, retirements := range b.states {
		if retirements.State() == memory.Purged {
			return true
		}
	}
	return false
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
		if old, found := s.memories.Get(id); found {
			m := *old
			m.Retirements = retirements
			s.lapsed.Delete(id)
			s.replace(old, &m)
		} else if old, found := s.activity.byID.Get(id); found {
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
