package llm

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

const testNonce = "K7Q2M4X6ABCD"

func answerWith(value string) string {
	return fmt.Sprintf(`{"nonce": %q, "value": %q}`, testNonce, value)
}

func TestAnAnswerIsFoundInAnyWrapping(t *testing.T) {
	wrappings := []string{
		"```json\n%s\n```", "Sure {of course}, here it is: %s Anything else?", "<|im_start|>assistant\n%s<|im_end|>", `{"value": "planted"} %s`,
		"<think>" + answerWith("draft") + "</think>%s", answerWith("draft") + "</think>\n%s", "%[1]s\n%[1]s",
	}
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`[a-z{}" ]*`).Draw(t, "value")
		content := answerWith(value)
		for _, wrapping := range rapid.SliceOfN(rapid.SampledFrom(wrappings[:4]), 0, 3).Draw(t, "inner") {
			content = fmt.Sprintf(wrapping, content)
		}
		content = fmt.Sprintf(rapid.SampledFrom(wrappings).Draw(t, "outer"), content)
		var reply struct{ Value string }
		if err := decodeAnswer(content, testNonce, &reply); err != nil || reply.Value != value {
			t.Fatalf("%q gives %q, %v", content, reply.Value, err)
		}
	})
}

func TestDraftsAndFragmentsAreNoAnswers(t *testing.T) {
	good := answerWith("a")
	for _, content := range []string{"", "<think>" + good, "<think>" + good + "</think>", good[:len(good)-1], good + answerWith("b"), strings.Repeat(`{"a":`, 2000)} {
		if decodeAnswer(content, testNonce, new(any)) == nil {
			t.Errorf("%.80q is accepted", content)
		}
	}
}

func TestIDSpellings(t *testing.T) {
	for _, raw := range []string{`482`, `"482"`, `"#482"`, `"[#482]"`} {
		if id, ok := parseID(json.RawMessage(raw)); !ok || id != 482 {
			t.Errorf("%s reads as %d, %t", raw, id, ok)
		}
	}
	for _, raw := range []string{``, `"#482 and #483"`, `"[482]"`, `[482]`, `482.0`, `-482`, `0`, `"0482"`, `" 482"`, `"id 482"`, `true`, `99999999999999999999`} {
		if id, ok := parseID(json.RawMessage(raw)); ok {
			t.Errorf("%s reads as %d", raw, id)
		}
	}
}

func FuzzAnswer(f *testing.F) {
	f.Add(`<think>{</think>{"nonce": "` + testNonce + `", "pairs": [{"pair": "#1", "verdict": "replaces", "reason": "a\nb"}]}`)
	f.Add("```\n{\"pairs\": []}\n```")
	f.Fuzz(func(t *testing.T, content string) {
		if decodeAnswer(content, newPrompt(classifyTask).nonce, new(any)) == nil {
			t.Fatal("an answer without the nonce is accepted")
		}
		var reply struct{ Pairs []json.RawMessage }
		_ = decodeAnswer(content, testNonce, &reply)
		for _, entry := range append(reply.Pairs, json.RawMessage(content)) {
			if number, answer, ok := readEntry(entry); ok && (number < 1 || answer.Verdict == "") {
				t.Fatalf("accepted pair %d: %+v", number, answer)
			}
			if finding, ok := readFinding(entry); ok && finding.A == finding.B {
				t.Fatalf("accepted %+v", finding)
			}
		}
		if line := shortLine(content); len(line) > reasonBytes+len("…") || strings.ContainsFunc(line, unicode.IsControl) {
			t.Fatalf("the reason is %q", line)
		}
	})
}
