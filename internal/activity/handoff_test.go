package activity

import (
	"fmt"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/memory"
)

func TestAHandoffHasTheTaskAndWhatStillFails(t *testing.T) {
	var observations []memory.Observation
	for _, line := range []string{
		"prompt: hi", "prompt: Round the cart's total", "prompt: Now update the docs", "prompt: yes",
		"failure: pytest ./cart", "command: pytest -v cart 2>&1 | tail -5",
		"failure: go test -race ./tax", "command: go test ./tax",
		"failure: grep -r total docs", "failure: ls && make",
	} {
		kind, text, _ := strings.Cut(line, ": ")
		observations = append(observations, memory.Observation{Kind: kind, Text: text})
	}
	h := Handoff(observations)
	if got := fmt.Sprintf("%s; %s; %v", h.Goal, h.LastPrompt, h.Failures); got != "Round the cart's total; yes; [{ls && make } {go test -race ./tax }]" {
		t.Errorf("got %s", got)
	}
}
