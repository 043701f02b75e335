package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/endpoint"
)

func TestAnLLMBecomesTheJudgeAndItsStrongTierFallsBack(t *testing.T) {
	keyFile := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(keyFile, []byte("sk-1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	e := env{"MEMWEIR_LLM_MODEL": "small", "MEMWEIR_LLM_API_KEY_FILE": keyFile}
	fast := chat.Options{
		Provider: chat.OpenAI, Model: "small", BaseURL: openAIBaseURL, APIKey: "sk-1", Timeout: 30 * time.Second, TimeoutSetting: "MEMWEIR_LLM_TIMEOUT",
		Settings: endpoint.Settings{BaseURL: "MEMWEIR_LLM_BASE_URL", Model: "MEMWEIR_LLM_MODEL", Key: "MEMWEIR_LLM_API_KEY"},
	}
	strong := fast
	strong.TimeoutSetting = "MEMWEIR_LLM_STRONG_TIMEOUT"
	equal(t, Judge{JudgeLLM, NoJudgeModel, fast, strong}, load(t, e, Flags{}).Judge)
	e["MEMWEIR_LLM_STRONG_MODEL"], e["MEMWEIR_LLM_STRONG_TIMEOUT"] = "large", "2m"
	strong.Model, strong.Timeout, strong.Settings.Model = "large", 2*time.Minute, "MEMWEIR_LLM_STRONG_MODEL"
	equal(t, Judge{JudgeLLM, NoJudgeModel, fast, strong}, load(t, e, Flags{}).Judge)
	for kind, model := range map[string]string{JudgeLocal: "", JudgeNone: NoJudgeModel} {
		e["MEMWEIR_JUDGE"] = kind
		equal(t, Judge{kind, model, fast, strong}, load(t, e, Flags{}).Judge)
		keyless := env{"MEMWEIR_JUDGE": kind, "MEMWEIR_LLM_MODEL": "small"}
		equal(t, Judge{Kind: kind, Model: model}, load(t, keyless, Flags{}).Judge)
	}
}

func TestTheStrongTiersProviderDecidesItsHostAndKey(t *testing.T) {
	const gateway = "https://gateway.example/v1"
	for _, c := range []struct {
		provider, baseURL, key string
		want                   [4]string
	}{
		{"", "", "", [4]string{chat.Anthropic, gateway, "fast", "MEMWEIR_LLM_API_KEY"}},
		{"Anthropic", "", "own", [4]string{chat.Anthropic, gateway, "own", "MEMWEIR_LLM_STRONG_API_KEY"}},
		{"openai", "", "own", [4]string{chat.OpenAI, openAIBaseURL, "own", "MEMWEIR_LLM_STRONG_API_KEY"}},
		{"openai", gateway, "", [4]string{chat.OpenAI, gateway, "fast", "MEMWEIR_LLM_API_KEY"}},
		{"", "https://other.example", "", [4]string{chat.Anthropic, "https://other.example", "", "MEMWEIR_LLM_STRONG_API_KEY"}},
	} {
		strong := load(t, env{
			"MEMWEIR_LLM_PROVIDER": "anthropic", "MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_BASE_URL": gateway, "MEMWEIR_LLM_API_KEY": "fast",
			"MEMWEIR_LLM_STRONG_PROVIDER": c.provider, "MEMWEIR_LLM_STRONG_MODEL": "n", "MEMWEIR_LLM_STRONG_BASE_URL": c.baseURL, "MEMWEIR_LLM_STRONG_API_KEY": c.key,
		}, Flags{}).Judge.Strong
		equal(t, c.want, [4]string{strong.Provider, strong.BaseURL, strong.APIKey, strong.Settings.Key})
	}
	e := env{"MEMWEIR_LLM_PROVIDER": "anthropic", "MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_API_KEY": "k"}
	equal(t, "https://api.anthropic.com", load(t, e, Flags{}).Judge.Strong.BaseURL)
}

func TestWithoutAnEmbedderTheJudgeHasAModelOnlyIfOneIsNamed(t *testing.T) {
	e := env{"MEMWEIR_EMBEDDER": "none"}
	equal(t, NoJudgeModel, load(t, e, Flags{}).Judge.Model)
	e["MEMWEIR_JUDGE_MODEL"] = "/models/judge"
	equal(t, "/models/judge", load(t, e, Flags{}).Judge.Model)
}

func TestBadJudgeSettings(t *testing.T) {
	for want, e := range map[string]env{
		"MEMWEIR_JUDGE: must be local, llm or none":         {"MEMWEIR_JUDGE": "gpt"},
		"MEMWEIR_LLM_MODEL: must name":                      {"MEMWEIR_JUDGE": "llm"},
		"MEMWEIR_LLM_MODEL: must":                           {"MEMWEIR_LLM_STRONG_MODEL": "m"},
		"MEMWEIR_LLM_MODEL: must name the":                  {"MEMWEIR_LLM_PROVIDER": "anthropic"},
		"MEMWEIR_LLM_PROVIDER: must be openai or anthropic": {"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_API_KEY": "k", "MEMWEIR_LLM_PROVIDER": "sk-secret"},
		"MEMWEIR_LLM_API_KEY: must be set for Anthropic":    {"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_PROVIDER": "anthropic"},
		"MEMWEIR_LLM_STRONG_API_KEY: must be set for Anthropic": {
			"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_API_KEY": "k", "MEMWEIR_LLM_STRONG_PROVIDER": "anthropic", "MEMWEIR_LLM_STRONG_MODEL": "n",
		},
		"MEMWEIR_LLM_STRONG_MODEL: must name a model of Anthropic": {
			"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_API_KEY": "k", "MEMWEIR_LLM_STRONG_PROVIDER": "anthropic", "MEMWEIR_LLM_STRONG_API_KEY": "l",
		},
		"MEMWEIR_LLM_API_KEY: must be set":        {"MEMWEIR_LLM_MODEL": "m"},
		"MEMWEIR_LLM_BASE_URL: must be an http":   {"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_BASE_URL": "sk-secret"},
		"MEMWEIR_LLM_TIMEOUT: must be a duration": {"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_API_KEY": "k", "MEMWEIR_LLM_TIMEOUT": "0s"},
	} {
		if _, err := Load(e.get, Flags{}); err == nil || !strings.HasPrefix(err.Error(), want) || strings.ContainsAny(err.Error(), "\n") || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%v gave %v, want only %q", e, err, want)
		}
	}
}
