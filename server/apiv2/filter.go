package apiv2

import (
	"math"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server/strictjson"
)

var filterFields = []string{
	"project", "type", "tags_any", "tags_all", "tags_none", "metadata", "date_from", "date_to", "subject", "as_of", "all_states",
}

var limitRange = strictjson.Range{Min: 1, Max: 1000}

// fields are a body or a query string.
type fields interface {
	Note(err error)
	Has(name string) bool
	String(name string, chars strictjson.Range) string
	Strings(name string, count, chars strictjson.Range) []string
	Bool(name string) bool
	Metadata(name string) memory.Metadata
}

func readFilter(f fields) service.Filter {
	return service.Filter{
		Project: f.String("project", someText), Type: f.String("type", someText), Subject: f.String("subject", someText),
		TagsAny: f.Strings("tags_any", anyCount, someText), TagsAll: f.Strings("tags_all", anyCount, someText),
		TagsNone: f.Strings("tags_none", anyCount, someText), Metadata: f.Metadata("metadata"),
		From: readDate(f, "date_from", dates.Start), To: readDate(f, "date_to", dates.End),
		AsOf: readDate(f, "as_of", dates.End), AllStates: f.Bool("all_states"),
	}
}

func readDate(f fields, name string, parse func(string, time.Time) (time.Time, error)) time.Time {
	if !f.Has(name) {
		return time.Time{}
	}
	at, err := parse(f.String(name, someText), time.Now())
	if err != nil {
		f.Note(memory.Invalid(name, "%v", err))
	}
	return at
}

func readPage(q *query) service.ListRequest {
	return service.ListRequest{
		Limit: q.Int("limit", limitRange, 50), Offset: q.Int("offset", strictjson.Range{Max: math.MaxInt32}, 0),
		Cursor: q.String("cursor", anyText), Containing: q.String("contains", anyText), Filter: readFilter(q),
	}
}
