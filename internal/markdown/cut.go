package markdown

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

var taskMark = lazy.Regexp(`^\[[ xX]\]\s`)

// cut makes fragments of blocks that follow each other. Each starts with the outer lead-in.
func (r *reader) cut(blocks []block, outer leadIn, kind Kind) {
	lead := outer
	for len(blocks) > 0 {
		b, used := blocks[0], 1
		switch b.kind {
		case headingBlock:
			r.enter(b)
		case textBlock, codeBlock:
			var whole passage
			if whole, used = gather(blocks, codeBlock); used == 1 && len(blocks) > 1 && introduces(b, blocks[1]) {
				lead, blocks = r.extend(lead, b.passage, kind), blocks[1:]
				continue
			}
			if len(lead) == 0 && isBareLabel(whole) {
				r.count(leftOutScraps)
			} else {
				r.emit(lead, whole, kind)
			}
			if used == 1 && len(blocks) > 1 && mayForbid(b, blocks[1]) {
				lead, blocks = lead.with(b.passage), blocks[1:]
				continue
			}
		case listBlock:
			for _, item := range b.children {
				r.cutItem(item, lead, kind)
			}
		case tableBlock:
			for _, row := range b.children {
				r.emit(lead, row.passage, Claim)
			}
		case quoteBlock:
			if b.text != "" {
				lead = r.extend(lead, b.passage, kind)
			}
			r.cut(b.children, lead, kind)
		}
		lead, blocks = outer, blocks[used:]
	}
}

// cutItem keeps an item's own paragraphs and code together. Its first paragraph leads in to whatever else it holds.
func (r *reader) cutItem(item block, lead leadIn, kind Kind) {
	first := item.children[0]
	switch {
	case r.underRisks() && boldStart().MatchString(first.text):
		kind = Risk
	case item.numbered || taskMark().MatchString(first.text):
		kind = PlanItem
	}
	if first.kind != textBlock {
		r.cut(item.children, lead, kind)
		return
	}
	own, used := gather(item.children, textBlock, codeBlock)
	rest := item.children[used:]
	switch {
	case len(rest) == 0:
		r.emit(lead, own, kind)
	case used == 1:
		r.cut(rest, r.extend(lead, own, kind), kind)
	default:
		r.emit(lead, own, kind)
		lead = lead.with(first.passage)
		if last := item.children[used-1]; introduces(last, rest[0]) {
			lead = lead.with(last.passage)
		}
		r.cut(rest, lead, kind)
	}
}

// gather joins the first block with those of these kinds that follow it, as far as they fit one fragment.
func gather(blocks []block, kinds ...blockKind) (whole passage, used int) {
	const mostBlocks = 20
	for whole, used = blocks[0].passage, 1; used < min(len(blocks), mostBlocks); used++ {
		next := blocks[used]
		if !slices.Contains(kinds, next.kind) || len(whole.text)+len(next.text) > maxBodyBytes-2 {
			break
		}
		whole = whole.then("\n\n", next.passage)
	}
	return whole, used
}

// emit adds the fragment for a passage, or several if it is too long for one.
func (r *reader) emit(lead leadIn, own passage, kind Kind) {
	if own.mostlyLinks && kind == Prose {
		kind = Reference
	}
	if own.hasCode && len(own.text) > maxBodyBytes {
		r.count("Code blocks too long for one memory, which are split")
	}
	parts := slices.DeleteFunc(split(own.text, own.hasCode || kind == Claim), memory.Blank)
	for _, text := range parts {
		part := own
		if part.text = text; len(parts) > 1 {
			part.tags, part.wikiLinks, part.urls = inlineTagsIn(text), wikiLinksIn(text), bareURL().FindAllString(text, -1)
		}
		whole := lead.before(part, kind == Claim || strings.HasPrefix(text, "```"))
		f := Fragment{Kind: kind, Text: whole.text, Line: own.spans[0].First, Spans: whole.spans,
			Tags: ownTags(whole.tags), WikiLinks: distinct(whole.wikiLinks), URLs: distinct(whole.urls)}
		r.place(&f)
		r.note.Fragments = append(r.note.Fragments, f)
	}
}
