package transfer

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// A draft is a foreign memory on its way to becoming a record of ours.
type draft struct {
	ID          int64              `json:"id,omitempty"`
	Content     string             `json:"content"`
	Project     string             `json:"project,omitempty"`
	Tags        []string           `json:"tags,omitempty"`
	Metadata    map[string]any     `json:"metadata"`
	CreatedAt   time.Time          `json:"created_at,omitzero"`
	ExpiresAt   time.Time          `json:"expires_at,omitzero"`
	Source      string             `json:"source"`
	Subjects    []string           `json:"subjects,omitempty"`
	Retirements memory.Retirements `json:"retirements,omitempty"`

	place      place
	tool       string
	systemTags []string // that claim to be the server's
	err        error
}

func (c *converter) draft(at place) *draft {
	tool := strings.ReplaceAll(strings.TrimSuffix(c.header.Format, "-database"), "-", "_")
	return &draft{Metadata: map[string]any{}, Source: c.header.Format, place: at, tool: tool}
}

func (d *draft) check(err error) { d.err = cmp.Or(d.err, err) }

// keep puts a value into the metadata. If the key is taken, the tool's name goes before it.
func (d *draft) keep(key string, value any) {
	for _, taken := d.Metadata[key]; taken; _, taken = d.Metadata[key] {
		key = d.tool + "_" + key
	}
	d.Metadata[key] = value
}

// keepForeign is for a value that would mean something else under its own name.
func (d *draft) keepForeign(key string, value any) { d.keep(d.tool+"_"+key, value) }

// setMetadata comes before any keep. It keeps text that is no JSON object as it is.
func (d *draft) setMetadata(text string) {
	var metadata memory.Metadata
	if text != "" && metadata.UnmarshalJSON([]byte(text)) != nil {
		d.keepForeign("metadata", text)
	}
	maps.Copy(d.Metadata, metadata.Fields())
}

// keepRest moves the fields that nobody took into the metadata.
func (d *draft) keepRest(o *fields.Object) {
	o.EachLeft(func(name string, raw json.RawMessage) {
		var value any
		decoder := json.NewDecoder(strings.NewReader(string(raw)))
		decoder.UseNumber()
		if o.Check(decoder.Decode(&value)); value != nil {
			d.keep(name, value)
		}
	})
	d.check(o.Err())
}

// bookkeeping matches the folded keys of a record's own ids and times.
var bookkeeping = lazy.Regexp(`^(id|uuid|hash|supersedes|parentid|timestamp|(last|date)?(created|updated|modified|accessed)(at|on|time|date)?)$`)

// filing hashes the metadata that says what the tool filed the memory under.
func (d *draft) filing() (string, error) {
	metadata := maps.Clone(d.Metadata)
	maps.DeleteFunc(metadata, func(key string, _ any) bool {
		return bookkeeping().MatchString(fields.Fold(strings.TrimPrefix(key, d.tool+"_")))
	})
	text, err := memory.EncodeJSON(metadata)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16]), err
}

// add finishes the draft and writes it.
func (c *converter) add(d *draft) {
	c.fileUnderProject(d)
	c.sortOutTags(d)
	if !utf8.ValidString(d.Content) {
		d.check(memory.Invalid("content", "is not valid UTF-8"))
	}
	c.write(d.place, d, d.err)
}

var (
	notInName = lazy.Regexp(`[^a-z0-9_-]+`)
	accents   = lazy.Regexp(`\p{Mn}`)
)

// projectName makes "My Café" my-cafe, and a folder's path its last part. It is "" if nothing is left.
func projectName(given string) string {
	if memory.ValidName(given) {
		return given
	}
	given = strings.TrimRight(accents().ReplaceAllString(norm.NFKD.String(given), ""), `/\`)
	name := notInName().ReplaceAllString(strings.ToLower(given[strings.LastIndexAny(given, `/\`)+1:]), "-")
	return memory.Clip(strings.Trim(name, "-"), 64)
}

func (c *converter) fileUnderProject(d *draft) {
	inMetadata, _ := d.Metadata["project"].(string)
	given := cmp.Or(d.Project, inMetadata)
	if d.Project = projectName(given); d.Project == given {
		return
	}
	if given == inMetadata {
		delete(d.Metadata, "project")
	}
	d.keepForeign("project", given)
	c.count("Memories whose project was no valid name, which is kept in metadata." + d.tool + "_project")
}

// sortOutTags lets a typed tag through only if it is the memory's own, which memora's legacy form stands for.
func (c *converter) sortOutTags(d *draft) {
	typ, _ := d.Metadata["type"].(string)
	typed, legacy := memory.TypedTag(typ, d.Project), memory.TypedTag(typ, "memora")
	var tags, unfit []string
	for i, tag := range slices.Concat(d.Tags, d.systemTags) {
		system := i >= len(d.Tags)
		switch {
		case typed != "" && (tag == typed || tag == legacy):
			tags = append(tags, typed)
		case system:
			d.check(memory.Invalid("system_tags", "%s is not the typed tag of this memory's metadata.type and project", fields.Quote(tag)))
		case memory.CheckTypedTags([]string{tag}, typ, d.Project) != nil, memory.TagPolicy{}.Check([]string{tag}) != nil:
			unfit = append(unfit, tag)
		default:
			tags = append(tags, tag)
		}
	}
	if d.Tags = memory.DistinctTags(tags); len(unfit) > 0 {
		d.keepForeign("tags", memory.DistinctTags(unfit))
		c.count("Memories with tags that are reserved or malformed here, which are kept in metadata." + d.tool + "_tags")
	}
}

// foreignList is o.List for other tools' files, whose empty strings say nothing.
func foreignList(o *fields.Object, field string) []string {
	var list []string
	if json.Unmarshal(o.Raw(field), &list) != nil {
		return o.List(field)
	}
	o.Take(field)
	return slices.DeleteFunc(list, memory.Blank)
}
