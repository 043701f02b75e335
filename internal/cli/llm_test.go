package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/chat/chattest"
)

// agreeing finds a replacement in every pair, and writes only the fields that the schema requires.
func agreeing(q chattest.Question) chattest.Reply {
	known := map[string]any{
		"nonce": regexp.MustCompile(`\b[A-Z2-7]{12}\b`).FindString(q.System), "ok": true,
		"pairs":  []any{map[string]any{"pair": 1, "verdict": "replaces", "reason": "it moved"}},
		"reason": "confirmed by " + q.Model, "same_project": true, "same_entity": true, "fully_obsolete": true,
	}
	var schema struct{ Required []string }
	_ = json.Unmarshal(q.Schema, &schema) // without one, the answer is empty
	answer := map[string]any{}
	for _, name := range schema.Required {
		answer[name] = known[name]
	}
	text, _ := json.Marshal(answer)
	return chattest.Reply{Text: string(text)}
}

// useTier points the settings that start with the prefix at a new endpoint, whose model is named after its provider.
func (m *machine) useTier(prefix, provider string, script func(chattest.Question) chattest.Reply) *chattest.Endpoint {
	e := chattest.Start(m.t, provider, script)
	maps.Copy(m.env, map[string]string{
		prefix + "PROVIDER": provider, prefix + "MODEL": provider + "-model", prefix + "BASE_URL": e.BaseURL, prefix + "API_KEY": chattest.Key,
	})
	return e
}

func TestEitherProviderServesEitherTier(t *testing.T) {
	for fast, strong := range map[string]string{chat.OpenAI: chat.Anthropic, chat.Anthropic: chat.OpenAI} {
		t.Run(fast, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, m *machine) {
				m.useRealModel()
				m.env["MEMWEIR_JUDGE"] = "llm"
				m.useTier("MEMWEIR_LLM_", fast, agreeing)
				m.useTier("MEMWEIR_LLM_STRONG_", strong, agreeing)
				m.ok("absorb", oldPort)
				m.ok("absorb", newPort)
				contains(t, m.ok("history", "1"), "#2 superseded #1", "confirmed by "+strong)
			})
		})
	}
}

func TestDoctorTriesEachLLMTier(t *testing.T) {
	for _, provider := range []string{chat.OpenAI, chat.Anthropic} {
		m := newMachine(t)
		m.env["MEMWEIR_JUDGE"] = "llm"
		fast := m.useTier("MEMWEIR_LLM_", provider, agreeing)
		contains(t, m.ok("doctor"), fmt.Sprintf("OK    llm fast: %[1]s-model (%[1]s) answers, and takes a JSON schema", provider))
		if asked := len(fast.Questions()); asked != 1 {
			t.Errorf("one model got %d requests", asked)
		}
		m.env["MEMWEIR_JUDGE"] = "none"
		contains(t, m.ok("doctor"), "OK    llm fast")
		m.env["MEMWEIR_JUDGE"] = "llm"

		strong := m.useTier("MEMWEIR_LLM_STRONG_", provider, func(q chattest.Question) chattest.Reply {
			if q.Schema != nil {
				return chattest.Reply{Status: http.StatusBadRequest}
			}
			return chattest.Reply{Text: "OK"}
		})
		contains(t, m.ok("doctor"), "OK    llm strong", "without structured output")

		delete(m.env, "MEMWEIR_LLM_STRONG_API_KEY")
		stdout := m.ok("doctor")
		contains(t, stdout, "OK    llm fast", "WARN  llm strong", "check the API key in MEMWEIR_LLM_STRONG_API_KEY")
		asked := strong.Questions()
		if header := fmt.Sprint(asked[len(asked)-1].Header); strings.Contains(header, chattest.Key) {
			t.Errorf("another host got the fast tier's key: %s", header)
		}

		m.env["MEMWEIR_LLM_STRONG_BASE_URL"] = strings.Replace(strong.BaseURL, "://", "://user:password@", 1)
		m.fails(exitUsage, "bad_config", "MEMWEIR_LLM_STRONG_BASE_URL", "doctor")
	}
}
