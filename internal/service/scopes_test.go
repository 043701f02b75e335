package service_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

const privateFact = "The vault code is zebra"

// A probe is one operation aimed at ada's private memories 2 and 3, or at the open memory 1 that is linked to them.
type probe struct {
	op  *api.Operation
	run func(client) (any, error)
}

// probing shows the private fact if any of the tests finds that the reply depends on it.
func probing[Request, Reply any](op api.Typed[Request, Reply], request Request, betrays ...func(Reply) bool) probe {
	return probe{op.Operation, func(c client) (any, error) {
		reply, err := try(c, op, request)
		if err == nil && slices.ContainsFunc(betrays, func(test func(Reply) bool) bool { return test(reply) }) {
			return privateFact, nil
		}
		return reply, err
	}}
}

// absorbing hides the caller's own fact, which the reply repeats.
func absorbing(request api.AbsorbRequest) probe {
	return probe{api.Absorb.Operation, func(c client) (any, error) {
		reply, err := try(c, api.Absorb, request)
		if err != nil {
			return nil, err
		}
		d := &reply.Decisions[0]
		if !d.Stored || d.RelatedTo > 1 {
			return privateFact, nil
		}
		d.Fact = ""
		for i := range d.Conflicts {
			if side := &d.Conflicts[i].New; side.ID == int64(d.MemoryID) {
				side.Content = ""
			}
		}
		return reply, nil
	}}
}

func probes() map[*api.Operation][]probe {
	everything := api.Filter{AllStates: true}
	privateImage := fmt.Sprintf("%x", sha256.Sum256(thumbnail))
	all := []probe{
		absorbing(api.AbsorbRequest{Facts: []string{privateFact}, Key: "adas"}),
		absorbing(api.AbsorbRequest{Facts: []string{privateFact}, DryRun: true}),
		absorbing(api.AbsorbRequest{Facts: []string{"x"}, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"supersedes":2}`)}}),
		absorbing(api.AbsorbRequest{Facts: []string{"x"}, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"claim_key":"vault"}`)}}),
		probing(api.Create, api.CreateRequest{Content: "x", Filing: api.Filing{Sharing: api.Sharing{Owner: "ada"}}}, func(api.Created) bool { return true }),
		probing(api.Create, api.CreateRequest{Content: "The vault has a code", SuggestSimilar: true, SimilarityThreshold: new(0.0)}),
		probing(api.Search, api.SearchRequest{Query: privateFact, Filter: everything}),
		probing(api.GetContext, api.ContextRequest{Query: "vault"}),
		probing(api.List, api.ListRequest{Filter: everything}),
		probing(api.List, api.ListRequest{Filter: api.Filter{Author: "ada"}}),
		probing(api.Digest, api.DigestRequest{Topic: "vault", SeedIDs: []int64{1, 2}, RelatedHops: new(3)}, func(d api.TopicDigest) bool { return len(d.SourceIDs) > 1 }),
		probing(api.GetHierarchy, api.HierarchyRequest{IncludeRoot: true, Filter: everything}, func(h api.Hierarchy) bool { return h.Count > 1 }),
		probing(api.CreateBatch, api.BatchRequest{Entries: []byte(`[{"content":"x","metadata":{"claim_key":"vault"}},{"content":"y","metadata":{"supersedes":2}}]`)}),
		probing(api.CreateSection, api.SectionRequest{Content: "x", Filing: api.Filing{Metadata: memory.StoredMetadata(`{"supersedes":2}`)}}),
		probing(api.ListConflicts, api.ConflictsRequest{}),
		probing(api.GetStats, api.None{}, func(s api.Stats) bool { return s.Active != 1 || s.Conflicts != 0 || s.Documents != 0 }),
		probing(api.FindDuplicates, api.DuplicatesRequest{Threshold: new(0.0), Judge: new(false)}),
		probing(api.Consolidate, api.ConsolidateRequest{Threshold: new(0.0)}, func(c api.Consolidation) bool { return c.Examined()+c.Remaining > 0 }),
		probing(api.Enrich, api.EnrichRequest{After: 1, Limit: 1}, func(e api.Enriched) bool { return e.Remaining > 0 || len(e.Failed) > 0 }),
		probing(api.Export, api.ExportRequest{To: api.WriteTo{Writer: io.Discard}}),
		probing(api.PreviewRefile, api.RefilePreviewRequest{}, func(p api.RefilePreview) bool { return p.Examined != 1 }),
		probing(api.ApplyRefile, api.RefileRequest{Moves: []api.RefileMove{{ID: 3, To: "park", ContentSHA256: strings.Repeat("0", 64), MetadataSHA256: strings.Repeat("0", 64)}}},
			func(r api.Refiled) bool { return r.Results[0].Outcome != api.RefileMissing }),
		probing(api.Purge, api.MemoryRequest{ID: 2}),
		probing(api.AppendTurns, said(nil, privateFact), func(a api.AppendedTurns) bool { return a.Skipped != 0 }),
		probing(api.GetConversation, api.ConversationRequest{Thread: "chat", Owner: "ada"}, func(c api.Conversation) bool { return c.Total != 0 }),
		probing(api.ListEntities, api.EntitiesRequest{Filter: everything}, func(e api.Entities) bool { return e.Total != 0 }),
		probing(api.ListEntities, api.EntitiesRequest{Name: "Eve"}, func(e api.Entities) bool { return e.Total != 0 }),
		probing(api.GetGraph, api.GraphRequest{Filter: everything}, func(g api.Graph) bool { return g.Totals != api.GraphTotals{Memories: 1} }),
		probing(api.Observe, api.ObserveRequest{Session: "s", Observations: []api.SentObservation{{ID: "1", Kind: "prompt", Text: "x"}}}, func(o api.Observed) bool { return o.Stored != 1 }),
		probing(api.ListSessions, api.SessionsRequest{}, func(s api.Sessions) bool { return s.Total != 0 }),
		probing(api.GetTimeline, api.TimelineRequest{Session: "s"}),
		probing(api.GetTimeline, api.TimelineRequest{Anchor: 9}),
		probing(api.GetFileHistory, api.FileHistoryRequest{Paths: []string{"vault.go"}}, func(h api.FileHistory) bool { return h.Total != 0 }),
		probing(api.GetHandoff, api.HandoffRequest{}),
		probing(api.Search, api.SearchRequest{Query: privateFact, Filter: api.Filter{Type: memory.TypeObservation}}),
		probing(api.CreateExperiment, api.ExperimentRequest{Objective: "x", ExperimentFields: api.ExperimentFields{ObservationIDs: []int64{9}}}, func(api.Change) bool { return true }),
		probing(api.UpdateExperiment, api.UpdateExperimentRequest{ID: 10, ExperimentFields: api.ExperimentFields{Result: "x"}}),
		probing(api.ExpandExperiment, api.MemoryRequest{ID: 10}),
		probing(api.SaveArtifact, api.ArtifactRequest{Name: "x", ExperimentID: 10}, func(api.Change) bool { return true }),
		probing(api.SaveEvidence, api.EvidenceRequest{Kind: "x", ExperimentID: 10}, func(api.Change) bool { return true }),
		probing(api.VerifyEvidence, api.VerifyRequest{ID: 11, Method: "x"}),
		probing(api.ListSubjects, api.SubjectsRequest{}),
		probing(api.ExportSubject, api.SubjectExportRequest{Name: "eve", To: api.WriteTo{Writer: io.Discard}}, func(e api.Exported) bool { return e.Memories != 0 }),
		probing(api.ListDocuments, api.DocumentsRequest{}, func(d api.Documents) bool { return d.Total != 0 }),
		probing(api.GetDocument, api.DocumentRequest{DocumentKey: "vault.md"}),
		probing(api.GetDocument, api.DocumentRequest{DocumentKey: "vault.md", Version: 1}),
		probing(api.DeleteDocument, api.DeleteDocumentRequest{DocumentKey: "vault.md"}),
		probing(api.StoreDocument, api.StoreDocumentRequest{DocumentKey: "vault.md", Content: "x"}, func(d api.StoredDocument) bool { return d.Version != 1 }),
	}
	for _, id := range []int64{1, 2} {
		all = append(all,
			probing(api.Get, api.GetRequest{ID: id}),
			probing(api.Get, api.GetRequest{ID: id, Follow: "latest"}),
			probing(api.Get, api.GetRequest{ID: id, Follow: "active"}),
			probing(api.Get, api.GetRequest{ID: id, AsOf: time.Now().Add(time.Hour)}),
			probing(api.GetHistory, api.HistoryRequest{ID: id}),
			probing(api.GetHistory, api.HistoryRequest{ID: id, VersionsOnly: true}),
			probing(api.GetHistory, api.HistoryRequest{ID: id, Limit: 10}),
			probing(api.GetGraph, api.GraphRequest{MemoryID: id}, func(g api.Graph) bool { return g.Nodes[0].Degree != 0 }),
			probing(api.ListLinks, api.MemoryRequest{ID: id}),
			probing(api.Update, api.UpdateRequest{ID: id, Tags: &[]string{"t"}}),
			probing(api.Update, api.UpdateRequest{ID: id, Project: new("park")}),
			probing(api.RenameProject, api.RenameRequest{From: "park", To: "zoo"}),
			probing(api.Delete, api.DeleteRequest{ID: id}),
			probing(api.AddImage, api.AddImageRequest{ID: id, Data: thumbnail}),
			probing(api.GetImage, api.ImageRequest{ID: id, SHA256: privateImage, To: api.WriteTo{Writer: io.Discard}}, func(api.ImageFile) bool { return true }),
			probing(api.RemoveImage, api.RemoveImageRequest{ID: id, SHA256: privateImage}),
			probing(api.Boost, api.BoostRequest{ID: id}),
			probing(api.Close, api.CloseRequest{ID: id}),
			probing(api.Restore, api.RestoreRequest{ID: id}),
			probing(api.Resolve, api.ResolveRequest{ID: id, Keep: api.KeepOld}),
			probing(api.Link, api.LinkRequest{From: id, To: 3 - id, Type: memory.LinkSupersedes}),
			probing(api.Unlink, api.UnlinkRequest{From: id, To: 3 - id}),
			probing(api.Merge, api.MergeRequest{IDs: []int64{id, 3 - id}}),
			probing(api.ApplyMerge, api.ApplyMergeRequest{IDs: []int64{id, 3 - id}, Content: "x"}),
			probing(api.Reopen, api.ReopenRequest{ID: id, OtherID: 3 - id, SettledAt: time.Unix(1, 0)}),
			probing(api.UndoMerge, api.UndoMergeRequest{ID: id}),
		)
	}
	byOperation := map[*api.Operation][]probe{}
	for _, p := range all {
		byOperation[p.op] = append(byOperation[p.op], p)
	}
	return byOperation
}

// adminOnly operations are refused to every other role before they look at anything.
var adminOnly = []string{
	"deployModule", "eraseSubject", "export", "getAllModuleLogs", "getModuleLogs", "import", "listModules", "purgeMemory",
	"removeModule", "replayModule", "rollbackModule", "scan", "sweep", "undoImport",
	"createToken", "getAudit", "listTokens", "revokeToken",
}

// withoutMemories are the operations that return no memory and change none.
var withoutMemories = []string{"getHealth", "listStores"}

func privateStore(t *testing.T) client {
	c := judgedClient(t, always(judge.Conflicts)).withLLM()
	c.remember("", "The vault is in the cellar")
	ada := c.as("ada")
	ada.absorb(api.AbsorbRequest{Key: "adas", Facts: []string{privateFact}, Filing: api.Filing{Tags: []string{"zebra"}, Context: "zebra"}})
	ada.remember(`{"claim_key":"vault"}`, privateFact+" no more")
	must(ada, api.Link, api.LinkRequest{From: 2, To: 1, Type: memory.LinkContradicts})
	must(ada, api.AddImage, api.AddImageRequest{ID: 2, Data: thumbnail, Caption: "zebra"})
	ada.storeDocument("vault.md", privateFact)
	must(ada, api.AppendTurns, said(nil, privateFact))
	must(ada, api.Create, api.CreateRequest{Content: "Eve has a zebra", Filing: api.Filing{Sharing: api.Sharing{Subjects: []string{"eve"}}}})
	ada.observe("s", api.SentObservation{ID: "1", Kind: "prompt", Text: privateFact, Files: []string{"vault.go"}})
	must(ada, api.CreateExperiment, api.ExperimentRequest{Objective: privateFact, ExperimentFields: api.ExperimentFields{ObservationIDs: []int64{9}}})
	must(ada, api.SaveEvidence, api.EvidenceRequest{Kind: "zebra", ExperimentID: 10})
	return c
}

func (c client) privateLines() []string {
	return slices.DeleteFunc(strings.Split(c.export(false), "\n"), func(line string) bool {
		return !strings.Contains(line, `"owner":"ada"`) && !strings.Contains(line, `"from":2`) && !strings.Contains(line, `"from":3`)
	})
}

func TestNoOperationLeaksOrOverwritesAPrivateMemory(t *testing.T) {
	for operation, probes := range probes() {
		for _, agent := range []string{"bob", ""} {
			c := privateStore(t)
			before := c.privateLines()
			for i, probe := range probes {
				result, err := probe.run(c.as(agent))
				shown, encodeErr := json.Marshal(result)
				c.check(encodeErr)
				text := string(shown) + fmt.Sprint(err)
				for _, leak := range []string{"zebra", `"ada"`, `"from":2`, `"new":2`, `"new":3`, `"old":2`, `"old":3`} {
					if strings.Contains(text, leak) {
						t.Errorf("%s %d as %q shows %s: %s", operation.Name, i, agent, leak, text)
					}
				}
			}
			if !slices.Equal(c.privateLines(), before) {
				t.Errorf("%s as %q changed a private memory", operation.Name, agent)
			}
		}
	}
}

func TestTheScopeTableCoversEveryOperation(t *testing.T) {
	c := newClient(t, host.Options{}).as("bob")
	for _, op := range api.Operations {
		switch {
		case slices.Contains(adminOnly, op.Name):
			err := c.svc.As(c.caller, "default").Do(t.Context(), op, reflect.New(op.Request).Interface(), reflect.New(op.Reply).Interface())
			if api.CodeOf(err) != "store_forbidden" {
				t.Errorf("%s gave a writer %v", op.Name, err)
			}
		case probes()[op] == nil && !slices.Contains(withoutMemories, op.Name):
			t.Errorf("%s is not in the table", op.Name)
		}
	}
}

func TestSharing(t *testing.T) {
	c := newClient(t, host.Options{})
	ada, bob := c.as("ada"), c.as("bob")
	share := func(fact string, sharing api.Sharing) {
		ada.absorb(api.AbsorbRequest{Facts: []string{fact}, Filing: api.Filing{Sharing: sharing}})
	}
	share("to read", api.Sharing{Readers: []string{"bob"}, Subjects: []string{"eve"}})
	share("to write", api.Sharing{Writers: []string{"*"}, Subjects: []string{"max"}})
	share("private", api.Sharing{})
	bob.wantLive(2, 1)
	ada.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{Subject: "eve"}}, 2, 3, 1)
	_, deleteErr := try(bob, api.Delete, api.DeleteRequest{ID: 1})
	_, shareErr := bob.update(api.UpdateRequest{ID: 2, Sharing: api.Sharing{Writers: []string{"bob"}}})
	if api.CodeOf(deleteErr) != "forbidden" || api.CodeOf(shareErr) != "forbidden" {
		t.Errorf("a reader's delete gave %v, and a writer's sharing %v", deleteErr, shareErr)
	}
	if m := bob.changed(bob.update(api.UpdateRequest{ID: 2, Content: new("edited")})).Memory; m.Owner != "ada" || m.Author != "bob" {
		t.Errorf("the edit gave %+v", m)
	}
	ada.changed(ada.update(api.UpdateRequest{ID: 3, Sharing: api.Sharing{Readers: []string{"bob"}}}))
	bob.wantLive(4, 3, 1)
	restored := newClient(t, host.Options{})
	if restored.importLines("replace", c.export(false)); restored.export(false) != c.export(false) {
		t.Error("the second export differs")
	}
}

func TestRevokingAccessCoversEveryVersionAndSharingShowsNoEarlierLabels(t *testing.T) {
	c := newClient(t, host.Options{})
	ada, bob := c.as("ada"), c.as("bob")
	ada.absorb(api.AbsorbRequest{Facts: []string{"first"}, Filing: api.Filing{Sharing: api.Sharing{Writers: []string{"bob"}}}})
	ada.changed(ada.update(api.UpdateRequest{ID: 1, Content: new("second")}))
	ada.changed(ada.update(api.UpdateRequest{ID: 2, Sharing: api.Sharing{Writers: []string{}}}))
	bob.wantListed(api.ListRequest{Limit: 9, Filter: api.Filter{AllStates: true}}, 0)

	ada.changed(ada.update(api.UpdateRequest{ID: 2, Tags: &[]string{"layoff"}}))
	ada.changed(ada.update(api.UpdateRequest{ID: 2, Tags: &[]string{}}))
	ada.changed(ada.update(api.UpdateRequest{ID: 2, Sharing: api.Sharing{Readers: []string{"bob"}}}))
	if history, err := try(bob, api.GetHistory, api.HistoryRequest{ID: 2}); err != nil || strings.Contains(fmt.Sprint(history.Edits), "layoff") {
		t.Errorf("got %+v, %v", history.Edits, err)
	}
}

func TestReadersNarrowASharedTokensDefault(t *testing.T) {
	c := newClient(t, host.Options{})
	carol := c.as("carol")
	carol.caller.Shared = true
	carol.remember("", "for all")
	carol.absorb(api.AbsorbRequest{Facts: []string{"for ada"}, Filing: api.Filing{Sharing: api.Sharing{Readers: []string{"ada"}}}})
	c.as("bob").wantLive(1)
}
