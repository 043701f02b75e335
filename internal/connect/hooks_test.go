package connect

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEachAgentGetsItsOwnEventsAndLosesThemCleanly(t *testing.T) {
	const original = "{\n  \"hooks\": {\n    \"PostToolUse\": [\n      {\"matcher\": \"Bash\", \"hooks\": [{\"command\": \"lint\"}]}\n    ]\n  }\n}\n"
	for name, want := range map[string]string{
		claudeCode: "[PostToolUse PostToolUseFailure SessionEnd SessionStart UserPromptSubmit]",
		codex:      "[PostToolUse SessionEnd SessionStart UserPromptSubmit]",
	} {
		m := machine(t, "linux", nil)
		file := must(findAgent(name)).hooksFile(m, "")
		write(t, file, original)
		r := Request{Agent: name, Binary: "/m", Env: map[string]string{"A": "b"}, Hooks: map[Hook]bool{SessionStart: true, Recall: true}}
		apply(t, m, r)
		recalling := must(readFile(file))
		r.Hooks[Observe] = true
		changes := apply(t, m, r)
		events := newDocument(jsonc{}, must(readFile(file))).get([]string{"hooks"}).(map[string]any)
		if got := fmt.Sprint(slices.Sorted(maps.Keys(events))); got != want || len(r.TrustNotes(changes)) > 0 != (name == codex) {
			t.Errorf("%s has %s, and the notes %v", name, got, r.TrustNotes(changes))
		}
		if env := must(EntryEnv(changes[0].Path, m.Getenv)); env["A"] != "b" {
			t.Errorf("%s: the entry's environment is %v", name, env)
		}
		if r.Hooks = nil; slices.ContainsFunc(apply(t, m, r), Change.Needed) {
			t.Errorf("%s: connecting again changed something", name)
		}
		r.Hooks = map[Hook]bool{Observe: false}
		if apply(t, m, r); must(readFile(file)) != recalling {
			t.Errorf("%s without observing has %s", name, must(readFile(file)))
		}
		apply(t, m, Request{Agent: name, Remove: true})
		if _, err := os.Stat(filepath.Join(filepath.Dir(file), "skills")); err == nil || must(readFile(file)) != original {
			t.Errorf("%s is left with skills, or with %s", name, must(readFile(file)))
		}
	}
}

func TestOnlyAnUntouchedSkillIsUpdatedOrRemoved(t *testing.T) {
	m := machine(t, "linux", nil)
	skill := func(name string) string {
		return filepath.Join(m.Home, ".claude", "skills", "memweir-"+name, "SKILL.md")
	}
	write(t, skill("recall"), sealed("An older text\n"))
	write(t, skill("forget"), "The user's own")
	r := Request{Agent: claudeCode, Binary: "/m", Hooks: map[Hook]bool{SessionStart: true}}
	apply(t, m, r)
	edited := must(readFile(skill("remember"))) + "And in Dutch.\n"
	write(t, skill("remember"), edited)
	if apply(t, m, r); !strings.HasPrefix(must(readFile(skill("recall"))), "---\nname: memweir-recall\n") {
		t.Error("the older skill was not updated")
	}
	apply(t, m, Request{Agent: claudeCode, Remove: true})
	if left := must(filepath.Glob(filepath.Join(m.Home, ".claude", "skills", "*", "*"))); len(left) != 2 ||
		must(readFile(skill("remember"))) != edited || must(readFile(skill("forget"))) != "The user's own" {
		t.Errorf("left %v", left)
	}
}
