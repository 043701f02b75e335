package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
)

// outline has each fragment's text, after its headings.
func outline(note Note) (lines []string) {
	for _, f := range note.Fragments {
		lines = append(lines, strings.Join(append(slices.Clone(f.Headings), f.Text), " > "))
	}
	return lines
}

// wantCuts takes ' for a backtick.
func wantCuts(t *testing.T, cuts map[string][]string) {
	t.Helper()
	for text, want := range cuts {
		for i := range want {
			want[i] = strings.ReplaceAll(want[i], "'", "`")
		}
		text = strings.ReplaceAll(text, "'", "`")
		for _, spelling := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text+"\n", "\n", "\r")} {
			if diff := cmp.Diff(want, outline(Read(spelling))); diff != "" {
				t.Errorf("%q: %s", spelling, diff)
				break
			}
		}
	}
}

func TestAFragmentKeepsItsHeadings(t *testing.T) {
	wantCuts(t, map[string][]string{
		"# A\none\n### B\ntwo\n## C\nthree\n# D\nfour":            {"A > one", "A > B > two", "A > C > three", "D > four"},
		"Top\n===\n\nSub\n---\ntext":                              {"Top > Sub > text"},
		"## The 'run' **step** of [CI](ci.md) {#run}\ntext":       {"The run step of CI > text"},
		"# Vec<T> &amp; [[Note|more]] ![badge](b.svg)\ntext":      {"Vec<T> & more > text"},
		"---\ntitle: Boiler\n---\nfirst\n# boiler\n## Valve\nnew": {"Boiler > first", "boiler > Valve > new"},
		"---\ntitle: Boiler\n---\n## Valve\nnew":                  {"Boiler > Valve > new"},
		"# Errands\n## Buy milk":                                  {"Errands > Buy milk"},
	})
}

func TestAnItemStartsWithItsLeadIn(t *testing.T) {
	const long = "We lost a week of work in the spring, when two branches were rewritten and nobody could say which was right. "
	wantCuts(t, map[string][]string{
		"Never do these:\n\n- Push to main\n- Skip the tests": {"Never do these: Push to main", "Never do these: Skip the tests"},
		"Never do these\n1. Push":                             {"Never do these: Push"},
		"Avoid the following.\n\n- Push":                      {"Avoid the following. Push"},
		"Do not do any of this.\n\n- Push":                    {"Do not do any of this.", "Do not do any of this. Push"},
		"Forbidden actions are listed.\n\n- Push":             {"Forbidden actions are listed. Push"},
		"The pier is old. #sea\n\n- Cards are taken":          {"The pier is old. #sea", "Cards are taken"},
		"The pier is old.\n\n- Cards are taken":               {"The pier is old.", "Cards are taken"},
		"**Git**\n\nNever:\n- Push\n\nThat is all.":           {"Git: Never: Push", "That is all."},
		"Never:\n- In git\n  - push\n    - by force\n- Guess": {"Never: In git: push: by force", "Never: Guess"},
		"Never:\n\n<!-- why -->\n- Push\n* Guess":             {"Never: Push", "Never: Guess"},
		"Never:\n\x1b[32m- Push\u00a0it \x1b[0m":              {"Never: Push it"},
		"Never:\n• Push\n• Guess":                             {"Never: Push", "Never: Guess"},
		"1. Never:\n- push\n2. Rest":                          {"Never: push", "Rest"},
		"Never say:\n\n> It works for me":                     {"Never say: It works for me"},
		"- Redis\n\n  It is fast.\n\n  Never:\n  - flush":     {"Redis\n\nIt is fast.\n\nNever:", "Redis: Never: flush"},
		"- [ ] Call\n- [x] Write\n- [ ] ":                     {"[ ] Call", "[x] Write"},
		long + "So never do these:\n- Push":                   {long + "So never do these:", "So never do these: Push"},
	})
}

func TestTablesAndCode(t *testing.T) {
	wantCuts(t, map[string][]string{
		"| Host | **Port** |\n|--|--|\n| db | 5432 |\n| 'a\\|b' | |": {"Host: db\nPort: 5432", "Host: 'a|b'"},
		"Closed ports:\n\n| | Port |\n|-|-|\n| db | 1 | or 2 |":      {"Closed ports:\ndb\nPort: 1 | or 2"},
		"| Only | this |\n|-|-|":                                     {"Only\nthis"},
		"Run it.\n\n'''sh\n# one\n\n- two\n'''\n\nDone.":             {"Run it.\n\n'''sh\n# one\n\n- two\n'''", "Done."},
		"Run:\n\n    make\n      all":                                {"Run:\n\n'''\nmake\n  all\n'''"},
		"~~~md\n'''\nx\n'''\n~~~":                                    {"''''md\n'''\nx\n'''\n''''"},
		"Steps:\n1. Run:\n   '''\n   a\n   '''\n2. Stop":             {"Steps: Run:\n\n'''\na\n'''", "Steps: Stop"},
		"Steps:\n1. Run:\n'''\na\n'''\n2. Stop":                      {"Steps: Run:\n\n'''\na\n'''", "Steps: Stop"},
	})
	if note := Read("# A\n\n```\n- b\n"); note.OpenFence != 3 || len(note.Fragments) != 1 || Read("```\nb\n```").OpenFence != 0 {
		t.Errorf("got %+v", note)
	}
}

func TestScrapsAreNoFragments(t *testing.T) {
	wantCuts(t, map[string][]string{
		"# Trips\n\n**Places:**\n\n- Lisbon in May\n\n![[Map.base]]":         {"Trips > Places: Lisbon in May"},
		"**Map:**\n\n![[Map]]\n\nKept.\n\nPros:\n\nCons:\n\n- Slow":          {"Kept.", "Cons: Slow"},
		"[![CI](ci.svg)](https://ci.example) ![a logo](l.png)\n\n---\nKept.": {"Kept."},
		"Contents:\n\n- [One](#one)\n  - [[#Two]]\n\n[TOC]\n\nKept.":         {"Kept."},
		"<!-- a\n\nb -->\n\nKept <!-- c -->'<!-- d -->'. %%e%%":              {"Kept '<!-- d -->'."},
		"%%\nhidden\n\n- too\n\n%%\n\nKept. ^a1b2c3":                         {"Kept."},
		"**Never force-push main**\n\n[ref]: https://example.com":            {"**Never force-push main**"},
		"![[Map]]": nil,
	})
}

func TestCalloutsAndHTML(t *testing.T) {
	wantCuts(t, map[string][]string{
		"> [!WARNING]\n> It drops the table.":                                          {"Warning: It drops the table."},
		"> [!danger]- Never\n> - push\n> - guess":                                      {"Danger: Never: push", "Danger: Never: guess"},
		"> [!tip] Bring a coat":                                                        {"Tip: Bring a coat"},
		"<h1 align=center>Pier</h1>\n<p>\n    <img src=a.png>\n    Old &amp; wet</p>":  {"Pier > Old & wet"},
		"<details>\n<summary>Never</summary>\n\n- push\n\n</details>":                  {"Never: push"},
		"<never>\n- push\n- guess\n</never>":                                           {"never: push", "never: guess"},
		"<p>Never:</p><ul>\n <li>push</li>\n <li><a href=g.md>guess</a></li></ul>":     {"Never: push", "Never: [guess](g.md)"},
		"<table>\n<tr><th>Host</th></tr>\n  <tr>\n<td><p>db</p></td></tr>\n</table>":   {"Host: db"},
		"<script>alert(1)</script>\n\n<pre><code>a\n  b</code></pre>\n<style></style>": {"'''\na\n  b\n'''"},
	})
}

func TestKindsLinksTagsAndDates(t *testing.T) {
	note := Read("---\ndate: 2020-01-01\nup: \"[[Home]]\"\n---\n#trip #a/b\n\nSee [[Lisbon#Food|it]], ![[Map]] and `[[no]] #no`. #wet #12 #ff00aa\n\n" +
		"## [1.2.0] - 2026-05-02\n1. Go\n### Open questions\n- **Cost**: high\n## 03.03.2025\n- [Docs](https://example.com/a)\n## Since 2019-01-01\n|a|\n|-|\n|https://example.com/b.|")
	var got []string
	for _, f := range note.Fragments {
		got = append(got, fmt.Sprint(f.Line, " ", f.Kind, " ", note.Metadata(f)["occurred_at"], " ", note.TagsOf(f), f.WikiLinks, f.URLs))
	}
	if diff := cmp.Diff([]string{
		"7 section_chunk 2020-01-01 [trip a/b wet] [Lisbon Map Home] []",
		"10 plan_item 2026-05-02 [trip a/b] [] []",
		"12 risk 2026-05-02 [trip a/b] [] []",
		"14 reference 2025-03-03 [trip a/b] [] [https://example.com/a]",
		"18 claim 2020-01-01 [trip a/b] [] [https://example.com/b]",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFrontMatter(t *testing.T) {
	for _, c := range []struct{ front, want, warning string }{
		{"title: Boiler\ntags: [home, '#heating']\ncreated: 2024-02-10\nv: 1.10\nzip: 007\nok: true\nnone:",
			`[home heating] {"created":"2024-02-10","heading_path":["Boiler"],"occurred_at":"2024-02-10","ok":true,"title":"Boiler","v":1.10,"zip":"007"}`, ""},
		{"Tags: a b\nDate: March 3, 2025 14:00", `[a b] {"Date":"March 3, 2025 14:00","occurred_at":"2025-03-03T14:00:00Z"}`, ""},
		{"tags: #a #b", `[a b] {}`, ""},
		{"tags:\n- a b\n- todos\n- web/Documents", `[a b] {"markdown_tags":["todos","web/Documents"]}`, "reserved"},
		{"date: 01/02/2024", `[] {"date":"01/02/2024"}`, "one way"},
		{"type: todo\nclaim_key: k\nuser_id: 7\nproject: X\nstatus: accepted\nstale_after: soon", `[] {"markdown_claim_key":"k","markdown_project":"X",` +
			`"markdown_stale_after":"soon","markdown_type":"todo","markdown_user_id":7,"status":"accepted"}`, "markdown_type"},
		{"title: Pier: closed\ntags: [a, b\nby: {{who}}\n\"broken", `[a b] {"by":"{{who}}","front_matter":"\"broken","heading_path":["Pier: closed"],"title":"Pier: closed"}`, "cannot be parsed"},
		{"a: &a [x]\nb: *a", `[] {"a":["x"],"b":["x"]}`, ""},
		{"a: &a [*a]", `[] {"a":"&a [*a]"}`, "cannot be parsed"},
	} {
		note := Read("---\n" + c.front + "\n---\nThe text.")
		fields := note.Metadata(note.Fragments[0])
		delete(fields, "node_kind")
		metadata, err := memory.NewMetadata(fields)
		if got := fmt.Sprint(note.Tags, " ", metadata); got != c.want || err != nil || len(note.Fragments) != 1 {
			t.Errorf("%q gave %s, %v and %q", c.front, got, err, outline(note))
		}
		if warnings := strings.Join(note.Warnings, "\n"); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%q warns %q", c.front, warnings)
		}
	}
	large := strings.Repeat("x", maxFieldBytes)
	wantCuts(t, map[string][]string{
		"---\ntitle: Lisbon\nrating: 7\n---":           {"Lisbon > title: Lisbon\nrating: 7"},
		"---\nNote: one\n\nTwo words.\n\n---\n\nThree": {"Note: one", "Two words.", "Three"},
		"---\nnever: closed\n\nText":                   {"never: closed", "Text"},
		"---\n---\nText":                               {"Text"},
		"---\nlong: " + large + "\n---\nText":          {"long: " + large, "Text"},
	})
}

func TestAliasesCannotMultiplyFrontMatter(t *testing.T) {
	text := "---\ntags: [kept]\na0: &a0 lol\n"
	for i := range 40 {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
	}
	if note := wantSound(t, text+"---\nText"); !slices.Equal(note.Tags, []string{"kept"}) || len(note.Warnings) == 0 {
		t.Errorf("got %.200v", note)
	}
}

func TestLongTextsAreSplitAndNothingIsLost(t *testing.T) {
	var prose string
	for i := range 300 {
		prose += fmt.Sprintf("The ferry number %d is late. ", i)
	}
	parts := outline(Read(prose))
	if strings.Join(parts, " ") != strings.TrimSpace(prose) || slices.ContainsFunc(parts, func(part string) bool { return len(part) > usualProseBytes }) {
		t.Errorf("got %q", parts)
	}
	edited := outline(Read(strings.Replace(prose, "number 2 is late", "number 2 is early, for once", 1)))
	if !slices.Equal(parts[1:], edited[1:]) {
		t.Errorf("an edit of the first part has moved the others: %q", edited)
	}
	if code := "```\n" + strings.TrimSpace(prose) + "\n```"; !slices.Equal(outline(Read(code)), []string{code}) {
		t.Error("code is split")
	}
	for _, text := range []string{strings.Repeat("語", 60_000), "Never:\n\n```\n" + strings.Repeat("語 ab\n", 20_000) + "```"} {
		if kept := strings.Join(outline(wantSound(t, text)), ""); strings.Count(kept, "語") != strings.Count(text, "語") {
			t.Errorf("of %.20q, some is lost", text)
		}
	}
}

func TestMarksPastTheirBoundsAreText(t *testing.T) {
	for text, kept := range map[string]string{
		strings.Repeat("> ", 2*maxDepth) + "a":                                         "> > a",
		strings.Repeat("- ", 2*maxDepth) + "a":                                         "- - a",
		strings.Repeat("[a]:b\n", maxDefinitions+1):                                    "[a]:b",
		strings.Repeat("![a](b) ", maxInlineMarks):                                     "![a](b)",
		strings.Repeat("|a", 2*maxColumns) + "\n" + strings.Repeat("|-", 2*maxColumns): "|a|a",
	} {
		if got := outline(wantSound(t, text)); len(got) != 1 || !strings.Contains(got[0], kept) {
			t.Errorf("%.20q gave %.80q", text, got)
		}
	}
}

// someBlocks draws a note whose every place for a text holds a word of its own: w0x, w1x and so on.
func someBlocks(t *rapid.T) (text string, words int) {
	shapes := []string{
		"## Part\n\n@ is so.", "@ is so.", "Mind @:\n\n- @\n- @", "Mind @:\n\n1. @\n   - @\n   - @", "| Key | Value |\n|-|-|\n| @ | @ |\n| @ | b |",
		"Run @:\n\n```\n@\n\n@\n```", "> [!note] @\n> @", "<div>@</div>", "**Mind @**\n\n@ is so.",
	}
	text = strings.Join(rapid.SliceOfN(rapid.SampledFrom(shapes), 1, 12).Draw(t, "blocks"), "\n\n")
	for ; strings.Contains(text, "@"); words++ {
		text = strings.Replace(text, "@", fmt.Sprintf("w%dx", words), 1)
	}
	return text, words
}

func TestAnEditChangesOnlyTheFragmentsThatShowIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, words := someBlocks(t)
		word := fmt.Sprintf("w%dx", rapid.IntRange(0, words-1).Draw(t, "word"))
		before, after := outline(Read(text)), outline(Read("A new start.\n\n"+strings.Replace(text, word, "other words", 1)))
		if !strings.Contains(strings.Join(before, "\n"), word) {
			t.Fatalf("%s is lost: %q", word, before)
		}
		for i := range before {
			before[i] = strings.Replace(before[i], word, "other words", 1)
		}
		if diff := cmp.Diff(before, after[1:]); diff != "" {
			t.Fatal(diff)
		}
	})
}

// wantSound checks what Read promises of any text.
func wantSound(t *testing.T, text string) Note {
	note := Read(text)
	for _, f := range note.Fragments {
		metadata, err := memory.NewMetadata(note.Metadata(f))
		tags := note.TagsOf(f)
		for _, err := range []error{err, memory.CheckContent("text", f.Text), metadata.CheckGiven(), memory.TagPolicy{}.Check(tags), memory.CheckTypedTags(tags, "", "")} {
			if err != nil {
				t.Fatalf("%.200q: %v", f.Text, err)
			}
		}
		if metadata.Type()+metadata.ClaimKey()+metadata.UserID()+metadata.OccurredAtWarning() != "" || !utf8.ValidString(metadata.Heading()) ||
			f.Line < 1 || f.Line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
			t.Fatalf("line %d has %.200s", f.Line, metadata)
		}
	}
	if len(note.Fragments)+len(note.Warnings) == 0 {
		t.Fatal("no warning says why there is no fragment")
	}
	return note
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"---\ntitle: A\ntags: [b, c]\ndate: 2024-01-31\nd: &d {e: 1}\nf: *d\n---\n# G\nH:\n- [ ] i #j\n  1. [[k|l]]\n\n```m\nn\n```",
		"+++\na = 1\n+++\n> [!note] B\n> c\n\n| d | e |\n|-|-|\n| f | [g](https://h.example) |\n\n%% i\n\nj %%\n\n• k",
		"<table><tr><td>a</td></tr></table><ul><li><a href=b>c</a></ul><pre>d</pre>\n\n<e>\nf\n</e>\n\n2 May 2026\n---\n**g:**",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { wantSound(t, text) })
}
