package llm

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/judge"
)

const (
	// maxAnswerBytes and maxObjects bound the search for the answer, which is quadratic.
	maxAnswerBytes = 256 << 10
	maxObjects     = 256
	reasonBytes    = 120
)

var (
	errUnreadable = errors.New("the model's answer is not the JSON that was asked for")
	errAmbiguous  = errors.New("the model gave differing answers")
)

// decodeAnswer finds the one JSON object with the nonce, whatever surrounds it.
// Stored text cannot know the nonce, so no echo of it is an answer.
func decodeAnswer(content, nonce string, reply any) error {
	rest := withoutThoughts(content)
	if len(rest) > maxAnswerBytes {
		return errUnreadable
	}
	var answer []byte
	for tries := 0; strings.Contains(rest, "{"); tries++ {
		if tries == maxObjects {
			return errUnreadable
		}
		var object []byte
		if object, rest = nextObject(rest); !holdsNonce(object, nonce) {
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

// withoutThoughts drops the model's drafts. A chat template may supply the opening tag, and a token limit may cut the closing one.
func withoutThoughts(content string) string {
	for _, tag := range []string{"think>", "thinking>"} {
		if end := strings.LastIndex(content, "</"+tag); end >= 0 {
			content = content[end:]
		}
		content, _, _ = strings.Cut(content, "<"+tag)
	}
	return content
}

// nextObject returns the object at the text's first brace, compacted, or nil if that starts none.
func nextObject(text string) (object []byte, rest string) {
	text = text[strings.IndexByte(text, '{'):]
	var raw json.RawMessage
	var compact bytes.Buffer
	if json.NewDecoder(strings.NewReader(text)).Decode(&raw) != nil || json.Compact(&compact, raw) != nil {
		return nil, text[1:]
	}
	return compact.Bytes(), text[len(raw):]
}

func holdsNonce(object []byte, nonce string) bool {
	var head struct{ Nonce string }
	return json.Unmarshal(object, &head) == nil && head.Nonce == nonce
}

var idSpellings = regexp.MustCompile(`^(?:([1-9]\d*)|"#?([1-9]\d*)"|"\[#([1-9]\d*)\]")$`)

// parseID reads 482, "482", "#482" and "[#482]", and guesses at nothing else.
func parseID(raw json.RawMessage) (id int64, ok bool) {
	match := idSpellings.FindSubmatch(raw)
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
