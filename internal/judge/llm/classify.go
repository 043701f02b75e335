package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/model/chat"
)

// Judge has the fast tier classify the pairs, and the strong one verify each proposed
// replacement. It takes at most one time-out of each. The count of requests leaves out retries.
func (j *Judge) Judge(ctx context.Context, pairs []judge.Pair) (answers []judge.Answer, calls int) {
	answers = make([]judge.Answer, len(pairs))
	var asking sync.WaitGroup
	batches, fast := split(pairs), j.Fast.NewRound()
	for _, b := range batches {
		asking.Go(func() { copy(answers[b.start:], b.classify(ctx, fast)) })
	}
	asking.Wait()
	strong := j.Strong.NewRound()
	for i, pair := range pairs {
		if answers[i].Verdict == judge.Replaces {
			asking.Go(func() { answers[i] = verify(ctx, strong, pair) })
		}
	}
	asking.Wait()
	return answers, fast.Calls() + strong.Calls()
}

// A batch is the pairs of one fast request, where they are numbered from 1.
type batch struct {
	*prompt
	start  int // its first pair's place among all
	pairs  []judge.Pair
	labels map[string]string // by text
}

func split(pairs []judge.Pair) (batches []*batch) {
	var b *batch
	for i, pair := range pairs {
		if b == nil || b.full() {
			b = &batch{prompt: newPrompt(classifyTask), start: i, labels: map[string]string{}}
			batches = append(batches, b)
		}
		b.add(pair)
	}
	return batches
}

func (b *batch) add(pair judge.Pair) {
	b.pairs = append(b.pairs, pair)
	fmt.Fprintf(&b.questions, "pair %d: old %s, new %s", len(b.pairs), b.label(pair.Old), b.label(pair.New))
	if pair.Context != "" {
		b.questions.WriteString(", context " + b.label(pair.Context))
	}
	b.questions.WriteByte('\n')
}

// label adds the text to the prompt if it is not there yet.
func (b *batch) label(text string) string {
	if b.labels[text] == "" {
		b.labels[text] = fmt.Sprintf("T%d", len(b.labels)+1)
		b.block(b.labels[text], clip(text, clipBytes))
	}
	return b.labels[text]
}

func (b *batch) classify(ctx context.Context, fast *chat.Round) []judge.Answer {
	listed, unlisted := b.ask(ctx, fast)
	answers := make([]judge.Answer, len(b.pairs))
	for i, pair := range b.pairs {
		answer, ok := listed[int64(i+1)]
		if !ok {
			answer = unlisted
		}
		answers[i] = b.guardDuplicate(answer, pair.Old, pair.New)
	}
	return answers
}

// ask returns the answers by pair number, and the answer for the other pairs. The model
// lists only what it finds, as 500 verdicts would take it minutes to write.
func (b *batch) ask(ctx context.Context, fast *chat.Round) (listed map[int64]judge.Answer, unlisted judge.Answer) {
	var reply struct{ Pairs []json.RawMessage }
	if err := ask(ctx, fast, b.prompt, &reply); err != nil {
		return nil, failed(err)
	}
	if reply.Pairs == nil {
		return nil, failed(errUnreadable)
	}
	listed, unlisted = map[int64]judge.Answer{}, judge.Answer{Verdict: judge.Unrelated, Reason: "the model finds that both can be true"}
	for _, entry := range reply.Pairs {
		number, answer, ok := readEntry(entry)
		if earlier, repeated := listed[number]; !ok || number > int64(len(b.pairs)) {
			unlisted = failed(errors.New("a part of the model's answer is unreadable, or names no pair"))
		} else if repeated && earlier.Verdict != answer.Verdict {
			listed[number] = failed(errAmbiguous)
		} else if !repeated {
			listed[number] = answer
		}
	}
	return listed, unlisted
}

func readEntry(raw json.RawMessage) (number int64, _ judge.Answer, ok bool) {
	var entry struct {
		Pair json.RawMessage
		opinion
	}
	err := json.Unmarshal(raw, &entry)
	number, numbered := parseID(entry.Pair)
	answer, ok := entry.answer()
	return number, answer, err == nil && numbered && ok
}
