package smoke

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/memweir/memweir/smoke/rig"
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
			"source": "deploy-bot", "tags": []string{"database"}, "metadata": map[string]any{"supersedes": []int{1 + 10*i}}})
	}
	post("memories/2/links", map[string]any{"to": 12, "type": "references"})
	post("memories/3/links", map[string]any{"to": 12, "type": "supports"})
	for _, old := range []int{4, 6, 8} {
		post(fmt.Sprintf("memories/%d/links", old+1), map[string]any{"to": old, "type": "contradicts"})
	}
	run(t, machine, "module", "deploy", saveModule(t, wasmtest.Gate(wasmtest.Pass)), "--name", "keep-pinned", "--store", store)
	return server
}

// A consoleTab is Chromium on the console. It notes errors, policy violations and requests to other origins.
type consoleTab struct {
	t      *testing.T
	ctx    context.Context
	origin string

	mu       sync.Mutex
	problems []string
}

func openConsole(t *testing.T, origin string) *consoleTab {
	t.Helper()
	path, err := exec.LookPath(cmp.Or(os.Getenv("MEMWEIR_TEST_CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("this test needs Chromium; install it, or set MEMWEIR_TEST_CHROMIUM: %v", err)
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.WSURLReadTimeout(time.Minute))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	tab := &consoleTab{t: t, ctx: ctx, origin: origin}
	check(t, chromedp.Listen(ctx, tab.note))
	_, err = chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	check(t, err)
	tab.do(chromedp.EmulateViewport(1200, 800), chromedp.Navigate(origin+"/"))
	return tab
}

func (c *consoleTab) note(event any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch e := event.(type) {
	case *cdplog.EventEntryAdded: // policy violations and failed requests
		if e.Entry.Level == "error" || e.Entry.Level == "warning" {
			c.problems = append(c.problems, e.Entry.Text+" "+e.Entry.URL)
		}
	case *runtime.EventExceptionThrown:
		c.problems = append(c.problems, fmt.Sprintf("exception: %+v", e.ExceptionDetails.Exception))
	case *runtime.EventConsoleAPICalled:
		c.problems = append(c.problems, "console."+string(e.Type))
	case *network.EventRequestWillBeSent: // a date field's own icon is a data URL
		if url := e.Request.URL; !strings.HasPrefix(url, c.origin+"/") && !strings.HasPrefix(url, "data:") {
			c.problems = append(c.problems, "request to "+url)
		}
	}
}

// excuse drops the problems that mention text, and fails if there were none.
func (c *consoleTab) excuse(text string) {
	c.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		c.mu.Lock()
		before := len(c.problems)
		c.problems = slices.DeleteFunc(c.problems, func(problem string) bool { return strings.Contains(problem, text) })
		found := len(c.problems) < before
		c.mu.Unlock()
		if found {
			return
		}
	}
	c.t.Errorf("the browser reported nothing with %q", text)
}

func (c *consoleTab) do(steps ...chromedp.Action[chromedp.Void]) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.ctx, time.Minute)
	defer cancel()
	check(c.t, chromedp.Do(ctx, steps...))
}

func (c *consoleTab) eval(script string) string {
	c.t.Helper()
	result, err := chromedp.Run(c.ctx, chromedp.Evaluate[string]("String("+script+")"))
	check(c.t, err)
	return result
}

func (c *consoleTab) await(condition string) {
	c.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); c.eval("Boolean("+condition+")") != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatalf("never true: %s\nThe page says:\n%s", condition, c.eval("document.body.innerText"))
		}
	}
}

// see waits until the first element that selector finds holds text.
func (c *consoleTab) see(selector, text string) {
	c.t.Helper()
	c.await(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
}

func (c *consoleTab) count(selector string, want int) {
	c.t.Helper()
	c.await(fmt.Sprintf("document.querySelectorAll(%q).length === %d", selector, want))
}

func (c *consoleTab) press(keys string) { c.t.Helper(); c.do(chromedp.KeyEvent(keys)) }

func (c *consoleTab) click(selector string) {
	c.t.Helper()
	c.do(chromedp.Click(chromedp.CSS(selector)))
}

func (c *consoleTab) choose(selector, value string) {
	c.t.Helper()
	c.eval(fmt.Sprintf(`(field => { field.value = %q; for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, {bubbles: true})) })(document.querySelector(%q))`, value, selector))
}

// visit loads an address afresh, as a link from elsewhere would.
func (c *consoleTab) visit(route string) {
	c.t.Helper()
	c.eval(fmt.Sprintf("history.replaceState(null, '', %q)", "#/"+route))
	c.do(chromedp.Reload())
	c.count(`#view[aria-busy="false"]`, 1)
}

func (c *consoleTab) signIn(token string) {
	c.t.Helper()
	c.count("#token:focus", 1)
	c.press(token + kb.Enter)
}

// photograph saves the page in MEMWEIR_TEST_SCREENSHOTS, if that names a directory.
func (c *consoleTab) photograph(name string) {
	c.t.Helper()
	if dir := os.Getenv("MEMWEIR_TEST_SCREENSHOTS"); dir != "" {
		picture, err := chromedp.Run(c.ctx, chromedp.FullScreenshot(100))
		check(c.t, err)
		check(c.t, os.WriteFile(filepath.Join(dir, name+".png"), picture, 0o600))
	}
}

func (c *consoleTab) wantNoOverflow(what string) {
	c.t.Helper()
	if extra := c.eval("document.documentElement.scrollWidth - document.documentElement.clientWidth"); extra != "0" {
		c.t.Errorf("%s is %s px too wide", what, extra)
	}
}

// TestConsole is one visit: each part starts from the store as the one before left it.
func TestConsole(t *testing.T) {
	machine := newMachine(t)
	server := seedConsole(t, machine)
	reader := strings.TrimSpace(run(t, machine, "token", "create", "--role", "read", "--label", "reader", "--store", store))
	tab := openConsole(t, server.URL)
	part := func(name string, test func(*consoleTab)) {
		passed := t.Run(name, func(t *testing.T) {
			tab.t = t
			test(tab)
			tab.mu.Lock()
			defer tab.mu.Unlock()
			if len(tab.problems) > 0 {
				t.Errorf("the browser reported %q", tab.problems)
			}
		})
		if !passed {
			t.FailNow()
		}
	}
	part("sign-in", func(c *consoleTab) { consoleSignIn(c, server.Token) })
	part("themes and widths", consoleLooks)
	part("search", consoleSearch)
	part("a late answer", consoleLateAnswer)
	part("memory", consoleMemory)
	part("overview and stores", consoleOverview)
	part("a reader", func(c *consoleTab) { consoleReader(c, reader, server.Token) })
	part("review", consoleReview)
	part("markup stays text", func(c *consoleTab) { consoleMarkup(c, server) })
	part("a todo", func(c *consoleTab) { consoleTodo(c, server) })
	part("images", func(c *consoleTab) { consoleImages(c, machine) })
	part("errors", func(c *consoleTab) { consoleErrors(c, server) })
}

func consoleSignIn(c *consoleTab, token string) {
	c.signIn("wrong")
	c.see("[role=alert]", "does not know that token")
	c.excuse("401")
	c.photograph("sign-in")
	c.signIn(token)
	c.see(".summary", "Newest 10 of 10")
	if lasting := c.eval("JSON.stringify(localStorage) + document.cookie + location.href"); strings.Contains(lasting, token) {
		c.t.Error("the token outlives the tab")
	}
}

func consoleLooks(c *consoleTab) {
	for _, look := range []struct {
		name, scheme string
		width        int64
	}{{"phone", "light", 390}, {"dark", "dark", 1200}, {"light", "light", 1200}} {
		c.do(chromedp.EmulateViewport(look.width, 800))
		_, err := chromedp.Call(c.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}})
		check(c.t, err)
		for name, route := range map[string]string{"search": "search?q=invoice+backups", "memory": "memory/12", "review": "review", "overview": "overview"} {
			c.visit("default/" + route)
			c.count(".empty", 0)
			c.wantNoOverflow(name + " in " + look.name)
			c.photograph(name + "-" + look.name)
		}
	}
	const brightness = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`
	c.visit("default/overview")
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
	c.press("/")
	c.count("#query:focus", 1)
	c.press("where are invoices stored")
	c.await(`location.hash.endsWith("q=where+are+invoices+stored")`)
	c.see(`#results[aria-busy="false"]`, "PostgreSQL 17")
	c.choose("[name=as_of]", time.Now().AddDate(0, 0, -7).Format(time.DateOnly))
	c.see("#results li", "MySQL")
	c.press(kb.ArrowDown + kb.Enter)
	c.see(".standing", "Replaced by #11")
	c.eval("history.back()")
	c.see("#results li", "MySQL")
	c.visit("default/search?project=shop")
	c.count("#results li", 3)
	c.choose("[name=tag]", "api")
	c.count("#results li", 2)
	c.choose("[name=tag]", "deploys")
	c.see(".empty", "Nothing matches")
}

func consoleLateAnswer(c *consoleTab) {
	c.visit("default/search")
	c.eval(`(real => window.fetch = async (url, options) => {
		if (window.release) return real(url, options);
		const answer = await (await real(url, {...options, signal: null})).json();
		await new Promise(resolve => window.release = resolve);
		return {ok: true, json: async () => answer};
	})(window.fetch)`)
	c.choose("#query", "deploy freeze")
	c.await("window.release")
	c.choose("#query", "typos in product search")
	c.see(".rows:has(.similarity) li", "tolerates one typo")
	c.eval("release(), setTimeout(() => window.released = true)")
	c.await("window.released")
	c.see("#results li", "tolerates one typo")
}

func consoleMemory(c *consoleTab) {
	c.visit("default/memory/12")
	c.count("svg .edge.supersedes", 2)
	c.see("svg .edge.supports", "supports")
	c.await(`[...document.querySelectorAll(".diff del")].some(e => e.textContent === "MySQL 5.7")`)
	c.await(`[...document.querySelectorAll(".diff ins")].some(e => e.textContent === "PostgreSQL 15")`)
	c.see("details[open] .gates", "floor")
	c.await(`[...document.querySelectorAll("details[open] .reason")].some(e => e.textContent)`)
	c.click(`svg a[href$="/3"]`)
	c.see("h1", "Memory #3")
	c.click("#retire")
	c.see(".standing", "deleted")
	c.press(kb.Enter)
	c.see(".standing", "active")
}

func consoleOverview(c *consoleTab) {
	c.press("3")
	c.see(".tiles", "Active10Open conflicts3Superseded2Deleted0")
	for _, text := range []string{"Statusok", "platform4", "Under a day1", "appendpublished", "keep-pinnedactive"} {
		c.see("main", text)
	}
	c.await(`document.querySelector(".columns li:last-child i").offsetHeight > 10`)
	c.choose("#store", "other")
	c.see(".tiles", "Active0")
	c.press("1")
	c.see(".empty", "No memories yet")
}

func consoleReader(c *consoleTab, reader, admin string) {
	c.visit("default/overview")
	c.click("#sign-out")
	c.await("sessionStorage.length === 0")
	c.signIn(reader)
	c.see("main", "An admin's token shows modules")
	c.press("2")
	c.see(".conflict", "may only read")
	c.press("n") // a write would be refused, which the browser reports
	c.visit("default/memory/12")
	c.count("#retire", 0)
	c.click("#sign-out")
	c.signIn(admin)
	c.count("#retire", 1)
}

func consoleReview(c *consoleTab) {
	c.visit("default/review")
	c.press("j")
	c.see(".why", "2 of 3")
	c.press("k")
	for i, want := range []struct{ key, old, new string }{{"n", "superseded", "active"}, {"o", "active", "superseded"}, {"b", "active", "active"}} {
		ids := strings.Split(c.eval(`[...document.querySelectorAll(".sides .id")].map(e => e.textContent.slice(1))`), ",")
		open, left := fmt.Sprint(3-i, " open"), fmt.Sprint(2-i, " open")
		for _, step := range [][4]string{{want.key, left, want.old, want.new}, {"u", open, "active", "active"}, {want.key, left, want.old, want.new}} {
			c.press(step[0])
			c.see(".heading", step[1])
			c.wantState(ids[0], step[2])
			c.wantState(ids[1], step[3])
		}
	}
	c.see(".empty", "Nothing to review")
}

// wantState asks the API, not the page.
func (c *consoleTab) wantState(id, want string) {
	c.t.Helper()
	script := fmt.Sprintf(`import("/assets/api.js").then(api => api.call("default/memories/%s")).then(memory => memory.state)`, id)
	got, err := chromedp.Run(c.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	check(c.t, err)
	if got != want {
		c.t.Fatalf("memory %s is %s, want %s", id, got, want)
	}
}

func consoleMarkup(c *consoleTab, server *rig.Server) {
	for i, text := range []string{strings.Repeat("W", 3000), "שלום \u202e"} {
		check(c.t, server.Post("/api/v2/other/absorb", map[string]any{"facts": []string{markup + text}, "source": "<img src=x>",
			"tags": []string{"<img src=x>" + strings.Repeat("W", 80)}, "metadata": map[string]any{markup: markup, "heading_path": []string{"Runbook", markup}, "type": fmt.Sprint("<img>", i)}}, &struct{}{}))
	}
	check(c.t, server.Post("/api/v2/other/memories/2/links", map[string]any{"to": 1, "type": "contradicts"}, &struct{}{}))
	c.do(chromedp.EmulateViewport(390, 800))
	for route, text := range map[string]string{"search": markup, "memory/1": markup, "review": markup, "overview": "<img src=x>"} {
		c.visit("other/" + route)
		c.see("main", text)
		c.count(`main img, main script, main [href^="javascript"]`, 0)
		c.await("!window.ran")
		c.wantNoOverflow(route)
	}
	c.visit("other/search")
	c.see(".rows .place", "Runbook > "+markup)
	// The policy is in force, and a violation would not pass unnoticed.
	c.eval(`(() => { try { document.body.innerHTML = "<p>" } catch {} })()`)
	c.excuse("TrustedHTML")
}

func consoleTodo(c *consoleTab, server *rig.Server) {
	check(c.t, server.Post("/api/v2/other/absorb", map[string]any{"facts": []string{"Renew the domain"}, "metadata": map[string]any{"type": "todo"}}, &struct{}{}))
	c.visit("other/memory/3")
	c.see(".lead .labels", "open")
	c.click("#close-task")
	c.see(".lead .labels", "closed")
	c.see("#close-task:focus", "Reopen")
	c.press(kb.Enter)
	c.see(".lead .labels", "open")
}

func consoleErrors(c *consoleTab, server *rig.Server) {
	c.visit("default/nowhere")
	c.see(".empty", "No such page")
	c.visit("default/search")
	check(c.t, server.Stop())
	c.press("x")
	c.see("#results [role=alert]", "cannot be reached")
	c.excuse("net::ERR_")
}
