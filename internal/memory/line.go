package memory

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory/fields"
)

// EachLine visits the lines of an export in their order: each one's kind, and a value that encodes to
// a JSON object with its other fields. Memories must carry their retirements, as r.States is ignored.
func (r Records) EachLine(visit func(kind string, line any)) {
	for _, k := range kinds {
		k.eachLine(&r, visit)
	}
}

// Lines returns how many lines EachLine visits.
func (r Records) Lines() (count int) {
	for _, k := range kinds {
		if k.info().read != nil {
			count += k.count(&r)
		}
	}
	return count
}

// LineReader returns the function that reads a line of that kind, in any letter case, or nil if there
// is no such line. Its result counts only if the object has no problem afterwards.
func LineReader(kind string) func(*fields.Object) Records {
	if k := kindNamed(strings.ToLower(kind)); k != nil {
		return k.info().read
	}
	return nil
}

func readID(o *fields.Object, field string) int64 { return o.Integer(field, 1, MaxID) }

// readEnds reads the two memories that a record is about.
func readEnds(o *fields.Object, first, second string) (a, b int64) {
	switch a, b = readID(o, first), readID(o, second); {
	case a == 0:
		o.Fail(first, "is missing")
	case b == 0:
		o.Fail(second, "is missing")
	case a == b:
		o.Fail(second, "must be another memory than %s", first)
	}
	return a, b
}

func readBoundedText(o *fields.Object, field string, most int) string {
	text := o.Text(field)
	o.Check(CheckText(field, text, 0, most))
	return text
}

func readRevision(o *fields.Object, field string) int { return int(o.Integer(field, 0, math.MaxInt32)) }

// readMetadata also takes the object inside a string, as dumps of SQL tables have it.
func readMetadata(o *fields.Object) (metadata Metadata) {
	if text := o.Spelling("metadata"); text != "" {
		o.Check(metadata.UnmarshalJSON([]byte(text)))
	}
	return metadata
}

func readAccess(o *fields.Object) Access {
	return Access{Owner: o.Text("owner"), Readers: readSet(o, "readers"), Writers: readSet(o, "writers"), Subjects: readSet(o, "subjects")}
}

func readSet(o *fields.Object, field string) []string {
	return slices.Compact(slices.Sorted(slices.Values(o.List(field))))
}

var sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func readSHA256(o *fields.Object) string {
	sum := o.Text("sha256")
	if !sha256Pattern.MatchString(sum) {
		o.Fail("sha256", "must be 64 hexadecimal digits")
	}
	return sum
}
