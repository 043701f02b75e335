package service_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
)

const runbook = "# Runbook\n\n- Backups run at midnight\n- The pool holds 20 connections\n- Ask Priya before a failover\n"

func (c client) storeDocument(key, text string) api.StoredDocument {
	c.Helper()
	return must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: key, Content: text})
}

func (c client) document(key string) api.WholeDocument {
	c.Helper()
	return must(c, api.GetDocument, api.DocumentRequest{DocumentKey: key})
}

func (c client) wantStored(got api.StoredDocument, want string) {
	c.Helper()
	if got := fmt.Sprintf("v%d +%d =%d ~%d -%d %t", got.Version, got.Added, got.Unchanged, got.Superseded, got.Retired, got.Changed); got != want {
		c.Errorf("stored %s, want %s", got, want)
	}
}

// refusal returns a check of an operation's results.
func (c client) refusal(code api.Code, part string) func(any, error) {
	return func(_ any, err error) {
		c.Helper()
		if api.CodeOf(err) != code || !strings.Contains(err.Error(), part) {
			c.Errorf("got %v (%s), want %s with %q", err, api.CodeOf(err), code, part)
		}
	}
}

// A passageLog is an embedder that notes what it is given.
type passageLog struct{ passages []string }

func (*passageLog) Name() string { return "log" }

func (*passageLog) EmbedQuery(_ context.Context, text string) ([]int16, error) {
	return vec.Quantize([]float32{1, float32(len(text))}), nil
}

func (l *passageLog) EmbedDocuments(ctx context.Context, texts []string) ([]memory.Embedding, error) {
	l.passages = append(l.passages, texts...)
	return api.Each(texts, func(text string) memory.Embedding {
		vector, _ := l.EmbedQuery(ctx, text)
		return memory.Embedding{vector}
	}), nil
}

func TestStoringAKeyAgainTouchesOnlyWhatChanged(t *testing.T) {
	log := &passageLog{}
	c := newClient(t, host.Options{Embedder: log}).as("scout")
	c.wantStored(c.storeDocument("runbook.md", runbook), "v1 +3 =0 ~0 -0 true")
	c.wantStored(c.storeDocument("runbook.md", runbook), "v1 +0 =3 ~0 -0 false")

	const edited = "# Runbook\n\n- Logs are kept for a week\n- Backups run at midnight\n- The pool holds 40 connections\n"
	log.passages = nil
	c.wantStored(must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "runbook.md", Content: edited, DryRun: true}), "v2 +1 =1 ~1 -1 true")
	c.wantLive(4, 3, 2)
	c.wantStored(c.storeDocument("runbook.md", edited), "v2 +1 =1 ~1 -1 true")
	if want := []string{"Runbook: Logs are kept for a week", "Runbook: The pool holds 40 connections"}; !slices.Equal(log.passages, want) {
		t.Errorf("embedded %q", log.passages)
	}
	whole := c.document("runbook.md")
	if !slices.Equal(idsOf(whole.Fragments), []int64{5, 2, 6}) || whole.Title != "Runbook" || !strings.Contains(whole.Fragments[1].Metadata.String(), `"ordinal":1`) {
		t.Errorf("got %+v", whole)
	}
	if versions := must(c, api.GetHistory, api.HistoryRequest{ID: 6}).Versions; !slices.Equal(idsOf(versions), []int64{3, 6}) {
		t.Errorf("the history is %v", idsOf(versions))
	}
	if first := must(c, api.GetDocument, api.DocumentRequest{DocumentKey: "runbook.md", Version: 1}); first.Content != runbook || !slices.Equal(idsOf(first.Fragments), []int64{2, 3, 4}) {
		t.Errorf("version 1 is %+v", first)
	}
	c.refusal(api.NotFound, "latest is 2")(try(c, api.GetDocument, api.DocumentRequest{DocumentKey: "runbook.md", Version: 3}))

	log.passages = nil
	c.wantStored(c.storeDocument("runbook.md", runbook), "v3 +1 =1 ~1 -1 true")
	if stats := must(c, api.GetStats, api.None{}); len(log.passages) > 0 || stats.Unscored != 0 || stats.Active != 3 || stats.Documents != 1 {
		t.Errorf("going back embedded %q, and left %+v", log.passages, stats)
	}
	if hits := c.search("runbook.md", api.Filter{}).Results; len(hits) != 3 || slices.ContainsFunc(hits, func(hit api.Hit) bool { return hit.ID == 1 }) {
		t.Errorf("a search gives %+v", hits)
	}
}

func TestADocumentReadsBackByteForByte(t *testing.T) {
	c := newClient(t, host.Options{})
	for i, text := range []string{"", " \n", "\ufeff# Title \r\n\r\nText\t \r\n", "a\x00b \u2028 \"\\ \x1b[2J", "---\n: [\n---\n```\nopen"} {
		key := fmt.Sprint("odd key/\"", i, "?#")
		stored := c.storeDocument(key, text)
		if got := c.document(key); got.Content != text || stored.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(text))) || got.SHA256 != stored.SHA256 {
			t.Errorf("%q reads back as %q", text, got.Content)
		}
	}
}

func TestADocumentLosesItsSecrets(t *testing.T) {
	c := newClient(t, host.Options{})
	const secret = "AKIAIOSFODNN7EXAMPLE"
	text := "# " + secret + "\n\nThe key is " + secret + "\n"
	stored := must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "keys.md", Content: text, Tags: []string{secret}, Metadata: memory.StoredMetadata(`{"a":"` + secret + `"}`)})
	if all := fmt.Sprint(stored, c.document("keys.md")); strings.Contains(all, secret) || fmt.Sprint(stored.Redacted) != "[aws_access_key]" || stored.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(text))) {
		t.Errorf("got %s", all)
	}
	c.refusal(api.BadRequest, "key: seems to hold a secret")(try(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: secret}))
}

func TestADocumentPastALimitIsRefusedAndTheOldOneStays(t *testing.T) {
	log := &passageLog{}
	c := newClient(t, host.Options{Embedder: log})
	c.storeDocument("big.md", runbook)
	var items, quotes strings.Builder
	for i := range 5001 {
		fmt.Fprintf(&items, "- item %d\n", i)
	}
	for i := range 500 {
		fmt.Fprintf(&quotes, "a%d %s\n\n", i, strings.Repeat(`"`, 1000))
	}
	for part, text := range map[string]string{"524288": strings.Repeat("a", api.MaxDocumentBytes+1), "5000": items.String(), "one commit": quotes.String()} {
		for _, dryRun := range []bool{false, true} {
			c.refusal(api.PayloadTooLarge, part)(try(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "big.md", Content: text, DryRun: dryRun}))
		}
	}
	if c.document("big.md").Content != runbook || len(log.passages) != 3 {
		t.Errorf("it has changed, or %d passages were embedded", len(log.passages))
	}
}

func TestADocumentsLabelsComeFromTheRequestAndTheText(t *testing.T) {
	allowed, err := memory.ParseTagPolicy("ops,home,urgent")
	c := newClient(t, host.Options{Tags: allowed})
	c.check(err)
	request := api.StoreDocumentRequest{
		DocumentKey: "boiler.md", Project: "house", Tags: []string{"ops"}, Metadata: memory.StoredMetadata(`{"room":"cellar","document_folder":"forged"}`),
		Content: "---\ntitle: Boiler\ntags: [home, other]\nrating: 7\n---\n\nThe valve is new. #urgent\n",
	}
	stored := must(c, api.StoreDocument, request)
	fragment := c.document("boiler.md").Fragments[0]
	if fmt.Sprint(stored.Tags, fragment.Tags) != "[ops home house/documents] [urgent ops home house/documents]" || stored.Folder != "" || len(stored.Warnings) != 1 {
		t.Errorf("got %+v and %+v", stored, fragment)
	}
	c.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{Metadata: memory.StoredMetadata(`{"rating":7,"room":"cellar","document_key":"boiler.md"}`)}}, 1, 2)
	request.Tags = nil
	c.wantStored(must(c, api.StoreDocument, request), "v1 +0 =1 ~0 -0 true")
	c.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{TagsAny: []string{"ops"}}}, 0)
	request.Tags = []string{"other"}
	c.refusal(api.BadRequest, "not an allowed tag")(try(c, api.StoreDocument, request))
}

func TestADeletedDocumentCanBeRestoredOrStoredAgain(t *testing.T) {
	c := newClient(t, host.Options{})
	c.storeDocument("runbook.md", runbook+"- Gone in version two\n")
	c.storeDocument("runbook.md", runbook)
	deletion := api.DeleteDocumentRequest{Key: "once", DocumentKey: "runbook.md"}
	if old := must(c, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "runbook.md", Version: 1}); len(old.DeletedIDs) > 0 || len(old.Warnings) != 1 {
		t.Errorf("deleting an earlier version gave %+v", old)
	}
	for range 2 {
		if deleted := must(c, api.DeleteDocument, deletion); !slices.Equal(deleted.DeletedIDs, []int64{1, 2, 3, 4}) {
			t.Errorf("deleted %v", deleted.DeletedIDs)
		}
	}
	c.wantLive()
	c.refusal(api.NotFound, "runbook.md")(try(c, api.GetDocument, api.DocumentRequest{DocumentKey: "runbook.md"}))
	c.restore(1)
	c.wantLive(4, 3, 2)
	must(c, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "runbook.md"})
	c.wantStored(c.storeDocument("runbook.md", runbook), "v3 +3 =0 ~0 -0 true")
	c.wantLive(8, 7, 6)
}

func TestARepeatedKeyStoresNoVersionAgain(t *testing.T) {
	c := newClient(t, host.Options{})
	request := api.StoreDocumentRequest{Key: "first", DocumentKey: "runbook.md", Content: runbook, Tags: []string{"ops"}, Folder: "notes"}
	first := must(c, api.StoreDocument, request)
	c.storeDocument("runbook.md", "Something else")
	if again := must(c, api.StoreDocument, request); fmt.Sprint(again) != fmt.Sprint(first) || c.document("runbook.md").Content != "Something else" {
		t.Errorf("got %+v, want %+v", again, first)
	}
	request.Content += "!"
	c.refusal(api.KeyConflict, "")(try(c, api.StoreDocument, request))
}

func TestAKeyIsOneDocumentInEachProjectAndForEachAgent(t *testing.T) {
	admin := newClient(t, host.Options{})
	ana, bo := admin.as("ana"), admin.as("bo")
	in := func(project, text string) api.StoreDocumentRequest {
		return api.StoreDocumentRequest{DocumentKey: "README.md", Project: project, Content: text, Folder: "/" + project}
	}
	must(ana, api.StoreDocument, in("web", "Ana's web"))
	must(ana, api.StoreDocument, in("app", "Ana's app"))
	bo.wantStored(must(bo, api.StoreDocument, in("web", "Bo's web")), "v1 +1 =0 ~0 -0 true")
	ana.refusal(api.BadRequest, "app, web")(try(ana, api.GetDocument, api.DocumentRequest{DocumentKey: "README.md"}))
	admin.refusal(api.BadRequest, `root_id: is needed`)(try(admin, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "README.md", Project: "web"}))
	admin.refusal(api.BadRequest, `owner: is needed`)(try(admin, api.StoreDocument, in("web", "Whose?")))
	bo.refusal(api.NotFound, "")(try(bo, api.GetDocument, api.DocumentRequest{DocumentKey: "README.md", RootID: 1}))
	if page := must(bo, api.ListDocuments, api.DocumentsRequest{}); page.Total != 1 || bo.document("README.md").Content != "Bo's web" {
		t.Errorf("bo sees %+v", page)
	}
	var roots []int64
	for request := (api.DocumentsRequest{Limit: 2}); ; {
		page := must(admin, api.ListDocuments, request)
		roots = append(roots, api.Each(page.Documents, func(d api.Document) int64 { return d.RootID })...)
		if request.Cursor = string(page.NextCursor); request.Cursor == "" {
			break
		}
	}
	if inFolder := must(admin, api.ListDocuments, api.DocumentsRequest{Folder: "/app"}); !slices.Equal(roots, []int64{1, 3, 5}) || inFolder.Total != 1 {
		t.Errorf("the pages have %v, and the folder %+v", roots, inFolder)
	}
	synced := in("app", "Ana's app, edited")
	synced.Project, synced.DefaultProjects = "", []string{"elsewhere"}
	ana.wantStored(must(ana, api.StoreDocument, synced), "v2 +0 =0 ~1 -0 true")
}

func TestADocumentsSharingCoversAllItsVersions(t *testing.T) {
	ana := newClient(t, host.Options{}).as("ana")
	bo := ana.as("bo")
	must(ana, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "plan.md", Content: "We ship in May", Sharing: api.Sharing{Readers: []string{"bo"}}})
	ana.storeDocument("plan.md", "We ship in June")
	bo.wantLive(3)
	bo.refusal(api.Forbidden, "belongs to ana")(try(bo, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "plan.md", Content: "Never"}))
	bo.refusal(api.Forbidden, "belongs to ana")(try(bo, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "plan.md"}))
	must(ana, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "plan.md", Content: "We ship in June", Sharing: api.Sharing{Readers: []string{}}})
	for id := range int64(3) {
		bo.refusal(api.NotFound, "")(try(bo, api.Get, api.GetRequest{ID: id + 1}))
	}
}

// wikiLinks returns the links that the live documents' texts make, as "from>to", sorted.
func (c client) wikiLinks() (links []string) {
	c.Helper()
	for _, m := range must(c, api.List, api.ListRequest{Limit: 1000, Filter: api.Filter{AllStates: true}}).Memories {
		for _, link := range must(c, api.ListLinks, api.MemoryRequest{ID: m.ID}).Links {
			if link.Type == memory.LinkReferences && link.From == m.ID {
				links = append(links, m.Document+">"+link.Other.Document)
			}
		}
	}
	slices.Sort(links)
	return links
}

func TestWikiLinksFollowTheirTargets(t *testing.T) {
	c := newClient(t, host.Options{})
	want := func(links string) {
		t.Helper()
		if got := strings.Join(c.wikiLinks(), " "); got != links {
			t.Errorf("the links are %q, want %q", got, links)
		}
	}
	c.storeDocument("trips/May.md", "We saw [[CAFÉ#Menu|the café]] and [[May]], but not [[other/Café]].\n\n`[[Code]]` is no link.")
	c.storeDocument("Code.md", "Nothing")
	c.as("ana").storeDocument("private/Café.md", "Hers alone")
	must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "elsewhere/Café.md", Project: "web", Content: "Another project's"})
	want("")
	c.storeDocument("places/Cafe\u0301.md", "Good coffee")
	want("trips/May.md>places/Cafe\u0301.md")
	c.storeDocument("trips/café.md", "Nearer")
	want("trips/May.md>trips/café.md")
	must(c, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "trips/café.md"})
	want("trips/May.md>places/Cafe\u0301.md")
	c.storeDocument("trips/May.md", "We saw [[../Code.md]].")
	want("trips/May.md>Code.md")
	must(c, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "trips/May.md"})
	want("")
	c.restore(1)
	want("trips/May.md>Code.md")
}

func TestAnyOrderOfEditsEndsAsOneStoreOfTheLastTextsWould(t *testing.T) {
	keys := []string{"a.md", "b.md", "sub/a.md"}
	line := rapid.SampledFrom([]string{"# One", "# Two", "- red fox", "- red hen", "See [[a]]", "See [[B]] and [[sub/a]]", "Tea is at four"})
	edited, fresh, round := newClient(t, host.Options{}), newClient(t, host.Options{}), 0
	rapid.Check(t, func(t *rapid.T) {
		round++
		project, texts := fmt.Sprint("p", round), map[string]string{}
		for range rapid.IntRange(1, 6).Draw(t, "steps") {
			key := rapid.SampledFrom(keys).Draw(t, "key")
			if _, stored := texts[key]; stored && rapid.Bool().Draw(t, "delete") {
				must(edited, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: key, Project: project})
				delete(texts, key)
				continue
			}
			texts[key] = strings.Join(rapid.SliceOfN(line, 0, 6).Draw(t, "lines"), "\n\n")
			must(edited, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: key, Project: project, Content: texts[key]})
		}
		for key, text := range texts {
			must(fresh, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: key, Project: project, Content: text})
		}
		if got, want := edited.describeDocuments(project), fresh.describeDocuments(project); got != want {
			t.Fatalf("after the edits:\n%s\nstored once:\n%s", got, want)
		}
	})
}

// describeDocuments spells out a project's documents without their ids.
func (c client) describeDocuments(project string) string {
	var out strings.Builder
	fmt.Fprintln(&out, must(c, api.List, api.ListRequest{Limit: 1, Filter: api.Filter{Project: project}}).Total, "live")
	for _, d := range must(c, api.ListDocuments, api.DocumentsRequest{Project: project}).Documents {
		whole := must(c, api.GetDocument, api.DocumentRequest{DocumentKey: d.Key, Project: project, RootID: d.RootID})
		fmt.Fprintf(&out, "%s %d %q\n", d.Key, d.FragmentCount, whole.Content)
		for _, m := range whole.Fragments {
			var targets []string
			for _, link := range must(c, api.ListLinks, api.MemoryRequest{ID: m.ID}).Links {
				if link.Type == memory.LinkReferences {
					targets = append(targets, link.Other.Document)
				}
			}
			fmt.Fprintf(&out, "  %s %q %q %q\n", m.State, m.Heading, m.Content, slices.Sorted(slices.Values(targets)))
		}
	}
	return out.String()
}

func TestATablesRowReferencesItsSource(t *testing.T) {
	c := newClient(t, host.Options{})
	stored := c.storeDocument("study.md", "# Claims\n\n| Claim | Source |\n|---|---|\n| Owls hunt at night | https://example.com/owls |\n\n# Sources\n\n- [Owls](https://example.com/owls)\n- [Bats](https://example.com/bats)\n")
	links := must(c, api.Get, api.GetRequest{ID: stored.NodeMap["claim"][0]}).Links
	if !slices.ContainsFunc(links, func(l memory.Link) bool {
		return l.Type == memory.LinkReferences && l.To == stored.NodeMap["reference"][0]
	}) {
		t.Errorf("%v has the links %+v", stored.NodeMap, links)
	}
}

func TestANoteIsFoundByItsFilesName(t *testing.T) {
	c := newClient(t, host.Options{})
	c.storeDocument("house/Boiler service.md", "The engineer replaced the valve.")
	c.wantFirst("boiler", "The engineer replaced the valve.")
}

func TestATypeAloneMakesNoDocument(t *testing.T) {
	c := newClient(t, host.Options{})
	for _, typ := range []string{memory.TypeDocumentRoot, memory.TypeDocumentFragment} {
		id := c.remember(`{"type":"`+typ+`","document_key":"old.md"}`, "Of an older program").MemoryIDs[0]
		c.wantLive(id)
		c.wantFirst("older program", "Of an older program")
		must(c, api.Delete, api.DeleteRequest{ID: id})
	}
	if _, err := try(c, api.GetDocument, api.DocumentRequest{DocumentKey: "old.md"}); !errors.Is(err, api.ErrNotFound) {
		t.Error(err)
	}
}
