package service_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	batches "github.com/memweir/memweir/internal/client"
	"github.com/memweir/memweir/internal/document"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

func (c client) file(project, metadata, content string, tags ...string) int64 {
	c.Helper()
	return must(c, api.Create, api.CreateRequest{Content: content, Filing: api.Filing{Project: project, Tags: tags, Metadata: memory.StoredMetadata(metadata)}}).Memory.ID
}

func (c client) move(id int64, project string) api.Change {
	c.Helper()
	return must(c, api.Update, api.UpdateRequest{ID: id, Project: &project})
}

func (c client) tryRename(request api.RenameRequest) (api.Renamed, error) {
	return batches.RenameAll(c.Context(), c.svc.As(c.caller, "default"), request, func(int, int) {})
}

func (c client) rename(request api.RenameRequest) api.Renamed {
	c.Helper()
	renamed, err := c.tryRename(request)
	c.check(err)
	return renamed
}

// filed describes how each memory is filed, by id.
func (c client) filed() (all []string) {
	c.Helper()
	snapshot, err := c.store().Snapshot(c.Context())
	c.check(err)
	for m := range snapshot.All() {
		all = append(all, fmt.Sprintf("%s %v %s", m.Project, m.Tags, m.Metadata))
	}
	return all
}

func (c client) wantProjects(want string) {
	c.Helper()
	if got := strings.Join(api.Each(c.filed(), func(filed string) string { return strings.Split(filed, " ")[0] }), ","); got != want {
		c.Errorf("the projects are %.300s, want %.300s", got, want)
	}
}

func (c client) wantFiled(want ...string) {
	c.Helper()
	if got := c.filed(); !slices.Equal(got, want) {
		c.Errorf("filed as %.200q, want %.200q", got, want)
	}
}

func (c client) wantWarned(warnings []string, parts ...string) {
	c.Helper()
	if !slices.EqualFunc(warnings, parts, strings.Contains) {
		c.Errorf("warned of %q, want %q", warnings, parts)
	}
}

func TestAMemoryMovesWithItsVersionsAndTypedTags(t *testing.T) {
	c := newClient(t, host.Options{})
	c.file("old", `{"project":"old","type":"todo"}`, "Renew the certificate", "urgent")
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("Renew both certificates")})
	before := c.filed()

	request := api.UpdateRequest{Key: "move", ID: 2, Project: new("new")}
	if moved := must(c, api.Update, request); moved.Memory.ID != 2 || !moved.Changed || *moved.Moved != (api.Moved{From: "old", Memories: 2}) {
		t.Errorf("got %+v", moved)
	}
	const there = `new [urgent new/todos] {"project":"new","type":"todo"}`
	c.wantFiled(there, there)
	c.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{Project: "old", AllStates: true}}, 0)
	if edits := must(c, api.GetHistory, api.HistoryRequest{ID: 2}).Edits; len(edits) != 2 || edits[1].Project != "old" || edits[1].NewProject != "new" {
		t.Errorf("history has %+v", edits)
	}
	if c.move(2, "new").Changed {
		t.Error("a second move changed something")
	}
	c.move(2, "old")
	must(c, api.Update, request)
	c.wantFiled(before...)

	c.move(2, "")
	c.wantFiled(` [urgent todos] {"type":"todo"}`, ` [urgent todos] {"type":"todo"}`)
	both := must(c, api.Update, api.UpdateRequest{ID: 2, Project: new("old"), Content: new("Renew all certificates"), Tags: &[]string{"calm"}})
	if m := both.Memory; m.ID != 3 || fmt.Sprint(m.Tags) != "[calm old/todos]" {
		t.Errorf("a move with a new text gave %+v", m)
	}
	must(c, api.Update, api.UpdateRequest{ID: 3, Project: new("new"), Tags: &[]string{"old/todos"}})
	c.wantProjects("new,new,new")

	must(c, api.Purge, api.MemoryRequest{ID: 1})
	restored := newClient(t, host.Options{})
	if restored.importLines(store.Replace, c.export(false)); restored.export(false) != c.export(false) || !strings.Contains(c.export(false), `"new_project":"new"`) {
		t.Error("moves do not survive an export")
	}
	c.wantSound()
}

func TestRefusedMovesChangeNothing(t *testing.T) {
	c := newClient(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Projects: []string{"old", "new"}}}})
	c.file("old", "", oldPort)
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new(newPort)})
	must(c.as("ada"), api.Create, api.CreateRequest{Content: "Ada's own", Filing: api.Filing{Project: "old"}})
	must(c.as("ada"), api.Create, api.CreateRequest{Content: "Ada's notice", Filing: api.Filing{Project: "old", Sharing: api.Sharing{Readers: []string{"bob"}}}})
	for _, tc := range []struct {
		request api.UpdateRequest
		code    api.Code
	}{
		{api.UpdateRequest{ID: 2, Project: new("undeclared")}, api.BadRequest},
		{api.UpdateRequest{ID: 2, Project: new("No Name")}, api.BadRequest},
		{api.UpdateRequest{ID: 2, Project: new("new"), Tags: &[]string{"new/issues"}}, api.BadRequest},
		{api.UpdateRequest{ID: 1, Project: new("new")}, api.StateConflict},
		{api.UpdateRequest{ID: 3, Project: new("new")}, api.NotFound},
		{api.UpdateRequest{ID: 4, Project: new("new")}, api.Forbidden},
	} {
		if _, err := c.as("bob").update(tc.request); api.CodeOf(err) != tc.code {
			t.Errorf("moving %d to %s gave %v", tc.request.ID, *tc.request.Project, err)
		}
	}
	c.wantProjects("old,old,old,old")
	if got := c.as("bob").rename(api.RenameRequest{From: "old", To: "new"}); got.Moved != 2 || got.Examined != 2 || len(got.NotMoved) != 1 || got.NotMoved[0].ID != 4 {
		t.Errorf("the rename gave %+v", got)
	}
	c.wantProjects("new,new,old,old")
}

func TestVersionsMoveByTheirOwnAccess(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Replace,
		`{"id":1,"project":"old","content":"hidden","owner":"ada","superseded_by":3}`,
		`{"id":2,"project":"old","content":"read only","owner":"ada","readers":["bob"],"superseded_by":3}`,
		`{"id":3,"project":"old","content":"open"}`)
	moved := c.as("bob").move(3, "new")
	c.wantWarned(moved.Warnings, "stay where they were: 1, such as memory 2")
	c.wantProjects("old,old,new")
}

func TestPatchingMetadataProjectWarns(t *testing.T) {
	c := newClient(t, host.Options{})
	c.file("old", "", oldPort)
	patch := api.UpdateRequest{ID: 1, Metadata: new(memory.StoredMetadata(`{"project":"new"}`))}
	c.wantWarned(must(c, api.Update, patch).Warnings, "the field project moves it")
	c.wantFiled(`old [] {"project":"new"}`)
	patch.Project = new("new")
	c.wantWarned(must(c, api.Update, patch).Warnings)
}

func TestWhatAMoveMeetsAndLeaves(t *testing.T) {
	c := newClient(t, host.Options{})
	c.file("new", `{"claim_key":"port"}`, newPort)
	c.file("old", `{"claim_key":"port"}`, oldPort)
	for range 2 {
		c.wantWarned(c.move(2, "new").Warnings, "memory 1 has the same claim key")
		c.wantConflicts(1)
		c.wantWarned(c.move(2, "old").Warnings)
		c.wantConflicts(0)
	}
	c.move(2, "new")
	must(c, api.Resolve, api.ResolveRequest{ID: 2, Keep: api.KeepBoth})
	c.move(2, "old")
	c.move(2, "new")
	c.wantConflicts(0)
	c.absorb(api.AbsorbRequest{Facts: []string{"It listens on 7070"}, Filing: api.Filing{Project: "new", Metadata: memory.StoredMetadata(`{"claim_key":"port"}`)}})
	c.wantLive(3)

	twin, mover, rival := c.file("new", "", "Tea is at four"), c.file("old", "", "tea is at four.", "old/kitchen"), c.file("old", "", "Tea is at five")
	must(c, api.Link, api.LinkRequest{From: mover, To: rival, Type: memory.LinkContradicts})
	c.wantWarned(c.move(mover, "new").Warnings, fmt.Sprintf("memory %d says the same", twin), fmt.Sprintf("conflict with memory %d", rival), "keeps a tag under old")
	c.as("ada").file("private", `{"claim_key":"port"}`, newPort)
	c.wantWarned(c.as("bob").move(3, "private").Warnings)
	c.wantConflicts(1)
	c.wantSound()
}

func TestVersionsTooLargeForOneCommitMove(t *testing.T) {
	c := newClient(t, host.Options{})
	const versions = 12
	var lines []string
	for id := 1; id <= versions; id++ {
		successor := fmt.Sprint(id + 1)
		if id == versions {
			successor = "null"
		}
		lines = append(lines, fmt.Sprintf(`{"id":%d,"project":"old","content":"version %d","metadata":{"pad":%q},"superseded_by":%s}`, id, id, strings.Repeat("x", 100_000+id), successor))
	}
	c.importLines(store.Replace, lines...)
	all := func(project string) string { return strings.Join(slices.Repeat([]string{project}, versions), ",") }
	c.move(versions, "new")
	c.wantProjects(all("new"))
	if got := c.rename(api.RenameRequest{From: "new", To: "newer", DryRun: true}); got.Moved != versions {
		t.Errorf("the dry run gave %+v", got)
	}
	if got := c.rename(api.RenameRequest{From: "new", To: "newer"}); got.Moved != versions {
		t.Errorf("the rename gave %+v", got)
	}
	c.wantProjects(all("newer"))
	c.rename(api.RenameRequest{From: "new", To: "newer", Undo: true})
	c.wantProjects(all("new"))
}

func TestAHeadingIsPartOfTheVector(t *testing.T) {
	embedder := &switchedEmbedder{Embedder: modeltest.Embedder(t)}
	path := servicetest.Database(t)
	c, other := clientAt(t, path, embedder), clientAt(t, path, nil)
	wantVector := func(id int64, passage string) {
		t.Helper()
		want, err := embedder.EmbedDocuments(t.Context(), []string{passage})
		c.check(err)
		for _, worker := range []client{c, other} {
			if snapshot, err := worker.store().Snapshot(t.Context()); err != nil || !slices.EqualFunc(snapshot.Embedding(id), want[0], slices.Equal) {
				t.Errorf("the vector of %d is not that of %q (%v)", id, passage, err)
			}
		}
	}
	headed := func(heading string) *memory.Metadata {
		return new(memory.StoredMetadata(`{"heading_path":["` + heading + `"]}`))
	}
	c.file("", headed("Never").String(), "Push to main")
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("Push on Fridays")})
	wantVector(2, "Never: Push on Fridays")
	must(c, api.Update, api.UpdateRequest{ID: 2, Metadata: headed("Always")})
	wantVector(2, "Always: Push on Fridays")
	embedder.off.Store(true)
	must(c, api.Update, api.UpdateRequest{ID: 2, Metadata: headed("Sometimes")})
	embedder.off.Store(false)
	c.wantFilled(1)
	wantVector(2, "Sometimes: Push on Fridays")
}

func (c client) previewRows() []api.RefileRow {
	c.Helper()
	var rows []api.RefileRow
	for page := (api.RefilePreview{NextCursor: "0"}); page.NextCursor != ""; rows = append(rows, page.Rows...) {
		page = must(c, api.PreviewRefile, api.RefilePreviewRequest{Limit: 2, Cursor: string(page.NextCursor)})
	}
	return rows
}

func (c client) wantProposals(want ...string) {
	c.Helper()
	got := api.Each(c.previewRows(), func(row api.RefileRow) string {
		if row.Proposal.Project == nil {
			return fmt.Sprintf("%d %s", row.ID, row.Status)
		}
		return fmt.Sprintf("%d %s %s", row.ID, row.Status, *row.Proposal.Project)
	})
	if !slices.Equal(got, want) {
		c.Errorf("the preview has %q, want %q", got, want)
	}
}

func TestWhatAPreviewProposes(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Replace,
		`{"id":1,"project":"shop","content":"where it belongs","tags":["shop/cart","lang/go"]}`,
		`{"id":2,"project":"blog","content":"a typed tag","tags":["shop/sections","shop/knowledge"]}`,
		`{"id":3,"project":"blog","content":"by tag and section","tags":["Shop/cart"],"metadata":{"section":"shop"}}`,
		`{"id":4,"project":"blog","content":"by metadata","metadata":{"project":"wiki"}}`,
		`{"id":5,"project":"blog","content":"torn","tags":["shop"],"metadata":{"project":"blog"}}`,
		`{"id":6,"project":"blog","content":"no name","metadata":{"project":"My Wiki"}}`,
		`{"id":7,"content":"a guess","tags":["lang/go","plain"]}`,
		`{"id":8,"content":"retired","tags":["shop"],"state":"deleted"}`,
		`{"id":9,"content":"Ada's","tags":["shop"],"owner":"ada"}`)
	before := c.export(true)
	c.as("bob").wantProposals("3 proposed shop", "4 proposed wiki", "5 needs-human", "6 needs-human", "7 needs-human lang")
	if c.export(true) != before {
		t.Error("a preview changed the store")
	}
	c.deploy(api.Candidate{Name: "rule", Code: wasmtest.Project(`{"project":"shop"}`)})
	c.wantProposals("2 proposed shop", "3 proposed shop", "4 needs-human", "5 needs-human", "6 needs-human", "7 proposed shop", "9 proposed shop")
}

func (c client) wantOutcomes(request api.RefileRequest, want ...string) {
	c.Helper()
	if got := api.Each(must(c, api.ApplyRefile, request).Results, func(r api.RefileResult) string { return r.Outcome }); !slices.Equal(got, want) {
		c.Errorf("the outcomes are %q, want %q", got, want)
	}
}

func TestEachOutcomeOfARow(t *testing.T) {
	c := newClient(t, host.Options{})
	for i := range 7 {
		c.importLines(store.Append, fmt.Sprintf(`{"project":"old","content":"fact %d","metadata":{"project":"new"},"owner":"ada","readers":["bob"],"writers":["bob"]}`, i))
	}
	moves := api.Each(c.previewRows(), func(row api.RefileRow) api.RefileMove {
		return api.RefileMove{ID: row.ID, From: "old", To: "new", ContentSHA256: row.Stored.ContentSHA256, MetadataSHA256: row.Stored.MetadataSHA256}
	})
	must(c, api.Update, api.UpdateRequest{ID: 2, Tags: &[]string{"changed"}})
	must(c, api.Update, api.UpdateRequest{ID: 3, Content: new("reworded")})
	must(c, api.Update, api.UpdateRequest{ID: 4, Sharing: api.Sharing{Readers: []string{}}})
	must(c, api.Update, api.UpdateRequest{ID: 5, Sharing: api.Sharing{Writers: []string{}}})
	c.move(6, "third")
	c.move(7, "new")
	before, bob := c.filed(), c.as("bob")
	others := []string{"skipped-stale", "skipped-retired", "skipped-missing", "refused", "skipped-stale", "already-applied"}
	bob.wantOutcomes(api.RefileRequest{Moves: moves, DryRun: true}, append([]string{"applied"}, others...)...)
	c.wantFiled(before...)
	for range 2 {
		bob.wantOutcomes(api.RefileRequest{Key: "once", Moves: moves}, append([]string{"applied"}, others...)...)
	}
	bob.wantOutcomes(api.RefileRequest{Moves: moves}, append([]string{"already-applied"}, others...)...)
	c.wantProjects("new,old,old,old,old,third,new,old")
	c.wantOutcomes(api.RefileRequest{Moves: []api.RefileMove{moves[0], moves[1], moves[6]}, Undo: true}, "applied", "already-applied", "skipped-stale")
	c.wantFiled(before...)
	if _, err := try(c, api.ApplyRefile, api.RefileRequest{Moves: []api.RefileMove{moves[0], moves[0]}}); blamedField(err) != "moves[1]" {
		t.Errorf("a repeated row gave %v", err)
	}
}

func TestAnUndoTakesBackOnlyWhatTheRenameBrought(t *testing.T) {
	c := newClient(t, host.Options{})
	for _, project := range []string{"old", "old", "old", "old", "old", "new", "new"} {
		c.file(project, "", fmt.Sprintf("fact %d", len(c.filed())+1))
	}
	c.delete(2)
	must(c, api.Purge, api.MemoryRequest{ID: 3})
	c.move(4, "new")
	if got := c.rename(api.RenameRequest{From: "old", To: "new"}); got.Moved != 4 {
		t.Errorf("the rename gave %+v", got)
	}
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("a later version")})
	must(c, api.Merge, api.MergeRequest{IDs: []int64{5, 6}})
	c.file("new", "", "written since")
	if got := c.rename(api.RenameRequest{From: "old", To: "new", Undo: true}); len(got.NotMoved) != 1 || got.NotMoved[0].ID != 9 {
		t.Errorf("the undo gave %+v", got)
	}
	c.wantProjects("old,old,old,new,new,new,new,old,new,new")
}

func TestUndoingRenamesInReverseRestoresEveryLabel(t *testing.T) {
	c := newClient(t, host.Options{})
	name := rapid.SampledFrom([]string{"a", "b", "c"})
	rapid.Check(t, func(r *rapid.T) {
		var lines []string
		for i := range rapid.IntRange(1, 4).Draw(r, "memories") {
			project := name.Draw(r, "project")
			lines = append(lines, fmt.Sprintf(`{"content":"fact %d","project":%q,"tags":["%s/todos","%s/knowledge","%s/own"],"metadata":{"type":"todo","project":%q}}`,
				i, project, project, name.Draw(r, "tag"), name.Draw(r, "tag"), name.Draw(r, "metadata")))
		}
		c.importLines(store.Replace, lines...)
		before := c.filed()
		order := rapid.Permutation([]string{"a", "b", "c"}).Draw(r, "order")
		renames := []api.RenameRequest{{From: order[0], To: order[1]}, {From: order[1], To: order[2]}}
		for _, request := range renames {
			c.rename(request)
		}
		for _, request := range slices.Backward(renames) {
			request.Undo = true
			c.rename(request)
		}
		if after := c.filed(); !slices.Equal(after, before) {
			r.Fatalf("%q became %q", before, after)
		}
	})
}

func TestALargeRenameSurvivesALostRequestOrReply(t *testing.T) {
	const count = 60
	lines := []string{`{"project":"new","content":"there before"}`}
	for i := range count {
		lines = append(lines, fmt.Sprintf(`{"project":"old","content":"%d %s","tags":["old/todos"],"metadata":{"type":"todo"}}`, i, strings.Repeat("x", 40_000)))
	}
	storetest.Each(t, func(t *testing.T, location string) {
		db, conn := storetest.Init(t, location)
		c := newClient(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: db}}})
		c.importLines(store.Replace, lines...)
		before, request := c.filed(), api.RenameRequest{From: "old", To: "new"}
		conn.Fail(1, storetest.LoseReply)
		first := must(c, api.RenameProject, request) // and then its caller is killed
		conn.Fail(2, storetest.LoseRequest)
		if rest := c.rename(request); first.NextCursor == "" || first.Moved+rest.Moved != count {
			t.Errorf("the rename gave %+v, and then %+v", first, rest)
		}
		c.wantFiled(append([]string{"new [] {}"}, slices.Repeat([]string{`new [new/todos] {"type":"todo"}`}, count)...)...)
		request.Undo = true
		c.rename(request)
		c.wantFiled(before...)
	})
}

func TestADocumentMovesOnlyWhole(t *testing.T) {
	c := newClient(t, host.Options{})
	put := func(project, text string) api.StoredDocument {
		return must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "guide.md", Project: project, Content: text})
	}
	const first, second = "# Guide\n\nDeploy on Mondays at noon.\n\nTea is free.\n", "# Guide\n\nDeploy on Tuesdays at noon.\n"
	put("old", first)
	root := put("old", second).RootID
	taken := put("taken", second).RootID
	c.refusal(api.CodeOf(api.ErrProtected), "move its root")(c.update(api.UpdateRequest{ID: 4, Project: new("new")}))
	c.refusal(api.CodeOf(api.ErrProtected), "part of the document")(c.update(api.UpdateRequest{ID: root, Project: new("new"), Tags: &[]string{"x"}}))
	c.refusal(api.StateConflict, "has the key")(c.update(api.UpdateRequest{ID: root, Project: new("taken")}))
	if got := c.rename(api.RenameRequest{From: "old", To: "taken"}); got.Moved != 0 || len(got.NotMoved) != 1 || got.NotMoved[0].ID != root {
		t.Errorf("the rename gave %+v", got)
	}
	c.move(root, "new")
	c.wantProjects("new,new,new,new,taken,taken")
	if got := must(c, api.GetDocument, api.DocumentRequest{DocumentKey: "guide.md", Project: "new", Version: 1}); got.Content != first || len(got.Fragments) != 2 {
		t.Errorf("the first version is %+v", got)
	}
	if again := put("new", second); again.Changed {
		t.Errorf("storing it where it is gave %+v", again)
	}
	must(c, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "guide.md", RootID: taken})
	if got := c.rename(api.RenameRequest{From: "new", To: "taken"}); got.Moved != 4 || got.Documents != 1 {
		t.Errorf("the rename gave %+v", got)
	}
	c.rename(api.RenameRequest{From: "new", To: "taken", Undo: true})
	c.wantProjects("new,new,new,new,taken,taken")
	c.wantSound()
}

func TestTheLargestDocumentMovesInOneCommit(t *testing.T) {
	c := newClient(t, host.Options{})
	var text strings.Builder
	for i := range document.MaxFragments {
		fmt.Fprintf(&text, "- item %d\n", i)
	}
	must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "list.md", Project: "old", Content: text.String()})
	before, request := c.filed(), api.RenameRequest{From: "old", To: "new"}
	if got := must(c, api.RenameProject, request); got.Moved != document.MaxFragments+1 {
		t.Errorf("the rename gave %+v", got)
	}
	request.Undo = true
	c.rename(request)
	c.wantFiled(before...)
}
