package service_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const poolOf40 = "The pool holds 40 connections"

func (c client) wantWhole(key, text string, fragments int) {
	c.Helper()
	whole := c.document(key)
	live := slices.DeleteFunc(whole.Fragments, func(m api.Memory) bool { return m.State != memory.Active })
	if whole.Content != text || len(live) != fragments || whole.FragmentCount != fragments {
		c.Errorf("%s has %q, and the live fragments %v", key, whole.Content, idsOf(live))
	}
}

func TestAFactThatContradictsAFragmentIsFlaggedUntilTheFileChanges(t *testing.T) {
	c, _ := learnedClient(t)
	c.storeDocument("runbook.md", runbook)
	decision := c.as("scout").remember("", poolOf40).Decisions[0]
	if len(decision.Conflicts) != 1 || decision.Conflicts[0].Old.ID != 3 || len(decision.Supersedes) > 0 {
		t.Errorf("got %+v", decision)
	}
	c.refusal(api.ProtectedFragment, "change the file")(try(c, api.Resolve, api.ResolveRequest{ID: 3, Keep: api.KeepNew, Force: true}))
	c.storeDocument("runbook.md", strings.Replace(runbook, "20", "40", 1))
	c.wantConflicts(0)

	c.as("scout").remember("", "Backups run at noon")
	c.wantConflicts(1)
	if m := must(c, api.Resolve, api.ResolveRequest{ID: 2, Keep: api.KeepOld}).Memory; m.SupersededBy != 2 {
		t.Errorf("keeping the fragment left %+v", m)
	}
}

func TestNoJudgeModuleOrNameRetiresAFragment(t *testing.T) {
	for _, verdict := range []judge.Verdict{judge.Replaces, judge.Restates, judge.Duplicate, judge.Conflicts} {
		c := judgedClient(t, always(verdict))
		c.remember("", "The pool holds 10 connections")
		must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "runbook.md", Content: runbook, Metadata: memory.StoredMetadata(`{"claim_key":"pool"}`)})
		c.storeDocument("copy.md", runbook)
		c.scan(api.ScanRequest{Auto: true})
		if c.get(1).State != memory.Active {
			t.Errorf("%s: a fragment retired a fact by itself", verdict)
		}
		c.deploy(api.Candidate{Name: "eager", Code: gateSaying("approve"), MayApprove: true})
		for i, metadata := range []string{"", `{"claim_key":"pool"}`, `{"supersedes":[2,3,4]}`, `{"type":"document_fragment","claim_key":"pool"}`} {
			c.remember(metadata, fmt.Sprintf("The pool holds %d connections", 30+i))
		}
		c.scan(api.ScanRequest{Auto: true})
		c.wantWhole("runbook.md", runbook, 3)
		c.wantWhole("copy.md", runbook, 3)
		conflicts := must(c, api.ListConflicts, api.ConflictsRequest{Limit: 1000}).Conflicts
		if len(conflicts) == 0 || slices.ContainsFunc(conflicts, func(pair api.Conflict) bool { return pair.New.Document != "" && pair.Old.Document != "" }) {
			t.Errorf("%s: the conflicts are %+v", verdict, conflicts)
		}
		if found := must(c, api.FindDuplicates, api.DuplicatesRequest{Judge: new(false), Filter: api.Filter{TagsAny: []string{"documents"}}}); found.Total != 0 {
			t.Errorf("%s: the duplicates are %+v", verdict, found)
		}
	}
}

func TestFragmentsDoNotCrowdOutTheFactThatIsReplaced(t *testing.T) {
	c := judgedClient(t, always(judge.Replaces))
	c.remember("", "Our database pool is limited to twenty connections")
	var text strings.Builder
	for i := range 12 {
		fmt.Fprintf(&text, "The pool holds %d connections\n\n## %d\n\n", 41+i, i)
	}
	c.storeDocument("pools.md", text.String())
	if got := c.remember("", poolOf40).Decisions[0].Supersedes; !slices.Equal(got, []int64{1}) {
		t.Errorf("it supersedes %v", got)
	}
}

func TestNoWriteByIDChangesAPartOfADocument(t *testing.T) {
	c := newClient(t, host.Options{})
	c.storeDocument("runbook.md", runbook+"- See [[Other]]\n- Soon gone\n") // 1, and 2 to 6
	c.storeDocument("runbook.md", runbook+"- See [[Other]]\n")
	c.storeDocument("other.md", "Other") // 7 and 8
	c.remember("", "A plain fact")       // 9
	before := c.exportWithoutToday()
	refused := c.refusal(api.ProtectedFragment, `document "runbook.md"`)
	for _, id := range []int64{1, 2} {
		refused(try(c, api.Update, api.UpdateRequest{ID: id, Content: new("Edited")}))
		refused(try(c, api.Update, api.UpdateRequest{ID: id, Metadata: new(memory.StoredMetadata(`{"type":null}`))}))
		refused(try(c, api.Update, api.UpdateRequest{ID: id, Sharing: api.Sharing{Subjects: []string{"ana"}}}))
		refused(try(c, api.Delete, api.DeleteRequest{ID: id}))
		refused(try(c, api.Merge, api.MergeRequest{IDs: []int64{9, id}}))
		refused(try(c, api.Link, api.LinkRequest{From: 9, To: id, Type: memory.LinkSupersedes}))
		refused(try(c, api.Link, api.LinkRequest{From: 3, To: id, Type: memory.LinkContradicts}))
	}
	refused(try(c, api.Restore, api.RestoreRequest{ID: 6}))
	refused(try(c, api.Unlink, api.UnlinkRequest{From: 2, To: 1}))
	refused(try(c, api.Unlink, api.UnlinkRequest{From: 5, To: 7}))
	refused(try(c, api.Purge, api.MemoryRequest{ID: 2}))
	if after := c.exportWithoutToday(); after != before {
		t.Errorf("the store has changed to %s", after)
	}
	must(c, api.Link, api.LinkRequest{From: 9, To: 1, Type: memory.LinkExtends})
	c.wantWhole("runbook.md", runbook+"- See [[Other]]\n", 4)
}

func TestPurgingARootDestroysEveryVersion(t *testing.T) {
	c := newClient(t, host.Options{Embedder: &passageLog{}})
	texts := []string{"# Zebra\n\nThe zebra code is 1\n\nZebras, see [[kept]]", "# Zebra\n\nThe zebra code is 2"}
	c.storeDocument("kept.md", "Read [[zebra]]")
	for _, text := range texts {
		must(c, api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "zebra.md", Content: text, Tags: []string{"zebra"}, Folder: "zebra"})
	}
	c.importLines(store.Replace, c.export(true)) // which keeps a copy for an undo
	if purged := must(c, api.Purge, api.MemoryRequest{ID: 3}); !slices.Equal(purged.Fragments, []int64{4, 5, 6}) {
		t.Errorf("got %+v", purged)
	}
	must(c, api.Purge, api.MemoryRequest{ID: 3})
	for range 2 {
		c.wantSound()
		left := strings.ReplaceAll(strings.ToLower(c.export(true)), `[[zebra]]`, "")
		left = strings.ReplaceAll(left, `"wiki_links":["zebra"]`, "")
		if strings.Contains(left, "zebra") || strings.Contains(left, strings.ToLower(base64.StdEncoding.EncodeToString([]byte("# Zebra\n\n")))) {
			t.Errorf("the store still has %s", left)
		}
		c.wantWhole("kept.md", "Read [[zebra]]", 1)
		must(c, api.UndoImport, api.UndoRequest{Force: true})
	}
	c.wantStored(c.storeDocument("zebra.md", "Anew"), "v1 +1 =0 ~0 -0 true")
}

func TestDocumentsSurviveEveryKindOfImport(t *testing.T) {
	const twice = "# A\n\n- Yes\n- yes.\n\nSee [[runbook]]"
	edited := strings.Replace(runbook, "20", "40", 1)
	source := newClient(t, host.Options{})
	source.storeDocument("runbook.md", runbook)
	first := source.export(false)
	source.storeDocument("runbook.md", edited)
	source.storeDocument("a.md", twice)
	source.storeDocument("A.md", twice)
	for _, strategy := range []store.Strategy{store.Append, store.Merge, store.Replace} {
		c := newClient(t, host.Options{})
		c.remember("", "Ids are not the file's")
		c.importLines(strategy, source.export(false))
		if got, want := c.describeDocuments(""), source.describeDocuments(""); got[strings.Index(got, "\n"):] != want[strings.Index(want, "\n"):] {
			t.Errorf("%s gave:\n%s\nwant:\n%s", strategy, got, want)
		}
		if old := must(c, api.GetDocument, api.DocumentRequest{DocumentKey: "runbook.md", Version: 1}); old.Content != runbook || len(old.Fragments) != 3 {
			t.Errorf("%s: version 1 is %+v", strategy, old)
		}
		c.wantStored(c.storeDocument("runbook.md", edited), "v2 +0 =3 ~0 -0 false")
	}

	c := newClient(t, host.Options{})
	c.importLines(store.Merge, first)
	if report := c.importLines(store.Merge, source.export(false)); !strings.Contains(fmt.Sprint(report.Notes), "another version: 1") {
		t.Errorf("got %+v", report)
	}
	c.wantWhole("runbook.md", runbook, 3)
	if report := c.importLines(store.Merge, source.export(false)); report.Written != 0 || len(c.wikiLinks()) != 2 {
		t.Errorf("a second merge gave %+v, and the links are %q", report, c.wikiLinks())
	}
	c.importLines(store.Append, first)
	c.storeDocument("runbook.md", edited)
	c.wantWhole("runbook.md", edited, 3)
	if stats := must(c, api.GetStats, api.None{}); stats.Documents != 3 || stats.Active != 9 || len(c.wikiLinks()) != 2 {
		t.Errorf("the copy is left: %+v, %q", stats, c.wikiLinks())
	}
}
