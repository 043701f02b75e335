package markdown

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

const (
	// maxFrontMatterBytes is the most that is parsed, and the most that its aliases may grow into.
	maxFrontMatterBytes = 64 << 10
	// maxFieldBytes bounds the fields, which every fragment repeats.
	maxFieldBytes = 4 << 10
	// fieldPrefix goes before a field whose own name means something to memweir.
	fieldPrefix = "markdown_"
)

var (
	yamlFrontMatter = lazy.Regexp(`\A\s*---[ \t]*\n((?s:.*?\n)??)(?:---+|\.\.\.)[ \t]*(?:\n|\z)`)
	tomlFrontMatter = lazy.Regexp(`\A\s*\+\+\+[ \t]*\n((?s:.*?\n)??)\+\+\+[ \t]*(?:\n|\z)`)

	// dateFields are the folded names of the note's date, the preferred one first.
	dateFields = []string{"occurredat", "date", "created", "createdat", "createdon", "datecreated", "creationdate", "published", "pubdate"}
	// reservedFields would file a memory, retire others, or pass for the server's own.
	reservedFields = []string{
		"type", "project", "claim_key", "supersedes", "user_id", "thread", "import_attempt", "system_tags", "merged_from", "verified_by",
		"heading_path", "occurred_at", "hierarchy", "images", "node_kind", "ordinal", "source_urls", "document_key", "document_version",
	}
)

// readFrontMatter takes the note's title, tags, date and fields. It returns the front matter as a passage, and the text after it.
func (r *reader) readFrontMatter(text string) (front passage, body string) {
	pattern, decode := yamlFrontMatter(), r.decodeYAML
	if strings.HasPrefix(strings.TrimSpace(text), "+++") {
		pattern, decode = tomlFrontMatter(), r.decodeTOML
	}
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return passage{}, text
	}
	if len(match[1]) > maxFrontMatterBytes {
		r.warn("The front matter is over %d KB, and is read as text.", maxFrontMatterBytes>>10)
		return passage{}, text
	}
	values, isFrontMatter := decode(match[1])
	if !isFrontMatter {
		return passage{}, text
	}
	lines := []Span{{1, strings.Count(strings.TrimSuffix(match[0], "\n"), "\n") + 1}}
	r.takeFields(values)
	if overflow := r.fitFields(); overflow != "" {
		r.emit(nil, passage{text: overflow, spans: lines}, Prose)
	}
	return passage{text: strings.TrimSpace(match[1]), spans: lines}, text[len(match[0]):]
}

func (r *reader) takeFields(values map[string]any) {
	r.note.Fields = map[string]any{}
	texts := map[string]string{} // by folded name
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value, folded := values[name], fields.Fold(name)
		texts[folded] = cmp.Or(texts[folded], textOf(value))
		switch {
		case value == nil:
		case folded == "tags" || folded == "tag":
			r.addTags(tagsIn(value))
		case name == "occurred_at" && isoTime(textOf(value)) != "":
		case slices.Contains(reservedFields, name), name == "stale_after" && !memory.IsTime(textOf(value)):
			r.note.Fields[fieldPrefix+name] = value
			r.warn("The front matter's field %s has a meaning here, so it is kept as metadata.%s.", name, fieldPrefix+name)
		default:
			r.note.Fields[name] = value
		}
	}
	if title := oneLine(texts["title"]); hasWords(title) {
		r.note.Title = memory.Clip(title, maxHeadingBytes)
	}
	r.takeDate(texts)
}

func (r *reader) takeDate(texts map[string]string) {
	given := false
	for _, name := range dateFields {
		if text := texts[name]; fourDigits().MatchString(text) && r.note.Date == "" {
			given, r.note.Date = true, isoTime(strings.Trim(text, "[]"))
		}
	}
	if given && r.note.Date == "" {
		r.warn("The front matter's date does not read one way only, so it is kept as plain metadata; write it as 2026-01-31.")
	}
}

// fitFields takes the largest fields out until the rest fit, and returns those as text.
func (r *reader) fitFields() string {
	size := func(name string) int {
		encoded, _ := memory.EncodeJSON(map[string]any{name: r.note.Fields[name]}) // the decoders give only what JSON holds
		return len(encoded)
	}
	sizes := map[string]int{}
	for name := range r.note.Fields {
		sizes[name] = size(name)
	}
	var overflow []string
	total := 0
	for _, name := range slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[a]-sizes[b], cmp.Compare(a, b)) }) {
		if total += sizes[name]; total > maxFieldBytes {
			overflow = append(overflow, name+": "+textOf(r.note.Fields[name]))
			delete(r.note.Fields, name)
			r.count("Fields of the front matter that are too large for metadata, which are kept as text")
		}
	}
	return strings.Join(overflow, "\n")
}

// textOf spells a field's value: a text as itself, nothing as "", the rest as JSON.
func textOf(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	encoded, _ := memory.EncodeJSON(value) // the decoders give only what JSON holds
	return string(encoded)
}
