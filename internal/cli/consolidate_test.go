package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/model/chat"
	"github.com/memweir/memweir/internal/model/chat/chattest"
	"github.com/memweir/memweir/internal/service/servicetest"
)

var obliging = servicetest.Answering(servicetest.Obliging)

// importTwice stores each text twice.
func (m *machine) importTwice(texts ...string) {
	var lines strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&lines, "{\"content\": %q}\n{\"content\": %q}\n", text, text+".")
	}
	m.ok("import", m.file("twice.jsonl", []byte(lines.String())), "--strategy", "append")
}

func TestConsolidateAppliesThePlanThatItShowed(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_JUDGE"] = "none"
		m.importTwice("The door sticks", "The lift takes 8 people", "The roof leaks")
		m.fails(exitUsage, "bad_request", "needs an LLM", "consolidate")
		fast, strong := m.useTier("MEMWEIR_LLM_", chat.OpenAI, obliging), m.useTier("MEMWEIR_LLM_STRONG_", chat.Anthropic, obliging)
		plan := filepath.Join(t.TempDir(), "plan.json")
		m.fails(exitUsage, "bad_request", "does not read as a plan", "consolidate", "--save", m.file("notes.txt", []byte("mine")))
		m.fails(exitUsage, "bad_request", "--plan goes with --apply", "consolidate", "--plan", plan)
		contains(t, m.ok("consolidate", "-n", "2", "--save", plan), "proposed    The door sticks", "Proposed 2 notes", "not yet examined: 1; --offset 2", "Nothing was changed")

		text, err := os.ReadFile(plan)
		if err != nil {
			t.Fatal(err)
		}
		m.stdin = "\uFEFF// edited\r\n" + strings.Replace(string(text), "8 people.. The lift takes 8", "9", 1)
		stdout, _ := m.exits(exitFailure, "consolidate", "--apply", "--plan", "-")
		contains(t, stdout, "merged      #7", "consolidate --undo 7", `#4, #3: the note drops the number or date "8"`, "Made 1 note; 1 refused")
		if got := fmt.Sprint(len(fast.Questions()), len(strong.Questions())); got != "0 2" {
			t.Errorf("the tiers got %s questions", got)
		}
		contains(t, m.ok("consolidate", "--undo", "7"), "its sources are back")
		contains(t, m.ok("consolidate", "--apply"), "Made 2 notes")
		if page := decode[api.Page](t, m.ok("list", "--json")); len(page.Memories) != 4 {
			t.Errorf("live: %+v", page)
		}
	})
}

func TestEnrichAndItsSettings(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.env["MEMWEIR_JUDGE"], m.env["MEMWEIR_TAGS"] = "none", "ops/*,todos"
		m.ok("absorb", "The door sticks", "The roof leaks")
		m.fails(exitUsage, "bad_request", "needs an LLM", "enrich")
		m.useTier("MEMWEIR_LLM_", chat.Anthropic, func(q chattest.Question) chattest.Reply {
			if strings.Contains(q.User, "cellar") || strings.Contains(q.User, "todos") {
				return chattest.Reply{Text: "No."}
			}
			return obliging(q)
		})
		contains(t, m.ok("enrich", "-n", "1"), "Enriched 1 memory. Not yet tried: 1")
		contains(t, m.ok("enrich"), "Enriched 1 memory.")
		m.env["MEMWEIR_ENRICH"] = "1"
		contains(t, m.ok("absorb", "The lift works", "The cellar is damp"), "warning: it is stored, but not enriched")
		contains(t, m.ok("search", "disaster", "--tag", "ops"), "door", "roof", "lift")
		stdout, _ := m.exits(exitFailure, "enrich")
		contains(t, stdout, "failed      #4  the model's answer is not the JSON")
	})
	for message, setting := range map[string][2]string{
		"needs an LLM": {"MEMWEIR_ENRICH", "1"}, "typed tag": {"MEMWEIR_ENRICH_TAGS", "ops, shop/Todos"}, "not an allowed tag": {"MEMWEIR_ENRICH_TAGS", "other"},
	} {
		m := newMachine(t)
		m.env["MEMWEIR_TAGS"], m.env[setting[0]] = "ops,shop/*", setting[1]
		m.fails(exitUsage, "bad_config", message, "list")
	}
}

func FuzzParsePlan(f *testing.F) {
	for _, seed := range []string{"", "null", `{"proposals":[{"ids":[1,2],"content":"x"},]}`, `{"proposals":[null]}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		proposals, _ := parsePlan(data)
		for _, p := range proposals {
			if len(p.IDs) < 2 || p.Content == "" {
				t.Errorf("it took %+v", p)
			}
		}
	})
}
