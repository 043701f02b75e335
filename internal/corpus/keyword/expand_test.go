package keyword

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func everyID(int64) bool { return true }

func noWord(string) bool { return false }

func searchNear(x Index, query string, accept func(int64) bool) (ids []int64) {
	for _, hit := range x.TopK(x.Expand(ParseQuery(query), noWord, accept), 100, accept) {
		ids = append(ids, hit.ID)
	}
	return ids
}

func TestAnExpandedQueryFinds(t *testing.T) {
	for _, c := range []searchCase{
		{"grafna", "Grafana shows the dashboards", "Graphs are drawn"},
		{"where is grafaan", "Grafana shows the dashboards", "where is it"},
		{"dashbaords", "Grafana shows the dashboards", "the dash"},
		{"authenticaton", "Authentication is by token", "the author"},
		{"kuberentse", "It runs on Kubernetes", "a cube"},
		{"rgafana", "Grafana", "Havana"},
		{"deplyoed", "we deploy daily", "we delay daily"},
		{"сервре", "Сервер", "Север"},
		{"kub", "It runs on Kubernetes", "a cub"},
		{"configura", "the configuration", "the conflict"},
		{"postg version", "usePostgres", "pos"},
		{"миграция", "Миграции запускаются вручную", "Мигрень"},
		{"Rechnung", "Die Rechnungen sind bezahlt", "Die Rechner sind aus"},
		{"Häusern", "Das Haus ist alt", "Die Haut ist alt"},
		{"configuración", "Las configuraciones están en git", "Las confituras están aquí"},
		{"reiniciar", "El servidor se reinicia cada noche", "El rey"},
		{"envoyer", "Les factures sont envoyées le lundi", "Les envies"},
		{"cheval", "Les chevaux sont dehors", "Les chats sont dehors"},
		{"migrações", "A migração não é automática", "O milagre não é"},
		{"fatture", "La fattura è pagata", "La fata è qui"},
		{"Kindern", "Kindes Geburtstag", "Kinn"},
		{"wo sind die Verträge", "Der Vertrag liegt im Schrank", "Die Katzen sind hier"},
		{"الكتاب", "كتاب جديد", "كلب"},
	} {
		if got := searchNear(indexOf(c.found, c.notFound), c.query, everyID); !slices.Equal(got, []int64{0}) {
			t.Errorf("%q in [%q %q] found %v, want [0]", c.query, c.found, c.notFound, got)
		}
	}
}

func TestWhatHasNoNearMatch(t *testing.T) {
	for query, text := range map[string]string{
		"20021": "port 20022", "2002": "port 20022", "2024.1015": "2025.1016", "9fcfb02": "9fceb02d0ae598e9", "python3": "pythom4",
		"cart": "card", "black cat": "catalog", "where are the cars": "take care",
	} {
		if got := searchNear(indexOf(text), query, everyID); got != nil {
			t.Errorf("%q found %q", query, text)
		}
	}
	if search(indexOf("Grafana"), "grafna") != nil {
		t.Error("a query that was not expanded has near matches")
	}
}

func TestAnExactWordComesFirst(t *testing.T) {
	x := indexOf("stage "+strings.Repeat("filler ", 40), "state state state", "stagecoach", "other")
	if got := searchNear(x, "stage", everyID); len(got) != 3 || got[0] != 0 {
		t.Errorf("found %v", got)
	}
	if got := searchNear(x, "stage filler", everyID); !slices.Equal(got, []int64{0}) {
		t.Errorf("a longer query whose words are held found %v", got)
	}
	if got := searchNear(indexOf("одна миграция", "две миграции"), "миграция", everyID); !slices.Equal(got, []int64{0, 1}) {
		t.Errorf("found %v", got)
	}
}

func TestRefusedAndRemovedDocumentsChangeNoExpansion(t *testing.T) {
	words := strings.Fields("grafana grafna deploy deployments deploymnts deplyo kube kubernetes die Rechnung Rechnungen миграция миграции")
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 1, 3).Draw(t, "words"), " ")
	})
	rapid.Check(t, func(t *rapid.T) {
		own, others, query := rapid.SliceOfN(text, 1, 4).Draw(t, "own"), rapid.SliceOfN(text, 1, 4).Draw(t, "others"), text.Draw(t, "query")
		all, refused := indexOf(own...), []int64{}
		for i, text := range others {
			refused = append(refused, int64(100+i))
			all = all.Add([]Document{{ID: refused[i], Text: text}})
		}
		want := searchNear(indexOf(own...), query, everyID)
		if got := searchNear(all.Remove(refused), query, everyID); !slices.Equal(got, want) {
			t.Fatalf("after a removal %v, want %v", got, want)
		}
		got := searchNear(all, query, func(id int64) bool { return id < 100 })
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Fatalf("beside refused documents %v, want %v", got, want)
		}
	})
}

func TestRemoveLeavesNoSpelling(t *testing.T) {
	if got := indexOf("secretly kept", "kept").Remove([]int64{0}).segments[0].vocabulary.text; got != "kept" {
		t.Errorf("the vocabulary is %q", got)
	}
}

func TestWithinEditsAgreesWithTheTable(t *testing.T) {
	letters := rapid.SliceOfN(rapid.SampledFrom([]rune("abя")), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		a, b, edits := letters.Draw(t, "a"), letters.Draw(t, "b"), rapid.IntRange(0, 2).Draw(t, "edits")
		var d [7][7]int
		for i := range len(a) + 1 {
			for j := range len(b) + 1 {
				switch {
				case i == 0 || j == 0:
					d[i][j] = i + j
				case a[i-1] == b[j-1]:
					d[i][j] = d[i-1][j-1]
				default:
					d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
					if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
						d[i][j] = min(d[i][j], 1+d[i-2][j-2])
					}
				}
			}
		}
		if got := withinEdits(string(a), string(b), edits); got != (d[len(a)][len(b)] <= edits) {
			t.Fatalf("got %v at a distance of %d", got, d[len(a)][len(b)])
		}
	})
}

func TestANarrowedIndexScoresAsOneOfItsOwn(t *testing.T) {
	text := rapid.SampledFrom([]string{"grafana deploy", "deploy deploy kube", "kubernetes grafana", "die Rechnungen sind bezahlt"})
	rapid.Check(t, func(t *rapid.T) {
		texts, others := rapid.SliceOfN(text, 1, 30).Draw(t, "own"), rapid.SliceOfN(text, 1, 30).Draw(t, "others")
		own := func(id int64) bool { return id < int64(len(texts)) }
		var ids []int64
		for id := range texts {
			ids = append(ids, int64(id))
		}
		narrowed := indexOf(slices.Concat(texts, others)...).Add([]Document{{ID: 99, Text: "deploy"}}).Narrowed(slices.Values(ids))
		hits := func(x Index) []Hit {
			return x.TopK(x.Expand(ParseQuery("grafna deploy Rechnung"), noWord, own), 100, own)
		}
		if got, want := hits(narrowed), hits(indexOf(texts...)); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if held := slices.Collect(narrowed.Holding("deploy")); len(held) > 0 && !own(slices.Max(held)) {
			t.Fatalf("%v hold it", held)
		}
	})
}
