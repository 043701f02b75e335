package smoke

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/wasm/wasmtest"
)

// pagesAtLength has the parts that need a large store or wait for retries.
func pagesAtLength(t *testing.T) {
	c, machine := openPages(t)
	c.part("a graph of 10,000", func(c *consoleTab) { pagesLargeGraph(c, machine) })
	c.part("the ends of lists", func(c *consoleTab) { pagesEnds(c, machine) })
	c.part("a slow server", pagesSlowServer)
	c.part("lost answers", pagesLostAnswers)
	c.part("any Markdown", pagesAnyMarkdown)
	c.part("revoking one's own token", pagesOwnToken)
}

func pagesLargeGraph(c *consoleTab, machine *rig.Machine) {
	var lines strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&lines, "{\"content\": \"The cause of PAY-%d is in src/part%d.go, on line %d\"}\n", 100+i%1500, i%120, i)
	}
	check(c.t, os.WriteFile(filepath.Join(machine.Home, "large.jsonl"), []byte(lines.String()), 0o600))
	run(c.t, machine, "import", "large.jsonl", "--strategy", "append", "--store", "other")
	c.open("other/graph?nodes=99999")
	c.count(".mark", 500)
	c.see(".legend", "of 10,000 memories")
	c.await(`(labels => labels.length > 20 && labels.every((a, i) => labels.slice(0, i).every(b =>
		a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top)))(
		[...document.querySelectorAll(".labelled text")].map(label => label.getBoundingClientRect()))`)
	c.looksRight("graph-large")
	c.open("other/graph?entity=src/part7.go")
	c.click("#more")
	c.count(".explorer .rows li", 84)
	c.click(".explorer .rows li:last-child a")
	c.see(".explorer .card", "src/part7.go")
	c.eval("history.back()")
	c.count(".explorer .rows li", 84)
}

func pagesEnds(c *consoleTab, machine *rig.Machine) {
	const many = 105
	run(c.t, machine, "module", "deploy", saveModule(c.t, wasmtest.Gate(wasmtest.Pass)), "--name", "keep", "--store", store)
	var messages []map[string]string
	for i := range many {
		name := fmt.Sprintf("n%03d", i)
		messages = append(messages, map[string]string{"role": "user", "content": name}, map[string]string{"role": "assistant", "content": name})
		c.api("POST", "default/documents", map[string]any{"key": name, "content": name})
		c.api("POST", "default/observations", map[string]any{"session": name, "observations": []map[string]any{{"kind": "edit", "files": []string{"src/a.go"}}}})
		c.api("POST", "default/conversations", map[string]any{"thread": name, "subjects": []string{name}, "messages": messages[2*i:]})
		c.api("POST", "tokens", map[string]any{"stores": []string{store}, "label": name, "agent": "scout"})
		c.remember("Mend "+name, map[string]any{"metadata": map[string]any{"type": "todo"}})
		c.remember("Twice "+name, map[string]any{})
		c.remember("Twice "+name, map[string]any{})
		c.replace("Before "+name, "After "+name)
	}
	for route, item := range map[string]string{
		"documents": ".rows li", "sessions": ".rows li", "sessions?path=src": ".rows li", "conversations": ".rows li",
		"work": ".rows li", "duplicates": ".cluster", "tokens?q=scout": "tbody tr",
	} {
		c.open("default/" + route)
		c.click("#page-last")
		c.count(item, 5)
	}
	for route, item := range map[string]string{"people?pages=99": ".rows li", "module?name=keep&pages=99": ".step", "audit?store=default&pages=99": "tbody tr"} {
		c.open("default/" + route)
		c.await(fmt.Sprintf("document.querySelectorAll(%q).length >= %d && more.hidden", item, many))
	}
	c.api("POST", "default/conversations", map[string]any{"thread": "long", "messages": messages})
	c.open("default/conversations?q=long")
	c.click(".rows a")
	c.click("#more")
	c.count(".messages li", 2*many)
}

func pagesSlowServer(c *consoleTab) {
	c.open("default/people")
	release := c.link.delay("query=n00")
	c.choose("#filter-q", "n00")
	c.count(`.results[aria-busy="true"]`, 1)
	c.choose("#filter-q", "n104")
	c.see(".summary", "1 person")
	release()

	c.open("default/work")
	c.link.keys()
	release = c.link.delay("/close")
	c.click(".task button")
	c.count(`.task button[aria-busy="true"]`, 1)
	c.eval(`document.querySelectorAll(".task button")[1].focus()`)
	c.press(kb.Enter)
	release()
	c.see(".summary", "104 open")
	if keys := c.link.keys(); len(keys) != 1 {
		c.t.Errorf("%d writes were sent, want 1", len(keys))
	}
}

func pagesLostAnswers(c *consoleTab) {
	c.open("default/tokens?q=lost")
	mend := c.link.loseAnswers("POST /api/v2/tokens")
	c.click("#new-token")
	c.press("lost" + kb.Enter)
	c.see("dialog .problem", "may have been made")
	c.count("tbody tr", 1)
	mend()
	c.press(kb.Escape)

	// retried submits the dialog, loses the first answers, and waits until it has closed.
	retried := func(request string) {
		mend := c.link.loseAnswers(request)
		c.click("#submit")
		c.see("dialog .waiting", "Trying again")
		mend()
		c.count("#submit", 0)
		c.excuse("502")
	}
	c.click("tbody button")
	retried("DELETE /api/v2/tokens")
	c.see("#toast", "lost is revoked")
	c.excuse("404")

	c.open("default/module?name=keep")
	c.click("#deploy")
	c.chooseModule(wasmtest.Gate(wasmtest.Pass))
	retried("PUT /api/v2/default/modules")
	c.see("#tab-versions", "2 versions")

	c.open("default/person?name=n001")
	c.click("#erase")
	c.count("#confirm-name:focus", 1)
	c.press("n001")
	retried("DELETE /api/v2/default/subjects")
	c.see("dialog", "No memory in this store is about this person")
}

// pagesAnyMarkdown sets seeded mixtures of marks and words, and long runs of each mark. No word may be lost.
func pagesAnyMarkdown(c *consoleTab) {
	const script = `import("/assets/views/document-prose.js").then(({prose}) => {
		const marks = ["\n", "\n\n", "\r\n", " ", "\t", "    ", "# ", "#", "- ", "1. ", "[ ] ", "> ", "\x60", "*", "**", "_", "\\", "|", "|---|", "---", "===", "[", "![", "(", ")", "<"];
		const shown = text => prose({href: () => "#"}, text).article.textContent;
		let seed = 1;
		const below = n => (seed = seed * 48271 % 2147483647) % n;
		for (let round = 0; round < 5000; round++) {
			const text = Array.from({length: 30}, () => below(3) ? marks[below(marks.length)] : "word").join("");
			if (!text.includes("\x60\x60\x60") && shown(text).split("word").length !== text.split("word").length) return JSON.stringify(text);
		}
		return [...marks, "![a](", "[[", "[a](b \""].find(mark => !shown("word\n" + mark.repeat(100_000) + "x").includes("word")) ?? "";
	})`
	lost, err := chromedp.Run(c.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	check(c.t, err)
	if lost != "" {
		c.t.Errorf("a word is lost from %s", lost)
	}
}

func pagesOwnToken(c *consoleTab) {
	own := c.api("POST", "tokens", map[string]any{"stores": []string{store}, "role": "admin", "label": "mine"})["token"].(string)
	c.open("default/tokens?q=mine")
	c.click("#sign-out")
	c.signIn(own)
	c.click("tbody button")
	c.see("dialog", "will be signed out")
	c.click("#submit")
	c.see(".sign-in", "may have been revoked")
	c.excuse("401")
}
