package memory

import (
	"slices"

	"github.com/memweir/memweir/internal/memory/fields"
)

// kinds lists every kind of record, in the order of a commit's rows and an export's lines.
var kinds = []anyKind{memoryKind, stateKind, vectorKind, linkKind, decisionKind, editKind, filingKind, attachmentKind, moduleKind, chunkKind}

// A kind describes one type of record. Only name, list and compare are required.
// Stores and exports hold what name, ids, part, encode and line give, so that must never change.
type kind[T any] struct {
	name string
	list func(*Records) *[]T
	// compare orders a dump and an export. It gives 0 for two versions of one record, of which the later counts.
	compare func(a, b T) int
	// inSnapshot has every load return the kind. Otherwise only a load of everything does.
	inSnapshot bool
	// ids points to the ids of the one or two memories that the record is about. A kind
	// without any is a part of the store's policy, which only a replace imports.
	ids func(*T) []*int64
	// part tells apart the rows of the kind that have the same id.
	part func(T) string
	// encode and decode replace the default, which is the record's JSON as the row's body.
	encode func(T, *Row) error
	decode func(*RowDecoder, Row, *T) error
	// format returns the oldest format that has the record's kind and every field that it uses. The default is 1.
	format func(T) int
	// obsolete reports whether a dump leaves the record out, as a row is overwritten but never removed.
	obsolete func(T, *Records) bool
	// read reads and validates an export line. A kind without it has no line of its own.
	read func(*fields.Object) Records
	// line replaces the default export line, which is the record's JSON. It is called once for an export.
	line func(*Records) func(T) any
	// purge adds to p what overwrites a record that is about the purged memory.
	purge func(record T, p *purge)
	// check reports damage other than a missing memory, in whose report noun replaces "a NAME".
	check func(*integrity, Records)
	noun  func(T) string
}

// anyKind is a kind of any type.
type anyKind interface {
	info() kindInfo
	count(*Records) int
	add(to, from *Records)
	eachID(r *Records, visit func(*int64))
	appendRows([]Row, *Records) ([]Row, error)
	decodeRow(*RowDecoder, Row) error
	formatOf(*Records) int
	keepLatest(*Records)
	dropObsolete(*Records)
	eachLine(r *Records, visit func(kind string, line any))
	purgeAll(*Records, *purge)
	checkAll(*integrity, *Records)
}

type kindInfo struct {
	name       string
	inSnapshot bool
	read       func(*fields.Object) Records
}

// KindNames returns the names of the kinds that a snapshot holds, or of those that it does not.
func KindNames(inSnapshot bool) (names []string) {
	for _, k := range kinds {
		if k.info().inSnapshot == inSnapshot {
			names = append(names, k.info().name)
		}
	}
	return names
}

func kindNamed(name string) anyKind {
	for _, k := range kinds {
		if k.info().name == name {
			return k
		}
	}
	return nil
}

func (k *kind[T]) info() kindInfo { return kindInfo{k.name, k.inSnapshot, k.read} }

func (k *kind[T]) count(r *Records) int { return len(*k.list(r)) }

func (k *kind[T]) add(to, from *Records) { *k.list(to) = append(*k.list(to), *k.list(from)...) }

func (k *kind[T]) idsOf(record *T) []*int64 {
	if k.ids == nil {
		return nil
	}
	return k.ids(record)
}

func (k *kind[T]) eachID(r *Records, visit func(*int64)) {
	list := *k.list(r)
	for i := range list {
		for _, id := range k.idsOf(&list[i]) {
			visit(id)
		}
	}
}

func (k *kind[T]) appendRows(rows []Row, r *Records) (_ []Row, err error) {
	for i, record := range *k.list(r) {
		rows = append(rows, Row{Kind: k.name})
		row := &rows[len(rows)-1]
		// A record about two memories goes under the higher id. For an import that is
		// one of its own, so its staged rows collide with nobody's.
		if ids := k.idsOf(&(*k.list(r))[i]); len(ids) == 2 {
			row.ID, row.OtherID = max(*ids[0], *ids[1]), min(*ids[0], *ids[1])
		} else if len(ids) == 1 {
			row.ID = *ids[0]
		}
		if k.part != nil {
			row.Part = k.part(record)
		}
		if k.encode != nil {
			err = k.encode(record, row)
		} else {
			err = row.setJSON(nil, record)
		}
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// decodeRow runs for each row of a snapshot, so it decodes in place.
func (k *kind[T]) decodeRow(d *RowDecoder, row Row) error {
	list := k.list(&d.Records)
	*list = append(*list, *new(T))
	record := &(*list)[len(*list)-1]
	if k.decode != nil {
		return k.decode(d, row, record)
	}
	return decodeJSON(record, row.Body)
}

func (k *kind[T]) keepLatest(r *Records) {
	list := k.list(r)
	slices.Reverse(*list)
	slices.SortStableFunc(*list, k.compare)
	*list = slices.CompactFunc(*list, func(a, b T) bool { return k.compare(a, b) == 0 })
}

func (k *kind[T]) dropObsolete(r *Records) {
	if k.obsolete != nil {
		*k.list(r) = slices.DeleteFunc(*k.list(r), func(record T) bool { return k.obsolete(record, r) })
	}
}

func (k *kind[T]) eachLine(r *Records, visit func(kind string, line any)) {
	if k.read == nil {
		return
	}
	line := func(record T) any { return record }
	if k.line != nil {
		line = k.line(r)
	}
	for _, record := range *k.list(r) {
		visit(k.name, line(record))
	}
}

func (k *kind[T]) purgeAll(r *Records, p *purge) {
	if k.purge != nil {
		for _, record := range *k.list(r) {
			k.purge(record, p)
		}
	}
}

func (k *kind[T]) checkAll(c *integrity, r *Records) {
	for i, record := range *k.list(r) {
		for _, id := range k.idsOf(&(*k.list(r))[i]) {
			if _, exists := c.successors[*id]; exists {
				continue
			}
			noun := "a " + k.name
			if k.noun != nil {
				noun = k.noun(record)
			}
			c.report("%s refers to memory %d, which does not exist", noun, *id)
		}
	}
	if k.check != nil {
		k.check(c, *r)
	}
}
