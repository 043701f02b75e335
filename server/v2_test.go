package server

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

const (
	oldPort = "The billing service listens on port 8080"
	newPort = "The billing service listens on port 9090"
)

// contradicting flags each pair of near neighbours.
func contradicting(t *testing.T) *service.Service {
	return servicetest.New(t, host.Options{AllowTTL: true, Embedder: modeltest.Embedder(t), Judges: judge.Judges{
		Local: func(judge.Pair) judge.Answer { return judge.Answer{Verdict: judge.Conflicts, Reason: "scripted"} },
	}})
}

func gateSaying(verdict string) string {
	return string(wasmtest.Gate(`{"verdict":"` + verdict + `","reason":"by rule"}`))
}

func TestEveryOperationAnswersAsDocumented(t *testing.T) {
	u := start(t, withAuthStore(t, contradicting(t))).user("admin")
	for _, part := range []func(user){tourEmptyStore, tourAbsorb, tourMemories, tourModules, tourTransfers, tourTokens} {
		part(u)
	}
	u.expect("DELETE /modules/rule", "", 200)
	tourDuplicates(u)
	u.expect("DELETE /modules/filer", "", 200)
	tourRefiling(u)
	u.expect("POST /scan", "", 200, `"remaining":0`)
	tourWork(u)
	tourImages(u)
	tourDocuments(u)
	tourConversations(u)
	tourEntities(u)
	tourSubjects(u)
	tourSessions(u)
	tourConsolidation(t, u)
	for _, o := range operations() {
		if !u.succeeded[o.String()] {
			t.Errorf("%v never succeeded", o)
		}
	}
}

func tourEmptyStore(u user) {
	u.as("").expect("GET /api/v2/openapi.json", "", 200, `"openapi": "3.1.0"`)
	u.as("agent").expect("GET /api/v2/stores", "", 200, `{"stores":["default"],"role":"write","agent":"scout","shared":false}`)
	u.as("outsider").expect("GET /api/v2/stores", "", 200, `"stores":[]`)
	u.expect("GET /api/v2/stores/health", "", 403, `store \"stores\"`)
	u.expect("GET /health", "", 200, `"status":"ok"`)
	for _, path := range []string{"/stats", "/memories", "/conflicts", "/modules", "/module-logs"} {
		u.expect("GET "+path, "", 200)
	}
	u.expect("POST /context", "", 200, `"hits":[]`)
}

func tourAbsorb(u user) {
	facts := fmt.Sprintf(`{"facts":[%q,%q],"project":"shop","tags":["ops"],"hints":{"cwd":"/srv"}`, oldPort, newPort)
	conflict := fmt.Sprintf(`{"new":{"id":2,"content":%q},"old":{"id":1,"content":%q}}`, newPort, oldPort)
	u.expect("POST /absorb", facts+`,"dry_run":true,"profile":true}`, 200, `"dry_run":true`, conflict, `"phase":"embed"`)
	u.expect("GET /stats", "", 200, `"active":0`)
	first := u.keyed("a").expect("POST /absorb", facts+"}", 200, `"memory_ids":[1,2]`, conflict)
	u.keyed("a").expect("POST /absorb", facts+"}", 200, first.text)
	u.keyed("a").expect("POST /absorb", `{"facts":["Another"]}`, 409, "key_conflict")
	u.expect("POST /search", `{"query":"billing port","project":"shop","tags_all":["ops"],"date_from":"7d","semantic_weight":0.5}`, 200, `"count":2`, `"newer":true`)
	for _, filter := range []string{
		`"project":"web"`, `"type":"todo"`, `"tags_any":["x"]`, `"tags_all":["x"]`, `"tags_none":["ops"]`, `"metadata":{"a":1}`,
		`"date_from":"2999-01-01"`, `"date_to":"7d"`, `"as_of":"2020-01-01"`, `"min_cosine":0.999`,
	} {
		u.expect("POST /search", `{"query":"billing port",`+filter+"}", 200, `"count":0`)
	}
	u.expect("POST /context", `{"query":"billing port today","budget_chars":5000}`, 200, oldPort, `"phrase":"today"`)
	u.expect("GET /conflicts?project=shop", "", 200, oldPort, newPort, `"total":1`)
	settled := u.expect("POST /conflicts/resolve", `{"id":1,"keep":"both"}`, 200, `"also_closed":[]`).body["settlement"].(object)
	undo := fmt.Sprintf(`{"id":1,"other_id":2,"settled_at":%q}`, settled["at"])
	u.expect("POST /conflicts/reopen", undo, 200, `"conflicts":[{"id":2`)
	u.expect("POST /conflicts/reopen", undo, 409, "opened again since")
	u.expect("POST /conflicts/resolve", `{"id":1,"keep":"new"}`, 200, `"superseded_by":2`)
	u.expect("GET /memories/1?follow=latest", "", 200, newPort)
	u.expect("GET /memories/2?as_of=2020-01-01", "", 404, "not_found")
	u.expect("GET /memories/2/history", "", 200, oldPort, `"outcome":"superseded"`)
	u.expect("GET /memories?all_states=true", "", 200, `"total":2`)
}

func tourMemories(u user) {
	body := `{"content":"Tulips bloom in spring","metadata":{"stale_after":"2020-01-01"},"ttl_seconds":3600,"subjects":["ann"]}`
	for range 2 {
		if got := u.keyed("c").expect("POST /memories", body, 201, "stale_warning", "expires_at").header.Get("Location"); got != "/api/v2/default/memories/3" {
			u.t.Errorf("Location: %s", got)
		}
	}
	next := u.expect("GET /memories?limit=1", "", 200, "Tulips", `"total":2`).body["next_cursor"].(string)
	u.expect("GET /memories?limit=1&cursor="+next, "", 200, newPort, `"next_cursor":null`)
	u.expect("GET /memories?subject=bob", "", 200, `"total":1`)
	u.expect("GET /memories?tags_any=x&tags_any=ops&contains=BILLING&metadata="+url.QueryEscape(`{"stale_after":null}`), "", 200, `"total":1`)
	u.expect("PATCH /memories/3", `{"tags":["garden"],"metadata":{"stale_after":null}}`, 200, `"tags":["garden"],"metadata":{}`)
	u.expect("PATCH /memories/3", `{"tags":[]}`, 200, `"tags":[]`, `"changed":true`)
	u.expect("POST /memories/3/links", `{"to":2,"type":"supports"}`, 200, `"type":"supports"`)
	u.expect("GET /memories/3/links", "", 200, newPort)
	u.expect("DELETE /memories/3/links/2?type=supports", "", 200, `"links":[]`)
	u.keyed("d").expect("DELETE /memories/3?reason=wilted", "", 200, `"state":"deleted"`, "wilted")
	u.expect("POST /memories/3/restore", "", 200, `"state":"active"`)
	u.expect("PATCH /memories/3", `{"content":"Tulips bloom in April"}`, 200, `"id":4`)
	u.expect("GET /memories/4/history", "", 200, "garden")
}

func tourModules(u user) {
	u.expect("POST /modules/rule/replay", gateSaying("veto"), 200, `"would_be":"kept"`)
	u.keyed("m").expect("PUT /modules/rule?shadow=true&config="+url.QueryEscape(`{"a":1}`), gateSaying("veto"), 200, `"config":{"a":1}`, `"shadow":true`)
	u.expect("POST /modules/rule/rollback", "", 409, `"error":"conflict"`)
	u.expect("PATCH /memories/4", `{"content":"Tulips bloom in May"}`, 200)
	u.expect("GET /modules/rule/logs?limit=5", "", 200, "by rule")
	u.expect("DELETE /modules/rule", "", 200, `"removed":true`)
	u.expect("POST /modules/rule/rollback", "", 200)
	u.expect("GET /modules", "", 200, `"name":"rule"`)
	u.expect("PUT /modules/rule", gateSaying("veto"), 200, `"shadow":false`)
	u.expect("PATCH /memories/5", `{"content":"Tulips bloom in June"}`, 409, `"error":"conflict"`, "by rule")
	u.expect("PUT /modules/filer", string(wasmtest.Project(`{"project":"shop"}`)), 200, `"hooks":["project"]`)
	u.expect("POST /absorb", `{"facts":["Whales sing at night"]}`, 200, `"project":"shop"`)
}

func tourTransfers(u user) {
	export := u.expect("GET /export?vectors=true", "", 200, newPort).text
	lines := `{"content":"Owls hunt at dusk"}` + "\n" + `{"content":7}`
	u.expect("POST /import?strategy=replace", lines, 400, "line 2")
	u.expect("POST /import?strategy=replace&skip_invalid=true&dry_run=true", lines, 200, `"dry_run":true`, `"line":2`)
	u.keyed("i").expect("POST /import?strategy=replace&skip_invalid=true&project=birds", lines, 200, `"written":1`)
	u.expect("GET /stats", "", 200, `"projects":{"birds":1}`, `"imports"`)
	u.expect("POST /import/undo", "", 200, `"displaced":1`)
	u.expect("POST /import?strategy=replace", export, 200, `"written":6`)
	u.expect("POST /sweep", `{"undo_window_seconds":0}`, 200, `"generations":2`)
	u.expect("POST /memories/1/purge", "", 200, `{"id":1,"copies":[]}`)
	u.expect("GET /memories/1", "", 200, `"state":"purged"`)
}

func TestBadInputIsNamedAndChangesNothing(t *testing.T) {
	u := start(t, newService(t)).user("admin")
	u.expect("POST /memories", `{"content":"Kept"}`, 201)
	before := u.call("GET /export").text
	deep, large := strings.Repeat(`{"a":`, 65)+"1"+strings.Repeat("}", 65), `{"a":"`+strings.Repeat("x", 300_000)+`"}`
	for _, tc := range [][3]string{
		{"GET /memories?limit=ten", "", "limit"},
		{"GET /memories?limit=1&limit=2", "", "limit"},
		{"GET /memories?contains=100%", "", "contains"},
		{"GET /memories?contains=%ff", "", "contains"},
		{"GET /memories?cursor=x", "", "cursor"},
		{"GET /memories?date_from=soon", "", "date_from"},
		{"GET /memories?metadata=[1]", "", "metadata"},
		{"GET /memories?metadata={", "", "metadata"},
		{"GET /memories?all_states=perhaps", "", "all_states"},
		{"GET /memories/one", "", "id"},
		{"GET /memories/1?follow=first", "", "follow"},
		{"DELETE /memories/1/links/0", "", "to"},
		{"DELETE /memories/1", `{"dry_run":true}`, `dry_run\"; it takes none`},
		{"DELETE /memories/1/links/2", `{"type":"supports"}`, "type"},
		{"DELETE /modules/rule", `{"dry_run":true}`, "dry_run"},
		{"POST /search", "", "query"},
		{"POST /search", `{"query":"a","min_score":"high"}`, "min_score"},
		{"POST /absorb", `{"facts":"one"}`, "facts"},
		{"POST /absorb", `{"facts":["a"],"dry_run":"yes"}`, "dry_run"},
		{"POST /absorb", `{"facts":["a"],"hints":{"cwd":null}}`, "hints"},
		{"POST /absorb", `{"facts":["a"],"ttl_seconds":6}`, "ttl_seconds"},
		{"POST /absorb", `{"facts":["a"],"expires_at":"soon"}`, "expires_at"},
		{"POST /absorb", `{"facts":["a"],"metadata":` + deep + "}", "metadata"},
		{"POST /absorb", `{"facts":["a"],"metadata":` + large + "}", "metadata"},
		{"PATCH /memories/1", `{"content":null}`, "content"},
		{"POST /memories/1/purge", `{"dry_run":true}`, "dry_run"},
		{"POST /memories/1/links", `{"to":2,"type":"likes"}`, "type"},
		{"POST /conflicts/resolve", `{"id":1,"keep":"all"}`, "keep"},
		{"POST /import", `{"content":"a"}`, "strategy"},
		{"PUT /modules/rule", "not wasm", "module"},
		{"PUT /modules/rule?config={", gateSaying("pass"), "config"},
	} {
		u.expect(tc[0], tc[1], 400, `"error":"bad_request"`, tc[2])
	}
	u.keyed("two words").expect("DELETE /memories/1", "", 400, "idempotency_key")
	u.expect("GET /export", "", 200, before)
}

func TestNoRouteShowsOrChangesAPrivateMemory(t *testing.T) {
	rival := start(t, contradicting(t)).user("rival")
	owner := rival.as("agent")
	private := fmt.Sprintf(`{"facts":[%q,%q],"project":"classified","tags":["classified"],"metadata":{"classified":1}}`, oldPort, newPort)
	owner.keyed("k").expect("POST /absorb", private, 200, `"memory_ids":[1,2]`)
	rival.expect("POST /memories", `{"content":"The billing service is open to all","readers":["*"],"writers":["*"]}`, 201, `"id":3`)
	owner.expect("POST /memories/1/links", `{"to":3}`, 200)
	before := owner.expect("GET /memories/1", "", 200, "8080", "9090").text
	bodies := map[string][]string{
		"POST /api/v2/{store}/search":              {`{"query":"billing port","all_states":true}`},
		"POST /api/v2/{store}/context":             {`{"query":"billing port"}`},
		"POST /api/v2/{store}/absorb":              {`{"facts":["The billing service listens on port 7070"]}`, `{"facts":["a"],"metadata":{"supersedes":1}}`},
		"POST /api/v2/{store}/memories":            {`{"content":"a","metadata":{"supersedes":1}}`, `{"content":"a","owner":"scout"}`},
		"PATCH /api/v2/{store}/memories/{id}":      {`{"tags":["mine"]}`},
		"POST /api/v2/{store}/memories/{id}/links": {`{"to":1,"type":"supersedes"}`, `{"to":3}`},
		"POST /api/v2/{store}/conflicts/resolve":   {`{"id":1,"keep":"new"}`},
	}
	for _, o := range operations() {
		tries := bodies[o.String()]
		if tries == nil {
			tries = []string{""}
		}
		for _, body := range tries {
			for _, ids := range [][2]string{{"1", "3"}, {"3", "1"}} {
				got := rival.call(o.line(ids[0], ids[1]), body)
				if shown := regexp.MustCompile(`port 8080|port 9090|classified|"from":1,`).FindString(got.text); shown != "" {
					t.Errorf("%v shows %s: %s", o, shown, got.text)
				}
				if strings.Contains(o.path, "{id}") && ids[0] == "1" && got.status < 400 {
					t.Errorf("%v answers %d for a private memory", o, got.status)
				}
				rival.expect("POST /memories/3/restore", "", 200)
			}
		}
	}
	rival.keyed("k").expect("POST /absorb", private, 409, "key_conflict")
	owner.expect("GET /memories/1", "", 200, before)
	owner.expect("PATCH /memories/1", `{"readers":["rival"]}`, 200)
	rival.expect("GET /memories/1", "", 200, oldPort)
	rival.expect("DELETE /memories/1", "", 403, `"error":"forbidden"`)
}

func TestAConflictWithARetiredMemoryOpensWhenThatIsRestored(t *testing.T) {
	u := start(t, newService(t)).user("writer")
	u.expect("POST /absorb", `{"facts":["Tulips bloom in April","Tulips bloom in May"]}`, 200, `"memory_ids":[1,2]`)
	u.expect("POST /memories/2/links", `{"to":1,"type":"contradicts"}`, 200)
	u.expect("POST /conflicts/resolve", `{"id":2,"keep":"new"}`, 200)
	u.expect("POST /memories/1/links", `{"to":2,"type":"contradicts"}`, 200, `"state":"superseded"`)
	u.expect("GET /conflicts", "", 200, `"total":0`)
	u.expect("POST /memories/1/restore", "", 200)
	u.expect("GET /conflicts", "", 200, `"total":1`)
}
