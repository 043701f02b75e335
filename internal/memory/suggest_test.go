package memory

import "testing"

func TestTheFirstWordSuggestsAType(t *testing.T) {
	for text, want := range map[string]string{
		"TODO: ship": "todo", "  task ship": "todo", "Bug> hangs": "issue", "fix(login): hangs": "issue", "Info\nsome": "note",
		"Feature: dark mode": "idea", "QUESTION: why": "question", "Notebooks are here": "", "A todo": "", "error-free": "", "": "",
	} {
		if got := SuggestedType(text); got != want {
			t.Errorf("%q suggests %q, want %q", text, got, want)
		}
	}
}
