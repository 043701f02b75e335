package service

import (
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/document"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

var documentHandlers = []host.Handler{
	host.Handle(api.StoreDocument, storeDocument),
	host.HandleRead(api.ListDocuments, listDocuments),
	host.HandleRead(api.GetDocument, getDocument),
	host.Handle(api.DeleteDocument, deleteDocument),
}

func listDocuments(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.DocumentsRequest) (api.Documents, error) {
	afterKey, afterID, err := parseDocumentCursor(r.Cursor)
	if err != nil {
		return api.Documents{}, err
	}
	if err := checkFilter(c, api.Filter{Project: r.Project}); err != nil {
		return api.Documents{}, err
	}
	page := api.Documents{Documents: []api.Document{}}
	for root := range snapshot.Roots() {
		if !servedIn(c, root, r.Project) || r.Folder != "" && document.VersionIn(root.Metadata).Folder != r.Folder {
			continue
		}
		switch page.Total++; {
		case root.Document < afterKey || root.Document == afterKey && root.ID <= afterID:
		case len(page.Documents) < r.Limit:
			page.Documents = append(page.Documents, document.Describe(root))
		case page.NextCursor == "":
			last := page.Documents[r.Limit-1]
			page.NextCursor = api.NullString(base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %s", last.RootID, last.Key)))
		}
	}
	return page, nil
}

func parseDocumentCursor(cursor string) (key string, id int64, _ error) {
	if cursor == "" {
		return "", 0, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	number, key, _ := strings.Cut(string(text), " ")
	if err == nil {
		id, err = strconv.ParseInt(number, 10, 64)
	}
	if err != nil || key == "" {
		return "", 0, memory.Invalid("cursor", "is not one that a list of documents returned")
	}
	return key, id, nil
}

// servedIn reports whether a document is live, readable, and in the project, if one is named.
func servedIn(c host.Call, root *memory.Memory, project string) bool {
	return root.State() == memory.Active && c.Caller.MayRead(root) && (project == "" || root.Project == project)
}

// findDocument returns the root of the live document that a request means, followed by those of any
// copies that an import has made. Of several it means the one about the caller's subject or, without one, about nobody;
// then the one without a project; and then the caller's own.
func findDocument(c host.Call, snapshot *corpus.Snapshot, key, project string, rootID int64) ([]*memory.Memory, error) {
	roots := slices.DeleteFunc(snapshot.RootsOf(key), func(root *memory.Memory) bool {
		return !servedIn(c, root, project) || rootID != 0 && root.ID != rootID
	})
	if len(roots) == 0 {
		return nil, fmt.Errorf("document %.200q: %w", key, api.ErrNotFound)
	}
	roots = preferring(roots, func(root *memory.Memory) bool { return root.SameSubjects(c.Caller.DefaultAccess()) })
	roots = preferring(roots, func(root *memory.Memory) bool { return root.Project == "" })
	if projects := distinct(roots, func(root *memory.Memory) string { return root.Project }); len(projects) > 1 {
		return nil, memory.Invalid("project", "is needed, since several have this document: %s", strings.Join(projects, ", "))
	}
	return ofOneOwner(roots, c.Caller.Agent, "root_id", "root_id")
}

// ofOneOwner returns the owner's roots, or else all if they are one other's, the newest first. They must have the same
// subjects. The fields are what would choose.
func ofOneOwner(roots []*memory.Memory, owner, ownerField, subjectsField string) ([]*memory.Memory, error) {
	roots = preferring(roots, func(root *memory.Memory) bool { return root.Owner == owner })
	if len(distinct(roots, func(root *memory.Memory) string { return root.Owner })) > 1 {
		named := distinct(roots, func(root *memory.Memory) string { return fmt.Sprintf("#%d of %q", root.ID, root.Owner) })
		return nil, memory.Invalid(ownerField, "is needed, since several agents have a document with this key: %s", strings.Join(named, ", "))
	}
	if slices.ContainsFunc(roots, func(root *memory.Memory) bool { return !root.SameSubjects(roots[0].Access) }) {
		return nil, memory.Invalid(subjectsField, "is needed, since several subjects have a document with this key; the list of documents has them")
	}
	slices.Reverse(roots)
	return roots, nil
}

// preferring returns the roots that pass the test, or all if none does.
func preferring(roots []*memory.Memory, test func(*memory.Memory) bool) []*memory.Memory {
	if !slices.ContainsFunc(roots, test) {
		return roots
	}
	return slices.DeleteFunc(roots, func(root *memory.Memory) bool { return !test(root) })
}

func distinct(roots []*memory.Memory, name func(*memory.Memory) string) []string {
	return slices.Compact(slices.Sorted(slices.Values(api.Each(roots, name))))
}

func checkWriter(c host.Call, roots ...*memory.Memory) error {
	for _, root := range roots {
		if !c.Caller.MayWrite(root) {
			return notWriter(c.Caller, root, fmt.Sprintf("the document %.200q", root.Document))
		}
	}
	return nil
}

// getDocument reads the text from the store, and finds the fragments' order by cutting it again.
func getDocument(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.DocumentRequest) (api.WholeDocument, error) {
	roots, err := findDocument(c, snapshot, r.DocumentKey, r.Project, r.RootID)
	if err != nil {
		return api.WholeDocument{}, err
	}
	root, err := rootAsOf(ctx, c, snapshot, roots[0], r.Version)
	if err != nil {
		return api.WholeDocument{}, err
	}
	v := document.VersionIn(root.Metadata)
	text, whole, err := c.DB.Attachment(ctx, snapshot.Head(), root.ID, v.Attachment)
	if err != nil {
		return api.WholeDocument{}, c.Unavailable(ctx, err)
	} else if !whole {
		return api.WholeDocument{}, fmt.Errorf("%w: the store lacks the text of this version of %.200q; store the document again", api.ErrConflict, root.Document)
	}
	fragments := document.FragmentsAt(snapshot, root, v.At)
	draft, _ := document.Read(root.Document, string(text), memory.Labels{}, memory.TagPolicy{}) // without it they go by id
	draft.Arrange(fragments)
	reply := api.WholeDocument{Document: document.Describe(root), Content: string(text), Root: show(c, root), Fragments: showEach(c, fragments)}
	for i := range reply.Fragments {
		if metadata, err := fragments[i].Metadata.With(map[string]any{"ordinal": i, "document_version": v.Number}); err == nil {
			reply.Fragments[i].Metadata = metadata
		}
	}
	return reply, nil
}

// rootAsOf returns the root with the labels that it last had at a version, which is the latest if it is 0.
func rootAsOf(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, root *memory.Memory, version int) (*memory.Memory, error) {
	latest := document.VersionIn(root.Metadata).Number
	if version == 0 || version == latest {
		return root, nil
	}
	history, err := c.DB.History(ctx, snapshot.Head(), []int64{root.ID})
	if err != nil {
		return nil, c.Unavailable(ctx, err)
	}
	for _, edit := range slices.Backward(history.Edits) {
		if version < latest && document.VersionIn(edit.Metadata).Number == version {
			then := *root
			then.Labels = memory.Labels{Tags: edit.Tags, Metadata: edit.Metadata}
			return &then, nil
		}
	}
	return nil, noSuchVersion(root, version)
}

func noSuchVersion(root *memory.Memory, version int) error {
	return fmt.Errorf("version %d of the document %.200q, whose latest is %d: %w", version, root.Document, document.VersionIn(root.Metadata).Number, api.ErrNotFound)
}

// deleteDocument keeps the key out of its receipt, which a purge leaves.
func deleteDocument(ctx context.Context, c host.Call, r api.DeleteDocumentRequest) (api.DeletedDocument, error) {
	w, end, err := c.BeginWrite(r.Key, "delete document", r)
	if err != nil {
		return api.DeletedDocument{}, err
	}
	defer end()
	deleted, err := commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, api.DeletedDocument, error) {
		records, deleted, err := planDeletion(c, snapshot, r)
		return store.Change{Records: records}, deleted, err
	})
	deleted.Key, deleted.DeletedIDs = r.DocumentKey, api.OrEmpty(deleted.DeletedIDs)
	return deleted, err
}

func planDeletion(c host.Call, snapshot *corpus.Snapshot, r api.DeleteDocumentRequest) (records memory.Records, deleted api.DeletedDocument, _ error) {
	roots, err := findDocument(c, snapshot, r.DocumentKey, r.Project, r.RootID)
	if err != nil {
		return records, deleted, err
	}
	if err := checkWriter(c, roots...); err != nil {
		return records, deleted, err
	}
	switch latest := document.VersionIn(roots[0].Metadata).Number; {
	case r.Version > latest:
		return records, deleted, noSuchVersion(roots[0], r.Version)
	case r.Version != 0 && r.Version < latest:
		deleted.Warnings = []string{fmt.Sprintf("version %d is history already, and version %d stays live", r.Version, latest)}
		return records, deleted, nil
	}
	records = document.Retire(snapshot, documentAuthor(c, time.Now()), roots...)
	deleted.Roots, deleted.DeletedIDs = len(roots), api.Each(records.States, func(s memory.StateChange) int64 { return s.ID })
	return records, deleted, nil
}

func restoreDocument(c host.Call, snapshot *corpus.Snapshot, root *memory.Memory, now time.Time) (memory.Records, changeReceipt, error) {
	for _, other := range snapshot.RootsOf(root.Document) {
		if servedIn(c, other, "") && other.Project == root.Project && other.Owner == root.Owner && other.SameSubjects(root.Access) {
			return memory.Records{}, changeReceipt{}, fmt.Errorf("%w: the document #%d has that key now; delete that first", api.ErrConflict, other.ID)
		}
	}
	return document.Restore(snapshot, documentAuthor(c, now), root), changeReceipt{ID: root.ID}, nil
}

func documentAuthor(c host.Call, now time.Time) document.Author {
	return document.Author{Name: c.Caller.Name(), Now: memory.Timestamp(now)}
}
