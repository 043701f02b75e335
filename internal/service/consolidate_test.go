package service_test

import (
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service/servicetest"
)

const backupsAbroad = "Backups go to cold storage in Frankfurt"

func (c client) propose() api.Consolidation {
	c.Helper()
	return must(c, api.Consolidate, api.ConsolidateRequest{Threshold: new(0.6)})
}

func applying(p api.MergeProposal) api.ApplyMergeRequest {
	return api.ApplyMergeRequest{IDs: p.IDs, Content: p.Content, SourcesSHA256: p.SourcesSHA256}
}

func TestAProposedNoteIsMadeAndUndone(t *testing.T) {
	forEachProvider(t, func(t *testing.T, provider string) {
		c, endpoint := editingClient(t, provider, host.Options{Embedder: modeltest.Embedder(t)}, obliging)
		ada := c.as("ada")
		filing := api.Filing{Project: "shop", Tags: []string{"db"}, Sharing: api.Sharing{Readers: []string{"bob"}, Subjects: []string{"eve"}}}
		ada.createAll(filing, backups, backupsAbroad, "Bananas ripen in a paper bag")
		before := c.export(false)
		c.wantSame("a reader's groups", c.as("bob").propose().Examined(), 0)
		proposal := ada.propose().Proposals[0]
		c.wantSame("the store after proposing", c.export(false), before)

		request := applying(proposal)
		request.Key = "k"
		note := must(ada, api.ApplyMerge, request).Memory
		c.wantSame("the key's repeat", must(ada, api.ApplyMerge, request).Memory.ID, 4)
		c.wantSame("the note", []any{note.Content, note.Project, note.Tags, note.Access}, []any{proposal.Content, "shop", "[db]", c.get(1).Access})
		c.wantSame("links", api.Each(note.Links, func(l memory.Link) any { return []any{l.Type, l.To} }), "[[references 1] [supersedes 1] [references 2] [supersedes 2]]")
		c.wantLive(4, 3)

		c.refusal(api.Forbidden, "")(try(c.as("bob"), api.UndoMerge, api.UndoMergeRequest{ID: 4}))
		c.refusal(api.StateConflict, "not made by a merge")(try(ada, api.UndoMerge, api.UndoMergeRequest{ID: 3}))
		c.wantSame("the note, undone", must(ada, api.UndoMerge, api.UndoMergeRequest{ID: 4}).Memory.State, memory.Deleted)
		c.wantSame("a second undo", must(ada, api.UndoMerge, api.UndoMergeRequest{ID: 4}).Changed, false)
		c.wantLive(3, 2, 1)
		c.wantSame("groups after the undo, and calls", []int{ada.propose().Examined(), len(endpoint.Questions())}, "[0 1]")
		c.wantSound()
	})
}

func TestAnUndoLeavesWhatHappenedSince(t *testing.T) {
	c := newClient(t, host.Options{})
	c.createAll(api.Filing{}, "one", "two", "three", "four")
	must(c, api.Merge, api.MergeRequest{IDs: []int64{1, 2, 3, 4}})
	must(c, api.Purge, api.MemoryRequest{ID: 1})
	c.delete(2)
	c.restore(3)
	c.reword(5, "edited")
	c.refusal(api.StateConflict, "superseded")(try(c, api.UndoMerge, api.UndoMergeRequest{ID: 5}))
	c.refusal(api.StateConflict, "not made by a merge")(try(c, api.UndoMerge, api.UndoMergeRequest{ID: 6}))
	c.restore(5)
	c.wantWarned(must(c, api.UndoMerge, api.UndoMergeRequest{ID: 5}).Warnings, "1 stays purged", "2 stays deleted")
	c.restore(2)
	c.wantLive(6, 4, 3, 2)
	c.wantSound()
}

func TestANoteIsRefusedWithItsReason(t *testing.T) {
	for reason, answer := range map[string]map[string]any{
		`drops the name "Frankfurt"`:      {"merge": true, "note": backups},
		`invents the number or date "42"`: {"merge": true, "note": backupsAbroad + " every night at 42"},
		"keeps them apart: two places":    {"merge": false, "reason": "two\nplaces"},
		"not the JSON":                    {"note": backups},
		"no note":                         {"merge": true, "note": "\x1b"},
		"longer than its sources":         {"merge": true, "note": strings.Repeat(backups, 100)},
	} {
		c, _ := editingClient(t, chat.Anthropic, host.Options{Embedder: modeltest.Embedder(t)}, servicetest.Answering(func([]string) map[string]any { return answer }))
		c.createAll(api.Filing{}, backups, backupsAbroad)
		result := c.propose()
		c.wantWarned(api.Each(append(result.Refused, result.Failed...), func(u api.Unmerged) string { return u.Reason }), reason)
	}
}

func TestAProposalIsCheckedAgainWhenItIsApplied(t *testing.T) {
	c := newClient(t, host.Options{}).withLLM()
	c.createAll(api.Filing{}, backups, backups, backupsAbroad)
	request := applying(c.propose().Proposals[0])
	edited, elsewhere := request, request
	edited.Content, elsewhere.IDs = "Backups go to cold storage", []int64{3, 1}
	c.refusal(api.StateConflict, `"every night"`)(try(c, api.ApplyMerge, edited))
	c.refusal(api.StateConflict, "do not have the texts")(try(c, api.ApplyMerge, elsewhere))
	c.deploy(api.Candidate{Name: "keep", Code: gateSaying("veto")})
	c.refusal(api.StateConflict, "keep")(try(c, api.ApplyMerge, request))
	c.wantWarned(api.Each(c.propose().Refused, func(u api.Unmerged) string { return u.Reason }), "keep")
	c.wantLive(3, 2, 1)
}

func TestWhatIsNeverConsolidated(t *testing.T) {
	c, endpoint := editingClient(t, chat.OpenAI, host.Options{AllowTTL: true}, obliging)
	with := func(metadata string) api.Filing { return api.Filing{Metadata: memory.StoredMetadata(metadata)} }
	shared := func(s api.Sharing) api.Filing { return api.Filing{Sharing: s} }
	for name, pair := range map[string][2]api.Filing{
		"projects": {{Project: "a"}, {Project: "b"}},
		"subjects": {shared(api.Sharing{Subjects: []string{"ana"}}), shared(api.Sharing{Subjects: []string{"ana", "bob"}})},
		"owners":   {shared(api.Sharing{Owner: "a"}), {}},
		"writers":  {shared(api.Sharing{Owner: "a", Readers: []string{"b"}}), shared(api.Sharing{Owner: "a", Readers: []string{"b"}, Writers: []string{"b"}})},
		"users":    {with(`{"user_id":1}`), with(`{"user_id":2}`)},
		"tasks":    {with(`{"type":"todo"}`), with(`{"type":"todo"}`)},
		"days":     {with(`{"occurred_at":"2026-01-01"}`), with(`{"occurred_at":"2026-01-02"}`)},
		"expiry":   {{Lifetime: api.Lifetime{TTLSeconds: new(3600)}}, {}},
		"conflict": {},
	} {
		ids := api.Each(pair[:], func(f api.Filing) int64 {
			return must(c, api.Create, api.CreateRequest{Content: name, Filing: f}).Memory.ID
		})
		if name == "conflict" {
			must(c, api.Link, api.LinkRequest{From: ids[0], To: c.newNote("a third"), Type: memory.LinkContradicts})
		}
		c.refusal(api.StateConflict, "")(try(c, api.ApplyMerge, api.ApplyMergeRequest{IDs: ids, Content: name}))
	}
	c.send(`[{"role":"user","content":"yes"},{"role":"user","content":"yes"}]`)
	c.storeDocument("a.md", "A document")
	c.storeDocument("b.md", "A document")
	c.wantSame("groups and calls", []int{c.propose().Examined(), len(endpoint.Questions())}, "[0 0]")
}

func TestARunIsBoundedAndSaysWhatRemains(t *testing.T) {
	c, endpoint := editingClient(t, chat.OpenAI, host.Options{}, obliging)
	c.createAll(api.Filing{}, "red", "red", "red", "green", "green", "blue", "blue")
	first := must(c, api.Consolidate, api.ConsolidateRequest{Limit: 2})
	c.wantSame("the first", []any{first.Proposals[0].IDs, first.Examined(), first.Remaining, len(endpoint.Questions())}, "[[3 2 1] 2 1 2]")
	rest := must(c, api.Consolidate, api.ConsolidateRequest{Offset: 2})
	c.wantSame("the rest", []any{rest.Proposals[0].IDs, rest.Remaining}, "[[7 6] 0]")
}
