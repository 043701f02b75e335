package transfer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// A codexLine has its item in the payload or, in the oldest transcripts, is the item.
type codexLine struct {
	codexItem
	Timestamp chatTime   `json:"timestamp"`
	Payload   *codexItem `json:"payload"`
}

type codexItem struct {
	Type    string     `json:"type"`
	Role    string     `json:"role"`
	Message string     `json:"message"`
	Content blocks     `json:"content"`
	Item    *codexItem `json:"item"`

	// These are of a session.
	ID         string          `json:"id"`
	ForkedFrom string          `json:"forked_from_id"`
	Dir        string          `json:"cwd"`
	Source     json.RawMessage `json:"source"`
}

// A codexForm is one of the ways in which Codex writes a message. A transcript may have each message in several.
type codexForm int

const (
	noMessage codexForm = iota
	responseItem
	messageEvent
	completedItem
)

var codexRoles = map[string]string{"user_message": "user", "agent_message": "assistant", "UserMessage": "user", "AgentMessage": "assistant"}

func (l *codexLine) item() *codexItem { return cmp.Or(l.Payload, &l.codexItem) }

func (l *codexLine) message() (form codexForm, role string, content blocks) {
	switch item := l.item(); {
	case item.Type == "message":
		return responseItem, item.Role, item.Content
	case l.Type != "event_msg":
	case codexRoles[item.Type] != "":
		return messageEvent, codexRoles[item.Type], blocks{{Text: item.Message}}
	case item.Type == "item_completed" && item.Item != nil && codexRoles[item.Item.Type] != "":
		return completedItem, codexRoles[item.Item.Type], item.Item.Content
	}
	return noMessage, "", nil
}

// A codexReader follows a transcript's sessions.
type codexReader struct {
	*converter
	inEvents map[string]bool // the roles whose response items only repeat an event
	at       time.Time
	codexSession
}

type codexSession struct {
	thread, dir string
	// root is the session that this one was first forked from, or itself. Its messages, which have no ids, are numbered after it.
	root       string
	said       int
	isSubagent bool

	last      Message
	lastForms []codexForm
}

func readCodex(c *converter, text func() io.Reader) error {
	r := &codexReader{converter: c, inEvents: map[string]bool{}}
	err := eachRecord(text, func(string) {}, func(_ int, line *codexLine) {
		if form, role, _ := line.message(); form > responseItem {
			r.inEvents[role] = true
		}
	})
	if err != nil {
		return err
	}
	return eachRecord(text, c.count, r.add)
}

func (r *codexReader) add(number int, line *codexLine) {
	r.at = line.Timestamp.or(r.at)
	form, role, content := line.message()
	switch item := line.item(); {
	case line.Type == "session_meta", number == 1 && line.Type == "":
		r.begin(item)
	case form == noMessage:
		r.count(codexNote(item.Type))
	case !isSpeaker(role):
		r.count(leftOutSystem)
	case form == responseItem && r.inEvents[role]:
		for _, b := range content {
			if role == "user" {
				r.withoutInjected(b.Text) // only to count it
			}
		}
	case r.isSubagent:
		r.count(leftOutSubagent)
	case role == "user":
		r.addMessage(form, role, r.textOf(content, r.withoutInjected))
	default:
		r.addMessage(form, role, r.textOf(content, nil))
	}
}

// begin takes a session's header. A fork has those of its ancestors after its own.
func (r *codexReader) begin(header *codexItem) {
	if header.ID == r.thread {
		return
	}
	if r.thread == "" || r.said > 0 && header.ID != r.root {
		r.codexSession = codexSession{thread: header.ID, dir: header.Dir, isSubagent: strings.Contains(string(header.Source), `"subagent"`)}
	}
	r.root = cmp.Or(header.ForkedFrom, header.ID, r.root)
}

func (r *codexReader) addMessage(form codexForm, role, text string) {
	if role == r.last.Role && strings.TrimSpace(text) == strings.TrimSpace(r.last.Text) && !slices.Contains(r.lastForms, form) {
		r.lastForms = append(r.lastForms, form)
		return
	}
	r.thread = cmp.Or(r.thread, "codex@"+r.at.Format(time.RFC3339Nano))
	m := Message{Source: Codex, Thread: r.thread, Dir: r.dir, ID: fmt.Sprintf("%.150s:%d", cmp.Or(r.root, r.thread), r.said+1), Role: role, At: r.at, Text: text}
	if r.say(m) {
		r.said, r.last, r.lastForms = r.said+1, m, []codexForm{form}
	}
}

func codexNote(typ string) string {
	switch {
	case strings.Contains(typ, "reasoning"):
		return leftOutThinking
	case strings.Contains(typ, "_call"):
		return leftOutTool
	}
	return leftOutOther
}
