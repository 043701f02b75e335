package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/chat"
)

// The bounds of an enrichment.
const (
	maxKeywords     = 10
	maxKeywordChars = 60
	maxContextChars = 300
	maxGivenTags    = 3
	// enrichBytes is how much of a text the model sees.
	enrichBytes = 8000
)

var errNoKeywords = errors.New("the model's answer has no usable keyword")

var enrichTask = task{
	instructions: `Describe the memory so that a search finds it. Write in the memory's own language, and add no fact that it lacks.
keywords: 3 to 8 words or short phrases that someone might search for, above all synonyms and broader terms that the text does not use.
context: one short sentence that says what the memory is about.
tags: up to 3 of the allowed tags, only those that clearly apply. The list may be empty.`,
	form:   `"keywords": ["...", ...], "context": "...", "tags": [TAG, ...]`,
	schema: chat.Object(nonceField, chat.Array(chat.String).Named("keywords"), chat.String.Named("context"), chat.Array(chat.String).Named("tags")),
}

// Enrich shows the model one text and the allowed tags, and nothing else. What it returns is bounded,
// each part on one line, and has been through redact. Its errors quote nothing.
func Enrich(ctx context.Context, model *chat.Model, text string, allowed []string, redact func(string) string) (memory.Enrichment, error) {
	p := newPrompt(enrichTask)
	p.block("MEMORY", clip(text, enrichBytes))
	if p.tainted { // it may be asking for a tag that a module goes by
		allowed = nil
	}
	fmt.Fprintf(&p.questions, "Allowed tags: %q\n", allowed)
	var reply struct {
		Keywords, Tags []string
		Context        string
	}
	if err := ask(ctx, model.NewRound(), p, &reply); err != nil {
		return memory.Enrichment{}, err
	}
	found := memory.Enrichment{
		Keywords: usableKeywords(reply.Keywords, redact), Tags: amongAllowed(reply.Tags, allowed),
		Context: fmt.Sprintf("%.*s", maxContextChars, redact(oneLine(reply.Context))),
	}
	if len(found.Keywords) == 0 {
		return memory.Enrichment{}, errNoKeywords
	}
	return found, nil
}

// usableKeywords leaves out repeats, and those that are too long, hold a secret, or have no letter or digit.
func usableKeywords(given []string, redact func(string) string) (keywords []string) {
	for _, keyword := range given {
		keyword = oneLine(keyword)
		repeat := slices.ContainsFunc(keywords, func(earlier string) bool { return strings.EqualFold(earlier, keyword) })
		worded := strings.ContainsFunc(keyword, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
		if len(keywords) < maxKeywords && !repeat && worded && utf8.RuneCountInString(keyword) <= maxKeywordChars && redact(keyword) == keyword {
			keywords = append(keywords, keyword)
		}
	}
	return keywords
}

// amongAllowed spells each tag as the list does.
func amongAllowed(given, allowed []string) (tags []string) {
	for _, tag := range given {
		i := slices.IndexFunc(allowed, func(entry string) bool { return strings.EqualFold(entry, strings.TrimSpace(tag)) })
		if i >= 0 && len(tags) < maxGivenTags && !slices.Contains(tags, allowed[i]) {
			tags = append(tags, allowed[i])
		}
	}
	return tags
}

func oneLine(text string) string { return strings.Join(strings.Fields(withoutControls(text)), " ") }

// withoutControls keeps line breaks and tabs.
func withoutControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text)
}
