package transfer

import (
	"cmp"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

type claudeAIConversation struct {
	UUID     string            `json:"uuid"`
	Name     string            `json:"name"`
	Created  chatTime          `json:"created_at"`
	Leaf     string            `json:"current_leaf_message_uuid"`
	Messages []claudeAIMessage `json:"chat_messages"`
}

type claudeAIMessage struct {
	UUID        string     `json:"uuid"`
	Parent      string     `json:"parent_message_uuid"`
	Sender      string     `json:"sender"`
	Text        string     `json:"text"`
	Content     blocks     `json:"content"`
	Created     chatTime   `json:"created_at"`
	Attachments []struct{} `json:"attachments"`
	Files       []struct{} `json:"files"`
}

var claudeAIRoles = map[string]string{"human": "user", "user": "user", "assistant": "assistant"}

func readClaudeAI(c *converter, chat *claudeAIConversation) {
	if len(chat.Messages) == 0 {
		c.count(leftOutOther)
		return
	}
	thread, at, current := cmp.Or(chat.UUID, unnamedThread(chat.Created, chat.Messages[0].UUID, chat.Name)), chat.Created.Time, chat.branch()
	for i, m := range chat.Messages {
		switch at = m.Created.or(at); {
		case claudeAIRoles[m.Sender] == "":
			c.count(leftOutSystem)
		case current != nil && !current[m.UUID]:
			c.count(leftOutBranch)
		default:
			c.say(Message{Source: ClaudeAI, Thread: thread, Title: chat.Name, ID: orNumber(m.UUID, i+1), Role: claudeAIRoles[m.Sender], At: at, Text: c.textOf(m.blocks(), nil)})
		}
	}
}

// branch returns the messages that lead to the last one, or nil unless each names a parent and only the first's is missing.
func (chat *claudeAIConversation) branch() map[string]bool {
	parents, current := map[string]string{}, map[string]bool{}
	for _, m := range chat.Messages {
		parents[m.UUID] = m.Parent
	}
	for _, m := range chat.Messages[1:] {
		if _, exists := parents[m.Parent]; m.Parent == "" || !exists && m.Parent != chat.Messages[0].Parent {
			return nil
		}
	}
	leaf := chat.Leaf
	if _, exists := parents[leaf]; !exists {
		leaf = chat.Messages[len(chat.Messages)-1].UUID
	}
	for _, key := range branchTo(leaf, func(key string) (string, bool) { parent, exists := parents[key]; return parent, exists }) {
		current[key] = true
	}
	return current
}

// blocks prefers the content, since the text may have the thinking in it too.
func (m claudeAIMessage) blocks() blocks {
	content := m.Content
	if !slices.ContainsFunc(content, func(b block) bool { return !memory.Blank(b.Text) || !b.isText() && m.Sender == "assistant" }) {
		content = append(content, block{Text: m.Text})
	}
	for range max(len(m.Attachments), len(m.Files)) { // an attachment is also listed as a file
		content = append(content, block{Type: "file"})
	}
	return content
}
