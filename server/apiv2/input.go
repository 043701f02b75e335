package apiv2

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
	"github.com/memweir/memweir/server/wire"
)

const maxImportBytes = 4 << 30

// An input is the HTTP request of one operation. It checks the types of what was sent, and that a value
// is not the empty one where that is out of bounds, since that would pass for none. The service checks the rest.
type input struct {
	echo   echo.Context
	op     *api.Operation
	store  string
	upload *wire.Upload // if the body is a file
}

// decode fills a pointer to the operation's request.
func (in *input) decode(request any) error {
	query, err := parseQuery(in.echo.Request().URL.RawQuery, in.names(api.InQuery))
	if err != nil {
		return err
	}
	body, err := in.body()
	if err != nil {
		return err
	}
	for _, f := range in.op.Fields { // An upload comes before the query's fields, which a form may add to.
		value := f.Of(request)
		switch f.In {
		case api.InBody:
			read(body, f, value)
			err = body.Err()
		case api.InQuery:
			err = readParameter(query[f.Name], f, value)
		case api.InPath:
			err = readPath(wire.Param(in.echo, f.Name), f, value)
		case api.InHeader:
			err = readHeader(in.echo.Request().Header.Values(f.Name), f, value)
		case api.InUpload:
			err = in.readUpload(f, value, query)
		case api.InDownload:
			value.Set(reflect.ValueOf(in.download()))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (in *input) download() api.Download {
	if in.op == api.GetImage.Operation {
		return imageDownload{in.echo}
	}
	return wire.Download{Response: in.echo.Response(), Header: http.Header{
		echo.HeaderContentType:        {"application/x-ndjson"},
		echo.HeaderContentDisposition: {fmt.Sprintf(`attachment; filename="%s.jsonl"`, in.store)},
	}}
}

func (in *input) names(place api.Place) []string {
	return api.Each(in.op.FieldsIn(place), func(f api.Field) string { return f.Name })
}

// body reads the JSON object, for which no body can stand. A write that takes no field
// refuses any, since ignoring one could do more than was asked.
func (in *input) body() (*strictjson.Object, error) {
	if in.op.Method == http.MethodGet || in.op.Has(api.InUpload) {
		return nil, nil
	}
	text, err := wire.ReadBody(in.echo, api.MaxBodyBytes)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}")
	}
	body := strictjson.Parse(text, in.names(api.InBody)...)
	return body, body.Err()
}

// read sets the value from the object's field, or notes a fault in the object.
func read(o *strictjson.Object, f api.Field, value reflect.Value) {
	if f.Required {
		o.Require(f.Name)
	}
	if o.Has(f.Name) {
		f.Set(value, readValue(o, f))
	}
}

func readValue(o *strictjson.Object, f api.Field) any {
	numbers, chars := boundsOf(f.Range), boundsOf(f.Chars)
	if f.IsID() {
		numbers.Min = 1
	}
	if chars.Max = min(chars.Max, api.MaxBodyBytes); f.Enum != nil || f.Form != "" {
		chars.Min = 1
	}
	switch element, container := f.Element(), f.Container(); {
	case f.Type == reflect.TypeFor[json.RawMessage]():
		return o.Raw(f.Name)
	case f.IsObjectList():
		return readObjects(o, f)
	case container == reflect.Map:
		return o.StringMap(f.Name, chars)
	case container == reflect.Slice && element.Kind() == reflect.String:
		return api.OrEmpty(o.Strings(f.Name, boundsOf(api.Unbounded), chars))
	case container == reflect.Slice:
		return api.OrEmpty(o.Ints(f.Name, numbers))
	case element == reflect.TypeFor[memory.Metadata]():
		return o.Metadata(f.Name)
	case element == reflect.TypeFor[time.Time]():
		at, err := f.ParseTime(o.String(f.Name, chars))
		o.Note(err)
		return at
	case element.Kind() == reflect.String:
		return o.String(f.Name, chars)
	case element.Kind() == reflect.Bool:
		return o.Bool(f.Name)
	case element.Kind() == reflect.Float64:
		return o.Float(f.Name)
	}
	return o.Int(f.Name, numbers, 0)
}

func boundsOf(b api.Bounds) strictjson.Range {
	least, most := b.Ints()
	return strictjson.Range{Min: least, Max: most}
}

func readPath(text string, f api.Field, value reflect.Value) error {
	if !f.IsID() {
		value.SetString(text)
		return nil
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 1 || id > memory.MaxID {
		return memory.Invalid(f.Name, "must be a memory's id, an integer from 1 to %d", int64(memory.MaxID))
	}
	value.SetInt(id)
	return nil
}

func readHeader(given []string, f api.Field, value reflect.Value) error {
	if given = slices.Compact(slices.Clone(given)); len(given) > 1 {
		return memory.Invalid(f.Name, "is given more than once")
	}
	value.SetString(strings.Join(given, ""))
	return nil
}
