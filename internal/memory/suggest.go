package memory

import (
	"strings"
	"unicode"
)

// announcedTypes are the types that a text's first word stands for.
var announcedTypes = map[string]string{
	"todo": TypeTodo, "task": TypeTodo,
	"bug": TypeIssue, "issue": TypeIssue, "fix": TypeIssue, "error": TypeIssue,
	"note": "note", "tip": "note", "info": "note",
	"idea": "idea", "feature": "idea", "enhancement": "idea",
	"question": "question",
}

// SuggestedType returns the type that the text's first word announces, as "TODO: ..." does, or "".
func SuggestedType(text string) string {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":>(!,", r) }); end >= 0 {
		text = text[:end]
	}
	return announcedTypes[strings.ToLower(text)]
}
