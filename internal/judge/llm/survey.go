package llm

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/memweir/memweir/internal/judge"
)

// Survey makes one fast request. It finds conflicts and duplicates, never replacements.
func (j *Judge) Survey(ctx context.Context, memories []judge.Item) ([]judge.Finding, error) {
	if len(memories) < 2 {
		return nil, nil
	}
	p, texts := newPrompt(surveyTask), map[int64]string{}
	for _, m := range memories {
		texts[m.ID] = m.Text
		p.block(fmt.Sprintf("#%d", m.ID), clip(m.Text, clipBytes))
	}
	var reply struct{ Findings []json.RawMessage }
	if err := ask(ctx, j.Fast.NewRound(), p, &reply); err != nil {
		return nil, err
	}
	if reply.Findings == nil {
		return nil, errUnreadable
	}
	var findings []judge.Finding
	seen := map[[2]int64]bool{}
	for _, entry := range reply.Findings {
		f, ok := readFinding(entry)
		if ids := [2]int64{min(f.A, f.B), max(f.A, f.B)}; ok && texts[f.A] != "" && texts[f.B] != "" && !seen[ids] {
			f.Answer = p.guardDuplicate(f.Answer, texts[f.A], texts[f.B])
			findings, seen[ids] = append(findings, f), true
		}
	}
	return findings, nil
}

func readFinding(raw json.RawMessage) (_ judge.Finding, ok bool) {
	var entry struct {
		A, B json.RawMessage
		opinion
	}
	err := json.Unmarshal(raw, &entry)
	a, hasA := parseID(entry.A)
	b, hasB := parseID(entry.B)
	answer, ok := entry.answer()
	if answer.Verdict == judge.Replaces {
		answer.Verdict = judge.Conflicts
	}
	return judge.Finding{A: a, B: b, Answer: answer}, err == nil && hasA && hasB && a != b && ok && answer.Verdict != judge.Unrelated
}
