package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/prompt"
)

const compactOutput = "compact"

// A text is a tool's answer in compact output, which is sent as it is.
type text string

const settleConflicts = "Settle a conflict with memory_resolve: memory_id, other_id, and keep new, old or both."

// asLines returns memories with remarks about them.
func asLines(lines []prompt.Line, remarks ...string) text {
	return text(prompt.Write(lines, prompt.Size{}, remarks...).Text)
}

// asLines keeps the line breaks of memories that are shown whole.
func (l layout) asLines(lines []prompt.Line, remarks ...string) text {
	if l.previewChars > 0 || len(lines) == 0 {
		return asLines(lines, remarks...)
	}
	rows := api.Each(lines, prompt.Line.Whole)
	if remark := prompt.Inline(strings.Join(remarks, " ")); remark != "" {
		rows = append(rows, remark)
	}
	return text(prompt.Marked(rows...))
}

// inLines reports whether memories are to be lines. A call that chooses fields gets them, as JSON.
func (s Session) inLines(l layout) bool { return s.compact && len(l.fields) == 0 && !l.withHistory }

// line returns a memory as the layout cuts it.
func (l layout) line(m api.Memory, rivals []api.Rival) prompt.Line {
	line := prompt.LineOf(m, rivals)
	line.Chars = l.previewChars
	return line
}

// previewed has a line show a preview that an operation has made, in place of the whole text.
func previewed(line prompt.Line, preview string) prompt.Line {
	if preview != "" && preview != line.Text {
		line.Preview = preview
	}
	return line
}

// rivalLines adds the other sides of conflicts that have no line yet, and says how to settle them.
func rivalLines(lines []prompt.Line, memories []api.ListedMemory) (_ []prompt.Line, advice string) {
	for _, m := range memories {
		for _, rival := range m.Conflicts[:min(len(m.Conflicts), prompt.NamedRivals)] {
			if advice = settleConflicts; !slices.ContainsFunc(lines, func(l prompt.Line) bool { return l.ID == rival.ID }) {
				line := prompt.Line{ID: rival.ID, Text: rival.Content, Chars: usualPreviewChars, Project: string(m.Project), Subjects: m.Subjects}
				lines = append(lines, line.With(fmt.Sprintf("conflicts with #%d", m.ID)))
			}
		}
	}
	return lines, advice
}

func foundLines(found api.Found, l layout) text {
	var lines []prompt.Line
	for _, hit := range found.Results {
		turns := func(side string, turns []api.Memory) []prompt.Line {
			return api.Each(turns, func(m api.Memory) prompt.Line { return l.line(m, nil).With(fmt.Sprintf("%s #%d", side, hit.ID)) })
		}
		line := previewed(l.line(hit.Memory, hit.Conflicts), hit.Preview)
		if !hit.Relevant && found.AnyRelevant() {
			line = line.With(prompt.WeakMatch)
		}
		lines = slices.Concat(lines, turns("before", hit.Before), []prompt.Line{line}, turns("after", hit.After))
	}
	lines, advice := rivalLines(lines, api.Each(found.Results, func(hit api.Hit) api.ListedMemory { return hit.ListedMemory }))
	return l.asLines(lines, found.Verdict(), found.Hint, advice)
}

func pageLines(page api.Page, l layout) text {
	lines := api.Each(page.Memories, func(m api.ListedMemory) prompt.Line { return l.line(m.Memory, m.Conflicts) })
	count := fmt.Sprintf("%d of %d.", len(lines), page.Total)
	if page.NextCursor != "" {
		count += " For more, cursor: " + string(page.NextCursor)
	}
	lines, advice := rivalLines(lines, page.Memories)
	return l.asLines(lines, page.Note, count, advice)
}

// memoryLines shows one memory with its labels, and then its versions and what it is linked to.
func memoryLines(m api.LinkedMemory, l layout, versions []api.Memory, links []api.Relation) text {
	line := l.line(m.Memory, m.Conflicts)
	rows := []string{line.Whole()}
	if line.IsCut() {
		rows[0] = line.String()
	}
	labels := fieldsOf(m.Memory)
	for _, shown := range []string{"id", "content", "heading", "created_at", "state", "superseded_by", "stale_warning", "status"} {
		delete(labels, shown)
	}
	if encoded, err := memory.EncodeJSON(condensed(labels)); err == nil && len(encoded) > len("{}") {
		rows = append(rows, "  "+prompt.Inline(string(encoded)))
	}
	for _, version := range versions {
		if version.ID != m.ID {
			rows = append(rows, l.line(version, nil).With("another version").String())
		}
	}
	rows = append(rows, api.Each(relationLines(links), prompt.Line.String)...)
	if len(m.Conflicts) > 0 {
		rows = append(rows, settleConflicts)
	}
	return text(prompt.Marked(rows...))
}

func relationLines(links []api.Relation) []prompt.Line {
	return api.Each(links, func(r api.Relation) prompt.Line {
		return layout{previewChars: compactPreviewChars}.line(r.Other, nil).With(fmt.Sprintf("#%d %s #%d", r.From, r.Type, r.To))
	})
}

// absorbedLines says what became of each fact, without the facts, which the caller has just sent.
func absorbedLines(reply api.Absorbed) text {
	var rows, advice []string
	side := func(s api.Side, note string) string {
		return "  " + prompt.Line{ID: s.ID, Text: s.Content, Chars: usualPreviewChars}.With(note).String()
	}
	for i, d := range reply.Decisions {
		rows = append(rows, fmt.Sprintf("Fact %d: %s", i+1, prompt.Inline(outcome(d))))
		for _, pair := range d.Conflicts {
			other, note := pair.Old, "conflicts with it, and is older"
			if other.ID == int64(d.MemoryID) {
				other, note = pair.New, "conflicts with it, and is newer"
			}
			rows, advice = append(rows, side(other, note)), append(advice, settleConflicts)
		}
		for _, near := range d.Near {
			rows, advice = append(rows, side(near, "near")), append(advice, settleNear)
		}
	}
	if slices.Sort(advice); reply.DryRun {
		advice = []string{"A dry run: nothing is stored."}
	}
	if len(rows) > len(reply.Decisions) { // Some are stored text.
		rows = []string{prompt.Marked(rows...)}
	}
	return text(strings.Join(append(rows, slices.Compact(advice)...), "\n"))
}

func outcome(d api.FactDecision) string {
	parts := []string{string(d.Action)}
	add := func(when bool, format string, values ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, values...))
		}
	}
	if d.MemoryID != 0 && d.Stored {
		parts[0] = fmt.Sprintf("stored as #%d", d.MemoryID)
	}
	add(d.MemoryID != 0 && !d.Stored, "memory #%d", d.MemoryID)
	add(d.Project != "", "in %s", d.Project)
	for _, old := range d.Supersedes {
		add(!strings.HasPrefix(d.Reason, fmt.Sprintf("supersedes #%d:", old)), "supersedes #%d", old)
	}
	add(d.SupersededBy != 0, "superseded by #%d", d.SupersededBy)
	add(d.RelatedTo != 0, "related to #%d", d.RelatedTo)
	add(d.Action != api.ActionCreated && d.Reason != "", "%s", d.Reason)
	add(d.Provisional, "not yet judged")
	add(d.Lifetime != nil, "its expiry changed")
	add(len(d.Redacted) > 0, "redacted: %s", strings.Join(d.Redacted, ", "))
	add(len(d.Warnings) > 0, "warning: %s", strings.Join(d.Warnings, "; "))
	return strings.Join(parts, "; ")
}

// A written is a memory in the answer to a write: whole in JSON, and the start of its line in compact output.
type written api.ListedMemory

func showWhole(m api.LinkedMemory) written { return written{m.Memory, m.Conflicts} }

func (w written) MarshalJSON() ([]byte, error) {
	return memory.EncodeJSON(layout{}.show(w.Memory, w.Conflicts))
}

func (w written) line() string {
	line := layout{previewChars: compactPreviewChars}.line(w.Memory, w.Conflicts)
	if w.Project != "" {
		line = line.With("in " + string(w.Project))
	}
	return line.String()
}

// condensed returns an answer that stays JSON in compact output, with each written memory as a line, and without empty fields.
func condensed(value any) any {
	switch value := value.(type) {
	case written:
		return value.line()
	case []written:
		return api.Each(value, written.line)
	case []object:
		return api.Each(value, func(o object) any { return condensed(o) })
	case object:
		kept := object{}
		for name, field := range value {
			field = condensed(field)
			if encoded, _ := memory.EncodeJSON(field); !slices.Contains([]string{"null", "[]", "{}", `""`}, string(encoded)) {
				kept[name] = field
			}
		}
		return kept
	}
	return value
}
