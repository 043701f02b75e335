package service_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

func TestATimeToLiveIsRefusedUnlessAllowedAndSane(t *testing.T) {
	for _, tc := range []struct {
		allow    bool
		lifetime api.Lifetime
		field    string
	}{
		{false, api.Lifetime{TTLSeconds: new(600)}, "ttl_seconds"},
		{true, api.Lifetime{TTLSeconds: new(6)}, "ttl_seconds"},
		{true, api.Lifetime{TTLSeconds: new(1 << 62)}, "ttl_seconds"},
		{true, api.Lifetime{ExpiresAt: time.Now()}, "expires_at"},
		{true, api.Lifetime{TTLSeconds: new(60)}, ""},
	} {
		c := newClient(t, host.Options{AllowTTL: tc.allow})
		if _, err := try(c, api.Absorb, api.AbsorbRequest{Facts: []string{"x"}, Filing: api.Filing{Lifetime: tc.lifetime}}); blamedField(err) != tc.field {
			t.Errorf("%+v gave %v", tc, err)
		}
	}
}

func TestExpiryIsASoftDelete(t *testing.T) {
	c := newClient(t, host.Options{AllowTTL: true})
	line := func(text string, in time.Duration) string {
		return fmt.Sprintf(`{"content":%q,"expires_at":%q}`, text, time.Now().Add(in).Format(time.RFC3339))
	}
	c.importLines(store.Append, line("gone", -time.Hour), line("also gone", -time.Hour), line("soon", time.Hour))
	c.wantLive(3)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go c.svc.Maintain(ctx)
	for deadline := time.Now().Add(time.Minute); !strings.Contains(c.export(false), `"expired":true`); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the expiries were never recorded")
		}
	}
	if stats, err := try(c, api.GetStats, api.None{}); err != nil || stats.Expired != 2 {
		t.Errorf("got %+v, %v", stats, err)
	}
	c.restore(1)
	c.remember("", "also gone", "soon")
	c.wantLive(4, 3, 1)
	if until := c.get(3).ExpiresAt; !until.IsZero() {
		t.Errorf("absorbed again for good, it still expires at %v", until)
	}
	c.wantSound()
}

func TestSecretsNeverReachTheStore(t *testing.T) {
	c, key := newClient(t, host.Options{}), "ghp_"+strings.Repeat("aB3x", 9)
	result := c.absorb(api.AbsorbRequest{Facts: []string{"CI uses " + key}, Filing: api.Filing{Context: key, Tags: []string{key}, Metadata: memory.StoredMetadata(`{"` + key + `":["TOKEN_` + key + `"]}`)}})
	if outcome := result.Decisions[0]; !slices.Equal(outcome.Redacted, []string{"github_token"}) || !strings.Contains(outcome.Reason, "redacted") {
		t.Errorf("got %+v", outcome)
	}
	c.changed(c.update(api.UpdateRequest{ID: 1, Content: new("Now " + key)}))
	c.importLines(store.Append, `{"content":"`+key+`"}`)
	if export := c.export(false); strings.Contains(export, key) {
		t.Error(export)
	}
}

// withShortPassword has that many characters, and more once it is redacted.
func withShortPassword(chars int) string {
	const url = "pg://u:p@db "
	return url + strings.Repeat("é", chars-len(url))
}

func TestRedactionKeepsLabelsWithinTheirLimits(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember("", "old")
	c.absorb(api.AbsorbRequest{
		Facts: []string{"new"}, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"supersedes":1}`), Tags: []string{withShortPassword(memory.MaxTagChars)}, Source: withShortPassword(memory.MaxSourceChars), Context: withShortPassword(memory.MaxContextChars)},
	})
	c.importLines(store.Append, `{"content":"imported","source":"`+withShortPassword(memory.MaxSourceChars)+`"}`)
	c.wantRestorable()
	if export := c.export(false); strings.Contains(export, "u:p@") {
		t.Error(export)
	}
}

func TestAWriteThatWouldOutgrowALimitIsRefused(t *testing.T) {
	c := newClient(t, host.Options{})
	create := func(content, metadata string, tags ...string) error {
		_, err := try(c, api.Create, api.CreateRequest{
			Content: content, Filing: api.Filing{Tags: tags, Metadata: memory.StoredMetadata(metadata)},
		})
		return err
	}
	update := func(request api.UpdateRequest) error {
		_, err := c.update(request)
		return err
	}
	c.check(create("Fix it", `{"type":"todo"}`))
	text, metadata := withShortPassword(memory.MaxContentChars), `{"a":"pg://u:p@db `+strings.Repeat("x", memory.MaxMetadataBytes-20)+`"}`
	var tags []string
	for i := range memory.MaxTags {
		tags = append(tags, fmt.Sprint(i))
	}
	_, importErr := c.tryImport(api.ImportRequest{Strategy: "append"}, `{"content":"`+text+`"}`)
	_, absorbErr := try(c, api.Absorb, api.AbsorbRequest{
		Facts: []string{"c"}, Filing: api.Filing{Tags: append([]string{"todos"}, tags...), Metadata: memory.StoredMetadata(`{"type":"todo"}`)},
	})
	for i, refused := range []struct {
		field string
		err   error
	}{
		{"facts[0]", create(text, "")},
		{"metadata", create("a", metadata)},
		{"tags", create("b", `{"type":"todo"}`, tags...)},
		{"tags", update(api.UpdateRequest{ID: 1, Tags: &tags})},
		{"metadata", update(api.UpdateRequest{ID: 1, Metadata: new(memory.StoredMetadata(metadata)), ReplaceMetadata: true})},
		{"content", update(api.UpdateRequest{ID: 1, Content: &text})},
		{"file", importErr},
		{"tags", absorbErr},
	} {
		if blamedField(refused.err) != refused.field {
			t.Errorf("write %d gave %v, want a refusal of %s", i, refused.err, refused.field)
		}
	}
	c.wantRestorable()
}

func TestCreateAppliesTheTypedTag(t *testing.T) {
	tags, _ := memory.ParseTagPolicy("ops,other/*")
	c := newClient(t, host.Options{Tags: tags})
	create := func(tags ...string) (api.Created, error) {
		return try(c, api.Create, api.CreateRequest{
			Content: "Fix it", Filing: api.Filing{Project: "web", Tags: tags, Metadata: memory.StoredMetadata(`{"type":"todo"}`)},
		})
	}
	for id := range int64(2) {
		if created, err := create("ops"); err != nil || created.Memory.ID != id+1 || !slices.Equal(created.Memory.Tags, []string{"ops", "web/todos"}) {
			t.Fatalf("got %+v, %v", created, err)
		}
	}
	if _, err := create("other/todos"); blamedField(err) != "tags" {
		t.Errorf("a forged tag gave %v", err)
	}
	if got := c.changed(c.update(api.UpdateRequest{ID: 1, Tags: &[]string{}})).Memory.Tags; !slices.Equal(got, []string{"web/todos"}) {
		t.Errorf("clearing the tags left %q", got)
	}
}

func TestFiltersAndCursors(t *testing.T) {
	c := newClient(t, host.Options{})
	c.importLines(store.Append,
		`{"content":"one","tags":["a","b"],"metadata":{"n":1.0,"deep":{"k":["x"]}},"created_at":"2026-01-01T23:30:00Z"}`,
		`{"content":"Two","tags":["a"],"metadata":{"type":"todo"},"created_at":"2026-01-03T00:00:00Z"}`)
	day := time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
	for id, filters := range map[int64][]api.Filter{
		1: {{TagsAll: []string{"a", "b"}}, {Type: api.NoType}, {To: day}, {Metadata: memory.StoredMetadata(`{"deep.k":"x","n":1}`)}},
		2: {{TagsNone: []string{"b"}}, {Type: "todo"}, {From: day}, {Metadata: memory.StoredMetadata(`{"n":null}`)}},
	} {
		for _, filter := range filters {
			c.wantListed(api.ListRequest{Limit: 9, Filter: filter}, 1, id)
		}
	}
	c.wantListed(api.ListRequest{Limit: 9, Containing: "tw"}, 1, 2)
	first, err := try(c, api.List, api.ListRequest{Limit: 1})
	c.check(err)
	c.remember("", "written between the pages")
	c.wantListed(api.ListRequest{Limit: 1, Cursor: string(first.NextCursor)}, 3, 1)
}

func TestConfirmingAStaleFactRenewsIt(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember(`{"stale_after":"2020-01-01"}`, "three nodes")
	c.remember(`{"stale_after":"2999-01-01"}`, "three nodes")
	if warning := c.get(1).StaleWarning; warning != "" {
		t.Error(warning)
	}
	_, err := try(c, api.Absorb, api.AbsorbRequest{Facts: []string{"x"}, Filing: api.Filing{Metadata: memory.StoredMetadata(`{"stale_after":"soon"}`)}})
	if blamedField(err) != "metadata.stale_after" {
		t.Errorf("got %v", err)
	}
}
