package smoke

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
	"github.com/memweir/memweir/wasm/wasmtest"
)

const markup = `<img src=x onerror="window.ran=1"><script>window.ran=1</script></p><a href="javascript:window.ran=1">&amp;`

// consoleMemories get the ids 1 and up, and are all a month old or more.
var consoleMemories = []struct{ project, tag, content string }{
	{"billing", "database", "The billing service stores invoices in MySQL 5.7 on a single host"},
	{"billing", "backups", "Invoices are dumped nightly from the billing database to cold storage"},
	{"billing", "runbook", "To fail over the billing database, promote the replica, then repoint the pooler"},
	{"platform", "deploys", "Deploys are frozen on Fridays after 14:00 UTC"},
	{"platform", "deploys", "Deploys are frozen on Thursdays and Fridays after 16:00 UTC"},
	{"shop", "api", "The public API allows 600 requests a minute for each key"},
	{"shop", "api", "The public API allows 1,000 requests a minute for each account"},
	{"platform", "on-call", "The on-call rotation hands over on Monday mornings"},
	{"platform", "on-call", "The on-call rotation hands over on Wednesday at noon"},
	{"shop", "search", "Product search tolerates one typo in words of five letters or more"},
}

// seedConsole adds the versions 11 and 12 of memory 1, links, three conflicts and a module.
func seedConsole(t *testing.T, machine *rig.Machine) *rig.Server {
	t.Helper()
	machine.Setenv("MEMWEIR_DATABASES", `{"default": "default.db", "other": "other.db"}`)
	run(t, machine, "init")
	var lines strings.Builder
	for i, m := range consoleMemories {
		check(t, json.NewEncoder(&lines).Encode(map[string]any{"content": m.content, "project": m.project, "tags": []string{m.tag},
			"created_at": time.Now().AddDate(0, 0, -300+i*i*3).UTC().Format(time.RFC3339)}))
	}
	check(t, os.WriteFile(filepath.Join(machine.Home, "seed.jsonl"), []byte(lines.String()), 0o600))
	run(t, machine, "import", "seed.jsonl", "--strategy", "append", "--store", store)
	server := serve(t, machine)
	post := func(path string, body map[string]any) {
		check(t, server.Post("/api/v2/default/"+path, body, &struct{}{}))
	}
	for i, engine := range []string{"PostgreSQL 15 on a single host", "PostgreSQL 17 with a replica in a second region"} {
		post("absorb", map[string]any{"facts": []string{"The billing service stores invoices in " + engine}, "project": "billing",
			"context": "the migration's log", "source": "deploy-bot",
			"tags": []string{"database"}, "metadata": map[string]any{"supersedes": []int{1 + 10*i}}})
	}
	post("memories/2/links", map[string]any{"to": 12, "type": "references"})
	post("memories/3/links", map[string]any{"to": 12, "type": "supports"})
	for _, old := range []int{4, 6, 8} {
		post(fmt.Sprintf("memories/%d/links", old+1), map[string]any{"to": old, "type": "contradicts"})
	}
	run(t, machine, "module", "deploy", saveModule(t, wasmtest.Gate(wasmtest.Pass)), "--name", "keep-pinned", "--store", store)
	return server
}

// TestConsole is one visit: each part starts from the store as the one before left it.
func TestConsole(t *testing.T) {
	machine := withoutJudge(newMachine(t))
	server := seedConsole(t, machine)
	reader := strings.TrimSpace(run(t, machine, "token", "create", "--role", "read", "--label", "reader", "--store", store))
	c := openConsole(t, server)
	c.part("sign-in", consoleSignIn)
	c.part("themes and widths", consoleLooks)
	c.part("search", consoleSearch)
	c.part("a late answer", consoleLateAnswer)
	c.part("a new tab", consoleNewTab)
	c.part("memory", consoleMemory)
	c.part("overview and stores", consoleOverview)
	c.part("a reader", func(c *consoleTab) { consoleReader(c, reader) })
	c.part("review", consoleReview)
	c.part("one gesture", consoleGestures)
	c.part("a second writer", consoleSecondWriter)
	c.part("a slow server", consoleSlowServer)
	c.part("markup stays text", consoleMarkup)
	c.part("a todo", consoleTodo)
	c.part("editing", consoleEditing)
	c.part("restoring a replaced fact", consoleRestore)
	c.part("selecting", consoleSelection)
	c.part("images", func(c *consoleTab) { consoleImages(c, machine) })
	c.part("errors", consoleErrors)
	if storetest.Long {
		c.part("diffs and days", consoleDiffs)
		c.part("a veto", func(c *consoleTab) { consoleVeto(c, machine) })
		c.part("long lists", func(c *consoleTab) { consoleLongLists(c, machine) })
		c.part("a restart", func(c *consoleTab) { consoleRestart(c, machine) })
	}
}

func consoleSignIn(c *consoleTab) {
	c.signIn("wrong")
	c.see("[role=alert]", "does not know that token")
	c.excuse("401")
	c.photograph("sign-in")
	c.signIn(c.server.Token)
	c.see(".summary", "10 memories")
	if lasting := c.eval("JSON.stringify(localStorage) + document.cookie + location.href"); strings.Contains(lasting, c.server.Token) {
		c.t.Error("the token outlives the tab")
	}
}

func consoleLooks(c *consoleTab) {
	for name, route := range map[string]string{"search": "search?q=invoice+backups", "memory": "memory/12", "review": "review", "overview": "overview"} {
		c.open("default/" + route)
		c.count(".empty", 0)
		c.inEachLook(name)
	}
	c.look(390, "light")
	c.click("#menu")
	c.photograph("menu-phone")
	c.click(`#side a[href$="/review"]`)
	c.await(`document.querySelector(".conflict")?.checkVisibility()`)
	c.look(1200, "light")
	const brightness = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`
	c.await(brightness + " > 200")
	c.press("t")
	c.await(brightness + " < 50")
	c.press("t?")
	c.see("dialog[open]", "Keep old, both or new")
	c.photograph("help")
	c.press(kb.Escape)
	c.count("dialog", 0)
}

func consoleSearch(c *consoleTab) {
	release := c.link.delay("/stats") // The keys come before the view does.
	c.press("/where are invoices stored")
	release()
	c.await(`location.hash.endsWith("q=where+are+invoices+stored")`)
	c.see(`#results[aria-busy="false"]`, "PostgreSQL 17")
	c.see("#results mark", "nvoices")
	c.choose("[name=as_of]", time.Now().AddDate(0, 0, -7).Format(time.DateOnly))
	c.see("#results li", "MySQL")
	c.press(kb.ArrowDown + kb.Enter)
	c.see(".standing", "Replaced by #11")
	c.eval("history.back()")
	c.see("#results li a:focus", "MySQL")
	c.open("default/search?q=zebra+migration+routes")
	c.see("#results .notice", "Nothing clearly matches")

	c.visit("default/search?project=shop")
	c.count("#results li", 3)
	c.choose("[name=tag]", "api")
	c.count("#results li", 2)
	c.choose("[name=tag]", "deploys")
	c.see(".empty", "Nothing matches")
	c.open("default/search?q=billing")
	c.choose("[name=state]", "superseded")
	c.count("#results li", 2)

	c.open("default/search")
	c.aim("#results li:last-child a")
	place := c.eval("scrollY")
	c.click("#results li:last-child a")
	c.see("h1", "Memory #")
	c.eval("history.back()")
	c.await(`document.querySelector("#results li:last-child a:focus") && scrollY > 0 && scrollY == ` + place)
}

func consoleLateAnswer(c *consoleTab) {
	c.open("default/search")
	release := c.link.delay("POST /api/v2/default/search")
	c.choose("#query", "deploy freeze")
	c.count(`#results[aria-busy="true"]`, 1)
	c.choose("#query", "")
	c.see(`#results[aria-busy="false"]`, "10 memories")
	release()
	c.choose("#query", "typos in product search")
	c.see(".rows:has(.similarity) li", "tolerates one typo")
}

// consoleNewTab checks that the token goes to the tab of a Ctrl-click, and to no other.
func consoleNewTab(c *consoleTab) {
	c.open("default/search")
	c.click(`#results a[href$="/12"]`, chromedp.ButtonModifiers(chromedp.ModifierCtrl))
	ctx, closeTab := chromedp.NewContext(c.ctx, chromedp.WithTargetID(c.tabAt("/memory/12")))
	defer closeTab()
	second := &consoleTab{t: c.t, ctx: ctx}
	second.see("h1", "Memory #12")
	second.eval("sessionStorage.clear()")
	second.do(chromedp.Reload())
	second.count("#token", 1)
}

func consoleMemory(c *consoleTab) {
	c.open("default/memory/12")
	c.count("svg .edge.supersedes", 2)
	c.see("svg .edge.supports", "supports")
	c.await(`[...document.querySelectorAll(".diff del")].some(e => e.textContent === "MySQL 5.7")`)
	c.await(`[...document.querySelectorAll(".diff ins")].some(e => e.textContent === "PostgreSQL 15")`)
	c.see(".gates", "floor")
	c.see(".change blockquote", "the migration's log")
	c.click(`svg a[href$="/3"]`)
	c.see("h1", "Memory #3")
	c.doubleClick("#delete")
	c.see(".standing", "deleted")
	c.wantState("default", 3, "deleted")
	c.click("#undo-delete")
	c.see(".standing", "active")
	c.see(".change", "restored#3, which had been deleted")
	c.see(".change + .change", "deleted#3")
}

func consoleOverview(c *consoleTab) {
	c.press("3")
	c.see(".tiles", "Active10Open conflicts3Superseded2Deleted0")
	for _, text := range []string{"Statusok", "platform4", "Under a day1", "appendpublished", "keep-pinnedactive"} {
		c.see("main", text)
	}
	c.await(`document.querySelector(".columns li:last-child i").offsetHeight > 10`)
	var counts [][2]string
	check(c.t, json.Unmarshal([]byte(c.eval(`JSON.stringify([...document.querySelectorAll('main a[href*="/search"]:has(b)')]
		.map(link => [link.hash.slice(2), link.querySelector("b").textContent]))`)), &counts))
	for i, count := range counts {
		if storetest.Long || i%4 == 1 {
			c.open(count[0])
			c.await(`document.querySelectorAll("#results li").length === ` + count[1])
		}
	}
	c.open("default/overview")
	c.choose("#store", "other")
	c.see(".tiles", "Active0")
	c.press("1")
	c.see(".empty", "No memories yet")
}

func consoleReader(c *consoleTab, reader string) {
	c.open("default/overview")
	c.click("#sign-out")
	c.await("sessionStorage.length === 0")
	c.signIn(reader)
	c.see("main", "this token may only read")
	c.press("2")
	c.see(".conflict", "may only read")
	c.press("n") // a write would be refused, which the browser reports
	c.open("default/search?state=deleted")
	c.count("#add, #select-page", 0)
	c.open("other/search")
	c.see(".empty", "No such store")
	c.open("default/memory/12")
	c.count("#delete", 0)
	c.click("#sign-out")
	c.signIn(c.server.Token)
	c.count("#delete", 1)
}

// wantState asks the API, not the page.
func (c *consoleTab) wantState(store string, id any, want string) {
	c.t.Helper()
	if got := c.api("GET", fmt.Sprint(store, "/memories/", id), nil)["state"]; got != want {
		c.t.Fatalf("memory %v is %s, want %s", id, got, want)
	}
}

// create stores a memory as a second writer would, and returns its id.
func (c *consoleTab) create(store, content string) int {
	c.t.Helper()
	return int(c.api("POST", store+"/memories", map[string]any{"content": content})["memory"].(map[string]any)["id"].(float64))
}

func consoleMarkup(c *consoleTab) {
	for i, text := range []string{strings.Repeat("W", 3000), "שלום \u202e"} {
		check(c.t, c.server.Post("/api/v2/other/absorb", map[string]any{"facts": []string{markup + text}, "source": "<img src=x>",
			"tags": []string{"<img src=x>" + strings.Repeat("W", 80)}, "metadata": map[string]any{markup: markup, "heading_path": []string{"Runbook", markup}, "type": fmt.Sprint("<img>", i)}}, &struct{}{}))
	}
	check(c.t, c.server.Post("/api/v2/other/memories/2/links", map[string]any{"to": 1, "type": "contradicts"}, &struct{}{}))
	c.look(390, "light")
	defer c.look(1200, "light")
	for route, text := range map[string]string{"search": markup, "memory/1": markup, "review": markup, "overview": "<img src=x>"} {
		c.open("other/" + route)
		c.see("main", text)
		c.count(`main img, main script, main [href^="javascript"]`, 0)
		c.await("!window.ran")
		c.wantNoOverflow(route)
	}
	c.open("other/search")
	c.see(".rows .place", "Runbook > "+markup)
	// The policy is in force, and a violation would not pass unnoticed.
	c.eval(`(() => { try { document.body.innerHTML = "<p>" } catch {} })()`)
	c.excuse("TrustedHTML")
}

func consoleTodo(c *consoleTab) {
	check(c.t, c.server.Post("/api/v2/other/absorb", map[string]any{"facts": []string{"Renew the domain"}, "metadata": map[string]any{"type": "todo"}}, &struct{}{}))
	c.open("other/memory/3")
	c.see(".lead .labels", "open")
	c.click("#close-task")
	c.see(".lead .labels", "closed")
	c.see("#close-task:focus", "Reopen")
	c.press(kb.Enter)
	c.see(".lead .labels", "open")
}

func consoleErrors(c *consoleTab) {
	c.open("default/nowhere")
	c.see(".empty", "No such page")
	c.open("default/memory/99999")
	c.see(".empty", "Not found")
	c.excuse("404")
	c.open("default/search")
	mend := c.link.loseRequests("/search")
	c.press("/x")
	c.see("#results [role=alert]", "cannot be reached")
	mend()
	c.click("#results button")
	c.count("#results [role=alert]", 0)
	c.excuse("502")
}
