package service

import (
	"errors"
	"testing"

	"github.com/memweir/memweir/internal/memory"
)

func FuzzParseMessages(f *testing.F) {
	f.Add(`[{"role":"user","name":"Ana","id":1,"at":"2026-03-01","content":[{"type":"tool_result","content":["a",{"text":"b"}]}]}]`)
	f.Add(`[{"type":["x"],"content":{"type":{}}},null]`)
	f.Fuzz(func(t *testing.T, raw string) {
		messages, err := parseMessages([]byte(raw))
		if err != nil && !errors.As(err, new(*memory.InvalidError)) {
			t.Fatalf("the error %v names no field", err)
		}
		for _, m := range messages {
			m.Thread, m.Position = "chat", 1
			metadata, err := m.Metadata()
			if turn := (memory.Memory{Labels: memory.Labels{Metadata: metadata}}); m.Text != "" && (err != nil || !turn.IsTurn() || memory.CheckContent("", m.Text) != nil) {
				t.Fatalf("%+v makes no turn: %v", m, err)
			}
		}
	})
}

func TestTextsBesideContentAreKept(t *testing.T) {
	messages, err := parseMessages([]byte(`[{"role":"assistant","content":null,"refusal":"I cannot"},{"type":"function_call_output","output":"shipped"}]`))
	if err != nil || messages[0].Text != "I cannot" || messages[1].Text != "shipped" || messages[1].Role != "tool" {
		t.Errorf("got %+v, %v", messages, err)
	}
}
