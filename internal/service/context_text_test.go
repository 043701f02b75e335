package service_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/prompt"
	"github.com/memweir/memweir/store"
)

func (c client) importTexts(texts ...string) {
	c.Helper()
	c.importLines(store.Append, api.Each(texts, func(text string) string { return fmt.Sprintf(`{"content":%q}`, text) })...)
}

func TestAPackIsShortAndSaysWhenNothingMatches(t *testing.T) {
	c := judgedClient(t, judge.Judges{})
	c.importTexts("Deploys are frozen on Fridays", "Support answers within one day", "Backups go to cold storage", "The cat sleeps on the sofa",
		"Tulips bloom in spring", "The lift is inspected yearly", "Invoices are numbered by month")
	marks := func(p api.Pack) string {
		return fmt.Sprint(api.Each(p.Hits, func(item api.PackItem) bool { return *item.Relevant }), p.Note)
	}
	for _, row := range []struct {
		request api.ContextRequest
		want    string
	}{
		{api.ContextRequest{Query: "where do backups go"}, "[true false false false false]"},
		{api.ContextRequest{Query: "where do backups go", Limit: 2}, "[true false]"},
		{api.ContextRequest{Query: "where do backups go", OnlyRelevant: true}, "[true]"},
		{api.ContextRequest{Query: "recipe for banana bread"}, "[false false false false false]" + api.NoClearMatch},
		{api.ContextRequest{Query: "recipe for banana bread", OnlyRelevant: true}, "[]" + api.NoMatch},
		{api.ContextRequest{Query: "*", OnlyRelevant: true}, "[true true true true true true true]"},
		{api.ContextRequest{Query: "what did we do today", OnlyRelevant: true}, "[true true true true true true true]"},
	} {
		p := c.pack(row.request)
		row.request.Format = api.FormatText
		text := c.pack(row.request)
		if got := marks(p); got != row.want || len(text.IDs) != len(p.Hits) || !strings.Contains(*text.Text, p.Note) {
			t.Errorf("%+v: got %s and %s", row.request, got, *text.Text)
		}
	}
}

func TestADeadEndTakesThePlaceThatItsMatchEarns(t *testing.T) {
	c := judgedClient(t, judge.Judges{})
	c.importLines(store.Replace, `{"id":1,"content":"Billing runs on PostgreSQL 18"}`, `{"id":2,"content":"Ana Lima owns the billing report"}`,
		`{"id":3,"content":"Moving billing to MongoDB lost writes","metadata":{"type":"dead_end"}}`)
	for query, first := range map[string]int64{"should we move billing to MongoDB": 3, "who owns the billing report": 2} {
		if p := c.pack(api.ContextRequest{Query: query, Format: api.FormatText}); p.IDs[0] != first {
			t.Errorf("%s: %s", query, *p.Text)
		}
	}
}

func TestOnlyWordsThatAreMeantMakeAHitRelevant(t *testing.T) {
	c := judgedClient(t, judge.Judges{})
	c.importTexts("A breaking change needs a major version", "Grafana shows the dashboards", "Сервер перезапускается ночью")
	for query, want := range map[string][]int64{"bread": nil, "grafna": {2}, "кто отвечает за возвраты": nil, "когда перезапускается сервер": {3}} {
		if got := packIDs(c.pack(api.ContextRequest{Query: query, OnlyRelevant: true}).Hits); !slices.Equal(got, want) {
			t.Errorf("%s: got %v", query, got)
		}
	}
}

func TestATextPackIsInsideItsBudgetAndOneListExpandsIt(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Replace, `{"id":1,"content":"Billing ran on MySQL","superseded_by":2}`, `{"id":2,"content":"Billing runs on PostgreSQL"}`)
	for i := range 7 {
		c.importTexts(fmt.Sprintf("Billing note %d. %s", i, strings.Repeat("Счета уходят ночью. ", 8*i)))
	}
	for budget := 1; budget < 3000; budget += 7 + budget/2 {
		byChars := c.pack(api.ContextRequest{Query: "billing", Format: api.FormatText, BudgetChars: budget})
		byTokens := c.pack(api.ContextRequest{Query: "billing", Format: api.FormatText, BudgetTokens: budget})
		if utf8.RuneCountInString(*byChars.Text) > budget || prompt.Tokens(*byTokens.Text) > budget {
			t.Errorf("a budget of %d gives %q and %q", budget, *byChars.Text, *byTokens.Text)
		}
		if len(byChars.IDs) == 0 && (budget > 200 || !strings.Contains(byChars.Note, "too small")) {
			t.Errorf("a budget of %d gives %+v", budget, byChars)
		}
		tokens := 0
		for _, hit := range c.pack(api.ContextRequest{Query: "billing", BudgetTokens: budget}).Hits {
			tokens += prompt.Tokens(hit.Preview)
		}
		if tokens > budget {
			t.Errorf("a budget of %d gives previews of %d tokens", budget, tokens)
		}
	}
	p := c.pack(api.ContextRequest{Query: "billing", Format: api.FormatText, BudgetChars: 400})
	rest := slices.Concat(p.IDs, p.Omitted)
	if page := must(c, api.List, api.ListRequest{IDs: append(rest, 99)}); len(page.Memories) != len(rest) || !slices.Contains(rest, 1) || page.Note != "Not found: #99." {
		t.Errorf("%v gives %+v", rest, page)
	}
}

func TestABudgetOfTokensLiftsTheUsualOneOfCharacters(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importTexts(strings.Repeat("the ", 4000))
	if p := c.pack(api.ContextRequest{Format: api.FormatText, BudgetTokens: 5000, PreviewChars: 20000}); len(p.IDs) != 1 || len(p.Cut) != 0 {
		t.Errorf("got %v, and cut %v", p.IDs, p.Cut)
	}
}

func TestAPreviewShowsThePassageThatMatched(t *testing.T) {
	const filler, key = "The team went over the open tickets and nothing stood out. ", "The spare key is in the blue locker."
	c := judgedClient(t, judge.Judges{})
	c.importTexts(strings.Repeat(filler, 20) + key)
	c.importLines(store.Append, fmt.Sprintf(`{"content":%q,"metadata":{"heading_path":["Minutes","Week 9"]}}`,
		strings.Repeat("Build 4f2a91c (v1.22.3) passed; ", 12)+strings.Repeat(filler, 12)+"Our puppy needs a vet visit. "+strings.Repeat(filler, 15)))
	for query, want := range map[string]string{"where is the spare key": key, "is the dog sick": "Our puppy needs a vet visit."} {
		hit := must(c, api.Search, api.SearchRequest{Query: query, PreviewChars: 100}).Results[0]
		previews := []string{
			hit.Preview, c.pack(api.ContextRequest{Query: query}).Hits[0].Preview,
			*c.pack(api.ContextRequest{Query: query, Format: api.FormatText, BudgetChars: 400}).Text,
		}
		for _, preview := range previews {
			if !strings.Contains(preview, want) || utf8.RuneCountInString(hit.Preview) > 100 {
				t.Errorf("%s: got %q", query, preview)
			}
		}
	}
}

func TestTurnsDoNotCrowdFactsOutOfAPack(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importTexts("The user has booked a long trip to Lisbon with her sister")
	message := fmt.Sprintf(`{"role":"user","name":"Ana","content":"Lisbon trip","at":%q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
	turns := must(c, api.AppendTurns, api.AppendTurnsRequest{Thread: "t", Messages: json.RawMessage("[" + strings.Repeat(message+",", 30) + message + "]")})
	if p := c.pack(api.ContextRequest{Query: "Lisbon trip", Limit: 5}); len(p.Hits) != 5 || p.Hits[4].ID != 1 {
		t.Errorf("got %+v", p.Hits)
	}
	for _, turn := range turns.TurnIDs {
		must(c, api.Link, api.LinkRequest{From: 1, To: turn})
	}
	for _, query := range []string{"Lisbon trip", ""} {
		p := c.pack(api.ContextRequest{Query: query, Limit: 5, Format: api.FormatText})
		if p.IDs[0] != 1 || len(p.IDs) > 7 || !strings.Contains(*p.Text, ": Ana: Lisbon trip\n") {
			t.Errorf("%q: got %s", query, *p.Text)
		}
	}
}
