package server

import (
	"fmt"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/service/servicetest"
)

func TestTheAuthorFilterTakesAnAgentOrALabel(t *testing.T) {
	u := start(t, newService(t)).user("admin")
	u.as("agent").expect("POST /memories", `{"content":"Owls hunt at dusk"}`, 201)
	u.as("writer").expect("POST /memories", `{"content":"Owls sleep by day"}`, 201)
	u.expect("GET /memories?author=scout", "", 200, `"total":1`, "dusk")
	u.expect("GET /memories?author=writer", "", 200, `"total":1`, "by day")
	u.expect("POST /search", `{"query":"owls","author":"scout"}`, 200, `"count":1`, "dusk")
	u.as("rival").expect("GET /memories?author=scout", "", 200, `"total":0`)
	u.expect("GET /memories?author=", "", 400, "author")
}

func TestDefaultProjectsComeAfterTagsAndBeforeTheServersOwn(t *testing.T) {
	stores := []host.StoreOptions{{Name: "default", Projects: []string{"shop", "blog", "home"}}}
	u := start(t, servicetest.New(t, host.Options{DefaultProject: "home", Stores: stores})).user("admin")
	for fields, project := range map[string]string{
		`"default_projects":["undeclared","shop","blog"]`: "shop",
		`"default_projects":["undeclared"]`:               "home",
		`"default_projects":["shop"],"tags":["blog"]`:     "blog",
		`"default_projects":["shop"],"project":"blog"`:    "blog",
	} {
		u.expect("POST /memories", `{"content":"A note",`+fields+`}`, 201, `"project":"`+project+`"`)
	}
	u.expect("POST /memories", `{"content":"A note","default_projects":["Not Valid"]}`, 400, "default_projects[0]")
	u.expect("POST /import?strategy=append&default_projects=undeclared&default_projects=shop", `{"content":"Imported"}`, 200)
	u.expect("GET /memories/5", "", 200, "Imported", `"project":"shop"`)

	// A retry may come from another folder.
	first := u.keyed("k").expect("POST /absorb", `{"facts":["Tea is at four"],"default_projects":["shop"]}`, 200, `"project":"shop"`)
	u.keyed("k").expect("POST /absorb", `{"facts":["Tea is at four"],"default_projects":["blog"]}`, 200, first.text)
}

func TestFollowActiveAndVersionsOnly(t *testing.T) {
	u := start(t, newService(t)).user("writer")
	u.expect("POST /memories", `{"content":"First"}`, 201)
	u.expect("PATCH /memories/1", `{"tags":["a"]}`, 200)
	u.expect("PATCH /memories/1", `{"content":"Second"}`, 200)
	u.expect("GET /memories/1?follow=active", "", 404, "superseded")
	u.expect("GET /memories/2?follow=active", "", 200, "Second")
	u.expect("GET /memories/2?follow=active&as_of=1d", "", 400, "follow")
	u.expect("GET /memories/2/history", "", 200, `"decisions":[{`, `"edits":[{`)
	u.expect("GET /memories/2/history?versions_only=true", "", 200, "First", "Second", `"decisions":[],"edits":[]`)
}

func TestACreateSuggestsSimilarMemoriesOnRequest(t *testing.T) {
	u := start(t, contradicting(t)).user("writer")
	create := func(content, more string) (ids []any) {
		similar, asked := u.expect("POST /memories", fmt.Sprintf(`{"content":%q%s}`, content, more), 201).body["similar_memories"].([]any)
		if asked != (more != "") {
			t.Errorf("with %q, similar_memories is %v", more, similar)
		}
		return api.Each(similar, func(hit any) any { return hit.(object)["id"] })
	}
	create(oldPort, "")
	unlike := create("Bananas ripen faster in a paper bag", `,"suggest_similar":true`)
	alike := create(newPort, `,"suggest_similar":true`)
	strict := create(newPort+"1", `,"suggest_similar":true,"similarity_threshold":0.9999`)
	if got := fmt.Sprint(unlike, alike, strict); got != "[] [1] []" {
		t.Errorf("the suggestions are %s", got)
	}
}

func TestConflictsNameAMissingProject(t *testing.T) {
	u := start(t, newService(t)).user("writer")
	u.expect("POST /memories", `{"content":"Fix the login page","project":"shop-web"}`, 201)
	u.expect("GET /conflicts?project=shop_web", "", 200, `"note":"There is no project shop_web. Did you mean shop-web?"`)
	u.expect("GET /conflicts?project=shop-web", "", 200, `{"conflicts":[],"total":0}`)
}

func TestAScanOverHTTP(t *testing.T) {
	start(t, newService(t)).user("admin").expect("POST /scan", "", 400, "MEMWEIR_JUDGE")
	u := start(t, contradicting(t)).user("admin")
	u.expect("POST /import?strategy=append", fmt.Sprintf("{\"content\":%q}\n{\"content\":%q}", oldPort, newPort), 200)
	u.expect("POST /scan", `{"restart":true}`, 200, `"scanned":2,"resumed":0,"remaining":0,"flagged":1,"superseded":0`)
	u.expect("GET /conflicts", "", 200, `"total":1`)
	u.expect("POST /scan", "", 200, `"scanned":2`, `"flagged":0`)
}
