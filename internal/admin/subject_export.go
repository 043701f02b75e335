package admin

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/document"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// exportSubject writes the memories about one subject that the caller may read, in every state, with their edits, images and
// documents' texts, and the links and decisions among them. The file refers to no other memory, so import takes it.
// A name that no such memory has gives a file without records.
func exportSubject(ctx context.Context, c host.Call, r api.SubjectExportRequest) (api.Exported, error) {
	if !c.Caller.MayWriteAbout([]string{r.Name}) {
		return api.Exported{}, fmt.Errorf("%w: this token exports only its own subject, %q", api.ErrNotWriter, c.Caller.Subject)
	}
	records, err := readSubject(ctx, c, r)
	if err != nil {
		return api.Exported{}, err
	}
	nextID := int64(1) // The store's own would tell how much others have written.
	for _, m := range records.Memories {
		nextID = max(nextID, m.ID+1)
	}
	return send(r.To, nextID, records)
}

// readSubject counts as a read only until the records are at hand, and not while a slow caller takes them.
func readSubject(ctx context.Context, c host.Call, r api.SubjectExportRequest) (memory.Records, error) {
	leave, err := c.AdmitRead()
	if err != nil {
		return memory.Records{}, err
	}
	defer leave()
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return memory.Records{}, err
	}
	snapshot = snapshot.WithActivity(c.Source.Now())
	e := excerpt{call: c, snapshot: snapshot, ids: map[int64]bool{}}
	for m := range snapshot.All() {
		if slices.Contains(m.Subjects, r.Name) && m.State() != memory.Purged && c.Caller.MayRead(m) {
			e.ids[m.ID], e.Memories = true, append(e.Memories, new(*m))
		}
	}
	e.addFromSnapshot(r.Vectors)
	if err := e.addHistory(ctx); err != nil {
		return memory.Records{}, err
	}
	if err := e.addAttachments(ctx); err != nil {
		return memory.Records{}, err
	}
	return e.Latest(), nil
}

// An excerpt is some of a snapshot's memories, as copies, with the records that concern no other.
type excerpt struct {
	memory.Records
	call     host.Call
	snapshot *corpus.Snapshot
	ids      map[int64]bool
}

func (e *excerpt) addFromSnapshot(vectors bool) {
	for _, m := range e.Memories {
		m.Retirements = slices.Clone(m.Retirements)
		for i := range m.Retirements {
			if r := &m.Retirements[i]; r.Successor != 0 && !e.ids[r.Successor] {
				r.Successor, r.Reason = 0, ""
			}
		}
		for _, link := range e.snapshot.AllLinks(m.ID) {
			if link.From == m.ID && e.ids[link.To] {
				e.Links = append(e.Links, link)
			}
		}
		if embedding := e.snapshot.Embedding(m.ID); vectors && embedding != nil {
			e.Vectors = append(e.Vectors, memory.Vector{ID: m.ID, Model: e.snapshot.Head().Model, Embedding: embedding})
		}
	}
}

func (e *excerpt) addHistory(ctx context.Context) error {
	history, err := e.call.DB.History(ctx, e.snapshot.Head(), slices.Sorted(maps.Keys(e.ids)))
	if err != nil {
		return e.call.Unavailable(ctx, err)
	}
	e.Decisions = slices.DeleteFunc(history.Decisions, func(d memory.Decision) bool { return !e.ids[d.New] || !e.ids[d.Old] })
	e.Edits = slices.DeleteFunc(e.call.ReadableEdits(e.snapshot, history.Edits), func(edit memory.Edit) bool {
		return edit.Revision >= e.snapshot.Get(edit.ID).Revision // it came after the snapshot
	})
	return nil
}

// addAttachments gives an image whose holder is not in the excerpt to the first memory that lists it.
func (e *excerpt) addAttachments(ctx context.Context) error {
	holders := map[memory.Blob]int64{} // in the excerpt, by the blob in the store
	addText := func(root int64, metadata memory.Metadata) {
		if hash := document.VersionIn(metadata).Attachment; hash != "" && e.snapshot.Get(root).IsRoot() {
			holders[memory.Blob{Holder: root, SHA256: hash}] = root
		}
	}
	for _, edit := range e.Edits {
		addText(edit.ID, edit.Metadata)
	}
	for _, m := range e.Memories {
		addText(m.ID, m.Metadata)
		m.Images = slices.Clone(m.Images)
		for i, image := range m.Images {
			if e.ids[image.Holder] {
				holders[image.Blob] = image.Holder
			} else if holders[image.Blob] == 0 {
				holders[image.Blob] = m.ID
			}
			m.Images[i].Holder = holders[image.Blob]
		}
	}
	for blob, holder := range holders {
		data, whole, err := e.call.DB.Attachment(ctx, e.snapshot.Head(), blob.Holder, blob.SHA256)
		switch isImage := blob.Size > 0; {
		case err != nil:
			return e.call.Unavailable(ctx, err)
		case whole:
			attachments, _ := memory.Attach(holder, data)
			e.Attachments = append(e.Attachments, attachments...)
		case isImage: // A purge destroys a document's texts for good, so those may be lacking.
			return fmt.Errorf("%w: an image of memory %d was removed during the export; repeat it", api.ErrConflict, holder)
		}
	}
	return nil
}
