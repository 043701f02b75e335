package transfer

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
)

type chatGPTConversation struct {
	ID             string                 `json:"id"`
	ConversationID string                 `json:"conversation_id"`
	Title          string                 `json:"title"`
	Created        chatTime               `json:"create_time"`
	Current        string                 `json:"current_node"`
	Mapping        map[string]chatGPTNode `json:"mapping"`
}

type chatGPTNode struct {
	Parent  string          `json:"parent"`
	Message *chatGPTMessage `json:"message"`
}

type chatGPTMessage struct {
	ID     string `json:"id"`
	Author struct {
		Role string `json:"role"`
	} `json:"author"`
	Recipient string   `json:"recipient"`
	Created   chatTime `json:"create_time"`
	Content   struct {
		Type  string `json:"content_type"`
		Text  string `json:"text"`
		Parts blocks `json:"parts"` // that of speech has its text
	} `json:"content"`
	Metadata struct {
		Hidden     bool `json:"is_visually_hidden_from_conversation"`
		UserSystem bool `json:"is_user_system_message"`
		Thinking   bool `json:"is_thinking_preamble_message"`
	} `json:"metadata"`
}

func readChatGPT(c *converter, chat *chatGPTConversation) {
	if len(chat.Mapping) == 0 {
		c.count(leftOutOther)
		return
	}
	branch := branchTo(chat.leaf(), func(key string) (string, bool) { node, exists := chat.Mapping[key]; return node.Parent, exists })
	thread, at := cmp.Or(chat.ConversationID, chat.ID), chat.Created.Time
	for i, key := range branch {
		m := chat.Mapping[key].Message
		if delete(chat.Mapping, key); m == nil {
			continue
		}
		id := orNumber(cmp.Or(m.ID, key), i)
		if at = m.Created.or(at); thread == "" {
			thread = unnamedThread(chat.Created, id, chat.Title)
		}
		if note := m.leftOut(); note != "" {
			c.count(note)
			continue
		}
		c.say(Message{Source: ChatGPT, Thread: thread, Title: chat.Title, ID: id, Role: m.Author.Role, At: at, Text: c.textOf(m.blocks(), withoutCitations)})
	}
	for _, node := range chat.Mapping {
		if node.Message != nil {
			c.count(leftOutBranch)
		}
	}
}

// leaf returns the node that the user last saw, or else the newest that has no child.
func (chat *chatGPTConversation) leaf() (leaf string) {
	if _, exists := chat.Mapping[chat.Current]; exists {
		return chat.Current
	}
	parents := map[string]bool{}
	for _, node := range chat.Mapping {
		parents[node.Parent] = true
	}
	var newest chatTime
	for _, key := range slices.Sorted(maps.Keys(chat.Mapping)) {
		if created := cmp.Or(chat.Mapping[key].Message, &chatGPTMessage{}).Created; !parents[key] && !created.Before(newest.Time) {
			leaf, newest = key, created
		}
	}
	return leaf
}

// leftOut returns the note that counts the message, or "" if it is a turn.
func (m *chatGPTMessage) leftOut() string {
	switch {
	case m.Author.Role == "tool", m.Recipient != "" && m.Recipient != "all":
		return leftOutTool
	case !isSpeaker(m.Author.Role), m.Metadata.Hidden, m.Metadata.UserSystem, strings.HasSuffix(m.Content.Type, "_editable_context"), m.Content.Type == "system_error":
		return leftOutSystem
	case m.Content.Type == "thoughts", m.Content.Type == "reasoning_recap", m.Metadata.Thinking:
		return leftOutThinking
	case m.Content.Type == "execution_output", strings.HasPrefix(m.Content.Type, "tether_"):
		return leftOutTool
	}
	return ""
}

func (m *chatGPTMessage) blocks() blocks {
	content := m.Content.Parts
	for i, part := range content {
		if part.Text == "" && m.Content.Type == "multimodal_text" {
			content[i].Type = "image"
		}
	}
	return append(content, block{Text: m.Content.Text})
}

// citation is a reference that ChatGPT's page draws, between characters of private use. That of an entity lists its type and name.
var citation = lazy.Regexp(`\x{e200}(\w*)\x{e202}?([^\x{e200}\x{e201}]*)\x{e201}`)

func withoutCitations(text string) string {
	if !strings.ContainsRune(text, '\ue200') {
		return text
	}
	return citation().ReplaceAllStringFunc(text, func(reference string) string {
		var entity []string
		if parts := citation().FindStringSubmatch(reference); parts[1] == "entity" && unlessMistyped(json.Unmarshal([]byte(parts[2]), &entity)) == nil && len(entity) > 1 {
			return entity[1]
		}
		return ""
	})
}
