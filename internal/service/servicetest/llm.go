package servicetest

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/chat/chattest"
)

var shownMemory = regexp.MustCompile(`(?s)<(\w{12}) MEMORY[ \d]*>\n(.*?)\n</\w{12}>`)

// Answering scripts a model that enriches and merges. answer gets the memories' texts, and returns all fields but the nonce.
func Answering(answer func(texts []string) map[string]any) func(chattest.Question) chattest.Reply {
	return func(q chattest.Question) chattest.Reply {
		var nonce string
		var texts []string
		for _, match := range shownMemory.FindAllStringSubmatch(q.User, -1) {
			nonce, texts = match[1], append(texts, match[2])
		}
		fields := answer(texts)
		fields["nonce"] = nonce
		text, _ := json.Marshal(fields) // a test's own values
		return chattest.Reply{Text: string(text)}
	}
}

// Obliging is an answer that gives every memory the same enrichment, and merges any texts by joining them.
func Obliging(texts []string) map[string]any {
	return map[string]any{
		"keywords": []string{"disaster recovery"}, "context": "A rule for safekeeping.", "tags": []string{"ops"},
		"merge": true, "note": strings.Join(texts, ". "),
	}
}

// ScriptedLLM returns a model at a new endpoint of that provider.
func ScriptedLLM(t testing.TB, provider string, script func(chattest.Question) chattest.Reply) (*chat.Model, *chattest.Endpoint) {
	t.Helper()
	endpoint := chattest.Start(t, provider, script)
	model, err := chat.New(chat.Options{Provider: provider, Model: "scripted", BaseURL: endpoint.BaseURL, APIKey: chattest.Key, Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	return model, endpoint
}
