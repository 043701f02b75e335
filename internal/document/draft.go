package document

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/markdown"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

const (
	// MaxFragments lets one commit retire a whole document.
	MaxFragments = 5000
	// maxFieldBytes bounds the front matter's fields, of which every fragment has a copy.
	maxFieldBytes = 4 << 10
	// maxLabelBytes bounds the metadata of all fragments together.
	maxLabelBytes = 16 << 20
	maxTitleChars = 300
)

// ownKeys are the metadata that the server sets, or acts on, and so takes from no front matter or caller.
var ownKeys = []string{"document_version", "ordinal", "node_kind", "heading_path", "source_urls", "wiki_links", "supersedes", "import_attempt"}

// A Draft is a text that has been read, without its secrets.
type Draft struct {
	Key, Text, Title string
	SHA256           string   // of the text as it was sent
	Tags             []string // the given ones and the front matter's, without the typed one
	Redacted         []string // the kinds of secret
	Warnings         []string

	metadata  memory.Metadata // the root's, without its Version
	fragments []fragment      // in the text's order, and no two with one place
}

type fragment struct {
	content  string
	metadata memory.Metadata
	tags     []string // those of its own text
	kind     markdown.Kind
	urls     []string
}

// A place is what two versions' fragments have in common if they are the same one.
type place struct{ heading, content string }

func (f fragment) place() place { return place{f.metadata.Heading(), f.content} }

func placeOf(m *memory.Memory) place { return place{m.Metadata.Heading(), m.Content} }

// TooLarge returns the refusal of a document that is past a limit.
func TooLarge(format string, args ...any) error {
	return &api.Error{Code: api.PayloadTooLarge, Message: "content: " + fmt.Sprintf(format, args...)}
}

// Read cuts a text into fragments, whose labels are the front matter's with the given over them. Of the text's tags it takes those allowed.
func Read(key, text string, given memory.Labels, allowed memory.TagPolicy) (Draft, error) {
	var inText, inParts secrets.Redactor
	d := Draft{Key: key, Text: inText.Text(text), SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(text)))}
	labels, err := inText.Labels(given)
	if err != nil {
		return Draft{}, err
	}
	l := labeller{key: key, note: markdown.Read(d.Text), given: labels.Metadata.Fields(), allowed: allowed, redactor: &inParts}
	d.Tags = slices.Concat(labels.Tags, l.tags(l.note.Tags, labels.Tags))
	if err := d.cut(&l); err != nil {
		return Draft{}, err
	}
	if l.tagsLeftOut {
		d.Warnings = append(d.Warnings, "Tags of the text that are not allowed, or are too many, are left out.")
	}
	if len(inParts.Kinds) > 0 {
		d.Warnings = append(d.Warnings, "A table or the front matter seems to hold a secret, which is redacted in the fragments but not in the whole text. "+
			"Take it out of the file, and purge the document.")
	}
	d.Redacted = slices.Compact(slices.Sorted(slices.Values(append(inText.Kinds, inParts.Kinds...))))
	return d, nil
}

// cut redacts each part again, as a table's row shows a label beside its value only once it is cut out.
func (d *Draft) cut(l *labeller) (err error) {
	note, redactor := &l.note, l.redactor
	if len(note.Fragments) > MaxFragments {
		return TooLarge("has %d paragraphs, list items and table rows; the limit is %d, so split it", len(note.Fragments), MaxFragments)
	}
	d.Title, d.Warnings = redactor.Clipped(titleOf(*note), maxTitleChars), note.Warnings
	if encoded, err := memory.EncodeJSON(note.Fields); err != nil || len(encoded) > maxFieldBytes {
		note.Fields = nil
		d.Warnings = append(d.Warnings, fmt.Sprintf("The front matter's fields are over %d bytes, so they are in the text but not in the metadata.", maxFieldBytes))
	}
	if d.metadata, err = l.metadata(markdown.Fragment{}, map[string]any{"type": memory.TypeDocumentRoot}); err != nil {
		return err
	}
	seen := map[place]bool{}
	for _, part := range note.Fragments {
		f := fragment{tags: l.tags(part.Tags, d.Tags), kind: part.Kind, urls: part.URLs}
		if f.content, err = redactor.Content("content", part.Text); err != nil {
			return err
		}
		if f.metadata, err = l.metadata(part, fragmentFields(part)); err != nil {
			return err
		}
		if !seen[f.place()] {
			d.fragments, seen[f.place()] = append(d.fragments, f), true
		}
	}
	return nil
}

func titleOf(note markdown.Note) string {
	for _, f := range note.Fragments {
		if len(f.Headings) > 0 {
			return cmp.Or(note.Title, f.Headings[0])
		}
	}
	return note.Title
}

func fragmentFields(part markdown.Fragment) map[string]any {
	fields := map[string]any{"type": memory.TypeDocumentFragment, "node_kind": string(part.Kind)}
	if len(part.WikiLinks) > 0 {
		fields["wiki_links"] = part.WikiLinks
	}
	if part.Kind == markdown.Reference && len(part.URLs) > 0 {
		fields["source_urls"] = part.URLs
	}
	return fields
}

// A labeller makes the labels of a note's parts. Neighbours with the same metadata share it.
type labeller struct {
	key      string
	note     markdown.Note
	given    map[string]any
	allowed  memory.TagPolicy
	redactor *secrets.Redactor

	tagsLeftOut        bool
	last, lastRedacted memory.Metadata
	bytes              int
}

// tags returns those of the text that may join the present ones, and leaves room for the typed tag.
func (l *labeller) tags(written, present []string) (added []string) {
	for _, tag := range written {
		switch tag = l.redactor.Clipped(tag, memory.MaxTagChars); {
		case slices.Contains(present, tag) || slices.Contains(added, tag):
		case len(present)+len(added) < memory.MaxTags-1 && l.allowed.Check([]string{tag}) == nil:
			added = append(added, tag)
		default:
			l.tagsLeftOut = true
		}
	}
	return added
}

func (l *labeller) metadata(part markdown.Fragment, own map[string]any) (memory.Metadata, error) {
	read := l.note.Metadata(part)
	fields := map[string]any{}
	maps.Copy(fields, read)
	maps.Copy(fields, l.given)
	for _, key := range ownKeys {
		delete(fields, key)
	}
	if path, found := read["heading_path"]; found {
		fields["heading_path"] = path
	}
	if typ, found := fields["type"]; found {
		fields["document_type"] = typ
	}
	maps.Copy(fields, own)
	fields["document_key"] = l.key
	metadata, err := memory.NewMetadata(fields)
	if l.bytes += len(metadata.String()); l.bytes > maxLabelBytes {
		return metadata, TooLarge("each fragment has a copy of its headings and the metadata, and those are over %d bytes together; split it", maxLabelBytes)
	}
	if err != nil || metadata.Equal(l.last) {
		return l.lastRedacted, err
	}
	labels, err := l.redactor.Labels(memory.Labels{Metadata: metadata})
	l.last, l.lastRedacted = metadata, labels.Metadata
	return labels.Metadata, err
}

// Arrange sorts fragments into the order of the draft's text. Those that it lacks go last.
func (d Draft) Arrange(fragments []*memory.Memory) {
	ranks := make(map[place]int, len(d.fragments))
	for i, f := range d.fragments {
		ranks[f.place()] = i - len(d.fragments)
	}
	slices.SortStableFunc(fragments, func(a, b *memory.Memory) int { return cmp.Compare(ranks[placeOf(a)], ranks[placeOf(b)]) })
}
