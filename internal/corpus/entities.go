package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/entity"
	"github.com/memweir/memweir/internal/memory"
)

// An Entity is what some memories mention. All that it has is derived from the memories that one test accepted.
type Entity struct {
	// Mention is the first that is beyond doubt, by the memories' ids.
	entity.Mention
	// Memories are by ascending id.
	Memories []*memory.Memory
}

func (e *Entity) add(m *memory.Memory, mention entity.Mention) {
	if len(e.Memories) == 0 || e.Doubtful {
		e.Mention = mention
	}
	e.Memories = append(e.Memories, m)
}

// entityText is where a memory's entities are looked for. It is a part of its KeywordText.
// A turn has its speaker, but a passage not its heading, whose words often all have capitals.
func entityText(m *memory.Memory) string {
	if m.IsTurn() || m.IsRoot() {
		return m.Passage()
	}
	return m.Content
}

// Entities returns those of the accepted memories, the most mentioned first, and then by key.
// The first call reads every accepted text, and later ones only those that are new.
func (s *Snapshot) Entities(accept func(*memory.Memory) bool) []*Entity {
	var all []*Entity
	byKey := map[string]*Entity{}
	for m := range s.All() {
		if !accept(m) {
			continue
		}
		for _, mention := range s.EntityMentions(m) {
			e := byKey[mention.Key]
			if e == nil {
				e = new(Entity)
				byKey[mention.Key], all = e, append(all, e)
			}
			e.add(m, mention)
		}
	}
	all = slices.DeleteFunc(all, func(e *Entity) bool { return e.Doubtful })
	slices.SortFunc(all, func(a, b *Entity) int {
		return cmp.Or(len(b.Memories)-len(a.Memories), strings.Compare(a.Key, b.Key))
	})
	return all
}

// Entity returns the one of Entities with that name, or nil. It reads only the memories that have the name's words, and keeps nothing.
func (s *Snapshot) Entity(name string, accept func(*memory.Memory) bool) *Entity {
	key, e := entity.Key(name), Entity{Mention: entity.Mention{Doubtful: true}}
	for _, m := range s.holding(name, s.Len(), accept) {
		entry, _ := s.mentions.find(m)
		if i := slices.IndexFunc(entry.mentions, func(mention entity.Mention) bool { return mention.Key == key }); i >= 0 {
			e.add(m, entry.mentions[i])
		}
	}
	if e.Doubtful {
		return nil
	}
	return &e
}

// holding returns the accepted memories that have a name's words, by ascending id, or none if they are over the limit.
func (s *Snapshot) holding(name string, limit int, accept func(*memory.Memory) bool) (found []*memory.Memory) {
	for id := range s.text.Holding(name) {
		if m := s.accepted(id, accept); m != nil {
			if found = append(found, m); len(found) > limit {
				return nil
			}
		}
	}
	slices.SortFunc(found, func(a, b *memory.Memory) int { return cmp.Compare(a.ID, b.ID) })
	return found
}
