package extract

import (
	"encoding/json"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
)

// A voice is the kind of speaker that a role names.
type voice int

const (
	person voice = iota
	assistant
	program // instructions, tool output and recalled text, which the model never sees
)

// voices has the roles that are not a person's. An application may call its people anything.
var voices = map[string]voice{
	"assistant": assistant, "ai": assistant, "model": assistant, "bot": assistant, "chatbot": assistant, "agent": assistant, "gpt": assistant,
	"system": program, "developer": program, "tool": program, "tool_result": program, "tool_call": program, "function": program,
	"ipython": program, "observation": program, "memory": program, "context": program,
}

func voiceOf(m *memory.Memory) voice { return voices[strings.ToLower(strings.TrimSpace(m.Role()))] }

// ownText returns what a person or an assistant wrote in a turn, without what programs put there. It is "" if that is nothing.
func ownText(m *memory.Memory) string {
	if !m.IsTurn() || voiceOf(m) == program {
		return ""
	}
	text := strings.TrimSpace(withoutInserts(m.AfterToolText()))
	if memory.Blank(text) {
		return ""
	}
	return text
}

func hasInserts(m *memory.Memory) bool { return withoutInserts(m.AfterToolText()) != m.AfterToolText() }

func withoutInserts(text string) string {
	return withoutResults(recalledList().ReplaceAllString(withoutBlocks(text), ""))
}

var (
	// blockStart opens what memory products and agents' harnesses put into a message.
	blockStart = lazy.Regexp(`(?i)<([\w-]*(?:memor(?:y|ies)|memweir|mem0|recall|context|instructions)[\w-]*|system(?:[_-][\w-]+)?|` +
		`(?:tool|function)[_-][\w-]+|facts|entities|episodes|user_(?:summary|profile)|think(?:ing)?)(?:\s[^<>]*)?>`)
	// recalledList is a heading such as "Relevant memories:" with its list, or the line before memweir's own block.
	recalledList = lazy.Regexp(`(?im)^[ \t#*\[]*(?:(?:here are|the|some|your|user(?:'s)?|relevant|related|recalled|retrieved|stored|saved|past|previous|existing|known|long-term) )*` +
		`(?:memor(?:y|ies)(?: context)?|(?:known|relevant|recalled|retrieved) facts)(?: (?:about|of|from|for) [^\n:]{1,60})?[ \t:*\]\r]*\n` +
		`(?:\s*(?:[-*•#\[]|\d+[.)])[^\n]*\n?)+|^[^\n]* in memweir, your long-term memory\.[^\n]*`)
	jsonStart = lazy.Regexp(`(?m)^[ \t]*[\[{]`)
	// resultKey is in what memweir's tools and other products' searches return.
	resultKey = lazy.Regexp(`"(?:memory|memories|memory_ids?|preview|budget_used)"\s*:\s*["\[{\d]`)
)

// mostTries bounds the inserts that are looked for in one turn, since each try may read all of it.
const mostTries = 256

// withoutBlocks takes out each tagged block. One that is never closed runs to the end, if it starts a line.
func withoutBlocks(text string) string {
	var kept strings.Builder
	for range mostTries {
		at := blockStart().FindStringSubmatchIndex(text)
		if at == nil {
			return kept.String() + text
		}
		before, tag := text[:at[0]], text[at[0]:at[1]]
		_, after, closed := strings.Cut(text[at[1]:], "</"+text[at[2]:at[3]]+">")
		kept.WriteString(before)
		switch indent := strings.TrimRight(kept.String(), " \t"); {
		case strings.HasSuffix(tag, "/>"):
			text = text[at[1]:]
		case closed:
			text = after
		case indent == "" || strings.HasSuffix(indent, "\n"):
			return indent
		default:
			kept.WriteString(tag)
			text = text[at[1]:]
		}
	}
	return kept.String() // What has so many tags is not a person's own.
}

// withoutResults takes out JSON that starts a line and holds memories.
func withoutResults(text string) string {
	var kept strings.Builder
	for range mostTries {
		at := jsonStart().FindStringIndex(text)
		if at == nil {
			break
		}
		var value json.RawMessage
		start, end := at[1]-1, at[1]
		if json.NewDecoder(strings.NewReader(text[start:])).Decode(&value) == nil {
			end = start + len(value)
		}
		if !resultKey().Match(value) {
			start = end
		}
		kept.WriteString(text[:start])
		text = text[end:]
	}
	return kept.String() + text
}
