package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAnLLMBecomesTheJudgeAndItsStrongTierFallsBack(t *testing.T) {
	keyFile := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(keyFile, []byte("sk-1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	e := env{"MEMWEIR_LLM_MODEL": "small", "MEMWEIR_LLM_API_KEY_FILE": keyFile}
	fast := LLM{"small", openAIBaseURL, "sk-1", 30 * time.Second}
	equal(t, Judge{JudgeLLM, NoJudgeModel, fast, fast}, load(t, e, Flags{}).Judge)
	e["MEMWEIR_LLM_STRONG_MODEL"], e["MEMWEIR_LLM_STRONG_TIMEOUT"] = "large", "2m"
	equal(t, Judge{JudgeLLM, NoJudgeModel, fast, LLM{"large", openAIBaseURL, "sk-1", 2 * time.Minute}}, load(t, e, Flags{}).Judge)
	for kind, model := range map[string]string{JudgeLocal: "", JudgeNone: NoJudgeModel} {
		e["MEMWEIR_JUDGE"] = kind
		equal(t, Judge{Kind: kind, Model: model}, load(t, e, Flags{}).Judge)
	}
}

func TestWithoutAnEmbedderTheJudgeHasAModelOnlyIfOneIsNamed(t *testing.T) {
	e := env{"MEMWEIR_EMBEDDER": "none"}
	equal(t, NoJudgeModel, load(t, e, Flags{}).Judge.Model)
	e["MEMWEIR_JUDGE_MODEL"] = "/models/judge"
	equal(t, "/models/judge", load(t, e, Flags{}).Judge.Model)
}

func TestBadJudgeSettings(t *testing.T) {
	for want, e := range map[string]env{
		"MEMWEIR_JUDGE: must be local, llm or none": {"MEMWEIR_JUDGE": "gpt"},
		"MEMWEIR_LLM_MODEL: must name":              {"MEMWEIR_JUDGE": "llm"},
		"MEMWEIR_LLM_MODEL: must":                   {"MEMWEIR_LLM_STRONG_MODEL": "m"},
		"MEMWEIR_LLM_API_KEY: must be set":          {"MEMWEIR_LLM_MODEL": "m"},
		"MEMWEIR_LLM_BASE_URL: must be an http":     {"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_BASE_URL": "sk-secret"},
		"MEMWEIR_LLM_TIMEOUT: must be a duration":   {"MEMWEIR_LLM_MODEL": "m", "MEMWEIR_LLM_API_KEY": "k", "MEMWEIR_LLM_TIMEOUT": "0s"},
	} {
		if _, err := Load(e.get, Flags{}); err == nil || !strings.HasPrefix(err.Error(), want) || strings.ContainsAny(err.Error(), "\n") || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%v gave %v, want only %q", e, err, want)
		}
	}
}
