package activity

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/prompt"
)

// Handoff sums up a session's observations, which are oldest first. It leaves Session and Text to the caller.
func Handoff(observations []memory.Observation) api.Handoff {
	h := api.Handoff{Files: []string{}, Failures: []api.Failure{}, Todos: []string{}}
	settled, changed, todosSeen := map[string]bool{}, map[string]bool{}, false
	for _, o := range slices.Backward(observations) {
		switch o.Kind {
		case memory.KindPrompt:
			if h.LastPrompt = cmp.Or(h.LastPrompt, o.Text); isTask(o.Text) || !isTask(h.Goal) {
				h.Goal = o.Text
			}
			continue
		case memory.KindTodos:
			if !todosSeen && o.Text != memory.NoTodos {
				h.Todos = slices.DeleteFunc(api.Each(strings.Split(o.Text, "\n"), strings.TrimSpace), memory.Blank)
			}
			todosSeen = true
			continue
		case memory.KindFailure:
			if !settled[attempt(o.Text)] && !isProbe(o.Text) {
				h.Failures = append(h.Failures, api.Failure{Text: o.Text, Error: o.Error})
			}
		case memory.KindEdit:
			for _, file := range o.Files {
				if !changed[file] {
					h.Files, changed[file] = append(h.Files, file), true
				}
			}
		}
		settled[attempt(o.Text)] = true
	}
	if h.LastPrompt == h.Goal {
		h.LastPrompt = ""
	}
	return h
}

// isTask reports whether a prompt is longer than a greeting or a reply.
func isTask(prompt string) bool { return len(prompt) >= len("fix the bug") }

var (
	// display is what changes only how much of a command's output is shown.
	display = regexp.MustCompile(` (?:-vv?|-q|--verbose|--quiet|2>&1)\b| *\| *(?:head|tail)\b[^;&|]*$`)
	// probes are programs whose failure is an answer, such as that nothing matches.
	probes = strings.Fields(`grep rg ls find cat head tail stat test [ which diff cmp`)
)

// attempt is the same for two spellings of one command.
func attempt(text string) string {
	return strings.ReplaceAll(display.ReplaceAllString(text, ""), " ./", " ")
}

func isProbe(text string) bool {
	program, _, _ := strings.Cut(text, " ")
	return slices.Contains(probes, program) && !strings.ContainsAny(attempt(text), ";&|")
}

// A part is one heading of a hand-off's text, with as many of its items as fit.
type part struct {
	label, separator string
	items            []string
	shown            int
}

// Text returns the hand-off marked as data, and within the budget. The parts take turns to add an item, so that none crowds
// the others out, and each counts the items that it leaves out. It is "" if there is nothing to say.
func Text(h api.Handoff, tokens int) string {
	failures := api.Each(h.Failures, func(f api.Failure) string {
		if f.Error == "" {
			return f.Text
		}
		return memory.Excerpt(f.Text, memory.Span{}, itemChars/2) + " => " + f.Error
	})
	parts := slices.DeleteFunc([]*part{
		{label: "Goal: ", items: []string{h.Goal}},
		{label: "Failed, and not seen to pass since:\n- ", separator: "\n- ", items: failures},
		{label: "Open todos:\n- ", separator: "\n- ", items: h.Todos},
		{label: "Files changed: ", separator: ", ", items: h.Files},
		{label: "Last prompt: ", items: []string{h.LastPrompt}},
	}, func(p *part) bool { return len(p.items) == 0 || p.items[0] == "" })
	if len(parts) == 0 {
		return ""
	}
	title := fmt.Sprintf("Hand-off from session %s, last active %s UTC", prompt.Inline(fmt.Sprintf("%.12s", h.Session.ID)), h.Session.LastAt.UTC().Format(time.DateTime))
	chars := min(itemChars, tokens/2)
	for added := true; added; {
		added = false
		for _, p := range parts {
			if p.shown == len(p.items) {
				continue
			}
			if p.shown++; prompt.Tokens(write(title, parts, chars)) > tokens {
				p.shown--
			} else {
				added = true
			}
		}
	}
	if text := write(title, parts, chars); prompt.Tokens(text) <= tokens {
		return text
	}
	return ""
}

// itemChars is the most characters shown of one item.
const itemChars = 240

func write(title string, parts []*part, chars int) string {
	rows := []string{title}
	for _, p := range parts {
		items := api.Each(p.items[:p.shown], func(item string) string { return prompt.Inline(memory.Excerpt(item, memory.Span{}, chars)) })
		if left := len(p.items) - p.shown; left > 0 && p.separator != "" {
			items = append(items, fmt.Sprintf("(%d more)", left))
		}
		if len(items) > 0 {
			rows = append(rows, p.label+strings.Join(items, p.separator))
		}
	}
	return prompt.Marked(rows...)
}
