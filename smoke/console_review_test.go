package smoke

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/wasm/wasmtest"
)

const settling = "POST /api/v2/default/conflicts/resolve"

// sides returns the ids of the conflict that is shown.
func (c *consoleTab) sides() (older, newer string) {
	older, newer, _ = strings.Cut(c.eval(`[...document.querySelectorAll(".sides .id")].map(e => e.textContent.slice(1))`), ",")
	return older, newer
}

func (c *consoleTab) wantOpenConflicts(want int) {
	c.t.Helper()
	c.idle()
	c.see(".heading", fmt.Sprint("Review", want, " open"))
	if got := c.api("GET", "default/conflicts", nil)["total"]; got != float64(want) {
		c.t.Fatalf("%v conflicts are open, want %d", got, want)
	}
}

func (c *consoleTab) dispute(newer, older int) {
	c.api("POST", fmt.Sprintf("default/memories/%d/links", newer), map[string]any{"to": older, "type": "contradicts"})
}

// consoleReview leaves the three conflicts open.
func consoleReview(c *consoleTab) {
	c.open("default/review")
	c.press("j")
	c.count(`[aria-label="Conflict 2 of 3"]`, 1)
	older, newer := c.sides()
	for _, want := range []struct{ key, older, newer string }{{"n", "superseded", "active"}, {"o", "active", "superseded"}, {"b", "active", "active"}} {
		c.press(want.key)
		c.wantOpenConflicts(2)
		c.wantState("default", older, want.older)
		c.wantState("default", newer, want.newer)
		if want.key == "n" { // The undo outlasts a visit elsewhere, and loading the page again.
			c.open("default/overview")
			c.visit("default/review")
		}
		c.press("u")
		c.wantOpenConflicts(3)
		c.see(`[aria-label="Conflict 2 of 3"]`, "Open #"+older)
		c.wantState("default", older, "active")
		c.wantState("default", newer, "active")
	}
	c.click(".sides a")
	c.see("h1", "Memory #"+older)
	c.eval("history.back()")
	c.count(`[aria-label="Conflict 2 of 3"]`, 1)
}

// consoleGestures lets the first part of each gesture take its full effect before the rest comes.
func consoleGestures(c *consoleTab) {
	enter := func(kind input.DispatchKeyEventType, repeat bool) {
		_, err := chromedp.Call(c.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{
			Type: kind, Key: "Enter", Code: "Enter", Text: "\r", WindowsVirtualKeyCode: 13, AutoRepeat: &repeat})
		check(c.t, err)
		c.idle()
	}
	wantOneDecision := func() {
		c.t.Helper()
		c.wantOpenConflicts(2)
		c.press("u")
		c.wantOpenConflicts(3)
	}
	c.open("default/review")
	c.doubleClick("#keep-new")
	wantOneDecision()

	c.eval(`document.getElementById("keep-old").focus()`)
	for i := range 3 {
		enter(input.DispatchKeyEventTypeKeyDown, i > 0)
	}
	enter(input.DispatchKeyEventTypeKeyUp, false)
	wantOneDecision()

	c.look(390, "light")
	defer c.look(1200, "light")
	x, y := c.aim("#keep-both")
	// Some phones count each tap as a first. The events have their own times, so the machine's speed does not matter.
	for i, start := 0, time.Now(); i < 2; i++ {
		at := input.TimeSinceEpoch(float64(start.UnixMilli()+int64(i)*200) / 1000)
		c.do(chromedp.MouseClickXY(x, y, func(p *input.DispatchMouseEventParams) { p.Timestamp = at }))
		c.idle()
	}
	c.lastClick = time.Now().Add(200 * time.Millisecond)
	c.see("#toast", "Kept both")
	c.photograph("toast-phone")
	c.await(`[...document.querySelectorAll("#undo, .why button, .choices button, #toast p")].every(e => {
		const box = e.getBoundingClientRect();
		return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})`)
	wantOneDecision()
}

func consoleSecondWriter(c *consoleTab) {
	c.open("default/review")
	older, newer := c.sides()
	c.press("n")
	c.wantOpenConflicts(2)
	c.api("DELETE", "default/memories/"+newer, nil)
	c.press("u")
	c.see("#toast", "was not reopened. Memory "+newer+" has been deleted since")
	c.excuse("409")
	c.wantState("default", older, "superseded")
	c.wantState("default", newer, "deleted")
	c.count("#undo:disabled", 1)
	c.idle()

	c.api("POST", "default/conflicts/resolve", map[string]any{"id": 7, "keep": "old"})
	c.press("n")
	c.see("#toast", "Your choice was not applied")
	c.see("#toast", "replaced #7 with #6")
	c.excuse("404")
	c.wantOpenConflicts(1)

	c.dispute(10, 4)
	c.open("default/review?at=5-4")
	c.press("n")
	c.see("#toast", "also ends its 1 other conflict, with #10")
	c.wantOpenConflicts(0)
	c.see(".empty", "Nothing to review")
	c.press("u")
	c.wantOpenConflicts(2)
}

func consoleSlowServer(c *consoleTab) {
	c.open("default/review")
	c.link.keys()
	release := c.link.delay(settling)
	c.press("b")
	c.count(`[data-saving] #keep-both[aria-busy="true"]`, 1)
	c.photograph("busy")
	c.press("nj")
	release()
	c.wantOpenConflicts(1)
	if keys := c.link.keys(); len(keys) != 1 {
		c.t.Errorf("%d writes were sent, want 1", len(keys))
	}

	mend := c.link.loseAnswers(settling)
	c.press("b")
	c.see("#waiting", "Trying again")
	c.photograph("waiting")
	mend()
	c.see("#toast", "Kept both")
	c.wantOpenConflicts(0)
	if keys := c.link.keys(); len(keys) < 2 || len(slices.Compact(keys)) != 1 {
		c.t.Errorf("the write was sent under the keys %q, want one key more than once", keys)
	}

	mend = c.link.loseRequests("/conflicts/reopen")
	c.press("u")
	c.click("#stop-waiting")
	c.see("#toast", "may or may not have been saved")
	mend()
	c.idle()
	c.press("u")
	c.wantOpenConflicts(1)
	c.excuse("502")
}

func consoleVeto(c *consoleTab, machine *rig.Machine) {
	run(c.t, machine, "module", "deploy", saveModule(c.t, wasmtest.Gate(`{"verdict":"veto","reason":"it is pinned"}`)), "--name", "strict", "--store", store)
	c.open("default/review")
	older, _ := c.sides()
	c.press("n")
	c.see("#toast", "module strict vetoes: it is pinned")
	c.excuse("409")
	c.photograph("veto")
	c.click("#overrule")
	c.wantOpenConflicts(0)
	c.open("default/memory/" + older)
	c.see("main", "veto#"+older)
	run(c.t, machine, "module", "remove", "strict", "--store", store)
}

func consoleLongLists(c *consoleTab, machine *rig.Machine) {
	var lines strings.Builder
	for i := range 1100 {
		fmt.Fprintf(&lines, `{"content": "Crate %d", "project": "junk", "tags": ["lot-%d"], "created_at": %q}`+"\n",
			i, i%10, time.Unix(1e9+int64(i), 0).UTC().Format(time.RFC3339))
	}
	check(c.t, os.WriteFile(filepath.Join(machine.Home, "junk.jsonl"), []byte(lines.String()), 0o600))
	run(c.t, machine, "import", "junk.jsonl", "--strategy", "append", "--store", store)
	c.open("default/search?project=junk")
	c.click("#page-last")
	c.see(".summary", "1,051 to 1,100 of 1,100")
	c.see("#results li:last-child p", "Crate 0")
	first := int(c.api("GET", "default/memories?project=junk&offset=1099", nil)["memories"].([]any)[0].(map[string]any)["id"].(float64))
	for i := range 130 {
		c.dispute(first+2*i+1, first+2*i)
	}
	c.open("default/review?n=99")
	for i := 100; i <= 130; i++ {
		c.press("j")
		c.count(fmt.Sprintf(`[aria-label="Conflict %d of 130"]`, i), 1)
	}
	c.open(fmt.Sprintf("default/review?at=%d-%d", first+2, first+3))
	c.count(`[aria-label="Conflict 129 of 130"]`, 1)

	c.open("default/search?tag=lot-0&page=2")
	c.click("#select-page")
	c.click("#select-all")
	c.see(".summary", "110 selected")
	c.click("#delete-selected")
	c.click("#submit")
	c.see("#toast", "Deleted 110 memories")
	c.see(".empty", "Nothing matches")
}

// consoleRestart takes a decision while the server is away. It comes back without one store, and then read-only.
func consoleRestart(c *consoleTab, machine *rig.Machine) {
	restart := func(databases string) {
		machine.Setenv("MEMWEIR_DATABASES", databases)
		c.server = serve(c.t, machine)
		c.link.leadTo(c.t, c.server.URL)
	}
	c.dispute(c.create("default", "The lift takes 8 people"), 10)
	c.dispute(c.create("default", "The lift takes 9 people"), 10)
	c.open("default/review")
	open := int(c.api("GET", "default/conflicts", nil)["total"].(float64))
	check(c.t, c.server.Stop())
	c.press("b")
	c.see("#waiting", "Trying again")
	restart(`{"default": "default.db"}`)
	c.wantOpenConflicts(open - 1)
	c.open("default/review")
	c.count("#store option", 1)

	check(c.t, c.server.Stop())
	restart(`{"default": "default.db?mode=ro"}`)
	c.open("default/review")
	c.see(".conflict", "This store is read-only")
	c.count(".choices, #undo", 0)
	c.photograph("read-only")
	c.excuse("502")
}
