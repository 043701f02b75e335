package transfer

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/memweir/memweir/internal/memory"
)

// read returns a text's entries, or the error that stops it.
func read(text string) (header Header, entries []Entry, _ error) {
	file, err := Open(strings.NewReader(text))
	if err != nil {
		return header, nil, err
	}
	defer file.Close()
	for entry, err := range file.Entries() {
		if err != nil {
			return header, nil, err
		}
		entries = append(entries, entry)
	}
	return file.Header(), entries, nil
}

func readValid(t interface{ Fatalf(string, ...any) }, text string) (records memory.Records) {
	_, entries, err := read(text)
	for _, entry := range entries {
		err = errors.Join(err, entry.Err)
		records.Add(entry.Records)
	}
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return records
}

func gzipped(text string) string {
	var out bytes.Buffer
	zip := gzip.NewWriter(&out)
	_, _ = io.WriteString(zip, text)
	_ = zip.Close()
	return out.String()
}

const (
	firstLine  = `{"id":1,"content":"Café 🙂","tags":["a","b"],"metadata":{"n":12345678901234567890.10},"readers":["x","y"]}`
	secondLine = `{"content":"Two","created_at":"2024-01-02T00:00:00Z"}`
	clean      = firstLine + "\n" + secondLine + "\n"
	header     = `{"format":"memweir","version":1,"next_id":9,"records":2}` + "\n"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := readValid(t, clean)
	if got := want.Memories[0].Metadata.String(); got != `{"n":12345678901234567890.10}` {
		t.Errorf("the metadata became %s", got)
	}
	encode := func(e encoding.Encoding) string { text, _ := e.NewEncoder().String(clean); return text }
	pretty := func(text string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(text), "", "  ")
		return out.String()
	}
	array := "[" + firstLine + "," + secondLine + "]"
	for name, text := range map[string]string{
		"BOM":           "\ufeff" + firstLine + "\n\ufeff" + secondLine,
		"CRLF":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(clean, "\n", "\r"),
		"blank lines":   "\n" + strings.ReplaceAll(clean, "\n", "\n \n\n"),
		"UTF-16":        encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"bare UTF-16BE": encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)),
		"UTF-32":        encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)),
		"gzip":          gzipped("\ufeff" + clean),
		"array":         array,
		"pretty array":  "\ufeff\n" + pretty(array),
		"two arrays":    "[" + firstLine + "]\n[]\n[" + secondLine + "]",
		"pretty":        pretty(firstLine) + "\n" + pretty(secondLine),
		"wrapped":       strings.Replace(clean, ",", ",\n", 1),
		"export":        header + clean,
		"keys":          strings.NewReplacer("content", "Content", "created_at", "createdAt", "tags", "TAGS").Replace(clean),
		"values":        strings.NewReplacer(`["a","b"]`, `"a, b"`, `:1,`, `:"1","state":"Active","project":null,`, `["x","y"]`, `["y","x","y"]`).Replace(clean),
	} {
		if diff := cmp.Diff(want, readValid(t, text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestTimes(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-01-02T00:00:00Z": {`"2024/1/2"`, `"2 Jan 2024"`, `"January 2, 2024"`, `"20240102"`, `"02.01.2024"`, `1704153600`, `1704153600000`},
		"2024-01-02T15:04:00Z": {`"2024-01-02 15:04"`, `"2024-01-02t16:04:00+0100"`, `"Tue, 02 Jan 2024 15:04:00 GMT"`,
			`"2024-01-02 3:04 pm"`, `"2024-01-02 17:04:00+02"`},
		"2024-01-02T00:00:00.123456Z": {`"2024-01-02T00:00:00.123456789"`, `1704153600.123456`},
	} {
		for _, spelling := range spellings {
			if got := readValid(t, `{"content":"x","created_at":`+spelling+`}`).Memories[0].CreatedAt.Format(time.RFC3339Nano); got != want {
				t.Errorf("%s is %s, want %s", spelling, got, want)
			}
		}
	}
}

func TestStateImpliesRetirements(t *testing.T) {
	for fields, want := range map[string]memory.Retirements{
		`"content":"x","superseded_by":2`:                   {{State: memory.Superseded, Successor: 2}},
		`"content":"x","state":"superseded"`:                {{State: memory.Superseded}},
		`"content":"x","state":"deleted","superseded_by":2`: {{State: memory.Superseded, Successor: 2}, {State: memory.Deleted}},
		`"state":"purged"`:                                  {{State: memory.Purged}},
	} {
		if diff := cmp.Diff(want, readValid(t, "{"+fields+"}").Memories[0].Retirements); diff != "" {
			t.Errorf("%s: %s", fields, diff)
		}
	}
}

func TestAnInvalidLineNamesItsCauseAndSpoilsNoOther(t *testing.T) {
	with := func(fields string) string { return `{"content":"x",` + fields + `}` }
	vector := func(dimension int, data string) string {
		return with(fmt.Sprintf(`"vector":{"model":"m","dimension":%d,"base64":%q}`, dimension, base64.StdEncoding.EncodeToString([]byte(data))))
	}
	for _, c := range [][2]string{
		{`{"content":`, "not valid JSON"},
		{`"a fact"`, "must be a JSON object"},
		{"{\"content\":\"caf\xe9\"}", "UTF-8"},
		{`{"content":"\ud83d"}`, "half of a character"},
		{`{"text":"x"}`, `content: is missing; and "text": unknown field`},
		{`{"content":" \u200b"}`, "content: is blank"},
		{`{"content":7}`, "content: must be a string"},
		{`{"content":"` + strings.Repeat("é", memory.MaxContentChars+1) + `"}`, "content: must have"},
		{`{"content":"` + strings.Repeat("x", maxRecordBytes) + `"}`, "longer than"},
		{with(`"Content":"y"`), "given twice"},
		{with(`"id":0`), "id: must be"},
		{with(`"id":9007199254740992`), "id: must be"},
		{with(`"id":1.5`), "id: must be"},
		{with(`"project":"My Project"`), "project:"},
		{with(`"source":"` + strings.Repeat("s", 65) + `"`), "source:"},
		{with(`"tags":[1]`), "tags:"},
		{with(`"tags":{}`), "tags:"},
		{with(`"tags":["` + strings.Repeat("t", 101) + `"]`), "tags[0]:"},
		{with(`"metadata":[]`), "metadata:"},
		{with(`"created_at":"01/02/2024"`), "created_at:"},
		{with(`"created_at":"2024-01-02 10:00 CST"`), "created_at:"},
		{with(`"created_at":"9999-12-31T23:00:00-05:00"`), "outside the years"},
		{with(`"state":"gone"`), "state:"},
		{with(`"state":"purged"`), "content: must be empty"},
		{with(`"state":"active","superseded_by":2`), "superseded_by is set"},
		{with(`"state":"deleted","retirements":[]`), "retirements make it active"},
		{with(`"superseded_by":2,"retirements":[{"state":"superseded","successor":3}]`), "superseded_by:"},
		{with(`"id":2,"superseded_by":2`), "itself"},
		{with(`"retirements":[{"state":"deleted"},{"state":"deleted"}]`), "twice at once"},
		{with(`"retirements":[{"state":"deleted","why":""}]`), `retirements[0]."why": unknown`},
		{vector(2, "\xff\x7f"), "has 2 bytes"},
		{vector(2, "\xff\x7f\xff\x7f"), "unit length"},
		{vector(1, strings.Repeat("\xff\x7f", memory.MaxVectorValues+1)), "the limit is"},
		{`{"kind":"link","from":1,"to":1,"type":"extends"}`, "to: must be another"},
		{`{"kind":"link","from":1,"to":2,"type":"likes"}`, "type:"},
		{`{"kind":"decision","new":1,"old":2,"outcome":"kept"}`, "at: is missing"},
		{`{"kind":"novel"}`, "kind:"},
		{header, "must come first"},
	} {
		_, entries, err := read(firstLine + "\r\n\r\n" + c[0] + "\n" + secondLine)
		if err != nil || len(entries) != 3 || entries[0].Err != nil || entries[2].Err != nil {
			t.Fatalf("%.80s: %v, %v", c[0], entries, err)
		}
		if bad := entries[1]; bad.Line != 3 || bad.Records.Len() != 0 || !strings.Contains(fmt.Sprint(bad.Err), c[1]) {
			t.Errorf("%.80s: got line %d: %v, want %q", c[0], bad.Line, bad.Err, c[1])
		}
	}
}

func TestRecordsOfAnArrayHaveTheirLines(t *testing.T) {
	_, entries, err := read("[\n {\n \"content\": \"x\"\n },\n\n {}\n]")
	if err != nil || len(entries) != 2 || entries[0].Line != 2 || entries[1].Line != 6 || entries[1].Err == nil {
		t.Errorf("got %v, %v", entries, err)
	}
}

func TestAMiscountedExportEndsWithAnInvalidLine(t *testing.T) {
	for text, cause := range map[string]string{header + firstLine: "truncated", header + clean + secondLine: "added"} {
		_, entries, err := read(text)
		if err != nil || !strings.Contains(fmt.Sprint(entries[len(entries)-1].Err), cause) {
			t.Errorf("got %v, %v, want %q", entries, err, cause)
		}
	}
}

func TestRefusedFiles(t *testing.T) {
	for text, cause := range map[string]string{
		"\ufeff \n":           "empty",
		"PK\x03\x04\x14\x00":  "the zip is damaged",
		"BZh9\x00\x14":        "not text",
		"Not Found":           "not JSON Lines",
		gzipped(clean)[:40]:   "gzip",
		"[" + firstLine:       "ends too soon",
		"[" + firstLine + ",": "ends too soon",
		"[\n{},\n{,}]":        "line 2",
		`{"format":"memweir","version":3,"other":1}`: "upgrade",
		`{"format":"memweir","version":1}`:           "next_id: is missing",
	} {
		_, _, err := read(text)
		if _, invalid := errors.AsType[*memory.InvalidError](err); !invalid || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", text, err, cause)
		}
	}
}

func TestPassesAreFreshAndLeaveNoFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	file, err := Open(strings.NewReader(secondLine))
	if err != nil {
		t.Fatal(err)
	}
	var contents []string
	for range 2 {
		for entry, err := range file.Entries() {
			if err != nil {
				t.Fatal(err)
			}
			contents = append(contents, entry.Records.Memories[0].Content)
			entry.Records.Memories[0].Content = "changed"
		}
	}
	left, _ := os.ReadDir(dir)
	if err := file.Close(); err != nil || len(left) > 0 || fmt.Sprint(contents) != "[Two Two]" {
		t.Errorf("read %q, left %v, closed with %v", contents, left, err)
	}
}
