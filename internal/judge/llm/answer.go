package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/model/chat"
)

const reasonBytes = 120

var (
	errUnreadable = errors.New("the model's answer is not the JSON that was asked for")
	errAmbiguous  = errors.New("the model gave differing answers")
)

// decodeAnswer finds the one JSON object with the nonce, whatever surrounds it.
// Stored text cannot know the nonce, so no echo of it is an answer.
func decodeAnswer(content, nonce string, reply any) error {
	var answer []byte
	for _, object := range chat.Objects(content) {
		if !holdsNonce(object, nonce) {
			continue
		}
		if answer != nil && !bytes.Equal(answer, object) {
			return errAmbiguous
		}
		answer = object
	}
	if json.Unmarshal(answer, reply) != nil {
		return errUnreadable
	}
	return nil
}

func holdsNonce(object []byte, nonce string) bool {
	var head struct{ Nonce string }
	return json.Unmarshal(object, &head) == nil && head.Nonce == nonce
}

var idSpellings = lazy.Regexp(`^(?:([1-9]\d*)|"#?([1-9]\d*)"|"\[#([1-9]\d*)\]")$`)

// parseID reads 482, "482", "#482" and "[#482]", and guesses at nothing else.
func parseID(raw json.RawMessage) (id int64, ok bool) {
	match := idSpellings().FindSubmatch(raw)
	if match == nil {
		return 0, false
	}
	id, err := strconv.ParseInt(string(bytes.Join(match[1:], nil)), 10, 64)
	return id, err == nil
}

// An opinion is the model's word on one pair, not yet checked.
type opinion struct{ Verdict, Reason string }

func (o opinion) answer() (_ judge.Answer, ok bool) {
	switch verdict := judge.Verdict(strings.ToLower(strings.TrimSpace(o.Verdict))); verdict {
	case judge.Replaces, judge.Conflicts, judge.Duplicate, judge.Unrelated:
		return judge.Answer{Verdict: verdict, Reason: shortLine(o.Reason)}, true
	}
	return judge.Answer{}, false
}

// shortLine makes a model's reason fit for a record and a terminal.
func shortLine(reason string) string {
	words := strings.FieldsFunc(reason, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	if len(words) == 0 {
		return "the model gave no reason"
	}
	return clip(strings.Join(words, " "), reasonBytes)
}

func failed(err error) judge.Answer { return judge.Answer{Verdict: judge.Failed, Reason: err.Error()} }

func flagged(reason string) judge.Answer {
	return judge.Answer{Verdict: judge.Conflicts, Reason: reason}
}
