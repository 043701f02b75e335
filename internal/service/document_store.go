package service

import (
	"context"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/document"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/store"
)

// A documentStore is a request that has passed every check that needs no snapshot.
type documentStore struct {
	host.Call
	request api.StoreDocumentRequest
	project string        // the one that it names, or ""
	access  memory.Access // of a new document

	draft document.Draft // set once it is admitted
}

// storeDocument makes a key hold a text, in one commit. It embeds only the passages that the document has never had.
func storeDocument(ctx context.Context, c host.Call, r api.StoreDocumentRequest) (api.StoredDocument, error) {
	if err := checkDocument(r); err != nil {
		return api.StoredDocument{}, err
	}
	project, err := c.Projects.Named(r.Project, r.Metadata)
	if err != nil {
		return api.StoredDocument{}, err
	}
	access, err := newAccess(c.Caller, r.Sharing)
	if err != nil {
		return api.StoredDocument{}, err
	}
	s := &documentStore{Call: c, request: r, project: project, access: access}
	if r.DryRun {
		return s.dryRun(ctx)
	}
	return s.commit(ctx)
}

func checkDocument(r api.StoreDocumentRequest) error {
	if len(r.Content) > api.MaxDocumentBytes {
		return document.TooLarge("has %d bytes; the limit of a document is %d, so split it", len(r.Content), api.MaxDocumentBytes)
	}
	if memory.Blank(r.DocumentKey) {
		return memory.Invalid("key", "must not be blank")
	}
	for _, name := range [][2]string{{"key", r.DocumentKey}, {"folder", r.Folder}} { // Redacted, they would name another document.
		if _, kinds := secrets.Redact(name[1]); len(kinds) > 0 {
			return memory.Invalid(name[0], "seems to hold a secret (%s); use another name", kinds[0])
		}
	}
	if err := checkAgreement(r.Sharing); err != nil {
		return err
	}
	return r.Metadata.CheckGiven()
}

func (s *documentStore) dryRun(ctx context.Context) (api.StoredDocument, error) {
	leave, err := s.AdmitRead()
	if err != nil {
		return api.StoredDocument{}, err
	}
	defer leave()
	snapshot, err := s.read(ctx)
	if err != nil {
		return api.StoredDocument{}, err
	}
	plan, _, err := s.plan(snapshot)
	return s.withRemarks(plan.Result), err
}

func (s *documentStore) commit(ctx context.Context) (api.StoredDocument, error) {
	w, end, err := s.BeginWrite(s.request.Key, "store document", api.Hashed(s.request))
	if err != nil {
		return api.StoredDocument{}, err
	}
	defer end()
	snapshot, err := s.read(ctx)
	if err != nil {
		return api.StoredDocument{}, err
	}
	embedded := newPassageVectors(s.Call)
	if plan, room, err := s.plan(snapshot); err == nil { // A refusal is left to the commit, since the key may have a receipt.
		embedded.embed(ctx, snapshot, plan.New, plan.Known, room)
	}
	receipt, err := commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, api.StoredDocument, error) {
		plan, room, err := s.plan(snapshot)
		plan.Vectors = embedded.vectors(snapshot, plan.New, plan.Known, room)
		receipt := plan.Result
		receipt.Key, receipt.Title, receipt.Tags, receipt.Subjects, receipt.Folder, receipt.SHA256 = "", "", nil, nil, "", "" // a purge leaves it
		return store.Change{Records: plan.Records}, receipt, err
	})
	if err != nil {
		return api.StoredDocument{}, err
	}
	return s.reply(ctx, receipt), nil
}

// read cuts the text and takes its secrets out, and then returns a snapshot to plan on.
func (s *documentStore) read(ctx context.Context) (_ *corpus.Snapshot, err error) {
	r := s.request
	if s.draft, err = document.Read(r.DocumentKey, r.Content, memory.Labels{Tags: r.Tags, Metadata: r.Metadata}, s.Tags); err != nil {
		return nil, err
	}
	return s.Snapshot(ctx)
}

// plan also returns the bytes that the commit has left for vectors.
func (s *documentStore) plan(snapshot *corpus.Snapshot) (_ document.Plan, room int, err error) {
	w := document.Write{Draft: s.draft, Author: documentAuthor(s.Call, time.Now()), Folder: s.request.Folder, Version: s.request.Version, BySubject: s.Caller.Subject != ""}
	rules, err := s.place(snapshot, &w)
	if err != nil {
		return document.Plan{}, 0, err
	}
	if w.Tags, err = s.tagsIn(w.Project); err != nil {
		return document.Plan{}, 0, err
	}
	plan, err := document.Store(snapshot, w)
	if err != nil {
		return document.Plan{}, 0, err
	}
	if w.Root == nil && len(rules) > 0 {
		plan.Filings = []memory.Filing{{ID: plan.Result.RootID, At: w.Now, Rules: rules}}
	}
	if room, err = store.Room(snapshot.Head(), plan.Records); err == nil && room < receiptRoom {
		err = document.TooLarge("the text, with the %d fragments that it adds, changes or removes, is %d bytes too much for one commit; split it, or change less at once",
			len(plan.Memories)+len(plan.States), receiptRoom-room)
	}
	return plan, room - receiptRoom, err
}

func (s *documentStore) tagsIn(project string) ([]string, error) {
	if err := s.Tags.Check(memory.OwnTags(s.request.Tags, memory.TypeDocumentRoot, project)); err != nil {
		return nil, err
	}
	if err := memory.CheckTypedTags(s.draft.Tags, memory.TypeDocumentRoot, project); err != nil {
		return nil, err
	}
	labels := memory.Labels{Tags: memory.OwnTags(s.draft.Tags, memory.TypeDocumentRoot, project)}
	if forged := labels.ForgedTags(project); len(forged) > 0 {
		return nil, memory.RefuseTypedTag(forged[0])
	}
	return memory.WithTypedTag(s.draft.Tags, memory.TypeDocumentRoot, project)
}

// place gives the write its project, its access and the document that it replaces, and returns what the project rules said.
func (s *documentStore) place(snapshot *corpus.Snapshot, w *document.Write) (rules []memory.GateVerdict, err error) {
	r := s.request
	roots := slices.DeleteFunc(snapshot.RootsOf(r.DocumentKey), func(root *memory.Memory) bool {
		own := root.Owner == s.access.Owner
		return !own && (r.Owner != "" || !servedIn(s.Call, root, "")) || !s.maySucceed(root)
	})
	if w.Project, rules, err = s.projectAmong(snapshot, roots, w.Now); err != nil {
		return nil, err
	}
	roots = slices.DeleteFunc(roots, func(root *memory.Memory) bool { return root.Project != w.Project })
	if w.Access = s.access; len(roots) == 0 {
		return rules, nil
	}
	roots = preferring(roots, func(root *memory.Memory) bool { return root.SameSubjects(s.access) })
	roots = preferring(roots, func(root *memory.Memory) bool { return root.State() == memory.Active })
	if roots, err = ofOneOwner(roots, s.access.Owner, "owner", "subjects"); err != nil {
		return nil, err
	}
	if w.Root = roots[0]; w.Root.State() == memory.Active {
		w.Copies = roots[1:]
	}
	if err := checkWriter(s.Call, roots...); err != nil {
		return nil, err
	}
	w.Access, err = patchedAccess(s.Caller, w.Root, r.Sharing)
	return rules, err
}

// maySucceed reports whether, by its subjects, the request may be that document's next version. Each subject has its own keys.
// A request without subjects keeps a document's, and one with some may add to them, unless a subject's own token stored it.
func (s *documentStore) maySucceed(root *memory.Memory) bool {
	switch v := document.VersionIn(root.Metadata); {
	case root.SameSubjects(s.access):
		return true
	case s.Caller.Subject != "" || v.BySubject:
		return false
	default:
		return !root.OtherSubjects(s.access) || v.Folder != "" && v.Folder == s.request.Folder
	}
}

// projectAmong keeps a synced file's document in the project that it has, unless the request names one.
// The rules see the key and not the text, so that an edit cannot start a second document elsewhere.
func (s *documentStore) projectAmong(snapshot *corpus.Snapshot, roots []*memory.Memory, now time.Time) (string, []memory.GateVerdict, error) {
	if s.project != "" {
		return s.project, nil, nil
	}
	for _, root := range slices.Backward(roots) {
		if s.request.Folder != "" && root.State() == memory.Active && document.VersionIn(root.Metadata).Folder == s.request.Folder {
			return root.Project, nil, nil
		}
	}
	labels, err := new(secrets.Redactor).Labels(memory.Labels{Tags: s.request.Tags, Metadata: s.request.Metadata})
	if err == nil {
		labels.Metadata, err = labels.Metadata.With(map[string]any{"type": memory.TypeDocumentRoot})
	}
	if err != nil {
		return "", nil, err
	}
	return s.Policy(snapshot).File(&memory.Memory{Content: s.request.DocumentKey, CreatedAt: now, Labels: labels}, s.request.Origin, now)
}

// reply completes a receipt. A failure to read the store must not hide a write that has landed.
func (s *documentStore) reply(ctx context.Context, stored api.StoredDocument) api.StoredDocument {
	stored.Key, stored.Title, stored.Folder, stored.SHA256 = s.draft.Key, s.draft.Title, s.request.Folder, s.draft.SHA256
	tags, _ := memory.WithTypedTag(s.draft.Tags, memory.TypeDocumentRoot, string(stored.Project)) // the plan has checked them
	stored.Tags = api.OrEmpty(tags)
	if snapshot, err := s.OwnSnapshot(ctx); err == nil && s.Sees(snapshot, stored.RootID) {
		fragments := document.FragmentsAt(snapshot, snapshot.Get(stored.RootID), stored.UpdatedAt)
		s.draft.Arrange(fragments)
		stored.Subjects, stored.NodeMap = snapshot.Get(stored.RootID).Subjects, map[string][]int64{}
		for _, m := range fragments {
			kind := m.Metadata.Text("node_kind")
			stored.NodeMap[kind] = append(stored.NodeMap[kind], m.ID)
		}
	}
	return s.withRemarks(stored)
}

func (s *documentStore) withRemarks(stored api.StoredDocument) api.StoredDocument {
	stored.Redacted, stored.Warnings = api.OrEmpty(s.draft.Redacted), slices.Concat(s.draft.Warnings, stored.Warnings)
	if warning := s.request.Metadata.OccurredAtWarning(); warning != "" {
		stored.Warnings = append(stored.Warnings, warning)
	}
	if limitsInVain(s.request.Sharing, s.access) {
		stored.Warnings = append(stored.Warnings, "readers and writers have no effect: "+openToAll)
	}
	return stored
}
