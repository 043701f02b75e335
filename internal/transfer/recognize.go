package transfer

import (
	"bytes"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

var (
	errNotText = memory.Invalid("file", "it is not text or a SQLite database; unpack an archive first, and save a spreadsheet as CSV")
	errUnknown = memory.Invalid("file", `it is not JSON Lines such as {"content": "A fact"}, nor CSV with a content column, nor Markdown with a heading or a list; for a fact on each line, use "memweir absorb - < FILE"`)

	// startsAsLink is how Markdown, and no JSON of ours, may start with a bracket.
	startsAsLink = lazy.Regexp(`^(\[[^\]{"\n]+\][(:]|\[\[\pL|\[\[\d{4}-|\[!\[|\[TOC\])`)
	jsonLine     = lazy.Regexp(`^\s*([{}]|\[\s*[{"]|[\[\]],?$)|[^"]":\s*(["{\[\d-]|true|false|null)`)
	codeSpan     = lazy.Regexp("`[^`]*`")
	sqlTime      = lazy.Regexp(`^"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"$`)
)

// recognize returns nil for a file in our own format, which it gets ready to read.
func (f *File) recognize(options Options) (*format, error) {
	sample, err := io.ReadAll(io.LimitReader(f.spool.text(), sniffBytes))
	if err != nil {
		return nil, err
	}
	start := bytes.Trim(sample, padding)
	switch {
	case len(start) == 0 && len(sample) < sniffBytes:
		return nil, memory.Invalid("file", "it is empty")
	case len(start) == 0, start[0] == '{', start[0] == '[' && !startsAsLink().Match(start):
		return f.recognizeJSON()
	}
	lines := strings.Split(string(sample), "\n")
	if len(sample) == sniffBytes && len(lines) > 1 {
		lines = lines[:len(lines)-1]
	}
	if header := findCSVHeader(lines); header != nil {
		return textFormat("csv", f.spool.text, csvReader{*header, options.DateOrder}.convert)
	}
	switch {
	case bytes.ContainsFunc(sample, isBinary):
		return nil, errNotText
	case mostlyJSON(lines):
		return f.recognizeJSON()
	case isHTML(start, lines):
		return nil, memory.Invalid("file", "it looks like HTML or XML, which import does not read")
	}
	if err := checkMarkdown(lines); err != nil {
		return nil, err
	}
	return textFormat(memory.SourceMarkdown, f.spool.text, convertMarkdown)
}

// mostlyJSON tells JSON whose start is lost or has other text before it. In Markdown, JSON is code or in a list.
func mostlyJSON(lines []string) bool {
	var all, json int
	var code fence
	for _, line := range lines {
		if code.covers(line) || strings.TrimSpace(line) == "" || atxHeading().MatchString(line) {
			continue
		}
		if all++; !bullet().MatchString(line) && jsonLine().MatchString(codeSpan().ReplaceAllString(line, "")) {
			json++
		}
	}
	return json > 0 && 3*json >= all
}

func (f *File) recognizeJSON() (_ *format, err error) {
	if chat := recognizeChat(f.spool.text); chat != nil {
		return chat.format(f.spool.text), nil
	}
	if wrapped, err := recognizeEnvelope(f.spool.text); wrapped != nil || err != nil {
		return wrapped, err
	}
	if f.multiline, err = detectLayout(f.spool.text); err != nil {
		return nil, err
	}
	for first, err := range f.values() {
		if err == nil {
			err = f.readHeader(first)
		}
		if err != nil || f.header.Native {
			return nil, err
		}
		break
	}
	return toolOf(f.values, f.multiline), nil
}

type records func() iter.Seq2[value, error]

// toolOf goes by the first record that can be read. It returns nil if nothing marks that as another tool's.
func toolOf(all records, inList bool) *format {
	for v, err := range all() {
		if err != nil {
			break
		}
		if o := v.object(); o.Err() == nil {
			return toolByFields(o, all, inList)
		}
	}
	return nil
}

func toolByFields(o *fields.Object, all records, inList bool) *format {
	id := o.Raw("id")
	switch {
	case mentions(o, "superseded_by", "retirements"), memory.LineReader(o.Spelling("kind")) != nil:
		return nil
	case mentions(o, "entityType", "relationType", "observations") && mentions(o, "type"):
		return graphFormat(all)
	case mentions(o, "isLatest", "concepts"):
		return agentMemoryFormat(all, nil)
	case mentions(o, "system_tags"):
		return memoraExportFormat(all)
	case mentions(o, "memory"), mentions(o, "user_id", "agent_id", "run_id", "categories") && (inList || mentions(o, "id")):
		return mem0Format(all)
	case !inList || mentions(o, "state", "project"):
		return nil
	case mentions(o, "text"), bytes.HasPrefix(id, []byte(`"`)) && len(bytes.Trim(id, `"0123456789`)) > 0:
		return mem0Format(all)
	case id != nil && mentions(o, "metadata") && mentions(o, "tags") && sqlTime().Match(o.Raw("created_at")):
		return memoraExportFormat(all)
	}
	return nil
}

// mentions reports whether the object has any of the fields, be it null.
func mentions(o *fields.Object, names ...string) bool {
	return slices.ContainsFunc(names, func(field string) bool { return o.Raw(field) != nil })
}
