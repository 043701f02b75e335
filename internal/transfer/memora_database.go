package transfer

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// manualScore is the least that a related_to link has if somebody made it.
const manualScore = 0.9999

var (
	memoraTables = []string{"memories", "memories_crossrefs", "tombstones", "tombstone_components"}
	// memoraDefaults say nothing about a memory.
	memoraDefaults = map[string]string{"importance": "1.0", "access_count": "0"}
	reverseLinks   = map[string]memory.LinkType{
		"referenced_by": memory.LinkReferences, "implemented_by": memory.LinkImplements, "extended_by": memory.LinkExtends,
	}
)

type memoraDatabase struct {
	*converter
	history    *lineage
	claims     [][2]int64 // a memory, and one that it says it supersedes
	tombstones map[int64]memory.Retirement
	rows       int
}

func convertMemoraDatabase(c *converter, db *database) error {
	columns, err := db.columns("memories")
	if err != nil {
		return err
	}
	if !slices.Contains(columns, "id") || !slices.Contains(columns, "content") {
		return memory.Invalid("file", "it is a database, but not memora's: it has no table memories with the columns id and content")
	}
	m := &memoraDatabase{converter: c, history: newLineage(), tombstones: map[int64]memory.Retirement{}}
	for _, step := range []struct {
		table   string
		visit   func(row)
		columns []string
	}{
		{"memories", m.index, []string{"id", "metadata", "created_at"}},
		{"memories_crossrefs", m.crossrefs, nil},
		{"tombstone_components", m.tombstone, nil},
		{"tombstones", m.tombstone, nil},
		{"sqlite_sequence", m.sequence, nil},
	} {
		if err := db.scan(step.table, step.visit, step.columns...); err != nil {
			return err
		}
	}
	m.settle()
	m.noteOtherTables(db.tables)
	m.rows = 0
	err = db.scan("memories", m.memory)
	m.history.writeLinks(c)
	return err
}

func (m *memoraDatabase) nextPlace(id string) place {
	m.rows++
	return place{Line: m.rows, Label: "memory " + strings.Trim(fields.Quote(id), `"`)}
}

func (m *memoraDatabase) index(r row) {
	d := m.draft(m.nextPlace(r["id"]))
	d.setMetadata(r["metadata"])
	if _, unfinished := d.Metadata["import_attempt"]; !unfinished && rowID(r["id"]) != 0 {
		m.history.add(rowID(r["id"]), d.place, fields.TimeOrZero(r["created_at"]))
	}
}

// sequence keeps a replace from giving out the ids of memories that memora deleted.
func (m *memoraDatabase) sequence(r row) {
	if r["name"] == "memories" {
		m.header.NextID = rowID(r["seq"]) + 1
	}
}

func (m *memoraDatabase) crossrefs(r row) {
	const unreadable = "Links or lists of links that cannot be read, which are left out"
	var entries []json.RawMessage
	if r["related"] != "" && json.Unmarshal([]byte(r["related"]), &entries) != nil {
		m.count(unreadable)
	}
	for _, raw := range entries {
		entry := struct {
			ID    json.RawMessage `json:"id"`
			Score float64         `json:"score"`
			Type  string          `json:"edge_type"`
		}{Score: 1}
		err := json.Unmarshal(raw, &entry)
		own, other, typ := rowID(r["memory_id"]), rowID(string(entry.ID)), cmp.Or(entry.Type, string(memory.LinkRelatedTo))
		switch {
		case err != nil:
			m.count(unreadable)
		case typ == string(memory.LinkRelatedTo) && entry.Score < manualScore:
			m.count("Automatic similarity links, which are left out")
		case !m.history.has(own) || !m.history.has(other) || own == other:
			m.count("Links that lead to no other memory, which are left out")
		default:
			m.edge(own, other, typ)
		}
	}
}

func (m *memoraDatabase) edge(own, other int64, typ string) {
	switch known := memory.LinkType(typ); {
	case typ == "superseded_by":
		m.history.supersede(own, other)
	case known == memory.LinkSupersedes:
		m.claims = append(m.claims, [2]int64{own, other})
	case reverseLinks[typ] != "":
		m.history.relate(other, own, reverseLinks[typ], "")
	case slices.Contains(memory.LinkTypes, known):
		m.history.relate(own, other, known, "")
	default:
		m.history.relate(own, other, memory.LinkRelatedTo, "in memora its type was "+fields.Quote(typ))
	}
}

// settle goes by memora's rule that only a memory's own list can supersede it.
func (m *memoraDatabase) settle() {
	for _, claim := range m.claims {
		if !slices.Contains(m.history.replaced[claim[0]], claim[1]) {
			m.history.relate(claim[0], claim[1], memory.LinkRelatedTo, reasonOneSided)
		}
	}
	m.history.settle()
}

func (m *memoraDatabase) tombstone(r row) {
	id := rowID(r["memory_id"])
	if _, known := m.tombstones[id]; known {
		return
	}
	m.tombstones[id] = memory.Retirement{State: memory.Deleted, At: fields.TimeOrZero(r["created_at"]), Reason: r["reason"]}
	if !m.history.has(id) {
		m.count("Tombstones of memories that memora has erased, which are left out")
	}
}

func (m *memoraDatabase) noteOtherTables(tables []string) {
	var names []string
	for _, name := range tables {
		internal := strings.HasPrefix(name, "sqlite_") || strings.HasPrefix(name, "_cf_") || strings.HasPrefix(name, "memories_fts")
		if !internal && !slices.Contains(memoraTables, name) {
			names = append(names, fields.Quote(name))
		}
	}
	if len(names) > 0 {
		m.note("These tables are left out, and vectors are computed again: %s.", strings.Join(names, ", "))
	}
}

func (m *memoraDatabase) memory(r row) {
	d := m.draft(m.nextPlace(r["id"]))
	if d.ID = rowID(r.take("id")); d.ID == 0 {
		d.check(memory.Invalid("id", "must be a whole number from 1 to %d", int64(memory.MaxID)))
	}
	for _, column := range slices.Sorted(maps.Keys(r)) {
		if !utf8.ValidString(r[column]) {
			d.check(memory.Invalid(fields.Quote(column), "is not valid UTF-8"))
		}
	}
	d.setMetadata(r.take("metadata"))
	d.Content, d.Retirements = r.take("content"), m.history.retirements(d.ID)
	if tombstone, retired := m.tombstones[d.ID]; retired {
		d.Retirements = d.Retirements.With(tombstone)
	}
	if tags := r.take("tags"); tags != "" && json.Unmarshal([]byte(tags), &d.Tags) != nil {
		d.Tags = nil
		d.keepForeign("tags", tags)
		m.count("Memories whose tags cannot be read, which are kept as text in metadata.memora_tags")
	}
	if d.CreatedAt = fields.TimeOrZero(r["created_at"]); !d.CreatedAt.IsZero() {
		delete(r, "created_at")
	} else if r["created_at"] != "" {
		m.count("Memories whose time cannot be read, which is kept in metadata.memora_created_at")
	}
	for _, column := range slices.Sorted(maps.Keys(r)) {
		if r[column] != "" && r[column] != memoraDefaults[column] {
			d.keepForeign(column, numberOrText(r[column]))
		}
	}
	m.addMemora(d)
}

func numberOrText(cell string) any {
	var number json.Number
	if json.Unmarshal([]byte(cell), &number) == nil && string(number) == cell {
		return number
	}
	return cell
}
