package smoke

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

// pagesURL is the server's name in OAuth. Nothing is sent there.
const pagesURL = "https://memory.example.com"

// openPages signs an admin in to a server with an auth store, whose stores "default" and "other" are empty.
func openPages(t *testing.T) (*consoleTab, *rig.Machine) {
	t.Helper()
	machine := withoutModels(newMachine(t))
	machine.Setenv("MEMWEIR_DATABASES", `{"default": "default.db", "other": "other.db"}`)
	machine.Setenv("MEMWEIR_AUTH_STORE", store)
	machine.Setenv("MEMWEIR_PUBLIC_URL", pagesURL)
	run(t, machine, "init")
	server, err := machine.Serve()
	check(t, err)
	t.Cleanup(server.Kill)
	c := openConsole(t, server)
	c.signIn(server.Token)
	c.idle()
	return c, machine
}

// TestConsolePages is one visit to the pages of content and of administration. Each part adds what it needs.
func TestConsolePages(t *testing.T) {
	c, machine := openPages(t)
	c.part("empty", pagesEmpty)
	c.part("documents", pagesDocuments)
	c.part("images", func(c *consoleTab) { pagesImages(c, machine) })
	c.part("todos", pagesTodos)
	c.part("conversations", pagesConversations)
	c.part("sessions", pagesSessions)
	c.part("duplicates", pagesDuplicates)
	c.part("graph", pagesGraph)
	c.part("people", pagesPeople)
	c.part("modules", pagesModules)
	c.part("tokens and audit", pagesTokens)
	c.part("lesser tokens", pagesLesserTokens)
	if storetest.Long {
		t.Run("at length", pagesAtLength)
	}
}

// remember stores a memory in the default store as a second writer, and returns its id.
func (c *consoleTab) remember(content string, fields map[string]any) int {
	c.t.Helper()
	fields["content"] = content
	return int(c.api("POST", "default/memories", fields)["memory"].(map[string]any)["id"].(float64))
}

// looksRight checks that stored text has stayed text, and that the page fits a phone or, in a long run, each look.
func (c *consoleTab) looksRight(name string) {
	c.t.Helper()
	c.await(`!window.ran && !document.querySelector('main img, main script, dialog img, [href^="javascript"]')`)
	if storetest.Long {
		c.inEachLook(name)
		return
	}
	c.look(390, "light")
	c.wantNoOverflow(name)
	c.look(1200, "light")
}

// download clicks, and returns the text of the file of that name once the browser has saved it.
func (c *consoleTab) download(selector, name string) string {
	c.t.Helper()
	folder := c.t.TempDir()
	_, err := chromedp.Call(c.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder})
	check(c.t, err)
	c.click(selector)
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(folder, name)); len(text) > 0 {
			return string(text)
		}
	}
	c.t.Fatalf("%s was not saved", name)
	return ""
}

func pagesEmpty(c *consoleTab) {
	for route, text := range map[string]string{
		"documents": "No documents", "images": "No images", "work": "Nothing is open", "conversations": "No conversations", "sessions": "No sessions",
		"people": "No people", "duplicates": "No duplicates", "graph": "Nothing to draw", "modules": "No modules", "audit": "No events",
		"tokens?tab=clients": "No connected clients", "people?q=x": "Nothing matches",
	} {
		c.open("default/" + route)
		c.see(".empty", text)
	}
}

// onePixel is a PNG.
const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg=="

func pagesDocuments(c *consoleTab) {
	const key = "ops/run book?#.md"
	text := func(regions string) string {
		return "# Runbook\r\n\r\nFail over in **" + regions + "** regions. [Run](javascript:window.ran=1) " + markup + "\n\n" +
			"![Dot](data:image/png;base64," + onePixel + ")\n\n![Map](https://images.example.com/map.png)\n\n```\n# no heading\n```\n\n" +
			strings.Repeat("Filler.\n\n", 60) + "Backups\n---\n\n| Host | Role |\n|---|---|\n| db-1 | primary |\n"
	}
	put := func(regions string) {
		c.api("POST", "default/documents", map[string]any{"key": key, "content": text(regions)})
	}
	put("two")
	put("three")
	c.open("default/documents?q=RUN")
	c.click(".rows a")
	c.see(".outline ol", "RunbookBackups")
	c.see(".prose", markup)
	c.see(".prose td", "db-1")
	c.see(".absent", "map.png")
	c.await(`document.querySelector(".prose canvas").width === 1`)
	c.looksRight("document")
	c.click(".outline li:last-child a")
	c.await(`scrollY > 1000 && location.hash.includes("section=2") && document.activeElement.textContent === "Backups"`)
	if got := c.download("#download", "run book_#.md"); got != text("three") {
		c.t.Errorf("the download is %q", got)
	}
	c.click("#earlier")
	c.see(".prose strong", "two")
	c.count("#delete", 0)
	c.click("#later")

	c.click("#delete")
	put("four")
	c.click("#submit")
	c.see("#toast", "a newer version was stored")
	c.see(".prose strong", "four")
	c.click("#delete")
	c.click("#submit")
	c.see(".empty", "No documents")
	c.click("#undo")
	c.see(".rows", "version 3")

	for _, project := range []string{"billing", "shop"} {
		c.api("POST", "default/documents", map[string]any{"key": "notes.md", "project": project, "content": "The notes of " + project})
	}
	c.open("default/search?project=billing")
	c.click(".rows a")
	c.click(`main [href*="/document?"]`)
	c.see(".rows a:focus", "The notes of billing")
}

func pagesImages(c *consoleTab, machine *rig.Machine) {
	id := c.remember("The dashboard", map[string]any{})
	for _, width := range []int{3000, 30} {
		run(c.t, machine, "image", "add", fmt.Sprint(id), saveImage(c.t, width), "--caption", markup, "--store", store)
	}
	c.open("default/images")
	c.count(".gallery li", 1)
	c.see(".gallery", markup+"and 1 more image")
	c.await(`document.querySelector(".gallery canvas").width === 3000`)
	c.looksRight("gallery")
}

func pagesTodos(c *consoleTab) {
	var ids []int
	for _, text := range []string{"Order spares", "Renew the domain", markup} {
		ids = append(ids, c.remember(text, map[string]any{"metadata": map[string]any{"type": "todo"}}))
	}
	c.remember("The total is wrong", map[string]any{"metadata": map[string]any{"type": "issue", "severity": "critical"}})
	c.open("default/work")
	c.see(".rows", "issuecritical")
	c.looksRight("work")
	c.choose("#filter-kind", "todo")
	c.see(".summary", "3 open")

	c.doubleClick(fmt.Sprint("#close-", ids[2]))
	c.see(".summary", "2 open")
	c.see("#task-0:focus", "Renew the domain")
	c.api("POST", fmt.Sprintf("default/memories/%d/close", ids[1]), map[string]any{"reason": "Paid"})
	c.press(kb.Tab + kb.Enter)
	c.see("#toast", "already closed")
	c.see(".summary", "1 open")
	c.click("#tab-closed")
	c.see(".rows", "Closed: Paid")

	c.open("default/work?kind=issue")
	c.click("#add-issue")
	c.choose("dialog textarea", "Search is slow")
	c.click("#submit")
	c.see(".summary", "2 open")
}

func pagesConversations(c *consoleTab) {
	for _, subject := range []string{"ana", "bob"} {
		c.api("POST", "default/conversations", map[string]any{"thread": "main", "subjects": []string{subject}, "messages": []map[string]string{
			{"role": "user", "name": subject, "content": markup}, {"role": "assistant", "content": "Hello " + subject},
		}})
	}
	c.open("default/conversations")
	c.see(".summary", "2 conversations")
	c.looksRight("conversations")
	c.click(".rows li:last-child a")
	c.see(".messages .user", markup)
	c.see(".messages .assistant", "Hello ana")
	c.looksRight("conversation")
}

func pagesSessions(c *consoleTab) {
	for _, owner := range []string{"scout", "builder"} {
		c.api("POST", "default/observations", map[string]any{"session": "3f2a", "owner": owner, "readers": []string{"*"}, "observations": []map[string]any{
			{"kind": "prompt", "text": "Fix the cart, " + owner}, {"kind": "edit", "files": []string{"src/" + owner + ".go"}},
			{"kind": "failure", "text": "go test ./...", "error": markup},
		}})
	}
	for _, position := range []string{"first", "last"} {
		c.open("default/sessions")
		prompt := c.eval(`document.querySelector(".rows li:` + position + `-child .text").textContent`)
		c.click(".rows li:" + position + "-child a")
		c.see(".step", prompt)
	}
	c.see(".step pre", markup)
	c.looksRight("session")
	c.click(".step .file")
	c.see(".summary", "1 observation of this path")
}

func pagesDuplicates(c *consoleTab) {
	var ids []int
	for _, text := range []string{"Refunds take five days", "refunds take five days.", "Refunds take five days!"} {
		ids = append(ids, c.remember(text, map[string]any{"project": "shop"}))
	}
	c.open("default/duplicates?project=shop")
	c.see(".cluster button", "Merge 3")
	c.looksRight("duplicates")
	c.click(".cluster li:last-child input")
	c.click(".cluster button")
	c.click("#submit")
	c.see("#toast", "Merged into")
	c.count(".cluster", 0)
	for i, want := range []string{"superseded", "superseded", "active"} {
		if got := c.api("GET", fmt.Sprint("default/memories/", ids[i]), struct{}{})["state"]; got != want {
			c.t.Errorf("memory %d is %v, want %s", ids[i], got, want)
		}
	}
}

func pagesGraph(c *consoleTab) {
	for _, text := range []string{"Ana Lima owns PAY-123", "The cause of PAY-123 is in src/tax.go " + markup} {
		c.remember(text, map[string]any{"project": "tax"})
	}
	c.open("default/graph?project=tax")
	c.count(".mark.memory", 2)
	c.looksRight("graph")
	c.click(`.mark[href*="PAY-123"] .reach + circle`)
	c.see(".explorer .summary", "Mentioned by 2 memories")
	c.see(".mark[aria-current]", "PAY-123")
	c.click(".explorer .rows a")
	c.see(".explorer .card", markup)
	c.see(".explorer .rows", "src/tax.go")

	const spot = `document.querySelector(".mark.entity").getAttribute("transform")`
	c.await(spot)
	before := c.eval(spot)
	c.eval(`document.querySelector(".drawing").focus()`)
	c.press("+" + kb.ArrowLeft)
	c.await(fmt.Sprintf("%s !== %q", spot, before))
	c.press("0")
	c.await(fmt.Sprintf("%s === %q", spot, before))
	c.open("default/graph?entity=Nobody")
	c.see(".empty", "No entity has that name")
}

func pagesPeople(c *consoleTab) {
	const name = "Zoë/QA?#%"
	c.remember("Lives in Porto", map[string]any{"subjects": []string{name}})
	shared := c.remember("They share an account", map[string]any{"subjects": []string{name, "bob"}})
	c.open("default/people?q=zo")
	c.see(".summary", "1 person")
	c.click(".rows a")
	c.see(".summary", "2 memories")
	if file := c.download("#export", "Zoë_QA_#%.jsonl"); !strings.Contains(file, "Lives in Porto") || strings.Contains(file, "Hello bob") {
		c.t.Errorf("the export is:\n%s", file)
	}

	c.click("#erase")
	c.see("dialog", fmt.Sprint("destroyed all the same#", shared))
	c.looksRight("erase")
	c.press("zoe" + kb.Enter)
	c.see("dialog .problem", "not the name")
	c.choose("#confirm-name", name)
	c.press(kb.Enter)
	c.see("dialog[aria-label=Erased]", "backups")
	c.press(kb.Escape)
	c.see(".empty", "No memories")

	c.open("default/person?name=..") // A browser would turn its path into that of the whole store's export.
	c.click("#export")
	c.see("#toast [role=alert]", "command line")
}

func pagesLesserTokens(c *consoleTab) {
	c.remember("Refunds take five days!", map[string]any{"project": "shop"}) // a duplicate
	reader := c.api("POST", "tokens", map[string]any{"stores": []string{store}, "role": "read"})["token"].(string)
	c.click("#sign-out")
	c.signIn(reader)
	for route, text := range map[string]string{"work": "Order spares", "duplicates": "Refunds", "person?name=bob": "Hello bob", "document?key=ops/run+book?%23.md": "Runbook"} {
		c.open("default/" + route)
		c.see("main", text)
		c.count("main button:not(#export, #download), main [type=checkbox]", 0)
	}
	for _, route := range []string{"tokens", "audit", "modules", "module?name=keep"} {
		c.open("default/" + route)
		c.see(".empty", "For admins only")
	}

	own := c.remember("Call back", map[string]any{"subjects": []string{"ana"}, "metadata": map[string]any{"type": "todo"}})
	c.click("#sign-out")
	c.signIn(c.api("POST", "tokens", map[string]any{"stores": []string{store}, "subject": "ana"})["token"].(string))
	c.idle()
	c.open("default/work")
	c.see(".rows", "Order spares")
	c.count(".task button", 1)
	c.count(fmt.Sprint("#close-", own), 1)
}
