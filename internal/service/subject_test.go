package service_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// about binds the caller to a subject.
func (c client) about(subject string) client {
	c.caller.Subject, c.caller.Role = subject, memory.RoleWrite
	return c
}

func (c client) admin() client {
	c.caller = memory.Admin()
	return c
}

func (c client) createAbout(text, metadata string, subjects ...string) api.Memory {
	c.Helper()
	filing := api.Filing{Metadata: memory.StoredMetadata(metadata), Sharing: api.Sharing{Subjects: subjects}}
	return must(c, api.Create, api.CreateRequest{Content: text, Filing: filing}).Memory.Memory
}

func (c client) exportOf(subject string) string {
	c.Helper()
	var text strings.Builder
	must(c, api.ExportSubject, api.SubjectExportRequest{Name: subject, To: api.WriteTo{Writer: &text}, Vectors: true})
	return text.String()
}

func TestASubjectsTokenReadsItsOwnAndNobodysAndWritesItsOwn(t *testing.T) {
	c := newClient(t, host.Options{})
	ana := c.about("ana")
	c.createAbout("Refunds take five days", "")
	c.createAbout("Likes tea", "", "bob")
	c.createAbout("They are married", "", "ana", "bob")
	c.as("scout").createAbout("Is rude", "", "ana")
	if m := ana.createAbout("Likes tea", "", []string{}...); !slices.Equal(m.Subjects, []string{"ana"}) {
		t.Errorf("it is about %q", m.Subjects)
	}
	ana.wantLive(5, 1)
	ana.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{SubjectOnly: true}}, 1, 5)
	c.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{Subject: "bob", SubjectOnly: true}}, 2, 3, 2)
	c.refusal("bad_request", "needs subject")(try(c, api.List, api.ListRequest{Filter: api.Filter{SubjectOnly: true}}))
	c.refusal("forbidden", "is about nobody")(try(ana, api.Delete, api.DeleteRequest{ID: 1}))
	for _, id := range []int64{2, 3, 4, 99} {
		c.refusal("not_found", fmt.Sprintf("memory %d: not found", id))(try(ana, api.Delete, api.DeleteRequest{ID: id}))
	}
	for _, subjects := range [][]string{{}, {"bob"}, {"ana", "bob"}} {
		c.refusal("forbidden", `"ana" alone`)(try(ana, api.Update, api.UpdateRequest{ID: 5, Sharing: api.Sharing{Subjects: subjects}}))
	}
	c.refusal("forbidden", `"ana" alone`)(try(ana, api.Create, api.CreateRequest{Content: "x", Filing: api.Filing{Sharing: api.Sharing{Subjects: []string{"bob"}}}}))
}

func TestGivingAMemoryASubjectCoversItsEarlierVersions(t *testing.T) {
	c := newClient(t, host.Options{})
	c.createAbout("Bob owes 10", "")
	must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("Bob owes 20")})
	must(c, api.Update, api.UpdateRequest{ID: 2, Sharing: api.Sharing{Subjects: []string{"bob"}}})
	everything := api.ListRequest{Limit: 9, Filter: api.Filter{AllStates: true}}
	c.about("ana").wantListed(everything, 0)
	c.about("bob").wantListed(everything, 2, 2, 1)
}

func TestASubjectRepeatsTheKeyThatALostWriteReports(t *testing.T) {
	svc, doubt := servicetest.NewDoubtful(t)
	ana := client{T: t, svc: svc, caller: memory.Admin()}.about("ana")
	ana.createAbout("Likes tea", "")
	request := api.CreateRequest{Key: "k", Content: "Likes jazz"}
	doubt()
	_, err := try(ana, api.Create, request)
	if failure, _ := errors.AsType[*api.Error](err); failure == nil || failure.Key != "k" {
		t.Errorf("got %#v", err)
	}
	must(ana, api.Create, request)
	ana.wantLive(2, 1)
}

func TestEachSubjectHasItsOwnDocumentKeys(t *testing.T) {
	c := newClient(t, host.Options{})
	c.about("ana").storeDocument("faq.md", "Ana's")
	c.storeDocument("faq.md", "Everyone's")
	for _, subject := range []string{"bob", "eve"} {
		must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "plan.md", Content: subject, Sharing: api.Sharing{Subjects: []string{subject}}})
	}
	for _, row := range [][3]string{{"ana", "faq.md", "Ana's"}, {"bob", "faq.md", "Everyone's"}, {"", "faq.md", "Everyone's"}, {"bob", "plan.md", "bob"}, {"eve", "plan.md", "eve"}} {
		if d := c.about(row[0]).document(row[1]); d.Content != row[2] || d.Version != 1 {
			t.Errorf("%q gets version %d, %q", row, d.Version, d.Content)
		}
	}
	c.refusal("bad_request", "root_id: is needed")(try(c, api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "plan.md"}))
	c.refusal("bad_request", "subjects: is needed")(try(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "plan.md", Content: "x"}))
	c.refusal("forbidden", "is about nobody")(try(c.about("bob"), api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "faq.md"}))
}

func TestTheInventoryCountsAndPages(t *testing.T) {
	c := newClient(t, host.Options{})
	c.as("bot").createAbout("one", `{"thread":"t1","user_id":"bob"}`, "bob")
	c.createAbout("two", `{"user_id":7,"run_id":"r1"}`, "ana", "bob")
	must(c, api.Delete, api.DeleteRequest{ID: c.createAbout("three", "", "Abe").ID})
	for want, request := range map[string]api.SubjectsRequest{
		"bob 2+0, ana 1+0, Abe 0+1, bot 1+0, t1 1+0": {Limit: 2},
		"bob 2+0, 7 1+0, ana 1+0, Abe 0+1":           {Kind: api.KindSubject, MetadataIDs: true, Limit: 1},
		"r1 1+0, t1 1+0":                             {Kind: api.KindThread, MetadataIDs: true},
		"ana 1+0, Abe 0+1":                           {Query: "A"},
	} {
		var got []string
		for more := true; more; more = request.Cursor != "" {
			page := must(c, api.ListSubjects, request)
			for _, s := range slices.Concat(page.Subjects, page.Agents, page.Threads) {
				got = append(got, fmt.Sprintf("%s %d+%d", s.Name, s.Count, s.Retired))
			}
			request.Cursor = string(page.NextCursor)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %q, want %s", got, want)
		}
	}
	c.refusal("bad_request", "cursor")(try(c, api.ListSubjects, api.SubjectsRequest{Cursor: "-1"}))
}

func TestASubjectsExportIsWholeAndCanBeImported(t *testing.T) {
	c := newClient(t, host.Options{Embedder: &passageLog{}})
	ana := c.about("ana")
	c.createAbout("Refunds take five days", "")
	ana.createAbout("Lives in Oslo", `{"floor":"third"}`)
	image := must(ana, api.AddImage, api.AddImageRequest{ID: 2, Data: thumbnail}).Image
	for i, text := range []string{"Lives in Lima", "Lives in Rome", "Lives in Bern"} {
		must(ana, api.Update, api.UpdateRequest{ID: int64(2 + i), Content: &text})
	}
	must(ana, api.Update, api.UpdateRequest{ID: 5, Metadata: new(memory.StoredMetadata(`{"floor":"fifth"}`))})
	must(ana, api.Link, api.LinkRequest{From: 5, To: 1})
	must(c, api.Purge, api.MemoryRequest{ID: 2}) // the image's holder
	must(c, api.Purge, api.MemoryRequest{ID: 4}) // a successor
	ana.storeDocument("cv.md", "Was a baker.")
	ana.storeDocument("cv.md", "Is a pilot.")
	c.createAbout("They are married", "", "ana", "bob")
	c.createAbout("Likes tea", "", "bob")

	all, own := c.exportOf("ana"), ana.exportOf("ana")
	for part, want := range map[string][2]bool{
		"Lima": {true, true}, `"kind":"edit"`: {true, true}, `"vector"`: {true, true}, "married": {true, false}, "Refunds": {}, "tea": {}, "Oslo": {},
	} {
		if got := [2]bool{strings.Contains(all, part), strings.Contains(own, part)}; got != want {
			t.Errorf("%s is in the admin's and the token's exports: %v", part, got)
		}
	}
	c.refusal("forbidden", "its own subject")(try(ana, api.ExportSubject, api.SubjectExportRequest{Name: "bob"}))

	moved := newClient(t, host.Options{Embedder: &passageLog{}})
	moved.importLines("replace", own)
	var data strings.Builder
	must(moved, api.GetImage, api.ImageRequest{ID: 5, SHA256: image.SHA256, To: api.WriteTo{Writer: &data}})
	if first := must(moved, api.GetDocument, api.DocumentRequest{DocumentKey: "cv.md", Version: 1}); first.Content != "Was a baker." || data.String() != string(thumbnail) {
		t.Errorf("the first version is %q, and the image has %d bytes", first.Content, data.Len())
	}
	if again := moved.exportOf("ana"); again != own {
		t.Errorf("the export\n%s\nbecame\n%s", own, again)
	}
}

func TestAWikiLinkNeverLeadsToAnotherSubjectsDocument(t *testing.T) {
	c := newClient(t, host.Options{})
	public := c.storeDocument("help/refunds.md", "They take five days.")
	c.storeDocument("index.md", "See [[refunds]].")
	c.about("bob").storeDocument("refunds.md", "Mine is late.") // which is nearer
	ana := c.about("ana")
	ana.storeDocument("notes.md", "See [[refunds]].")
	links := must(ana, api.ListLinks, api.MemoryRequest{ID: public.RootID}).Links
	if links = slices.DeleteFunc(links, func(l api.Relation) bool { return l.Reason != memory.ReasonWikiLink }); len(links) != 2 {
		t.Errorf("the public document has the wiki links %+v", links)
	}
}
