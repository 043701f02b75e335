package transfer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// The formats that hold conversations. Each is also the source of its turns.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
	ChatGPT    = "chatgpt"
	ClaudeAI   = "claude-ai"

	mixedChats = "conversations" // a folder or zip with several of them
)

// The notes that count what the readers leave out.
const (
	leftOutSystem   = "System, hidden and meta messages, which are left out"
	leftOutTool     = "Tool calls and results, which are left out"
	leftOutThinking = "Passages of thinking, which are left out"
	leftOutInjected = "Injected texts, such as reminders, instructions and command output, which are left out"
	leftOutSubagent = "Messages of subagents, which are left out"
	leftOutBranch   = "Messages on abandoned branches, which are left out"
	leftOutMedia    = "Images, files and other parts that are no text, which are left out"
	leftOutEmpty    = "Messages without text, which are left out"
	leftOutOther    = "Records that are no messages, which are left out"
	leftOutBroken   = "Lines that are not whole JSON, as the last of a running session may be, which are left out"
	leftOutLong     = "Lines over 16 MB, which are left out"
)

const (
	maxNameBytes  = 200 // of a thread or a message
	maxTitleBytes = 300
	maxPathBytes  = 1000
)

// A Message is what a person or an assistant said in a past conversation. Its text may be of any length.
type Message struct {
	Source string    `json:"source"`
	Thread string    `json:"thread"`
	Title  string    `json:"title,omitempty"`
	Dir    string    `json:"cwd,omitempty"` // where a coding agent worked
	ID     string    `json:"id"`
	Role   string    `json:"role"`
	At     time.Time `json:"at,omitzero"`
	Text   string    `json:"text"`
}

// DirProject returns the project that is named like the agent's working directory, or "".
func (m Message) DirProject() string { return projectName(m.Dir) }

// CopiedOnResume reports whether a message of that source keeps that id when its session is resumed or forked into another.
func CopiedOnResume(source, id string) bool {
	return source == Codex || source == ClaudeCode && isGlobalID(id)
}

// isGlobalID tells an id such as a UUID from one that may recur in other conversations.
func isGlobalID(id string) bool { return len(id) >= 32 }

// Messages reads a file of conversations from its start. An error ends it.
func (f *File) Messages() iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		for decoder := json.NewDecoder(f.spool.text()); ; {
			var m Message
			err := decoder.Decode(&m)
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil || !m.valid() { // a client has converted it
				yield(m, memory.Invalid("file", "its converted messages are cut short or malformed"))
				return
			}
			if !yield(m, nil) {
				return
			}
		}
	}
}

func (m Message) valid() bool {
	return slices.Contains([]string{ClaudeCode, Codex, ChatGPT, ClaudeAI}, m.Source) && isSpeaker(m.Role) && !memory.Blank(m.Text) &&
		m.Thread != "" && m.ID != "" && max(len(m.Thread), len(m.ID)) <= maxNameBytes && len(m.Title) <= maxTitleBytes && len(m.Dir) <= maxPathBytes
}

func isSpeaker(role string) bool { return role == "user" || role == "assistant" }

// say writes a message, and reports whether it had any text.
func (c *converter) say(m Message) bool {
	if m.Text = strings.Trim(m.Text, "\r\n"); memory.Blank(m.Text) {
		return false
	}
	if strings.ContainsRune(m.Text, utf8.RuneError) {
		c.count("Messages with characters that are not UTF-8, which became U+FFFD")
	}
	if m.At.IsZero() {
		c.count("Messages without a time, which get that of the import")
	}
	m.Thread, m.ID = memory.Clip(m.Thread, maxNameBytes), memory.Clip(m.ID, maxNameBytes)
	m.Title, m.Dir = withinBytes(m.Title, maxTitleBytes), withinBytes(m.Dir, maxPathBytes)
	c.out.write(m)
	return true
}

// withinBytes drops whole words from the end, since a secret that is cut in two would not be redacted.
func withinBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := memory.Clip(text, limit)
	if end := strings.LastIndexByte(head, ' '); end > 0 {
		return head[:end]
	}
	return head
}

// A chatReader converts one file.
type chatReader struct {
	name string
	read func(c *converter, text func() io.Reader) error
}

func (r *chatReader) format(text func() io.Reader) *format {
	return &format{r.name, func(c *converter) error {
		c.header.Conversations = true
		return r.read(c, text)
	}}
}

// memoryFields mark a record or an envelope of the formats that hold memories.
var memoryFields = slices.Concat([]string{"content", "memory", "text", "format", "entities", "observations", "exportedat"}, listNames)

func marksMemories(field string) bool { return slices.Contains(memoryFields, fields.Fold(field)) }

// recognizeChat returns nil unless the text is a transcript or an export of conversations.
func recognizeChat(text func() io.Reader) *chatReader {
	if export := recognizeExport(text()); export != nil {
		return export
	}
	const mostLines = 200
	number := 0
	for v, err := range transcriptValues(text) {
		if number++; err != nil || number > mostLines {
			break
		}
		var line map[string]json.RawMessage
		var typ string
		if json.Unmarshal(v.raw, &line) != nil {
			continue
		}
		_ = json.Unmarshal(line["type"], &typ) // it may be missing
		has := func(field string) bool { return line[field] != nil }
		switch {
		case typ == "queue-operation" && has("operation") && has("sessionId"), typ == "system" && has("subtype") && has("sessionId"):
			continue // these have a content
		case typ == "message" && has("role") && strings.Contains(string(line["content"]), `"input_text"`) && strings.HasPrefix(string(line["content"]), "["):
			return &chatReader{Codex, readCodex}
		}
		for field := range line {
			if marksMemories(field) {
				return nil
			}
		}
		switch {
		case has("payload") && slices.Contains([]string{"session_meta", "event_msg", "response_item"}, typ):
			return &chatReader{Codex, readCodex}
		case isSpeaker(typ) && has("message"), typ != "" && (has("sessionId") || has("leafUuid")), typ == "file-history-snapshot":
			return &chatReader{ClaudeCode, readClaudeCode}
		}
	}
	return nil
}

// transcriptValues yields a transcript's records, which a tool such as jq may have laid out on several lines.
func transcriptValues(text func() io.Reader) iter.Seq2[value, error] {
	if multiline, _ := detectLayout(text); multiline { // what is no text has no valid line
		return multilineValues(text)
	}
	return lineValues(text())
}

// eachRecord decodes a transcript's records, and tells unread of the others.
func eachRecord[T any](text func() io.Reader, unread func(note string), visit func(number int, record *T)) error {
	number := 0
	for v, err := range transcriptValues(text) {
		if err != nil {
			return err
		}
		number++
		switch record := new(T); {
		case v.err != nil:
			unread(leftOutLong)
		case unlessMistyped(json.Unmarshal(v.raw, record)) != nil:
			unread(leftOutBroken)
		default:
			visit(number, record)
		}
	}
	return nil
}

// unlessMistyped lets a field of an unexpected type count as missing: none of these formats is a stable interface.
func unlessMistyped(err error) error {
	if errors.As(err, new(*json.UnmarshalTypeError)) {
		return nil
	}
	return err
}

// A chatTime is an ISO time or Unix seconds. Anything else leaves it zero.
type chatTime struct{ time.Time }

func (t *chatTime) UnmarshalJSON(data []byte) error {
	t.Time = fields.Parse(fmt.Appendf(nil, `{"at":%s}`, data)).Time("at")
	return nil
}

// or returns the time, or else the fallback.
func (t chatTime) or(fallback time.Time) time.Time {
	if t.IsZero() || t.Unix() == 0 {
		return fallback
	}
	return t.Time
}

// A block is a part of a message's content.
type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// blocks are a message's content. A string counts as a block of text.
type blocks []block

func (b *blocks) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return unlessMistyped(json.Unmarshal(data, (*[]block)(b)))
	}
	*b = make(blocks, 1)
	return (*b)[0].UnmarshalJSON(data)
}

func (b *block) UnmarshalJSON(data []byte) error {
	type plain block
	if data[0] == '"' {
		return json.Unmarshal(data, &b.Text)
	}
	return unlessMistyped(json.Unmarshal(data, (*plain)(b)))
}

func (b block) isText() bool {
	return slices.Contains([]string{"", "text", "Text", "input_text", "output_text"}, b.Type)
}

// textOf joins the texts, each through clean unless that is nil, and counts the other blocks.
func (c *converter) textOf(content blocks, clean func(string) string) string {
	var texts []string
	hadAny := false
	for _, b := range content {
		hadAny = hadAny || !b.isText() || !memory.Blank(b.Text)
		switch {
		case strings.Contains(b.Type, "tool"):
			c.count(leftOutTool)
		case strings.Contains(b.Type, "thinking"):
			c.count(leftOutThinking)
		case !b.isText():
			c.count(leftOutMedia)
		case clean != nil:
			texts = append(texts, clean(b.Text))
		default:
			texts = append(texts, b.Text)
		}
	}
	if !hadAny {
		c.count(leftOutEmpty)
	}
	return strings.Join(slices.DeleteFunc(texts, memory.Blank), "\n")
}

// orNumber returns the id, or else one made of the message's place.
func orNumber(id string, number int) string { return cmp.Or(id, fmt.Sprint("#", number)) }
