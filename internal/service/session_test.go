package service_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/prompt"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func (c client) observe(session string, observations ...api.SentObservation) api.Observed {
	c.Helper()
	return must(c, api.Observe, api.ObserveRequest{Session: session, Project: "shop", Observations: observations})
}

func seen(kind, text string, files ...string) api.SentObservation {
	return api.SentObservation{Kind: kind, Text: text, Files: files}
}

// inOrder gives observations times that rise from then on.
func inOrder(from time.Time, observations ...api.SentObservation) []api.SentObservation {
	for i := range observations {
		observations[i].At = from.Add(time.Duration(i) * time.Second).Format(time.RFC3339Nano)
	}
	return observations
}

func TestObservationsAreCleanedAndStayApart(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember(`{"type":"observation","session":"s1"}`, "The cart is slow on Mondays")
	before := c.search("cart", api.Filter{})
	key := "ghp_" + strings.Repeat("a1B2", 9)
	sent := inOrder(time.Now().Add(-time.Hour),
		seen("prompt", "Fix the cart with "+key+" <private>for Zanzibar"), seen("failure", "go test"), seen("failure", "go test"),
		seen("command", "go test"), seen("failure", "go test"), seen("command", strings.Repeat("cart ", 5000)), seen("tool", " "))
	if got := c.observe("s1", sent...); got.Stored != 5 || got.Skipped != 2 || len(got.Redacted) != 1 {
		t.Errorf("got %+v", got)
	}
	if again := c.observe("s1", sent...); again.Stored != 0 {
		t.Errorf("a resend gave %+v", again)
	}
	if export := c.export(false); strings.Contains(export, key) || strings.Contains(export, "Zanzibar") || len(export) > 5000 {
		t.Errorf("the store holds %s", export)
	}
	c.wantLive(1)
	if after := c.search("cart", api.Filter{}); after.Count != 1 || after.Results[0].Score != before.Results[0].Score || after.Unscored != before.Unscored {
		t.Errorf("a search changed from %+v to %+v", before, after)
	}
	if asked := c.search("cart", api.Filter{Type: "observation"}); asked.Count != 3 {
		t.Errorf("a search for observations found %+v", asked)
	}
	c.wantListed(api.ListRequest{Filter: api.Filter{Type: "session"}}, 1, 2)
	if _, err := try(c, api.Link, api.LinkRequest{From: 1, To: 3}); api.CodeOf(err) != api.NotFound {
		t.Errorf("a link to an observation gave %v", err)
	}
	must(c, api.Purge, api.MemoryRequest{ID: 3})
	must(c, api.Delete, api.DeleteRequest{ID: 7})
	whole := must(c, api.GetTimeline, api.TimelineRequest{Session: "s"})
	c.wantSame("by the session's memory", must(c, api.GetTimeline, api.TimelineRequest{Anchor: whole.Session.MemoryID}), whole)
	if got := whole; len(got.Observations) != 3 || strings.Contains(c.export(false), "Fix the cart") {
		t.Errorf("after a purge and a deletion: %+v", got)
	}
}

func TestAHandoffStaysTruePastTheCap(t *testing.T) {
	c := newClient(t, host.Options{})
	all := []api.SentObservation{seen("prompt", "Fix the cart"), seen("failure", "make lint"), seen("failure", "make docs"), seen("todos", "Write tests")}
	for i := range memory.MaxSessionObservations + 50 {
		all = append(all, seen("edit", "", fmt.Sprintf("src/%d.go", i)))
	}
	all = append(all, seen("command", "make lint"), seen("failure", "make bench"), seen("failure", "make test"), seen("command", "make bench"),
		seen("todos", "Ship it\nTell Ana"), seen("prompt", "Now the tests"))
	for part := range slices.Chunk(inOrder(time.Now().Add(-time.Hour), all...), api.MaxObservations) {
		c.observe("long", part...)
	}
	c.observe("next", seen("prompt", "Go on"))
	c.absorb(api.AbsorbRequest{Facts: []string{"Drop the old cart"}, Filing: api.Filing{Project: "shop", Metadata: memory.StoredMetadata(`{"type":"todo"}`)}})
	h := must(c, api.GetHandoff, api.HandoffRequest{Project: "shop", Except: "next"})
	got := fmt.Sprintf("%s|%s|%v|%d %s|%q|%d %v", h.Goal, h.LastPrompt, h.Failures, len(h.Files), h.Files[0], h.Todos, h.Session.Observations, h.Session.Capped)
	if want := `Fix the cart|Now the tests|[{make test } {make docs }]|550 src/549.go|["Ship it" "Tell Ana" "Drop the old cart (#504)"]|500 true`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if prompt.Tokens(h.Text) > 500 || !strings.Contains(h.Text, "make docs") || !strings.Contains(h.Text, "Tell Ana") || !strings.Contains(h.Text, " more)") {
		t.Errorf("the text is %s", h.Text)
	}
	if history := must(c, api.GetFileHistory, api.FileHistoryRequest{Paths: []string{"src/549.go", "src/1.go"}}); history.Total != 2 {
		t.Errorf("got %+v", history)
	}
}

func TestOverdueObservationsAreHiddenAndThenRemoved(t *testing.T) {
	first := newClient(t, host.Options{})
	first.observe("old", seen("prompt", "Fix the zebra"))
	if got := first.observe("old", inOrder(time.Now().Add(-memory.ActivityRetention), seen("prompt", "Too old"))...); got.Skipped != 1 {
		t.Errorf("got %+v", got)
	}
	export, path := first.export(false), servicetest.Database(t)
	c := clientAt(t, path, nil)
	c.importLines("append", regexp.MustCompile(`"expires_at":"\d{4}`).ReplaceAllString(export, `"expires_at":"2020`))
	if got := must(c, api.ListSessions, api.SessionsRequest{}); got.Total != 0 || strings.Contains(c.export(false), "zebra") {
		t.Errorf("got %+v", got)
	}
	db := servicetest.Open(t, path, nil)
	rows := func() int {
		head, err := db.Head(t.Context())
		c.check(err)
		records, err := db.Displaced(t.Context(), head.Generation)
		c.check(err)
		return records.Len()
	}
	before := rows()
	if c.observe("new", seen("prompt", "Go on"), seen("command", "make")); before != 2 || rows() != 3 {
		t.Errorf("the store had %d rows, and has %d after three more", before, rows())
	}
	for range 2 { // A merge finds what it has stored.
		first.importLines("merge", export)
	}
	first.wantListed(api.ListRequest{Filter: api.Filter{Type: "observation"}}, 1, 2)
}

func TestErasureTakesASubjectsSessions(t *testing.T) {
	c := newClient(t, host.Options{})
	c.about("ana").observe("s1", seen("prompt", "I live in Zanzibar"))
	c.about("bob").observe("s1", seen("prompt", "I live in Lima"))
	if known := must(c, api.ListSubjects, api.SubjectsRequest{}); known.Totals.Subjects != 2 {
		t.Errorf("got %+v", known)
	}
	must(c, api.EraseSubject, api.EraseRequest{Name: "ana"})
	if got := must(c, api.ListSessions, api.SessionsRequest{}); got.Total != 1 || strings.Contains(c.export(false), "Zanzibar") {
		t.Errorf("got %+v", got)
	}
}
