package service

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// A message is one of a request's. Its Turn lacks the thread and the position, and the time if none was given.
type message struct {
	memory.Turn
	Text string `json:"content"` // "" if it has none
}

// parseMessages reads a history as model APIs and their SDKs write it, so it ignores the fields that it does not know.
func parseMessages(raw json.RawMessage) ([]message, error) {
	var entries []any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&entries) != nil {
		return nil, memory.Invalid("messages", "must be an array of objects, each with role and content")
	}
	if len(entries) > api.MaxMessages {
		return nil, memory.Invalid("messages", "must have at most %d entries, not %d", api.MaxMessages, len(entries))
	}
	messages := make([]message, len(entries))
	for i, entry := range entries {
		var err error
		if messages[i], err = parseMessage(fmt.Sprintf("messages[%d]", i), entry); err != nil {
			return nil, err
		}
	}
	return messages, nil
}

func parseMessage(path string, entry any) (m message, err error) {
	fields, isObject := entry.(map[string]any)
	if !isObject {
		return m, memory.Invalid(path, "must be an object with role and content")
	}
	if number, isNumber := fields["id"].(json.Number); isNumber {
		fields["id"] = number.String()
	}
	if _, isNumber := fields["at"].(json.Number); isNumber {
		return m, memory.Invalid(path+".at", "must be an ISO date or time, such as 2027-03-01T12:00:00Z, and not a number")
	}
	switch { // OpenAI's APIs have these texts beside content.
	case fields["type"] == "function_call_output":
		fields["role"], fields["content"] = "tool", fields["output"]
	case fields["content"] == nil:
		fields["content"], _ = fields["refusal"].(string)
	}
	var at string
	for _, f := range []struct {
		name  string
		into  *string
		chars int
	}{{"role", &m.Role, memory.MaxRoleChars}, {"name", &m.Name, memory.MaxSpeakerChars}, {"id", &m.MessageID, api.MaxMessageIDChars}, {"at", &at, 2 * len(time.RFC3339Nano)}} {
		var isText bool
		if *f.into, isText = fields[f.name].(string); !isText && fields[f.name] != nil {
			return m, memory.Invalid(path+"."+f.name, "must be a string")
		}
		if err := memory.CheckText(path+"."+f.name, *f.into, 0, f.chars); err != nil {
			return m, err
		}
	}
	if m.At = memory.ParseTime(at); at != "" && m.At.IsZero() {
		return m, memory.Invalid(path+".at", "must be a date or time, such as 2027-03-01 or 2027-03-01T12:00:00Z")
	}
	texts, err := textsOf(path+".content", fields["content"])
	if m.Text = strings.Join(texts, "\n"); memory.Blank(m.Text) {
		m.Text = ""
	}
	switch isItem := fields["type"] != nil && m.Text == ""; { // as the Responses API has a tool call or reasoning
	case err != nil:
		return m, err
	case memory.Blank(m.Role) && !isItem:
		return m, memory.Invalid(path+".role", "is required, such as user or assistant")
	}
	m.noteToolResults(fields["content"])
	return m, memory.CheckText(path+".content", m.Text, 0, memory.MaxContentChars)
}

// noteToolResults tells a tool's text from the sender's: Anthropic's API has results at the start of a user's message.
func (m *message) noteToolResults(content any) {
	parts, isList := content.([]any)
	if !isList {
		parts = []any{content}
	}
	for i, part := range slices.Backward(parts) {
		if fields, _ := part.(map[string]any); fields["type"] != "tool_result" || m.Text == "" {
			continue
		}
		texts, _ := textsOf("", parts[:i+1]) // they have been read once
		m.ToolBytes = len(strings.Join(texts, "\n"))
		isOwn := func(part any) bool {
			fields, _ := part.(map[string]any)
			texts, _ := textsOf("", part)
			return fields["type"] != "tool_result" && len(texts) > 0
		}
		if !slices.ContainsFunc(parts, isOwn) {
			m.Role, m.ToolBytes = "tool", 0
		}
		return
	}
}

// textsOf returns the texts of a message's content. Images, files, tool calls and reasoning have none.
func textsOf(path string, content any) (texts []string, _ error) {
	switch content := content.(type) {
	case nil:
		return nil, nil
	case string:
		return slices.DeleteFunc([]string{content}, func(text string) bool { return text == "" }), nil
	case map[string]any:
		return textsOfPart(path, content)
	case []any:
		for i, part := range content {
			if _, nested := part.([]any); nested {
				return nil, memory.Invalid(fmt.Sprintf("%s[%d]", path, i), "must be a part, not a list")
			}
			more, err := textsOf(fmt.Sprintf("%.100s[%d]", path, i), part)
			if err != nil {
				return nil, err
			}
			texts = append(texts, more...)
		}
		return texts, nil
	}
	return nil, memory.Invalid(path, `must be text, or a list of parts such as {"type": "text", "text": "Hello"}`)
}

func textsOfPart(path string, part map[string]any) ([]string, error) {
	field := "text"
	switch part["type"] {
	case "text", "input_text", "output_text":
	case "refusal":
		field = "refusal"
	case "tool_result":
		return textsOf(path+".content", part["content"])
	case nil:
		if part[field] == nil {
			return nil, nil
		}
	default:
		return nil, nil
	}
	if _, isText := part[field].(string); !isText {
		return nil, memory.Invalid(path+"."+field, "must be a string")
	}
	return textsOf(path, part[field])
}
