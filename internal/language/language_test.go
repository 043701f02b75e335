package language

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOf(t *testing.T) {
	for want, texts := range map[Language][]string{
		English: {"The port is 80", "José works in Zürich", "Ask 田中 about the limits", "Greets with `hola que tal como estas` now", "Prefers a café au lait", "Los Angeles hosts staging"},
		Unknown: {"", "*", "Port: 8080", "Las Vegas office: 12 desks", "Owner: Maria de la Cruz", "redis maxmemory 2gb", "MIT license, DES cipher", "Office: São Paulo", "p99 latency 40 µs", "os.Exit(1) in cmd/die.go", "Kaffee"},
		"de":    {"Der Nutzer wohnt in Bremen", "Die Miete beträgt 800 Euro", "Offene Rechnungen"},
		"es":    {"El servidor usa el puerto 8080", "¿Dónde quedan los respaldos?", "Migraciones manuales"},
		"fr":    {"Les factures sont envoyées le lundi", "L'utilisateur habite à Lyon"},
		"it":    {"Il server gira sulla porta 80"},
		"pt":    {"O usuário não mora em Lisboa"},
		"nl":    {"De server draait op poort 80"},
		Russian: {"миграция", "Сервер перезапускается ночью", "Секреты лежат в Vault"},
		Other:   {"猫", "前端使用React和TypeScript开发", "Serwer działa na porcie 80", "Ο διακομιστής τρέχει"},
	} {
		for _, text := range texts {
			if got := Of(text); got != want {
				t.Errorf("%q is %q, want %q", text, got, want)
			}
		}
	}
}

func TestAVocabularyDecidesWhatTheListsCannot(t *testing.T) {
	known := func(word string) bool { return strings.Contains("cache size limit", word) }
	for text, want := range map[string]bool{"Redis cache size: 2 GB": true, "Redis maxmemory 2 GB": true, "Serveris veikia prievade 80": false} {
		if got := MayBeEnglish(text, known); got != want {
			t.Errorf("%q: %v", text, got)
		}
	}
}

func TestTheJudgesEnglishNotesAreNotForeign(t *testing.T) {
	files, _ := filepath.Glob("../../training/streams/dev/*.txt")
	notes, foreign := 0, 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			if _, note, found := strings.Cut(line, "| "); found {
				if notes++; Of(note).Foreign() {
					foreign++
					t.Log(Of(note), note)
				}
			}
		}
	}
	if notes == 0 || foreign > notes/1000 {
		t.Errorf("%d of %d notes are taken for another language", foreign, notes)
	}
}

func FuzzOf(f *testing.F) {
	f.Add("l' `é\xff ¿ de 猫")
	f.Fuzz(func(t *testing.T, text string) {
		if Of(text).Foreign() && MayBeEnglish(text, func(string) bool { return true }) {
			t.Error("a foreign text may be English")
		}
	})
}
