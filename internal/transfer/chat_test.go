package transfer

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"github.com/memweir/memweir/internal/memory"
)

// chatSamples each hold theTalk, among all that their format has to be left out.
var (
	chatSamples = map[string]string{ClaudeCode: "claude-code.jsonl", Codex: "codex.jsonl", ChatGPT: "chatgpt.json", ClaudeAI: "claude-ai.json"}
	theTalk     = []string{"user: Fix the café page", "assistant: May I edit it?", "user: yes", "assistant: And push it?", "user: yes"}
)

func chatSample(t testing.TB, format string) string {
	text, err := os.ReadFile("testdata/" + chatSamples[format])
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readChat(text string) (header Header, messages []Message, _ error) {
	file, err := Open(strings.NewReader(text))
	if err != nil {
		return header, nil, err
	}
	defer file.Close()
	if !file.Header().Conversations {
		return file.Header(), nil, nil
	}
	for m, err := range file.Messages() {
		if err != nil {
			return header, nil, err
		}
		messages = append(messages, m)
	}
	return file.Header(), messages, nil
}

func wantTalk(t *testing.T, text string, want ...string) (Header, []Message) {
	t.Helper()
	header, messages, err := readChat(text)
	var got []string
	for _, m := range messages {
		got = append(got, m.Role+": "+m.Text)
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatalf("%v\n%s", err, diff)
	}
	return header, messages
}

func zipped(files map[string]string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, _ := archive.Create(name)
		_, _ = io.WriteString(w, files[name])
	}
	_ = archive.Close()
	return out.String()
}

func zstandard(text string) string { return string(zstd.EncodeTo(nil, []byte(text))) }

func TestConversationsAsPeopleHaveThem(t *testing.T) {
	for format, notes := range map[string][]string{
		ClaudeCode: {leftOutBranch + ": 1.", leftOutInjected + ": 2.", leftOutSubagent + ": 1.", leftOutSystem + ": 2.", leftOutTool + ": 2."},
		Codex:      {leftOutInjected + ": 2.", leftOutSystem + ": 1.", leftOutThinking + ": 1.", leftOutTool + ": 1."},
		ChatGPT:    {leftOutBranch + ": 1.", leftOutMedia + ": 1.", leftOutSystem + ": 2.", leftOutThinking + ": 1.", leftOutTool + ": 2."},
		ClaudeAI:   {leftOutBranch + ": 1.", leftOutMedia + ": 1.", leftOutThinking + ": 1.", leftOutTool + ": 1."},
	} {
		t.Run(format, func(t *testing.T) {
			text := chatSample(t, format)
			header, want := wantTalk(t, text, theTalk...)
			for _, note := range notes {
				if !slices.Contains(header.Notes, note) {
					t.Errorf("%q is not among %q", note, header.Notes)
				}
			}
			if m := want[0]; m.At.Year() != 2026 || m.At.Nanosecond() != 250e6 || format != Codex && m.Title != "Kettle repairs" {
				t.Errorf("got %+v", m)
			}
			utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			name := "conversations.json"
			if format == ClaudeCode || format == Codex {
				name = "session.jsonl"
			}
			for form, text := range map[string]string{
				"Windows": byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") + "\x1a", "UTF-16": utf16, "gzip": gzipped(text), "zstd": zstandard(text),
				"macOS zip":     zipped(map[string]string{"Export/" + name: text, "__MACOSX/Export/._" + name: "\x00\x05", "Export/a.png": "\x89PNG", "Export/history.jsonl": `{"display":"x"}`}),
				"zstd in a zip": zipped(map[string]string{`a\` + name + ".zst": zstandard(text)}),
			} {
				if header, got := wantTalk(t, text, theTalk...); header.Format != format || !cmp.Equal(got, want) {
					t.Errorf("%s gave %s: %s", form, header.Format, cmp.Diff(want, got))
				}
			}
		})
	}
}

func TestALiveTranscriptGivesTheStartOfTheWhole(t *testing.T) {
	text := chatSample(t, Codex)
	_, whole := wantTalk(t, text, theTalk...)
	for end := strings.Index(text, "\n"); end < len(text); end += 37 {
		_, messages, err := readChat(text[:end])
		same := func(a, b Message) bool { return a.ID == b.ID && a.Text == b.Text }
		if err != nil || !slices.EqualFunc(messages, whole[:len(messages)], same) {
			t.Fatalf("%d bytes gave %+v, %v", end, messages, err)
		}
	}
	if header, _ := wantTalk(t, chatSample(t, ClaudeCode)+`{"type":"user","mess`, theTalk...); !slices.Contains(header.Notes, leftOutBroken+": 1.") {
		t.Errorf("got %q", header.Notes)
	}
}

func TestOtherShapesOfConversations(t *testing.T) {
	line := func(parent, id, text string) string {
		return fmt.Sprintf(`{"type":"user","parentUuid":%s,"uuid":%q,"message":{"content":%q}}`+"\n", parent, id, text)
	}
	wantTalk(t, line("null", "a", "one")+line("null", "b", "two"), "user: one", "user: two")
	wantTalk(t, line("null", "a", "one")+line(`"a"`, "b", "two")+line(`"lost"`, "c", "three"), "user: one", "user: two", "user: three")
	wantTalk(t, line("null", "a", "one")+line("null", "b", "again")+line(`"b"`, "c", "two"), "user: again", "user: two")
	wantTalk(t, line("null", "a", "Why `<skill>`x</skill> and <bash-input>?"), "user: Why `<skill>`x</skill> and <bash-input>?")
	wantTalk(t, `{"id":"old","timestamp":"2025-05-01T10:00:00Z"}
		{"type":"message","role":"user","content":[{"type":"input_text","text":"<user_instructions>x</user_instructions>"}]}
		{"type":"message","role":"user","content":[{"type":"input_text","text":"yes"}]}
		{"type":"message","role":"user","content":[{"type":"input_text","text":"yes"}]}`, "user: yes", "user: yes")
	wantTalk(t, strings.Replace(chatSample(t, ChatGPT), `"current_node": "z"`, `"current_node": null`, 1), theTalk[0], theTalk[1], "user: no")
	wantTalk(t, `{"current_node":"a","mapping":{"a":{"parent":"a","message":{"author":{"role":"user"},"content":{"parts":["loop"]}}}}}`, "user: loop")
	split := zipped(map[string]string{"conversations-000.json": chatSample(t, ChatGPT), "conversations-001.json": "[]", "conversations-002.json": chatSample(t, ChatGPT)})
	wantTalk(t, split, slices.Concat(theTalk, theTalk)...)
}

func TestAForkedCodexSessionKeepsItsParentsIDs(t *testing.T) {
	_, parent := wantTalk(t, chatSample(t, Codex), theTalk...)
	_, fork := wantTalk(t, `{"type":"session_meta","payload":{"id":"fork"}}`+"\n"+chatSample(t, Codex), theTalk...)
	if fork[4].Thread != "fork" || fork[4].ID != parent[4].ID {
		t.Errorf("got %+v after %+v", fork[4], parent[4])
	}
}

func TestMemoriesWithAConversationsFieldsStayMemories(t *testing.T) {
	for text, format := range map[string]string{
		`[{"mapping":{},"memory":"x"}]`:                                  "mem0",
		`{"chat_messages":[],"memories":[{"memory":"x"}]}`:               "mem0",
		`{"type":"user","message":{},"sessionId":"s","memory":"x"}`:      "mem0",
		`{"content":"x"}` + "\n" + `{"type":"user","message":{"a":"b"}}`: "jsonl",
	} {
		if header, _, err := read(text); err != nil || header.Format != format {
			t.Errorf("%s gave %s, %v", text, header.Format, err)
		}
	}
}

func TestBadArchivesAndExportsAreRefused(t *testing.T) {
	export, spaces := chatSample(t, ChatGPT), "["+strings.Repeat(" ", anyRatioBytes+1<<20)
	whole := zipped(map[string]string{"conversations.json": export})
	for _, c := range [][2]string{
		{zipped(map[string]string{"a.png": "x", "notes.jsonl": firstLine}), "the zip has no conversations"},
		{zipped(nil), "the zip has no conversations"},
		{zipped(map[string]string{"conversations.json": spaces}), "zip bomb"},
		{whole[:len(whole)-30], "damaged or truncated"},
		{whole[:100] + "garbage" + whole[107:], "damaged"},
		{zstandard(export)[:100], "damaged or truncated"},
		{export[:len(export)/2], "ends too soon, in conversation 1"},
		{strings.Replace(export, `{"title": null`, `{title: null`, 1), "breaks in conversation 2"},
		{convertedMark + `{"Conversations":true}}` + "\n" + `{"text":"x"}`, "malformed"},
	} {
		if _, _, err := readChat(c[0]); !errors.As(err, new(*memory.InvalidError)) || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("want %q, got %v", c[1], err)
		}
	}
}

func FuzzChats(f *testing.F) {
	for format := range chatSamples {
		f.Add([]byte(chatSample(f, format)))
	}
	f.Add([]byte(zipped(map[string]string{"conversations.json": chatSample(f, ClaudeAI)})))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Open(bytes.NewReader(data))
		if err != nil {
			if !errors.As(err, new(*memory.InvalidError)) {
				t.Fatalf("the error %v does not blame the file", err)
			}
			return
		}
		defer file.Close()
		if !file.Header().Conversations || bytes.Contains(data, []byte(convertedMark)) {
			return
		}
		for m, err := range file.Messages() {
			if err != nil {
				t.Fatalf("%+v: %v", m, err)
			}
		}
	})
}
