package entity

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

// describe spells mentions as "kind text", with a question mark for a doubtful one.
func describe(mentions []Mention, doubtful bool) string {
	var all []string
	for _, m := range mentions {
		if !m.Doubtful {
			all = append(all, string(m.Kind)+" "+m.Text)
		} else if doubtful {
			all = append(all, m.Text+"?")
		}
	}
	return strings.Join(all, "; ")
}

var examples = [][2]string{
	{"See src/app/main.go:42, ./run.sh and (~/.config/x.toml).", "path src/app/main.go; path ./run.sh; path ~/.config/x.toml"},
	{`Edit C:\Users\ana\notes.txt, .env.local, the Dockerfile and app/[id]/page.tsx`, `path C:\Users\ana\notes.txt; path .env.local; path Dockerfile; path app/[id]/page.tsx`},
	{"It serves /api/v2/{store}/search from `web/` and internal/billing.", "path /api/v2/{store}/search; path web/; path internal/billing"},
	{"and/or 24/7, CI/CD, 30 km/h, read/write/delete, 12/03/2026, $5 /mo, e.g. at 9 a.m. in v1.2.3 or Q3", ""},
	{"配置在config/app.yml中，文档是docs/设计.md，见https://example.com/a和PAY-7。", "path config/app.yml; path docs/设计.md; url https://example.com/a; ticket PAY-7"},
	{"See [it](https://example.com/a_(b)?c=1&d=2), <http://example.com/x>. Or example.org/y.", "url https://example.com/a_(b)?c=1&d=2; url http://example.com/x; url example.org/y"},
	{"PAY-123's fix closes #45, acme/shop#6 and CVE-2024-3094 in UTF-8", "ticket PAY-123; ticket #45; ticket acme/shop#6; ticket CVE-2024-3094; name UTF-8"},
	{"Set MAX_RETRIES=3, call getUser or flush() on http.Client with --dry-run", "identifier MAX_RETRIES; identifier getUser; identifier flush; identifier http.Client; identifier --dry-run"},
	{"PaymentService in billing-api on us-east-1 broke at 3f2a9c1, says ana@example.com", "identifier PaymentService; identifier billing-api; identifier us-east-1; identifier 3f2a9c1; identifier ana@example.com"},
	{"A well-known, dairy-free plan for mid-2024 is _very_ good. NEVER call the API.", ""},
	{"Alice Chen's team met Dr. José Álvarez at the Bank of England on Friday.", "name Alice Chen; name José Álvarez; name Bank of England"},
	{"Priya owns billing. Deploys are frozen. Mark prefers tabs. Ask Ana Lima.", "name Priya; name Mark; name Ana Lima"},
	{"New York is far from Ursula K. Le Guin, O'Brien and Ludwig van Beethoven", "name New York; name Ursula K. Le Guin; name O'Brien; name Ludwig van Beethoven"},
	{"We moved from Postgres/MySQL to a Berlin-based host of Node.js, C++ and iOS in the U.S. in May", "name Postgres; name MySQL; name Berlin; name Node.js; name C++; name iOS; name U.S."},
	{"# Getting Started With Kubernetes\n- Backups run daily\n1) Restore them", "name Kubernetes"},
	{"Вчера мы были в Москве, где живёт Анна Петрова.", "name Москве; name Анна Петрова"},
	{"Το γραφείο είναι στην Αθήνα.", "name Αθήνα"},
	{"Die Schwester des Nutzers wohnt in Köln und kennt Jürgen Müller.", "name Köln; name Jürgen Müller"},
	{"Demain nous partons de l'Espagne avec Émilie.", "name Espagne; name Émilie"},
}

func TestWhatATextMentions(t *testing.T) {
	for _, example := range examples {
		if got := describe(Find(example[0]), false); got != example[1] {
			t.Errorf("%s\n got %s\nwant %s", example[0], got, example[1])
		}
	}
}

func TestAnOrdinaryWordThatOpensASentenceIsDoubtful(t *testing.T) {
	for text, want := range map[string]string{
		"Signal makes it":                   "Signal?",
		"Signal makes it, so we ask Signal": "name Signal",
		"Анна живёт здесь":                  "Анна?",
		"The plan is good":                  "",
	} {
		if got := describe(Find(text), true); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestSpellingsShareAKey(t *testing.T) {
	for _, pair := range [][2]string{
		{"José  Álvarez", "jose alvarez"}, {"Jose\u0301", "JOSÉ"}, {"O’Brien", "o'brien"}, {`.\src\a.go`, "src/a.go"}, {"docs/", "docs"}, {"ΑΘΉΝΑΣ", "Αθηνας"},
	} {
		if Key(pair[0]) != Key(pair[1]) {
			t.Errorf("%q and %q differ", Key(pair[0]), Key(pair[1]))
		}
	}
}

var labelled = flag.String("labelled", "testdata/test.tsv", "a file of lines with a text, a tab, and its entities between semicolons")

// The labels are a model's. The rules were tuned on tune.tsv, and test.tsv is only scored.
func TestPrecisionAndRecall(t *testing.T) {
	file, err := os.ReadFile(*labelled)
	if err != nil {
		t.Fatal(err)
	}
	var found, wanted, right int
	for line := range strings.Lines(string(file)) {
		text, labels, _ := strings.Cut(line, "\t")
		mentions := slices.DeleteFunc(Find(text), func(m Mention) bool { return m.Doubtful })
		found += len(mentions)
		for label := range strings.SplitSeq(labels, ";") {
			if key := Key(label); key != "" {
				wanted++
				if slices.ContainsFunc(mentions, func(m Mention) bool { return m.Key == key }) {
					right++
				}
			}
		}
	}
	t.Logf("%d right, of %d found and %d labelled", right, found, wanted)
	if 100*right < 80*found || 100*right < 75*wanted || wanted == 0 {
		t.Error("precision is under 80% or recall under 75%")
	}
}

func FuzzFind(f *testing.F) {
	for _, example := range examples {
		f.Add(example[0])
	}
	f.Add("http://\xff\xfe a/\xff/(b _'s_ l' A of the of B & '")
	f.Fuzz(func(t *testing.T, text string) {
		seen := map[string]bool{}
		for _, m := range Find(text) {
			if !strings.Contains(text, m.Text) || m.Key == "" || m.Key != Key(m.Text) || seen[m.Key] || m.Kind == "" ||
				len(m.Text) > maxURLBytes || strings.ContainsAny(m.Text, "\n\r\t\x1b") {
				t.Errorf("%q gives %+v", text, m)
			}
			seen[m.Key] = true
		}
	})
}
