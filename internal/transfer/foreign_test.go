package transfer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

var textFixtures = []string{"memora.json", "mem0.json", "server-memory.jsonl", "agentmemory.json", "agentmemory-lists.json", "mem0-page.json", "notes.md", "notes.csv"}

func fixture(t testing.TB, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// outline has a line for each entry.
func outline(entries []Entry) (lines []string) {
	for _, entry := range entries {
		if entry.Err != nil {
			lines = append(lines, fmt.Sprintf("line %d: %v", entry.Line, entry.Err))
		}
		for _, m := range entry.Records.Memories {
			line := fmt.Sprintf("%d %q %s%v %s", m.ID, m.Content, m.Project, m.Tags, m.Metadata)
			for _, r := range m.Retirements {
				line += fmt.Sprintf(" %s:%d", r.State, r.Successor)
			}
			lines = append(lines, line)
		}
		for _, link := range entry.Records.Links {
			lines = append(lines, fmt.Sprintf("%d %s %d", link.From, link.Type, link.To))
		}
	}
	return lines
}

func expect(t *testing.T, text, format string, want []string, notes ...string) {
	t.Helper()
	header, entries, err := read(text)
	if err != nil || header.Format != format {
		t.Fatalf("%.60q was read as %q: %v", text, header.Format, err)
	}
	if diff := cmp.Diff(want, outline(entries)); diff != "" {
		t.Errorf("%.60q: %s", text, diff)
	}
	for _, note := range notes {
		if !strings.Contains(strings.Join(header.Notes, "\n"), note) {
			t.Errorf("no note says %q: %q", note, header.Notes)
		}
	}
}

func TestMemoraExport(t *testing.T) {
	text := fixture(t, "memora.json")
	_, entries, _ := read(text)
	got := outline(entries)
	if len(got) != 5 || got[0] != `1 "The ferry leaves at seven" [travel] {"memora_id":1,"pier":4}` || !strings.Contains(got[3], " [issues] ") {
		t.Fatalf("got %q", got)
	}
	expect(t, text, "memora", got, "carries no links")
	expect(t, text[strings.Index(text, "["):strings.LastIndex(text, "]")+1], "memora", got, "carries no links")
}

func TestSystemTagsCannotBeForged(t *testing.T) {
	const metadata, refusal = `{"project":"web","type":"issue"}`, "is not the typed tag of this memory's metadata.type and project"
	for tag, want := range map[string]string{
		"web/issues": `0 "x" web[web/issues] ` + metadata, "memora/issues": `0 "x" web[web/issues] ` + metadata,
		"api/issues": "", "memora/todos": "", "web/sections": "", "anything": "",
	} {
		if want == "" {
			want = fmt.Sprintf("line 1: system_tags: %q %s", tag, refusal)
		}
		expect(t, fmt.Sprintf(`[{"content":"x","metadata":%s,"system_tags":[%q]}]`, metadata, tag), "memora", []string{want})
	}
}

func TestMem0InItsThreeShapes(t *testing.T) {
	text := fixture(t, "mem0.json")
	for _, shape := range []string{text, strings.Replace(text, "results", "records", 1), text[len(`{"results": `) : len(text)-2]} {
		for _, field := range []string{`"memory"`, `"text"`, `"content"`} {
			expect(t, strings.ReplaceAll(shape, `"memory"`, field), "mem0", []string{
				`0 "Prefers the window seat" [travel] {"hash":"ab12","mem0_id":"7c1e0a52-0000-4000-8000-000000000001","trip":3,"user_id":"u1"}`,
				`0 "Prefers the window seat" [] {"mem0_id":"7c1e0a52-0000-4000-8000-000000000002","mem0_tags":["todos"],"run_id":"r9","user_id":"u2"}`,
			}, "metadata.mem0_tags: 1")
		}
	}
}

func TestServerMemory(t *testing.T) {
	expect(t, fixture(t, "server-memory.jsonl")+"\n{broken", "server-memory", []string{
		`1 "Marigold (ferry): Carries forty cars" [] {"entity":"Marigold","entity_type":"ferry"}`,
		`2 "Marigold (ferry): Was built in 1998" [] {"entity":"Marigold","entity_type":"ferry"}`,
		`3 "North Pier (place)" [] {"entity":"North Pier","entity_type":"place"}`,
		`4 "Marigold docks at North Pier" [] {"relation":{"from":"Marigold","to":"North Pier","type":"docks_at"}}`,
		"line 4: it is not valid JSON: invalid character 'b' looking for beginning of object key string",
		"4 references 1", "4 references 3",
	})
}

func TestServerMemoryLeavesOutBlankObservations(t *testing.T) {
	expect(t, `{"type":"entity","name":"A","observations":["","one"]}`+"\n"+`{"type":"entity","name":"B","observations":[" "]}`, "server-memory",
		[]string{`1 "A: one" [] {"entity":"A"}`, `2 "B" [] {"entity":"B"}`}, "Blank observations, which are left out: 2")
}

func TestServerMemoryAsOneObject(t *testing.T) {
	const entities = `"entities":[{"name":"A","observations":["one"]},{"type":"entity","name":"B"}]`
	const relations = `"relations":[{"from":"A","to":"B","relationType":"likes"}]`
	for _, text := range []string{"{" + entities + "," + relations + "}", "{\n" + relations + ",\n" + entities + "\n}"} {
		expect(t, text, "server-memory", []string{
			`1 "A: one" [] {"entity":"A"}`, `2 "B" [] {"entity":"B"}`,
			`3 "A likes B" [] {"relation":{"from":"A","to":"B","type":"likes"}}`, "3 references 1", "3 references 2",
		})
		if header, _, _ := read(text); len(header.Notes) > 0 {
			t.Errorf("got the notes %q", header.Notes)
		}
	}
}

func TestADataRowIsNoHeader(t *testing.T) {
	for _, text := range []string{
		"Title,Details,Kind\nA,One,fact\nB,Two,note\nC,Three,idea", "Title;Details;Tags\nA;One;x\nB;Two;memory\nC;Three;ops",
		",Details,Kind\n0,One,fact\n1,Two,idea",
	} {
		if _, _, err := read(text); err == nil || !strings.Contains(err.Error(), "looks like CSV") {
			t.Errorf("%q: got %v", text, err)
		}
	}
	expect(t, "content,kind\nnote,tags", "csv", []string{`0 "note" [] {"kind":"tags"}`})
}

func TestAgentMemory(t *testing.T) {
	expect(t, fixture(t, "agentmemory.json"), "agentmemory", []string{
		`1 "The fare is 4 euros" harbour-site[fares] {"agentmemory_id":"mem_a","agentmemory_project":"/code/Harbour Site",` +
			`"agentmemory_type":"fact","files":["fares.go"],"title":"Fare"} superseded:2`,
		`2 "The fare is 5 euros" harbour-site[] {"agentmemory_id":"mem_b","agentmemory_supersedes":["mem_a","mem_gone"]}`,
		`3 "Dogs ride free" [] {"agentmemory_id":"mem_c"} superseded:0`,
	}, `"sessions", which are no memories and are left out: 1`)
}

func TestMarkdown(t *testing.T) {
	const cafe, prose = ` [] {"heading_path":["Harbour","Café"],`, `"node_kind":"section_chunk"}`
	expect(t, fixture(t, "notes.md"), "markdown", []string{
		`0 "The office opens at nine\nand closes at five." [] {"heading_path":["Harbour"],` + prose,
		`0 "Zoë bakes on Mondays: rye only"` + cafe + prose,
		`0 "Cards are taken"` + cafe + prose,
		`0 "Restart the till with:\n\n` + "```sh\\n# no heading\\ntill --restart\\n```\"" + cafe + prose,
		`0 "Board at the north pier" [] {"heading_path":["Ferries"],"node_kind":"plan_item"}`,
	}, "nothing under them, which are left out: 1")
	for text, want := range map[string]string{
		"---\nname: pier\ntags: [a]\n---\nIt is closed": `0 "It is closed" [a] {"name":"pier",` + prose,
		"+++\nname = 'pier'\n+++\nIt is closed":         `0 "It is closed" [] {"name":"pier",` + prose,
		"[Map](map.md) shows the pier.":                 `0 "[Map](map.md) shows the pier." [] {` + prose,
		"[[2024-01-31]] was wet.":                       `0 "[[2024-01-31]] was wet." [] {` + prose,
		"Ask [[Ann]] about it":                          `0 "Ask [[Ann]] about it" [] {` + prose,
		"Notes\n-----\n- Red, green":                    `0 "Red, green" [] {"heading_path":["Notes"],` + prose,
		"# C#\n<!-- hint -->\n* {\"a\": 1}":             `0 "{\"a\": 1}" [] {"heading_path":["C#"],` + prose,
		"<p><img src=a.png></p>\n\n# Pier\nOpen":        `0 "Open" [] {"heading_path":["Pier"],` + prose,
		"| Pier | Opens |\n|---|---|\n| North | 9 |":    `0 "Pier: North\nOpens: 9" [] {"node_kind":"claim"}`,
		"\x95 Caf\xe9":                                  `0 "Café" [] {` + prose,
	} {
		expect(t, text, "markdown", []string{want})
	}
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	text := fixture(t, "notes.csv")
	want := []string{
		`0 "Zoë's café opens at nine, daily" harbour[food hours] {"checked_by":"office"}`,
		`0 "The sign says \"Mind the gap\"" [safety] {"checked_by":"crew"}`,
		`0 "Bicycles ride free" harbour[fares] {"checked_by":"crew"}`,
	}
	delimited := func(by string) string { return strings.NewReplacer(", ", ", ", ",", by).Replace(text) }
	legacy, _ := charmap.Windows1252.NewEncoder().String(text)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(delimited("\t"))
	for _, variant := range []string{
		text, legacy, wide, "sep=;\n" + delimited(";"), "Notes,,,,\n# 2024\n\n" + strings.ReplaceAll(text, "\n", "\r\n,,,,\r\n"),
		strings.Replace(text, "content,tags,created_at,project,Checked By", "MEMORY, Labels ,Date Created,Project,CHECKED BY", 1),
	} {
		expect(t, variant, "csv", want)
	}
	expect(t, "Fact\nRed, green and a 5\" disk", "csv", []string{`0 "Red, green and a 5\" disk" [] {}`})
	expect(t, "text,tags\nRed, green,a", "csv", []string{`line 2: the row has 3 cells and the header 2; put quotes around a cell that has ',' in it`})
}

func TestProjectNames(t *testing.T) {
	for given, want := range map[string]string{"My Café": "my-cafe", "Cafe\u0301.": "cafe", "ＷＥＢ": "web", `C:\code\web\`: "web", "港": ""} {
		if got := projectName(given); got != want {
			t.Errorf("%q became %q", given, got)
		}
	}
}

func TestDatesOfSpreadsheets(t *testing.T) {
	for _, c := range [][3]string{
		{"31/01/2024", "", "2024-01-31 00:00"}, {"1/31/24 2:05 PM", "", "2024-01-31 14:05"}, {"01.02.2024", "", "2024-02-01"},
		{"02/02/2024", "", "2024-02-02"}, {"31-Jan-24", "", "2024-01-31"}, {"01/02/2024", DayFirst, "2024-02-01"}, {"01/02/2024", MonthFirst, "2024-01-02"},
		{"01/02/2024", "", "--date-order"}, {"24/01/31", "", "could be"}, {"31/01/2024", MonthFirst, "no date in the order"}, {"soon", "", "not a time"},
	} {
		at, err := fields.ParseSheetTime(c[0], c[1])
		if got := fmt.Sprint(at.Format(time.DateTime), err); !strings.Contains(got, c[2]) {
			t.Errorf("%q gave %s", c, got)
		}
	}
}

func TestFilesThatAreNoFormat(t *testing.T) {
	for text, cause := range map[string]string{
		"# Notes\n- a\x00b":                  "not text",
		"content\n\x01\x02":                  "not text",
		"<html>\n- Bad gateway":              "HTML",
		"# Staff\nname,role\nA,cook":         "looks like CSV",
		"content,tags\n\"open,a\nnext,b":     "line 2: a quoted cell",
		"content\ncafé\ncaf\xe9":             "line 3",
		"content\n\xcf\xf0\xe8\xe2\xe5\xf2":  "save it as UTF-8",
		"# Notes\n```\n- swallowed":          "never closed",
		"```json\n{\"content\": \"x\"}\n```": "code fence",
		`{"results": []} {"results": []}`:    "one export at a time",
		sqliteMagic + "and then nothing":     "damaged",
	} {
		_, _, err := read(text)
		if _, invalid := errors.AsType[*memory.InvalidError](err); !invalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestJSONThatIsCutIsNeitherNotesNorWhole(t *testing.T) {
	for _, name := range []string{"memora.json", "mem0.json", "agentmemory.json"} {
		text := strings.TrimSpace(fixture(t, name))
		for at := 1; at < len(text); at += 11 {
			for _, cut := range []string{text[:at], text[at:], "# Export\n" + text[:at]} {
				header, entries, err := read(cut)
				if err == nil && !slices.ContainsFunc(entries, func(e Entry) bool { return e.Err != nil }) {
					t.Fatalf("%q passed as %s", cut, header.Format)
				}
			}
		}
	}
}

func TestALineageKeepsOnlyTheHighestOfEachClosedCycleLive(t *testing.T) {
	const size = 7
	rapid.Check(t, func(t *rapid.T) {
		history, ids := newLineage(), rapid.Int64Range(1, size)
		var reaches [size + 1][size + 1]bool
		for range rapid.IntRange(0, 12).Draw(t, "edges") {
			old, successor := ids.Draw(t, "old"), ids.Draw(t, "successor")
			history.supersede(old, successor)
			reaches[old][successor] = true
		}
		history.settle()
		for via := range reaches {
			for from := range reaches {
				for to := range reaches {
					reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
				}
			}
		}
		for id := range reaches {
			live := true
			for other := range reaches {
				live = live && (!reaches[id][other] || reaches[other][id] && other <= id)
			}
			if live != (history.successors[int64(id)] == 0) || memory.Cycles(history.successors) != nil {
				t.Fatalf("memory %d, live %v: %v", id, live, history.successors)
			}
		}
	})
}

func FuzzForeignFiles(f *testing.F) {
	for _, name := range textFixtures {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		header, entries, err := read(text)
		if _, invalid := errors.AsType[*memory.InvalidError](err); err != nil && !invalid {
			t.Fatalf("the file is not blamed: %v", err)
		}
		if strings.HasPrefix(text, `{"`) && (header.Format == "csv" || header.Format == "markdown") {
			t.Fatalf("JSON was read as %s", header.Format)
		}
		for _, entry := range entries {
			if entry.Line < 1 || (entry.Err == nil) == (entry.Records.Len() == 0) {
				t.Fatalf("got %+v", entry)
			}
		}
	})
}
