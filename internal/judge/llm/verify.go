package llm

import (
	"context"
	"strings"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model/chat"
)

const unverified = "the replacement is not verified: "

// verify shows the pair whole and alone, so that no other memory can sway the answer.
func verify(ctx context.Context, strong *chat.Round, pair judge.Pair) judge.Answer {
	p := newPrompt(verifyTask)
	p.block("OLD", pair.Old)
	p.block("NEW", pair.New)
	if pair.Context != "" {
		p.block("CONTEXT", pair.Context)
	}
	if p.tainted {
		return flagged(unverified + "a text addresses the judge or imitates its delimiters")
	}
	var reply verification
	if err := ask(ctx, strong, p, &reply); err != nil {
		return flagged(unverified + "the strong tier failed: " + err.Error())
	}
	return reply.answer()
}

type verification struct {
	SameProject   any `json:"same_project"`
	SameEntity    any `json:"same_entity"`
	FullyObsolete any `json:"fully_obsolete"`
	Reason        string
}

func (v verification) answer() judge.Answer {
	var doubt string
	switch {
	case !isYes(v.SameProject):
		doubt = "it is the same project"
	case !isYes(v.SameEntity):
		doubt = "it is the same entity"
	case !isYes(v.FullyObsolete):
		doubt = "the whole old fact is obsolete"
	default:
		return judge.Answer{Verdict: judge.Replaces, Reason: shortLine(v.Reason)}
	}
	return flagged(unverified + "the strong tier does not confirm that " + doubt + " (" + shortLine(v.Reason) + ")")
}

func isYes(value any) bool {
	word, _ := value.(string)
	return value == true || strings.EqualFold(word, "yes") || strings.EqualFold(word, "true")
}
