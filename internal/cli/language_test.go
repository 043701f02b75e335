package cli

import (
	"os"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/model"
)

const switchCommand = "`memweir reembed --model multilingual`"

func TestKeywordsFindTyposEndingsHashesAndTags(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.ok("absorb", "Grafana shows the dashboards", "Миграции запускаются вручную",
			"The leak was fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8", "The retry commit is 71d03aa5c2e84b19f6a0d7c3e9b5f1a2c4d8e6b0")
		m.ok("absorb", "-t", "Zephyr", "Ask Priya before changing the limits")
		for query, want := range map[string]string{"grafna": "Grafana", "dashb": "Grafana", "миграция": "Миграции", "commit 9fceb02": "leak", "zephyr": "Priya"} {
			contains(t, m.ok("search", "-n", "1", query), want)
			contains(t, m.ok("context", "-n", "1", query), want)
		}
		contains(t, m.ok("list", "-t", "zephyr"), "Priya")
	})
}

func TestAnEnglishModelIsNamedWhereTheTextIsNotEnglish(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useRealModel().env["MEMWEIR_JUDGE_MODEL"] = "none"
		said := func(args ...string) string {
			_, stderr := m.exits(exitOK, args...)
			return stderr
		}
		m.ok("absorb", "Сервер перезапускается ночью", "Deploys are frozen on Fridays", "Support answers within one day")
		lacks(t, said("search", "when are deploys frozen"), "multilingual")
		lacks(t, m.host().ok("doctor"), "multilingual")
		contains(t, said("context", "when does the server restart"), "some memories", switchCommand)
		contains(t, said("search", "¿cuándo responde el soporte?"), "this query", switchCommand)

		m.ok("absorb", "Die Miete beträgt 870 Euro", "数据库每天凌晨两点自动备份")
		contains(t, said("search", "when are deploys frozen"), "most memories", switchCommand)
		contains(t, m.host().ok("doctor"), "WARN  language default", switchCommand)
	})
}

func TestOneCommandSwitchesEveryLaterCommandAndARunningServer(t *testing.T) {
	if os.Getenv("MEMWEIR_TEST_LONG") != "1" {
		return // the model is 470 MB
	}
	inBothModes(t, func(t *testing.T, m *machine) {
		m.useRealModel().env["MEMWEIR_JUDGE_MODEL"] = "none"
		m.ok("absorb", "Сервер перезапускается ночью", "Die Miete beträgt 870 Euro", "Support answers within one day")
		m.ok("search", "rent")
		contains(t, m.host().ok("reembed", "--model", "multilingual"), model.MultilingualModel)

		m.host().ok("absorb", "El perro tiene cita con el veterinario")
		searchOnceLoaded := func(query string) (stdout, stderr string) { // a server goes by keyword while it loads the model
			for range 100 {
				if stdout, stderr = m.exits(exitOK, "search", "--json", "-n", "1", query); !strings.Contains(stdout, `"embedding_model":"none"`) {
					break
				}
			}
			return stdout, stderr
		}
		stdout, stderr := searchOnceLoaded("when does the server restart")
		contains(t, stdout, "Сервер", model.MultilingualModel, `"unscored":0`)
		lacks(t, stdout+stderr+m.host().ok("doctor"), "reembed", "FAIL")
		contains(t, m.host().ok("reembed", "--json"), `"embedded":0`)
		for _, name := range []string{model.MultilingualAlias, model.MultilingualModel} {
			m.env["MEMWEIR_EMBEDDING_MODEL"] = name
			stdout, _ = searchOnceLoaded("when is the vet")
			contains(t, stdout, "El perro")
		}
	})
}
