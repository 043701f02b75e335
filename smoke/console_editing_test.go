package smoke

import (
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/chromedp/kb"
)

// submit fills in the open dialog's fields, given as names and values, and sends it.
func (c *consoleTab) submit(fields ...string) {
	c.t.Helper()
	c.count("dialog[open]", 1)
	for i := 0; i < len(fields); i += 2 {
		c.choose("dialog [name="+fields[i]+"]", fields[i+1])
	}
	c.eval(`document.getElementById("submit").focus()`)
	c.press(kb.Enter)
	c.idle()
}

func consoleEditing(c *consoleTab) {
	c.open("other/search")
	c.press("a")
	c.inEachLook("add")
	c.submit("content", "Ana takes her coffee black", "project", "Not a name", "tags", "drinks, habits", "subject", "ana")
	c.see("dialog .problem", "project")
	c.excuse("400")
	c.submit("project", "office")
	c.see("#toast", "Added #4")
	c.choose("[name=subject]", "ana")
	c.count("#results li", 1)
	c.choose("[name=author]", "nobody")
	c.see(".empty", "Nothing matches")

	c.open("other/memory/4")
	c.click("#retag")
	c.api("PATCH", "other/memories/4", map[string]any{"tags": []string{"drinks", "habits", "theirs"}})
	c.click("dialog [value=habits]")
	c.submit("tags", "coffee")
	c.see(".lead .labels", "drinkstheirscoffee")
	c.click("#move")
	c.submit("project", "kitchen")
	c.see(".lead .project", "kitchen")
	c.press("e")
	c.submit("content", "Ana takes her coffee with milk")
	c.see("h1", "Memory #5")
	for _, text := range []string{"Projectoffice → kitchen", "Tagsdrinks, habits, theirs → drinks, theirs, coffee", "with milk", "added#4 from console"} {
		c.see(".split", text)
	}
	c.inEachLook("history")
}

func consoleRestore(c *consoleTab) {
	c.open("other/memory/4")
	c.doubleClick("#restore")
	c.see("main .notice", "#5, which had replaced it, is live too")
	c.wantState("other", 4, "active")
	c.click("#settle")
	c.photograph("settle")
	c.submit()
	c.wantState("other", 5, "superseded")
	c.count("main .notice", 0)
}

func consoleSelection(c *consoleTab) {
	first, second := c.create("other", "The door code changes monthly"), c.create("other", "The door code is changed each month")
	c.open("other/search")
	c.press("jxjx")
	c.see(".summary", "2 selected")
	c.inEachLook("selection")
	c.click("#merge-selected")
	c.photograph("merge")
	c.submit("content", "The door code changes every month")
	c.see("#results li", "changes every month")
	c.wantState("other", first, "superseded")
	c.wantState("other", second, "superseded")

	c.click("#select-page")
	c.api("POST", "other/memories/1/purge", nil)
	c.click("#delete-selected")
	c.submit()
	c.see("#toast", "Deleted 4 memories. 1 memory was left. #1: Memory 1 was purged")
	c.excuse("409")
	c.see(".empty", "No active memories")
	c.click("#undo-delete")
	c.count("#results li", 4)
}

func consoleDiffs(c *consoleTab) {
	var words []string
	for i := range 6000 {
		words = append(words, fmt.Sprint("w", i))
	}
	long := strings.Join(words, " ")
	for _, test := range []struct{ before, after, removed, added string }{
		{"東京の本社は月曜日に開いています", "東京の本社は火曜日に開いています", "月曜日", "火曜日"},
		{long, strings.NewReplacer(" w90 ", " first ", " w5900 ", " second ").Replace(long), "w90,w5900", "first,second"},
		{"one two", "one  two", "one ", "one  "},
		{"a b c", "x a c y", "b", "x,y"},
	} {
		id := c.create("other", test.before)
		c.api("PATCH", fmt.Sprint("other/memories/", id), map[string]any{"content": test.after})
		c.open(fmt.Sprint("other/memory/", id))
		for tag, want := range map[string]string{"del": test.removed, "ins": test.added} {
			if got := c.eval(`[...document.querySelectorAll(".diff ` + tag + `")].map(e => e.textContent)`); got != want {
				c.t.Errorf("%s has %.80q, want %q", tag, got, want)
			}
		}
		c.await(`document.querySelector(".diff").offsetHeight < 400`)
		c.photograph(fmt.Sprint("diff-", id))
	}

	// The last minute of the day before yesterday is less than 48 hours ago.
	year, month, day := time.Now().Date()
	then := time.Date(year, month, day-2, 23, 59, 0, 0, time.Local).Format(time.RFC3339)
	c.eval(fmt.Sprintf(`import("/assets/ui/format.js").then(format => window.said = format.ago(%q).textContent)`, then))
	c.await(`window.said === "2 days ago"`)
}
