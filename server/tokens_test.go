package server

import (
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// withAuthStore gives the service an auth store that is none of its stores.
func withAuthStore(t *testing.T, svc *service.Service) *service.Service {
	svc.Tokens.Shared = auth.NewShared(servicetest.Open(t, servicetest.Database(t), nil), slog.New(slog.DiscardHandler))
	return svc
}

// startTeam serves the stores "default", which is the auth store and lies at path, and "other".
func startTeam(t *testing.T) (w *worker, path string) {
	path = servicetest.Database(t)
	return start(t, servicetest.New(t, host.Options{
		Stores: []host.StoreOptions{{Name: "default", Store: servicetest.Open(t, path, nil)}, {Name: "other"}},
		Tokens: auth.Directory{Shared: auth.NewShared(servicetest.Open(t, path, nil), slog.New(slog.DiscardHandler))},
	})), path
}

// grant makes a token for the store "default", which the worker then knows by its label.
func (w *worker) grant(label, role string) (id string) {
	made := w.do(w.request("admin", "POST", "/api/v2/tokens", encode(object{"stores": []string{"default"}, "label": label, "role": role}))).want(w.t, 201, "")
	w.tokens[label] = made.body["token"].(string)
	return made.body["id"].(string)
}

// actions pages through the audit trail, and returns its actions, the first first.
func (w *worker) actions(label string) (actions []string, text string) {
	for cursor, more := "", true; more; {
		page := w.do(w.request(label, "GET", "/api/v2/audit?limit=2&cursor="+url.QueryEscape(cursor), "")).want(w.t, 200, "")
		for _, event := range page.body["events"].([]any) {
			actions = slices.Insert(actions, 0, event.(object)["action"].(string))
		}
		cursor, more = page.body["next_cursor"].(string)
		text += page.text
	}
	return actions, text
}

func tourTokens(u user) {
	u.expect("POST /api/v2/tokens", `{"stores":["default"],"label":"a/b c","agent":"ci","expires_at":"2999-01-01T00:00:00Z"}`, 201, `"token":"mw_`, `"role":"write"`)
	u.expect("GET /api/v2/tokens", "", 200, `"source":"file"`, `"source":"store"`, `"created_by":"admin"`)
	u.expect("DELETE /api/v2/tokens/a%2Fb%20c", "", 200, `"agent":"ci"`)
	u.expect("GET /api/v2/audit", "", 200, `"action":"token_revoked"`, `"action":"purge"`)
}

func TestAnAdminManagesOnlyTheTokensOfItsOwnStores(t *testing.T) {
	w, _ := startTeam(t)
	id, admin, outsider := w.grant("ci", "write"), w.user("admin"), w.user("outsider")
	for _, label := range []string{"ci", "writer", "reader"} {
		w.user(label).expect("POST /api/v2/tokens", `{"stores":["default"]}`, 403, "role admin")
		for _, line := range []string{"GET /api/v2/tokens", "DELETE /api/v2/tokens/" + id, "GET /api/v2/audit"} {
			w.user(label).expect(line, "", 403, "role admin")
		}
	}
	admin.expect("POST /api/v2/tokens", `{"stores":["default","other"]}`, 403, `\"other\"`)
	for body, field := range map[string]string{
		`{}`: "stores", `{"stores":[]}`: "stores", `{"stores":["*"]}`: "stores", `{"stores":["default"],"role":"root"}`: "role",
		`{"stores":["default"],"agent":"*"}`: "agent", `{"stores":["default"],"label":"a\nb"}`: "label",
		`{"stores":["default"],"expires_at":"2020-01-01T00:00:00Z"}`: "expires_at", `{"stores":["default"],"expires":"1d"}`: "expires",
	} {
		admin.expect("POST /api/v2/tokens", body, 400, field)
	}
	if listed := outsider.expect("GET /api/v2/tokens", "", 200, `"outsider"`).text; strings.Contains(listed, "default") {
		t.Errorf("another store's admin sees %s", listed)
	}
	outsider.expect("DELETE /api/v2/tokens/"+id, "", 404)
	w.grant("narrow", "admin")
	w.user("narrow").expect("DELETE /api/v2/tokens/writer", "", 404) // which has a second store
	admin.expect("DELETE /api/v2/tokens/writer", "", 409, "tokens file")
	w.user("ci").expect("GET /stats", "", 200)
	admin.expect("DELETE /api/v2/tokens/"+id, "", 200)
	w.user("ci").expect("GET /stats", "", 401)
	admin.expect("DELETE /api/v2/tokens/"+id, "", 404)
}

func TestWithoutAnAuthStoreTokensAreOnlyListed(t *testing.T) {
	u := start(t, newService(t)).user("admin")
	u.expect("POST /api/v2/tokens", `{"stores":["default"]}`, 409, "MEMWEIR_AUTH_STORE")
	u.expect("GET /api/v2/tokens", "", 200, `"label":"writer"`)
	u.expect("GET /api/v2/audit", "", 200, `"events":[]`)
}

func TestMovingDataNeitherCarriesNorRevivesAToken(t *testing.T) {
	w, path := startTeam(t)
	u, ids := w.user("admin"), []string{w.grant("revoked-later", "read"), w.grant("kept-throughout", "read")}
	u.expect("POST /absorb", `{"facts":["Owls hunt at dusk"]}`, 200)
	export := u.expect("GET /export", "", 200, "Owls").text
	for _, trace := range append(ids, "revoked-later", "kept-throughout") {
		if strings.Contains(export, trace) {
			t.Errorf("the export holds %s", trace)
		}
	}
	u.expect("POST /import?strategy=replace", export, 200)
	u.expect("DELETE /api/v2/tokens/revoked-later", "", 200)
	for _, step := range [][2]string{{"import/undo", ""}, {"import?strategy=replace", export}, {"import?strategy=merge", export}, {"sweep", `{"undo_window_seconds":0}`}} {
		u.expect("POST /"+step[0], step[1], 200)
		if listed := u.expect("GET /api/v2/tokens", "", 200, "kept-throughout").text; strings.Contains(listed, "revoked-later") {
			t.Errorf("%s revived a token", step[0])
		}
		w.user("revoked-later").expect("GET /stats", "", 401)
		w.user("kept-throughout").expect("GET /stats", "", 200)
	}

	stored := ""
	for _, file := range must(filepath.Glob(path + "*")) {
		stored += string(must(os.ReadFile(file)))
	}
	if token := w.tokens["kept-throughout"]; strings.Contains(stored+w.log(), token[3:]) || !strings.Contains(stored, auth.HashOf(token)) {
		t.Error("the database must hold the token's hash, and neither it nor the log the token")
	}
}

func TestEachDeedIsInTheAuditTrailOnce(t *testing.T) {
	w, _ := startTeam(t)
	u, owl := w.user("admin"), `{"content":"Owls hunt at dusk"}`
	w.grant("ci", "read")
	u.expect("POST /absorb", `{"facts":["Herons wade"]}`, 200)
	u.expect("POST /import?strategy=append&dry_run=true", owl, 200)
	for i, step := range [][2]string{
		{"POST /import?strategy=replace", owl}, {"POST /import/undo", ""},
		{"PUT /modules/rule?config=" + url.QueryEscape(`{"password":"hunter2"}`), gateSaying("veto")}, {"DELETE /modules/rule", ""}, {"POST /modules/rule/rollback", ""},
	} {
		for range 2 {
			u.keyed(fmt.Sprint(i)).expect(step[0], step[1], 200)
		}
	}
	u.expect("DELETE /modules/none", "", 404)
	u.expect("POST /memories/99/purge", "", 404)
	u.expect("POST /memories/1/purge", "", 200)
	u.expect("DELETE /api/v2/tokens/ci", "", 200)

	actions, text := w.actions("admin")
	if got := strings.Join(actions, " "); got != "token_created import import_undone module_deployed module_removed module_rolled_back purge token_revoked" {
		t.Errorf("the trail has %s", got)
	}
	for _, private := range []string{"Owls", "Herons", "hunter2", w.tokens["ci"], auth.HashOf(w.tokens["ci"])} {
		if strings.Contains(text, private) {
			t.Errorf("the trail holds %s", private)
		}
	}
	if actions, _ := w.actions("outsider"); len(actions) > 0 {
		t.Errorf("another store's admin sees %q", actions)
	}
}

func TestAStoreWithoutEventsCountsNoDatabaseError(t *testing.T) {
	w := watch(t, host.Options{})
	w.user("admin").expect("GET /api/v2/audit", "", 200)
	w.user("admin").expect("POST /import?strategy=append", `{"content":"Owls hunt at dusk"}`, 200)
	if errors := w.scrape("admin").sum("db_errors_total"); errors != 0 {
		t.Errorf("%v errors", errors)
	}
}
