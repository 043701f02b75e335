package service_test

import (
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
)

func TestAFailedExperimentIsADeadEnd(t *testing.T) {
	c := judgedClient(t, always(judge.Replaces))
	const objective = "Cache the shopping cart in Redis"
	request := api.ExperimentRequest{Key: "k", Objective: objective}
	must(c, api.CreateExperiment, request)
	must(c, api.CreateExperiment, request)
	if d := c.remember(`{"type":"experiment","status":"failed"}`, objective).Decisions[0]; d.MemoryID != 2 || len(d.Supersedes) > 0 {
		t.Errorf("a plain memory with its words gave %+v", d)
	}
	must(c, api.UpdateExperiment, api.UpdateExperimentRequest{ID: 1, ExperimentFields: api.ExperimentFields{Status: "failed", Conclusion: "Invalidation dominates"}})
	pack := must(c, api.GetContext, api.ContextRequest{Query: "cache the cart"})
	if len(pack.Warnings) != 1 || pack.Warnings[0].ID != 1 || !strings.Contains(pack.Warnings[0].Note, "failed: Invalidation") || pack.Hits[0].ID != 2 {
		t.Errorf("got %+v", pack)
	}
	text := *must(c, api.GetContext, api.ContextRequest{Query: "cache the cart", Format: "text", OnlyRelevant: true, Exclude: []int64{2}}).Text
	if !strings.Contains(text, "[dead end: tried and failed; Invalidation dominates]") || strings.Contains(text, "#2") {
		t.Errorf("got %s", text)
	}
}

func TestWhatBelongsToAnExperimentIsFiledAndErasedWithIt(t *testing.T) {
	c := newClient(t, host.Options{})
	must(c.as("ada"), api.CreateExperiment, api.ExperimentRequest{Objective: "Try a new dose", RecordFiling: api.RecordFiling{
		Project: "clinic", Sharing: api.Sharing{Subjects: []string{"bea"}, Readers: []string{"bob"}}}})
	must(c.as("ada"), api.SaveArtifact, api.ArtifactRequest{Name: "rash.jpg", ExperimentID: 1})
	m := must(c, api.SaveEvidence, api.EvidenceRequest{Kind: "log", Content: "A rash", ArtifactID: 2}).Memory
	if m.Project != "clinic" || !m.SameAccess(memory.Access{Owner: "ada", Readers: []string{"bob"}, Subjects: []string{"bea"}}) {
		t.Errorf("got %+v", m)
	}
	c.erase("bea")
	c.wantLive()
}

func TestAVerifierCannotBeForged(t *testing.T) {
	c := newClient(t, host.Options{})
	ada, bob := c.as("ada"), c.as("bob")
	must(ada, api.SaveEvidence, api.EvidenceRequest{Kind: "log", Claim: "It is slower", RecordFiling: api.RecordFiling{Sharing: api.Sharing{Writers: []string{"bob"}}}})
	must(ada, api.VerifyEvidence, api.VerifyRequest{ID: 1, Method: "read it"})
	for range 2 {
		must(bob, api.VerifyEvidence, api.VerifyRequest{Key: "k", ID: 1, Method: "ran it", Verifier: "eve"})
	}
	forged := memory.StoredMetadata(`{"kind":"log","type":"evidence","verifications":[{"verifier":"eve"}]}`)
	plain := must(bob, api.Create, api.CreateRequest{Content: "It is faster", Filing: api.Filing{Metadata: forged}}).Memory
	_, patched := try(bob, api.Update, api.UpdateRequest{ID: 1, Metadata: &forged})
	_, reworded := try(bob, api.Update, api.UpdateRequest{ID: 1, Content: new("It is faster")})
	_, merged := try(bob, api.Merge, api.MergeRequest{IDs: []int64{plain.ID, 1}})
	_, replaced := try(bob, api.Link, api.LinkRequest{From: plain.ID, To: 1, Type: memory.LinkSupersedes})
	_, verified := try(bob, api.VerifyEvidence, api.VerifyRequest{ID: plain.ID, Method: "x"})
	if patched == nil || reworded == nil || merged == nil || replaced == nil || verified == nil || plain.Structured {
		t.Errorf("got %v, %v, %v, %v, %v", patched, reworded, merged, replaced, verified)
	}
	other := newClient(t, host.Options{})
	other.importLines("append", c.export(false))
	m := must(other, api.Get, api.GetRequest{ID: 1})
	if got := m.Metadata.String(); !m.Structured || strings.Count(got, `"verifier"`) != 2 || !strings.Contains(got, `"verifier":"ada"},`) || !strings.Contains(got, `"verifier":"bob"}]`) {
		t.Errorf("after an export: %s", got)
	}
}

func TestAFactWarnsOnceItsFileHasChanged(t *testing.T) {
	c := newClient(t, host.Options{})
	const fact = "Taxes are rounded in src/tax.go"
	say := func(key, digest string) api.Absorbed {
		return c.absorb(api.AbsorbRequest{Key: key, Facts: []string{fact, "Lunch is at noon"},
			CodeState: api.CodeState{Commit: "c" + digest, Files: []api.NamedFile{{Path: "src/tax.go", Digest: digest}}}})
	}
	// warned counts the replies that warn, while the file's digest is 2.
	warned := func() (count int) {
		var found api.Found
		var pack, text api.Pack
		for _, call := range []struct {
			op             *api.Operation
			request, reply any
		}{
			{api.Search.Operation, &api.SearchRequest{Query: fact}, &found}, {api.GetContext.Operation, &api.ContextRequest{Query: fact}, &pack},
			{api.GetContext.Operation, &api.ContextRequest{Query: fact, Format: "text", BudgetTokens: 200}, &text},
		} {
			c.check(api.DoCheckingCode(t.Context(), c.svc.As(c.caller, "default"), call.op, call.request, call.reply, func(s memory.CodeStamp) []memory.FileChange {
				if s.Files["src/tax.go"] == "2" {
					return nil
				}
				return []memory.FileChange{{Path: "src/tax.go"}}
			}))
		}
		shown := found.Results[0].StaleWarning + *text.Text + strings.Join(api.Each(pack.Warnings, func(w api.PackItem) string { return w.Note }), "")
		return strings.Count(shown, "src/tax.go has changed since it was saved at commit c1")
	}
	say("k", "1")
	if retried := say("k", "2"); retried.Created != 2 || warned() != 3 {
		t.Errorf("a retry gave %+v, and %d replies warn", retried, warned())
	}
	if c.absorb(api.AbsorbRequest{Facts: []string{fact}, CodeState: api.CodeState{Commit: "c3"}}); warned() != 3 {
		t.Error("a repeat without the file took the warning away")
	}
	if again := say("", "2"); again.Skipped != 2 || warned() != 0 {
		t.Errorf("saying it again gave %+v, and %d replies warn", again, warned())
	}
	if lunch := must(c, api.Get, api.GetRequest{ID: 2}); lunch.Metadata.String() != "{}" {
		t.Errorf("a fact without a file has %s", lunch.Metadata)
	}
}
