package api

import (
	"cmp"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
)

// A Place is where a request's field travels over HTTP.
type Place string

// The places. A field's tag "in" names any but the first three, which follow from the route.
const (
	InBody   Place = "body"
	InQuery  Place = "query"
	InPath   Place = "path"
	InHeader Place = "header"
	// InUpload is the whole body of the request, and InDownload that of the reply.
	InUpload   Place = "upload"
	InDownload Place = "download"
)

// KeyHeader carries a request's idempotency key.
const KeyHeader = "Idempotency-Key"

// A Field is one field of a request or a reply, as its tags describe it. In a request,
// the zero value stands for a field that is not given. An int64 without a range is a memory's id.
type Field struct {
	Name     string // tag "name", or else "json"
	Doc      string // tag "doc"
	In       Place
	Required bool   // tag `required:"true"`
	Default  string // tag "default"
	Unless   string // tag "unless": the field that, if it is given, keeps the default from applying
	// Range bounds a number, Count the entries of a list or a map, and Chars a text or each entry's.
	// Their tags are written as `range:"1..1000"`, and either end may be left out.
	Range, Count, Chars Bounds
	// Enum lists the values of a text or each entry's, from the tag "enum" or from its type.
	Enum []string
	// Form is "name" for the name of a project or a module, "start" or "end" for a time
	// that may be given as a day or an age, "filter" for metadata that is to be matched, "entries" for a batch's,
	// "messages" for a conversation's,
	// "objects" for any other list of structs in a request, and "nullable" for a list that may be null.
	Form string
	// Unhashed, the tag `hash:"-"`, says that a repeat of a key may differ in it.
	Unhashed bool
	// Omissible says that a reply leaves it out when it is empty.
	Omissible bool

	Type  reflect.Type
	index []int
}

// Bounds include both ends. One that is not set is infinite.
type Bounds struct{ Min, Max float64 }

// Unbounded takes any value.
var Unbounded = Bounds{math.Inf(-1), math.Inf(1)}

// Contains reports whether x is within the bounds.
func (b Bounds) Contains(x float64) bool { return b.Min <= x && x <= b.Max }

// Ints returns the bounds of a count or an integer, which is never negative and is exact in JavaScript.
func (b Bounds) Ints() (least, most int) { return int(max(b.Min, 0)), int(min(b.Max, memory.MaxID)) }

// Of returns the field of a struct, or of a pointer to one.
func (f Field) Of(value any) reflect.Value {
	return reflect.Indirect(reflect.ValueOf(value)).FieldByIndex(f.index)
}

// Element returns the field's type without its pointer, list or map.
func (f Field) Element() reflect.Type {
	t := f.Type
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t
}

// Container returns reflect.Slice or reflect.Map if the field has entries.
func (f Field) Container() reflect.Kind {
	if f.Type.Kind() == reflect.Pointer {
		return f.Type.Elem().Kind()
	}
	return f.Type.Kind()
}

// Set gives the field's value what a decoder has read, which is of its type but for a name or a pointer.
func (f Field) Set(value reflect.Value, read any) {
	if f.Type.Kind() == reflect.Pointer {
		value.Set(reflect.New(f.Type.Elem()))
		value = value.Elem()
	}
	value.Set(reflect.ValueOf(read).Convert(value.Type()))
}

// ParseTime reads the text of a field that is a time.
func (f Field) ParseTime(text string) (at time.Time, err error) {
	switch f.Form {
	case "start":
		at, err = dates.Start(text, time.Now())
	case "end":
		at, err = dates.End(text, time.Now())
	default:
		at, err = dates.Instant(text)
	}
	if err != nil {
		return at, memory.Invalid(f.Name, "%v", err)
	}
	return at, nil
}

// Choices spells out Enum for a message.
func (f Field) Choices() string {
	last := len(f.Enum) - 1
	return strings.Join(f.Enum[:last], ", ") + " or " + f.Enum[last]
}

// IsID reports whether the field holds the ids of memories.
func (f Field) IsID() bool { return f.Element() == reflect.TypeFor[int64]() && f.Range == Unbounded }

// IsObjectList reports whether a request's field is a list of structs, whose own fields have tags.
func (f Field) IsObjectList() bool { return f.Form == "objects" }

// IsJSON reports whether the field's value is an object or any JSON, which a query string holds as JSON text.
func (f Field) IsJSON() bool {
	return f.Type.Kind() == reflect.Map || f.Type == reflect.TypeFor[memory.Metadata]() || f.Type == reflect.TypeFor[json.RawMessage]()
}

var enums = map[reflect.Type][]string{
	reflect.TypeFor[memory.LinkType](): texts(memory.LinkTypes...),
	reflect.TypeFor[memory.State]():    texts(memory.Active, memory.Superseded, memory.Deleted, memory.Purged),
	reflect.TypeFor[memory.Outcome]():  texts(memory.OutcomeSuperseded, memory.OutcomeFlagged, memory.OutcomeKept),
	reflect.TypeFor[memory.Role]():     texts(read, write, admin),
	reflect.TypeFor[Action]():          texts(ActionCreated, ActionSuperseded, ActionLinked, ActionSkipped),
	reflect.TypeFor[OnSimilar]():       texts(Warn, Skip, MergeMetadata),
	reflect.TypeFor[Keep]():            texts(KeepNew, KeepOld, KeepBoth),
	reflect.TypeFor[MergeStrategy]():   texts(MergeAppend, MergePrepend, MergeReplace),
	reflect.TypeFor[Code]():            codes(),
}

func texts[T ~string](values ...T) (all []string) {
	for _, value := range values {
		all = append(all, string(value))
	}
	return all
}

// FieldsOf lists a struct's fields, with those of the structs that it embeds. The tag "without" on an
// embedded struct names the fields that are left out, as is one whose "json" is "-" and that has no "in".
// Callers share the list, and must not modify it.
func FieldsOf(t reflect.Type) []Field {
	if known, found := fieldsByType.Load(t); found {
		return known.([]Field)
	}
	fields := listFields(t)
	fieldsByType.Store(t, fields)
	return fields
}

var fieldsByType sync.Map

func listFields(t reflect.Type) (fields []Field) {
	for sf := range t.Fields() {
		name, options, _ := strings.Cut(sf.Tag.Get("json"), ",")
		switch {
		case sf.Anonymous && name == "":
			for _, f := range FieldsOf(sf.Type) {
				if f.index = slices.Concat(sf.Index, f.index); !slices.Contains(strings.Split(sf.Tag.Get("without"), ","), f.Name) {
					fields = append(fields, f)
				}
			}
		case sf.IsExported() && (name != "-" || sf.Tag.Get("in") != ""):
			fields = append(fields, newField(sf, name, options != ""))
		}
	}
	return fields
}

func newField(sf reflect.StructField, jsonName string, omissible bool) Field {
	tag := sf.Tag.Get
	f := Field{
		Name: cmp.Or(tag("name"), jsonName), Doc: tag("doc"), In: cmp.Or(Place(tag("in")), InBody), Required: tag("required") == "true",
		Default: tag("default"), Unless: tag("unless"), Range: parseBounds(tag("range")), Count: parseBounds(tag("count")), Chars: parseBounds(tag("chars")),
		Form: tag("form"), Unhashed: tag("hash") == "-", Omissible: omissible, Type: sf.Type, index: sf.Index,
	}
	if f.Enum = enums[f.Element()]; tag("enum") != "" {
		f.Enum = strings.Split(tag("enum"), ",")
	}
	if f.In == InHeader {
		f.Name = KeyHeader
	}
	return f
}

// parseBounds panics on a malformed tag, so that the program does not start.
func parseBounds(tag string) Bounds {
	parse := func(text string, open float64) float64 {
		if text == "" {
			return open
		}
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			panic(err)
		}
		return value
	}
	least, most, _ := strings.Cut(tag, "..")
	return Bounds{parse(least, Unbounded.Min), parse(most, Unbounded.Max)}
}

// Hashed returns the request without the fields in which a repeat may differ. A receipt holds the hash
// of its JSON, so the order of a keyed request's fields is stored data, and a new one must be omitted when it is empty.
func Hashed[Request any](request Request) Request {
	for _, f := range FieldsOf(reflect.TypeFor[Request]()) {
		if f.Unhashed {
			f.Of(&request).SetZero()
		}
	}
	return request
}
