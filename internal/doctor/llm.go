package doctor

import (
	"context"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/model/chat"
)

// llmProbe holds nothing from a store.
var llmProbe = chat.Request{
	System: "You answer in JSON.", User: `Answer with {"ok": true}.`,
	Schema: chat.Object(chat.Boolean.Named("ok")),
}

// checkLLMs asks any LLM that is set, whether or not it is the judge, and the strong tier only if that differs from the fast one.
func (r *Report) checkLLMs(ctx context.Context, judge config.Judge) {
	if judge.Fast.Model == "" {
		return
	}
	fast, strong := judge.Fast, judge.Strong
	checkLLM(ctx, r.check("llm", "fast"), fast, "MEMWEIR_LLM_")
	if strong.Provider != fast.Provider || strong.Model != fast.Model || strong.BaseURL != fast.BaseURL || strong.APIKey != fast.APIKey {
		checkLLM(ctx, r.check("llm", "strong"), strong, "MEMWEIR_LLM_STRONG_")
	}
}

func checkLLM(ctx context.Context, c check, o chat.Options, prefix string) {
	model, err := chat.New(o)
	if err == nil {
		_, err = model.NewRound().Ask(ctx, llmProbe)
	}
	switch {
	case err != nil:
		// Facts are still stored, and scripts rely on the exit status that 0.1.0 gave here.
		c.warn("check the endpoint, and that "+prefix+"PROVIDER, now "+o.Provider+", names its API", "%v", err)
	case model.RefusesSchema():
		c.ok("%s (%s) answers, without structured output", o.Model, o.Provider)
	default:
		c.ok("%s (%s) answers, and takes a JSON schema", o.Model, o.Provider)
	}
}
