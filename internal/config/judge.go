package config

import (
	"cmp"
	"errors"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/endpoint"
)

// Judge says who decides whether a new fact replaces an old one.
type Judge struct {
	Kind string
	// Model is the local judge's base, by name or folder. "" is the default, and NoJudgeModel leaves the rules alone to judge.
	Model string
	// Fast and Strong have no Model if there is no LLM, which another kind of judge allows. Strong has Fast's value in each field that was not set,
	// but its base URL only with the same provider, and its key only at the same origin.
	Fast, Strong chat.Options
}

// hostedLLMs are the providers' own endpoints, which need a key.
var hostedLLMs = map[string]struct{ owner, baseURL string }{
	chat.OpenAI:    {"OpenAI", openAIBaseURL},
	chat.Anthropic: {"Anthropic", "https://api.anthropic.com"},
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
	if cmp.Or(r.own("LLM_MODEL").value, r.own("LLM_BASE_URL").value, r.own("LLM_STRONG_MODEL").value,
		r.own("LLM_PROVIDER").value, r.own("LLM_STRONG_PROVIDER").value) != "" {
		j.Kind = JudgeLLM
	}
	j.Kind = parse(r, r.own("JUDGE"), j.Kind, oneOf(JudgeLocal, JudgeLLM, JudgeNone))
	// Whoever turns the embedder off expects no download.
	if j.Kind != JudgeLocal || j.Model == "" && embedder.Kind == EmbedderNone {
		j.Model = NoJudgeModel
	}
	if j.Kind != JudgeLLM {
		// Faulty settings then leave no LLM and stop nothing, as 0.1.0 ignored them.
		lenient := &reader{getenv: r.getenv}
		if fast, strong := readTiers(lenient); fast.Model != "" && len(lenient.errs) == 0 {
			j.Fast, j.Strong = fast, strong
		}
		return j
	}
	if r.own("LLM_MODEL").value == "" {
		r.fail("MEMWEIR_LLM_MODEL", "must name the chat model that is to judge; without one, set MEMWEIR_JUDGE=local")
		return j
	}
	j.Fast, j.Strong = readTiers(r)
	return j
}

func readTiers(r *reader) (fast, strong chat.Options) {
	fast = readLLM(r, "LLM_", chat.Options{Timeout: 30 * time.Second})
	return fast, readLLM(r, "LLM_STRONG_", fast)
}

// readLLM reads one tier. The fast tier's fallback has only a time-out.
func readLLM(r *reader, prefix string, fallback chat.Options) chat.Options {
	provider, model, baseURL, wait := r.own(prefix+"PROVIDER"), r.own(prefix+"MODEL"), r.own(prefix+"BASE_URL"), r.own(prefix+"TIMEOUT")
	keyName := "MEMWEIR_" + prefix + "API_KEY"
	key, keyGiven := r.secret(keyName)
	o := chat.Options{
		Provider: parse(r, provider, cmp.Or(fallback.Provider, chat.OpenAI), oneOf(chat.OpenAI, chat.Anthropic)),
		Model:    cmp.Or(model.value, fallback.Model),
		APIKey:   key,
		Timeout:  parse(r, wait, fallback.Timeout, timeout),
		Settings: endpoint.Settings{BaseURL: baseURL.name, Model: model.name, Key: keyName}, TimeoutSetting: wait.name,
	}
	if o.Provider == fallback.Provider && baseURL.value == "" {
		o.BaseURL, o.Settings.BaseURL = fallback.BaseURL, fallback.Settings.BaseURL
		if model.value == "" {
			o.Settings.Model = fallback.Settings.Model
		}
		if !keyGiven {
			o.APIKey, o.Settings.Key = fallback.APIKey, fallback.Settings.Key
		}
		return o
	}
	hosted := hostedLLMs[o.Provider]
	o.BaseURL = parse(r, baseURL, hosted.baseURL, httpURL)
	if !keyGiven && fallback.APIKey != "" && sameOrigin(o.BaseURL, fallback.BaseURL) {
		o.APIKey, o.Settings.Key = fallback.APIKey, fallback.Settings.Key
	}
	if model.value == "" && baseURL.value == "" {
		r.fail(model.name, "must name a model of %s, since the fast tier has another provider", hosted.owner)
	}
	if !keyGiven && o.APIKey == "" && cmp.Or(baseURL.value, hosted.baseURL) == hosted.baseURL {
		r.fail(keyName, "must be set for %s; for another endpoint set %s", hosted.owner, baseURL.name)
	}
	return o
}

func timeout(text string) (time.Duration, error) {
	d, err := dates.Duration(text)
	if err != nil || d <= 0 {
		return 0, errors.New("must be a duration above zero, with its unit, such as 30s")
	}
	return d, nil
}
