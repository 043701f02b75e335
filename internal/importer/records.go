package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// Problems returns the first of the refused lines.
func (p *Plan) Problems() []api.ImportProblem { return p.problems }

// Notes returns what a person should know about the file, besides its refused lines.
func (p *Plan) Notes() []string {
	notes := slices.Clone(p.file.Header().Notes)
	if p.orphans > 0 {
		notes = append(notes, fmt.Sprintf("Superseded memories whose successor is not in the file stay superseded: %d.", p.orphans))
	}
	if len(p.code.chunks) > 0 && !p.verbatim() {
		notes = append(notes, "The file's modules are left out; only a replace restores them.")
	}
	if len(p.redacted) > 0 {
		notes = append(notes, fmt.Sprintf("Lines whose secrets are redacted: %d.", len(p.redacted)))
	}
	if len(p.refusedTags) > 0 {
		notes = append(notes, fmt.Sprintf("Tags that the allowlist lacks, which are left out: %d.", len(p.refusedTags)))
	}
	for _, remark := range slices.Sorted(maps.Keys(p.remarks)) {
		notes = append(notes, fmt.Sprintf("Memories with the warning that %s: %d.", remark, p.remarks[remark]))
	}
	return slices.Concat(notes, p.formerNote(), p.documentsNote(), p.imagesNote(), p.repeatsNote(), p.retirementsNote())
}

// Selected returns the number of memories to write.
func (p *Plan) Selected() (count int) {
	for _, it := range p.order {
		if it.action == written {
			count++
		}
	}
	return count
}

// Emit reads the file again and passes on each line's records, under the ids that Number gave.
func (p *Plan) Emit(ctx context.Context, to func(memory.Records) error) (api.ImportCounts, error) {
	counts := api.ImportCounts{Refused: len(p.refused), Skipped: len(p.order) - p.Selected()}
	p.chooseHolders()
	ordinal, linked := 0, map[memory.Link]bool{}
	for entry, err := range p.file.Entries() {
		if err != nil {
			return counts, err
		}
		if err := ctx.Err(); err != nil {
			return counts, err
		}
		var records memory.Records
		switch ordinal++; {
		case p.refused[ordinal]:
		case p.items[ordinal] == nil:
			if err := p.admit(ordinal, entry); err != nil {
				return counts, err
			}
			records = p.referenceRecords(entry.Records, &counts)
		case p.items[ordinal].action == written:
			given := entry.Records.Memories[0].Content
			if err := p.admit(ordinal, entry); err != nil {
				return counts, err
			}
			if entry.Records.Memories[0].Content != given {
				entry.Records.Vectors = nil
			}
			records = p.memoryRecords(p.items[ordinal], entry.Records)
		}
		records.Links = slices.DeleteFunc(records.Links, func(l memory.Link) bool {
			key := memory.Link{From: l.From, To: l.To, Type: l.Type}
			defer func() { linked[key] = true }()
			return linked[key]
		})
		counts.Written, counts.Links, counts.Decisions = counts.Written+len(records.Memories),
			counts.Links+len(records.Links), counts.Decisions+len(records.Decisions)
		if err := to(records); err != nil {
			return counts, err
		}
	}
	return counts, nil
}

// storeID returns what a file's id has become, or 0 if that memory is not in the store.
func (p *Plan) storeID(fileID int64) int64 {
	if it := p.byFileID[fileID]; it != nil && it.action != dropped {
		return it.id
	}
	return 0
}

func (p *Plan) memoryRecords(it *item, records memory.Records) memory.Records {
	m := records.Memories[0]
	m.ID = it.id
	p.renumberImages(m)
	if m.CreatedAt.IsZero() {
		m.CreatedAt = p.options.Now
	}
	for i := range records.Vectors {
		records.Vectors[i].ID = it.id
	}
	for i := range m.Retirements {
		r := &m.Retirements[i]
		if r.Successor = p.storeID(r.Successor); r.Successor == m.ID { // a repeat of it had once superseded it
			r.Successor = 0
		}
		if r.At.IsZero() {
			r.At = p.options.Now
		}
	}
	if p.options.Strategy != store.Replace {
		m.Metadata = p.withStoreIDs(m.Metadata)
	}
	if len(m.Retirements) > 0 {
		records.States = []memory.StateChange{{ID: m.ID, Retirements: m.Retirements}}
	}
	if r, _ := m.InForce(memory.Superseded); r.Successor != 0 && !it.linked {
		records.Links = []memory.Link{{From: r.Successor, To: m.ID, Type: memory.LinkSupersedes, CreatedAt: r.At}}
	}
	return records
}

// withStoreIDs carries metadata.supersedes over to the new ids. It leaves an id that the file does not have.
func (p *Plan) withStoreIDs(metadata memory.Metadata) memory.Metadata {
	named, _ := metadata.Supersedes() // a file's metadata may mean something else by it
	if !slices.ContainsFunc(named, func(id int64) bool { return p.byFileID[id] != nil }) {
		return metadata
	}
	var ids []int64
	for _, id := range named {
		if p.byFileID[id] != nil {
			id = p.storeID(id)
		}
		if id != 0 {
			ids = append(ids, id)
		}
	}
	fields := metadata.Fields()
	switch _, isList := fields["supersedes"].([]any); {
	case len(ids) == 0:
		delete(fields, "supersedes")
	case isList:
		fields["supersedes"] = ids
	default:
		fields["supersedes"] = ids[0]
	}
	if remapped, err := memory.NewMetadata(fields); err == nil {
		return remapped
	}
	return metadata // it was at the size limit
}

// referenceRecords keeps a record that refers to memories only if it is about a memory being
// written: an import changes nothing among the memories that the store has.
func (p *Plan) referenceRecords(records memory.Records, counts *api.ImportCounts) memory.Records {
	if chunks, isImage := p.imageRecords(records); isImage {
		return chunks
	}
	var about []*item
	records.EachID(func(id *int64) {
		about = append(about, p.byFileID[*id])
		*id = p.storeID(*id)
	})
	if len(about) == 0 && !p.verbatim() { // a module or its code: adding memories to a store must not change its policy
		return memory.Records{}
	}
	isNew := func(it *item) bool { return it.action == written || it.action == repeat }
	if len(about) > 0 && !slices.ContainsFunc(about, isNew) || slices.ContainsFunc(about, func(it *item) bool { return it.action == dropped }) {
		return memory.Records{}
	}
	// A repeat has its original's id: the original is not tied to itself, and takes none of the repeat's edits or filings.
	if len(about) == 2 && about[0].id == about[1].id || len(about) == 1 && about[0].action == repeat {
		return memory.Records{}
	}
	if len(records.Links) == 0 {
		return records
	}
	link, from, to := &records.Links[0], about[0], about[1]
	if link.CreatedAt.IsZero() {
		link.CreatedAt = p.options.Now
	}
	switch {
	case link.Type != memory.LinkSupersedes || to.action != inStoreAlready:
	case link.Removed() || !to.storedActive || from.state != memory.Active || from.user != to.user:
		return memory.Records{}
	default:
		link.Type, link.Reason = memory.LinkContradicts, "it supersedes the other in an imported file"
		counts.Conflicts++
	}
	return records
}
