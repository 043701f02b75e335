package service_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/store"
)

func (c client) storeBatch(entries ...string) api.CreatedBatch {
	c.Helper()
	return must(c, api.CreateBatch, api.BatchRequest{Entries: json.RawMessage("[" + strings.Join(entries, ",") + "]")})
}

func (c client) boost(id int64, amount float64) api.Change {
	c.Helper()
	return must(c, api.Boost, api.BoostRequest{ID: id, Amount: &amount})
}

func (c client) wantSame(what string, got, want any) {
	c.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		c.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (c client) packed(request api.ContextRequest) []int64 {
	c.Helper()
	return api.Each(must(c, api.GetContext, request).Hits, func(item api.PackItem) int64 { return item.ID })
}

func TestTheNewerTypedTagsAreTakenButNeverForged(t *testing.T) {
	c := newClient(t, host.Options{})
	for i, test := range []struct{ typ, tag string }{
		{"", "sections"}, {"", "shop/documents"}, {"", "Shop/Knowledge"}, {"todo", "knowledge"},
		{"note", "other/knowledge"}, {"document_root", "shop/documents"}, {"document_fragment", "documents"},
	} {
		filing := api.Filing{Project: "shop", Tags: []string{"ops", test.tag}, Metadata: memory.StoredMetadata(fmt.Sprintf(`{"type":%q}`, test.typ))}
		absorbed := c.absorb(api.AbsorbRequest{Facts: []string{fmt.Sprint("absorbed ", i)}, Filing: filing}).Decisions[0]
		created := must(c, api.Create, api.CreateRequest{Content: "created", Filing: filing}).Decision
		_, err := try(c, api.CreateBatch, api.BatchRequest{Filing: api.Filing{Project: "shop"},
			Entries: fmt.Appendf(nil, `[{"content":"x","tags":[%q],"metadata":%s}]`, test.tag, filing.Metadata)})
		c.wantSame(test.tag+" in a batch", api.CodeOf(err), api.InvalidBatch)
		filing.Tags = nil
		updated := must(c, api.Update, api.UpdateRequest{ID: must(c, api.Create, api.CreateRequest{Content: "updated", Filing: filing}).Memory.ID, Tags: &[]string{"ops", test.tag}})
		merged := must(c, api.Merge, api.MergeRequest{IDs: []int64{int64(created.MemoryID), updated.Memory.ID}})
		for _, m := range []api.LinkedMemory{c.get(int64(absorbed.MemoryID)), c.get(int64(created.MemoryID)), updated.Memory, merged.Memory} {
			if m.Tags[0] != "ops" || slices.Contains(m.Tags, test.tag) || fmt.Sprint(m.Metadata.Fields()["plain_tags"]) != "["+test.tag+"]" {
				t.Errorf("%v, %s: has %v and %s", test, m.Content, m.Tags, m.Metadata)
			}
		}
		forged, ofType := []string{memory.ForgedTagWarning}, filing.Metadata.DocumentWarnings()
		c.wantSame("the warnings", slices.Concat(absorbed.Warnings, created.Warnings, updated.Warnings), slices.Concat(forged, ofType, forged, ofType, forged))
		c.wantSame("whether the type is warned of", len(ofType) > 0, strings.HasPrefix(test.typ, "document"))
		found := must(c, api.List, api.ListRequest{Filter: api.Filter{TagsAny: []string{test.tag}}}).Total
		c.wantSame("whether a filter finds "+test.tag, found > 0, !strings.HasPrefix(strings.ToLower(test.tag), "shop/"))
	}
}

func TestATypedTagThatIsCarriedOrFitsStays(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Append, `{"content":"An old note","tags":["knowledge"]}`, `{"content":"An old part","metadata":{"type":"section"}}`)
	update := func(id int64, metadata string, tags *[]string) []string {
		return must(c, api.Update, api.UpdateRequest{ID: id, Metadata: new(memory.StoredMetadata(metadata)), Tags: tags}).Memory.Tags
	}
	c.wantSame("a carried tag", update(1, `{"a":1}`, &[]string{"knowledge", "b"}), "[knowledge b]")
	c.wantFirst("old part", "An old part")

	tip := must(c, api.Create, api.CreateRequest{Content: "tip: rotate the keys", Filing: api.Filing{Project: "shop"}})
	c.wantSame("the suggestions and the tags", []any{*tip.Suggestions, tip.Memory.Tags}, "[{note [shop/knowledge]} []]")
	c.wantSame("once applied", update(3, `{"type":"note"}`, &tip.Suggestions.Tags), "[shop/knowledge]")
	c.wantSame("once taken off", update(3, "", &[]string{}), "[]")

	c.storeBatch(`{"content":"Ask","project":"shop","metadata":{"type":"todo"}}`)
	c.wantSame("as an issue", update(4, `{"type":"issue"}`, nil), "[shop/issues]")
	c.wantSame("as a root", update(4, `{"type":"document_root"}`, nil), "[]")
}

func TestASectionIsOnlyAHeading(t *testing.T) {
	c := judgedClient(t, always(judge.Conflicts))
	section := func(subsection string) api.Created {
		return must(c, api.CreateSection, api.SectionRequest{Content: "Backups", Section: "Ops", Subsection: subsection,
			Filing: api.Filing{Origin: api.Origin{DefaultProjects: []string{"shop"}}}})
	}
	first, again, elsewhere := section("Disk"), section("Disk"), section("Tape")
	c.wantSame("the sections", []any{first.Memory.Tags, again.Memory.ID, again.Decision.Stored, elsewhere.Memory.ID}, "[[shop/sections] 1 false 2]")
	fact := c.absorb(api.AbsorbRequest{Facts: []string{"Backups run nightly"}, Filing: api.Filing{Project: "shop"}})
	must(c, api.Scan, api.ScanRequest{Auto: true})
	c.wantSame("the fact", []any{fact.Decisions[0].Action, must(c, api.GetHistory, api.HistoryRequest{ID: 3}).Decisions}, "[created []]")
	c.wantSame("the conflicts", c.get(1).Conflicts, "[]")
	c.wantSame("hits", c.search("backups", api.Filter{}).Count, 1)
	c.wantSame("hits when asked for", []int{c.search("backups", api.Filter{Type: "section"}).Count, c.search("backups", api.Filter{TagsAny: first.Memory.Tags}).Count}, "[2 2]")
	c.wantSame("packs", [][]int64{c.packed(api.ContextRequest{}), c.packed(api.ContextRequest{Query: "backups"})}, "[[3] [3]]")
	c.wantLive(3, 2, 1)
}

func TestABatchIsAllOrNone(t *testing.T) {
	c := newClient(t, host.Options{})
	for entries, want := range map[string]string{
		`{}`: "must be a list", `[]`: "1 to 100", "[" + strings.Repeat(`{"content":"a"},`, 100) + "{}]": "not 101",
		`[{"content":"` + strings.Repeat("a", api.MaxBodyBytes) + `"}]`: "the limit is 1048576",
		`[{"content":"a"},"b"]`:                                          "entries[1]: the entry: must be an object",
		`[{"content":"a"},{"tags":["b"]}]`:                               "entries[1]: content: is required",
		`[{"content":"a"},{"content":" "}]`:                              "entries[1]: content: must not be blank",
		`[{"content":"a"},{"content":7}]`:                                "entries[1]: content: must be a string",
		`[{"content":"a"},{"content":"b","tags":"c"}]`:                   "entries[1]: tags: must be a list",
		`[{"content":"a"},{"content":"b","tags":[""]}]`:                  "entries[1]: tags[0]",
		`[{"content":"a"},{"content":"b","metadata":[]}]`:                "entries[1]: metadata: must be a JSON object",
		`[{"content":"a"},{"content":"b","project":"A B"}]`:              "entries[1]: project",
		`[{"content":"a"},{"content":"b","colour":1}]`:                   `entries[1]: the entry: has the unknown field "colour"`,
		`[{"content":"a"},{"content":"b","system_tags":[]}]`:             "entries[1]: system_tags: cannot be given",
		`[{"content":"a"},{"content":"b","tags":["todos"]}]`:             "entries[1]: tags",
		`[{"content":"a"},{"content":"b","metadata":{"supersedes":99}}]`: "entries[1]: metadata.supersedes",
	} {
		if _, err := try(c, api.CreateBatch, api.BatchRequest{Entries: []byte(entries)}); api.CodeOf(err) != api.InvalidBatch || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s gave %v, want %q", entries, err, want)
		}
	}
	c.wantLive()

	request := api.BatchRequest{Key: "k", Filing: api.Filing{Project: "shop"},
		Entries: []byte(`[{"content":"Use pg://u:hunter2pass@db","tags":["a"]},{"content":"Ask","project":"web","metadata":{"type":"todo","priority":"now"}}]`)}
	first := must(c, api.CreateBatch, request)
	request.Entries = []byte(strings.Replace(string(request.Entries), `"content":"Ask","project":"web"`, `"project":"web", "content":"Ask"`, 1))
	c.wantSame("a repeat", must(c, api.CreateBatch, request).Warnings, first.Warnings)
	a, b := first.Memories[0], first.Memories[1]
	if a.Project != "shop" || strings.Contains(a.Content, "hunter2") || len(first.Redacted) != 1 || b.Tags[0] != "web/todos" || !strings.HasPrefix(first.Warnings[0], "entries[1]: ") {
		t.Errorf("got %+v", first)
	}
	request.Entries = []byte(`[{"content":"other"}]`)
	_, err := try(c, api.CreateBatch, request)
	c.wantSame("another batch under the key", api.CodeOf(err), api.KeyConflict)
	c.wantLive(2, 1)
}

func TestABoostIsOnRecordBoundedAndKept(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember("", "one", "two", "three")
	for range 2 {
		c.wantSame("the usual amount, once for a key", must(c, api.Boost, api.BoostRequest{Key: "k", ID: 1}).Memory.Boost, 0.5)
	}
	c.wantLive(1, 3, 2)
	c.wantSame("a pack of the newest", c.packed(api.ContextRequest{Limit: 2}), "[1 3]")
	c.wantSame("the record", *must(c, api.GetHistory, api.HistoryRequest{ID: 1}).Edits[0].Boost, "{0 0.5}")

	c.boost(2, 0.1)
	c.boost(2, 0.2)
	c.wantSame("taken back", c.boost(2, -0.3).Memory.Boost, 0)
	if low, high := c.boost(2, -1), c.boost(1, 100); low.Changed || len(low.Warnings) != 1 || high.Memory.Boost != memory.MaxBoost || len(high.Warnings) != 1 {
		t.Errorf("past the bounds: %+v and %+v", low, high)
	}

	c.wantSame("edited", must(c, api.Update, api.UpdateRequest{ID: 1, Content: new("uno")}).Memory.Boost, 100)
	c.wantSame("merged", must(c, api.Merge, api.MergeRequest{IDs: []int64{2, 4}}).Memory.Boost, 100)
	c.wantSame("replaced", c.get(c.remember(`{"supersedes":5}`, "eins").MemoryIDs[0]).Boost, 100)
	_, err := try(c, api.Boost, api.BoostRequest{ID: 1})
	c.wantSame("an old version", api.CodeOf(err), api.StateConflict)
	c.wantRestorable()
	if _, err := c.tryImport(api.ImportRequest{Strategy: "append"}, `{"content":"x","boost":-1}`); !strings.Contains(fmt.Sprint(err), "boost: must be from 0 to 100") {
		t.Errorf("importing a negative boost gave %v", err)
	}
}

func TestABoostLiftsOnlyWhatBearsOnAPack(t *testing.T) {
	c := newClient(t, host.Options{Embedder: modeltest.Embedder(t)})
	c.storeBatch(`{"content":"Database backups run every night"}`, `{"content":"Database backups are kept for a month"}`,
		`{"content":"Restoring a backup takes an hour"}`, `{"content":"The cafeteria serves soup"}`)
	request := api.ContextRequest{Query: "database backups", Limit: 2}
	before, searched := c.packed(request), c.search(request.Query, api.Filter{}).Results[0].ID
	c.boost(4, 100)
	c.wantSame("with an unrelated one boosted", c.packed(request), before)
	c.boost(3, 3)
	c.wantSame("with one under the cut boosted", c.packed(request), []int64{3, before[0]})
	c.wantSame("a search", c.search(request.Query, api.Filter{}).Results[0].ID, searched)
	c.boost(3, -3)
	c.wantSame("once taken back", c.packed(request), before)
}

func TestPagesHoldEachMemoryOnceWhileBoostsChange(t *testing.T) {
	const count = 9
	c := newClient(t, host.Options{})
	c.storeBatch(slices.Repeat([]string{`{"content":"x"}`}, count)...)
	rapid.Check(t, func(t *rapid.T) {
		var listed []int64
		for request := (api.ListRequest{Limit: rapid.IntRange(2, 5).Draw(t, "limit")}); ; {
			c.boost(rapid.Int64Range(1, count).Draw(t, "id"), rapid.SampledFrom([]float64{-100, 0.5, 2}).Draw(t, "amount"))
			page := must(c, api.List, request)
			listed = append(listed, api.Each(page.Memories, func(m api.ListedMemory) int64 { return m.ID })...)
			if request.Cursor = string(page.NextCursor); request.Cursor == "" {
				break
			}
		}
		if len(listed) != count || len(slices.Compact(slices.Sorted(slices.Values(listed)))) != count {
			t.Fatalf("the pages have %v", listed)
		}
	})
}

func TestACursorStaysShortPastManyBoosts(t *testing.T) {
	c := newClient(t, host.Options{})
	var lines []string
	for i := range 900 {
		lines = append(lines, fmt.Sprintf(`{"content":"fact %d","boost":%g}`, i, float64(i%4)/3))
	}
	c.importLines(store.Append, lines...)
	whole, request := must(c, api.List, api.ListRequest{Limit: 1000}).Memories, api.ListRequest{Limit: 100}
	for part := range slices.Chunk(whole, 100) {
		c.wantListed(request, 900, api.Each(part, func(m api.ListedMemory) int64 { return m.ID })...)
		if request.Cursor = string(must(c, api.List, request).NextCursor); len(request.Cursor) > 1200 {
			t.Fatalf("the cursor has %d bytes", len(request.Cursor))
		}
	}
}

func TestClosingAndReopening(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember(`{"type":"todo"}`, "Renew the domain")
	c.absorb(api.AbsorbRequest{Facts: []string{"Login hangs"}, Filing: api.Filing{Tags: []string{"issues"}}})
	c.remember("", "A plain fact")
	having := func(filter string, ids ...int64) {
		t.Helper()
		c.wantListed(api.ListRequest{Filter: api.Filter{Metadata: memory.StoredMetadata(filter)}}, len(ids), ids...)
	}
	having(`{"status":"open"}`, 2, 1)
	having(`{"status":{"ne":"open"}}`, 3)
	having(`{"status":null}`, 3, 2, 1)
	c.wantSame("the statuses", []string{c.get(1).Status, c.get(2).Status, c.get(3).Status}, "[open open ]")

	closed := must(c, api.Close, api.CloseRequest{ID: 1, Reason: "see pg://u:hunter2pass@db"})
	if m := closed.Memory; m.Status != "closed" || m.State != memory.Active || !strings.Contains(m.Metadata.Text("closed_reason"), "REDACTED") || len(closed.Redacted) != 1 {
		t.Errorf("got %+v", closed)
	}
	having(`{"status":"open"}`, 2)
	c.wantSame("closing again", must(c, api.Close, api.CloseRequest{ID: 1}).Changed, false)
	c.wantSame("reopened", must(c, api.Close, api.CloseRequest{ID: 1, Reopen: true}).Memory.Metadata, `{"status":"open","type":"todo"}`)
	c.wantSame("the edits", len(must(c, api.GetHistory, api.HistoryRequest{ID: 1}).Edits), 2)
	if _, err := try(c, api.Close, api.CloseRequest{ID: 3}); blamedField(err) != "id" || !strings.Contains(err.Error(), "no todo or issue") {
		t.Errorf("closing a plain fact gave %v", err)
	}
}

func digestIDs(items []api.DigestItem) []int64 {
	return api.Each(items, func(item api.DigestItem) int64 { return item.ID })
}

func TestADigestGathersLineageLinksAndWork(t *testing.T) {
	c := newClient(t, host.Options{})
	c.storeBatch(`{"content":"Billing is on version 16"}`, `{"content":"Billing is on version 17","metadata":{"supersedes":1}}`,
		`{"content":"The upgrade plan"}`, `{"content":"A vendor's letter"}`, `{"content":"A deleted aside"}`,
		`{"content":"Ask the long-suffering team that runs billing","metadata":{"type":"todo"}}`,
		`{"content":"Tell the long-suffering team that runs billing","metadata":{"type":"todo","status":"closed"}}`,
		`{"content":"The nightly export of billing hangs for hours","metadata":{"type":"issue"}}`, `{"content":"Water the plants","metadata":{"type":"todo"}}`)
	for _, link := range [][2]int64{{3, 2}, {3, 4}, {2, 5}} {
		must(c, api.Link, api.LinkRequest{From: link[0], To: link[1]})
	}
	must(c, api.Delete, api.DeleteRequest{ID: 5})
	before := c.export(false)

	d := must(c, api.Digest, api.DigestRequest{Topic: "billing", K: 1, PreviewChars: 7})
	c.wantSame("the hit", []any{d.MemoryIDs, d.Memories[0].Preview}, "[[2] Billing…]")
	c.wantSame("its lineage", []any{d.LineageChains[0].IDs, d.LineageChains[0].ActiveIDs}, "[[1 2] [2]]")
	c.wantSame("its links", d.RelatedEdges, "[{2 3 1 references true <nil>}]")
	c.wantSame("its work", []any{digestIDs(d.Todos), d.Todos[0].Status, digestIDs(d.Issues), d.SourceIDs}, "[[6] open [8] [2 1 3 6 8]]")

	d = must(c, api.Digest, api.DigestRequest{Topic: "billing", RelatedHops: new(3)})
	c.wantSame("three hops", []any{d.RelatedIDs, len(d.RelatedEdges), len(d.Todos)}, "[[3 4] 2 2]")
	d = must(c, api.Digest, api.DigestRequest{Topic: "zeppelin", SeedIDs: []int64{1, 2, 5, 99}, RelatedHops: new(0), IncludeLineage: new(false), IncludeTodos: new(false)})
	c.wantSame("seeds alone", []any{d.SourceIDs, d.MissingSeedIDs}, "[[2] [5 99]]")
	c.wantSame("a filter", must(c, api.Digest, api.DigestRequest{Topic: "billing", Filter: api.Filter{Metadata: memory.StoredMetadata(`{"status":"open"}`)}}).Todos[0].ID, 6)
	if c.export(false) != before {
		t.Error("a digest wrote")
	}
}

func outlineOf(nodes []api.Node) string {
	return strings.Join(api.Each(nodes, func(n api.Node) string {
		return fmt.Sprintf("%s=%d%v(%s)", strings.Join(n.Path, "/"), n.Count, api.Each(n.Memories, func(l api.Leaf) int64 { return l.ID }), outlineOf(n.Children))
	}), " ")
}

func TestTheHierarchy(t *testing.T) {
	c := newClient(t, host.Options{})
	c.storeBatch(`{"content":"one","metadata":{"section":"Ops"}}`, `{"content":"two","metadata":{"section":"Ops","subsection":"Disk"}}`,
		`{"content":"three","metadata":{"section":"No","hierarchy":{"path":["Ops","Disk",2026]}}}`, `{"content":"four","metadata":{"hierarchy":7}}`)
	must(c, api.CreateSection, api.SectionRequest{Content: "Law"})
	for want, request := range map[string]api.HierarchyRequest{
		"Law=1[5]() Ops=3[1](Ops/Disk=2[2](Ops/Disk/2026=1[3]()))": {},
		"Law=1[5]() Ops=3[1](Ops/Disk=2[](Ops/Disk/2026=1[]()))":   {Limit: 2},
		"Ops=2[](Ops/Disk=2[2](Ops/Disk/2026=1[3]()))":             {Path: []string{"Ops", "Disk"}},
		"=1[4]()": {IncludeRoot: true, Query: "FOUR"},
	} {
		tree := must(c, api.GetHierarchy, request)
		c.wantSame("the tree", outlineOf(tree.Hierarchy), want)
		c.wantSame("truncated", tree.Truncated, request.Limit > 0)
	}
}

func TestTheHierarchyOfALargeStoreIsBoundedAndItsCountsExact(t *testing.T) {
	c := newClient(t, host.Options{})
	lines := []string{fmt.Sprintf(`{"content":"deep","metadata":{"hierarchy":{"path":%q}}}`, strings.Repeat("a/", 5000))}
	for i := range 1500 {
		lines = append(lines, fmt.Sprintf(`{"content":"fact","metadata":{"section":"Ops","subsection":"%d"}}`, i))
	}
	c.importLines(store.Append, lines...)
	tree := must(c, api.GetHierarchy, api.HierarchyRequest{})
	outline := outlineOf(tree.Hierarchy)
	c.wantSame("counts", []any{tree.Count, tree.Hierarchy[0].Count, tree.Truncated}, "[1501 1500 true]")
	c.wantSame("nodes, and those with a memory", []int{strings.Count(outline, "="), strings.Count(outline, "[") - strings.Count(outline, "[]")}, "[1000 500]")
	c.wantSame("the depth", strings.Count(outlineOf(must(c, api.GetHierarchy, api.HierarchyRequest{Path: []string{"a"}}).Hierarchy), "="), 16)
}

func TestADocumentIsOneLeafAndItsPassagesKeepTheirBoosts(t *testing.T) {
	c := newClient(t, host.Options{})
	storeText := func(hour string) []api.Memory {
		must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "ops/backups.md", Content: "# When\n\nCopies are made at " + hour + "\n\n# Where\n\nThey go to Oslo\n"})
		return must(c, api.GetDocument, api.DocumentRequest{DocumentKey: "ops/backups.md"}).Fragments
	}
	c.boost(storeText("noon")[0].ID, 2)
	c.wantSame("the changed passage's boost", storeText("midnight")[0].Boost, 2)
	c.wantSame("warnings about boosting the root", len(c.boost(1, 1).Warnings), 1)
	for _, query := range []string{"", "oslo"} {
		c.wantSame("the tree", outlineOf(must(c, api.GetHierarchy, api.HierarchyRequest{Query: query}).Hierarchy), "ops=1[](ops/backups.md=1[1]())")
	}
	c.wantSame("a digest", must(c, api.Digest, api.DigestRequest{Topic: "Oslo", RelatedHops: new(3)}).SourceIDs, []int64{storeText("midnight")[1].ID})
}
