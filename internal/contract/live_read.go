package contract

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
)

// checkHealth also learns what the later checks depend on.
func (l *live) checkHealth(ctx context.Context) error {
	got, err := l.expect(ctx, "health", l.request("health", l.Store, ""), success)
	if err != nil {
		return err
	}
	var health struct {
		Store, Writes string
		Projects      []string
	}
	if err := json.Unmarshal(got.body, &health); err != nil {
		return err
	}
	if health.Store != l.Store {
		return fmt.Errorf("expected store %q, got %q", l.Store, health.Store)
	}
	l.declared, l.readOnlyStore = health.Projects, health.Writes == "unsupported"
	if len(l.declared) == 0 {
		l.Project = cmp.Or(l.Project, "contract-check")
		return nil
	}
	if l.Project = cmp.Or(l.Project, l.declared[0]); !slices.Contains(l.declared, l.Project) {
		return fmt.Errorf("expected --project %s among the declared projects, got %q", l.Project, l.declared)
	}
	return nil
}

// checkGates checks the refusals that come before a route's own work, and their order.
func (l *live) checkGates(ctx context.Context) {
	for _, route := range []string{"health", "search", "absorb"} {
		l.checkAccess(ctx, route)
	}
	l.checkBodyGates(ctx, "search")
	l.checkBodyGates(ctx, "absorb")

	lower := l.request("health", l.Store, "")
	lower.Scheme = "bearer"
	l.answers(ctx, "the scheme's case is free", "health", lower, success)

	lost := request{Method: "GET", Path: "/api/v1/" + l.Store + "/" + l.nonce, Token: "writer"}
	l.answers(ctx, "an unknown path gets the error body", "unrouted", lost, outcome{Status: 404})
	lost.Path = l.request("search", l.Store, "").Path
	l.answers(ctx, "an unknown method gets the error body", "unrouted", lost, outcome{Status: 405}, outcome{Status: 404})
}

// checkAccess gives each request the faults of all later steps too, so it also proves the order.
// No body here has a key or a fact, so no server could store one.
func (l *live) checkAccess(ctx context.Context, route string) {
	for _, step := range []struct {
		name, token, store string
		want               outcome
	}{
		{"no token is 401", "none", l.Store, badToken},
		{"an unknown token is 401", "unknown", l.Store, badToken},
		{"401 comes before a malformed store", "unknown", "Not.A.Name", badToken},
		{"a malformed store is 404", "writer", "Not.A.Name", unknownStore},
		{"an unlisted store is 403", "writer", "unlisted-" + l.nonce, storeForbidden},
	} {
		r := l.request(route, step.store, "")
		r.Token = step.token
		if route != "health" {
			r.RawBody, r.PadTo = "[]", l.api.MaxBodyBytes+1
		}
		l.answers(ctx, route+": "+step.name, route, r, step.want)
	}
}

// checkBodyGates sends no key or fact either. A token that only reads may be refused
// on absorb before or after its body is looked at.
func (l *live) checkBodyGates(ctx context.Context, route string) {
	var refused []outcome
	if route == "absorb" {
		refused = []outcome{storeForbidden}
	}
	r := l.request(route, l.Store, "{}")
	l.check(route+": an empty object is refused", func() error {
		got, err := l.expect(ctx, route, r, append(refused, badRequest)...)
		l.readOnlyToken = err == nil && storeForbidden.matches(got)
		return err
	})
	if l.readOnlyToken {
		l.skip(route+": the body limit", "the token may only read")
		return
	}
	r.PadTo = l.api.MaxBodyBytes + 1
	l.answers(ctx, route+": a body over the limit is 413, before 400", route, r, payloadTooLarge)
	r.Chunked = true
	l.answers(ctx, route+": a chunked body over the limit is 413", route, r, payloadTooLarge)
}

func (l *live) checkSearches(ctx context.Context) {
	const query = `"query": "contract check of the memory server"`
	for _, search := range []struct{ name, fields string }{
		{"the defaults hold", query},
		{"results are ranked and ordered", query + `, "top_k": 20, "preview_chars": 400`},
		{"top_k and preview_chars limit the results", query + `, "top_k": 1, "preview_chars": 7`},
		{"a preview may be empty", query + `, "preview_chars": 0`},
		{"tags_any filters", query + `, "tags_any": ["` + l.nonce + `"]`},
		{"a project is accepted", query + `, "project": "` + l.Project + `"`},
		{"lengths count code points", `"query": "` + strings.Repeat("é", 2000) + `"`},
	} {
		l.answers(ctx, "search: "+search.name, "search", l.request("search", l.Store, "{"+search.fields+"}"), success)
	}
	full := l.request("search", l.Store, "{"+query+"}")
	full.PadTo = l.api.MaxBodyBytes
	l.answers(ctx, "search: a body at the limit is accepted", "search", full, success)
	l.checkUndeclared(ctx, "search", "{"+query+`, "project": "`+l.nonce+`"}`)
	l.checkFaults(ctx, "search")
}

func (l *live) checkUndeclared(ctx context.Context, route, body string) {
	name := route + ": an undeclared project is 400"
	if len(l.declared) == 0 {
		l.skip(name, "the store declares no projects")
		return
	}
	l.check(name, func() error {
		got, err := l.expect(ctx, route, l.request(route, l.Store, body), badRequest)
		if message := got.text("message"); err == nil && !strings.HasPrefix(message, "unknown_project:") {
			return fmt.Errorf("expected a message that starts with unknown_project:, got %q", message)
		}
		return err
	})
}

// checkFaults sends the route's malformed fixtures, with our project and a fresh key so that
// nothing but the fault can be the cause of a refusal.
func (l *live) checkFaults(ctx context.Context, route string) {
	for i, f := range l.api.fixtures {
		if f.Route != route || f.State != "ready" || f.Request.Fault == "" {
			continue
		}
		ours := strings.NewReplacer(`"shop"`, `"`+l.Project+`"`, `"run-1"`, fmt.Sprintf(`"contract-check:%s:%d"`, l.nonce, i))
		name := strings.TrimSuffix(strings.TrimPrefix(path.Base(f.path), "400-"), ".json")
		l.answers(ctx, route+": "+name+" is 400", route, l.request(route, l.Store, ours.Replace(string(f.Request.payload()))), badRequest)
	}
}
