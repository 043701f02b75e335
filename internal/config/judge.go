package config

import (
	"cmp"
	"errors"
	"net/url"
	"time"

	"github.com/memweir/memweir/internal/dates"
)

// Judge says who decides whether a new fact replaces an old one.
type Judge struct {
	Kind string
	// Model is the local judge's base, by name or folder. "" is the default, and NoJudgeModel leaves the rules alone to judge.
	Model string
	// Fast and Strong are read only for JudgeLLM. Strong has Fast's value in each field that was not set,
	// but its key only at the same origin.
	Fast, Strong LLM
}

// An LLM is a chat model at an OpenAI-compatible endpoint.
type LLM struct {
	Model, BaseURL, APIKey string
	Timeout                time.Duration
}

// The kinds of judge.
const (
	JudgeLocal = "local"
	JudgeLLM   = "llm"
	JudgeNone  = "none"
)

// NoJudgeModel is the value of MEMWEIR_JUDGE_MODEL that turns the model off.
const NoJudgeModel = "none"

func readJudge(r *reader, embedder Embedder) Judge {
	j := Judge{Kind: JudgeLocal, Model: r.own("JUDGE_MODEL").value}
	// Half of an LLM's settings count too, so that they are reported rather than ignored.
	if cmp.Or(r.own("LLM_MODEL").value, r.own("LLM_BASE_URL").value, r.own("LLM_STRONG_MODEL").value) != "" {
		j.Kind = JudgeLLM
	}
	j.Kind = parse(r, r.own("JUDGE"), j.Kind, oneOf(JudgeLocal, JudgeLLM, JudgeNone))
	// Whoever turns the embedder off expects no download.
	if j.Kind != JudgeLocal || j.Model == "" && embedder.Kind == EmbedderNone {
		j.Model = NoJudgeModel
	}
	if j.Kind != JudgeLLM {
		return j
	}
	if r.own("LLM_MODEL").value == "" {
		r.fail("MEMWEIR_LLM_MODEL", "must name the chat model that is to judge; without one, set MEMWEIR_JUDGE=local")
		return j
	}
	j.Fast = readLLM(r, "LLM_", LLM{BaseURL: openAIBaseURL, Timeout: 30 * time.Second})
	j.Strong = readLLM(r, "LLM_STRONG_", j.Fast)
	return j
}

func readLLM(r *reader, prefix string, fallback LLM) LLM {
	baseURL := r.own(prefix + "BASE_URL")
	key, keyGiven := r.secret("MEMWEIR_" + prefix + "API_KEY")
	l := LLM{
		Model:   cmp.Or(r.own(prefix+"MODEL").value, fallback.Model),
		BaseURL: parse(r, baseURL, fallback.BaseURL, httpURL),
		APIKey:  key,
		Timeout: parse(r, r.own(prefix+"TIMEOUT"), fallback.Timeout, timeout),
	}
	if key == "" && sameOrigin(l.BaseURL, fallback.BaseURL) {
		l.APIKey = fallback.APIKey
	}
	inherited := fallback.Model != "" && baseURL.value == "" // and so already checked
	if !inherited && !keyGiven && l.APIKey == "" && cmp.Or(baseURL.value, fallback.BaseURL) == openAIBaseURL {
		r.fail("MEMWEIR_"+prefix+"API_KEY", "must be set for OpenAI; for another endpoint set %s", baseURL.name)
	}
	return l
}

func httpURL(text string) (string, error) {
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("must be an http or https URL, such as http://localhost:11434/v1")
	}
	return text, nil
}

func timeout(text string) (time.Duration, error) {
	d, err := dates.Duration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("must be a duration above zero, with its unit, such as 30s")
	}
	return d, nil
}
