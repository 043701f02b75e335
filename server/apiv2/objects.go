package apiv2

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
)

// readObjects reads a list of structs, each as strictly as a body.
func readObjects(o *strictjson.Object, f api.Field) any {
	var entries []json.RawMessage
	if json.Unmarshal(o.Raw(f.Name), &entries) != nil || entries == nil {
		o.Note(memory.Invalid(f.Name, "must be an array of objects"))
	}
	if _, most := f.Count.Ints(); len(entries) > most {
		o.Note(memory.Invalid(f.Name, "has %d entries; the limit is %d", len(entries), most))
		entries = nil
	}
	fields := api.FieldsOf(f.Element())
	names := api.Each(fields, func(f api.Field) string { return f.Name })
	list := reflect.MakeSlice(f.Type, len(entries), len(entries))
	for i, raw := range entries {
		entry := strictjson.Parse(raw, names...)
		for _, field := range fields {
			read(entry, field, field.Of(list.Index(i).Addr().Interface()))
		}
		if err := entry.Err(); err != nil {
			o.Note(memory.Invalid(fmt.Sprintf("%s[%d]", f.Name, i), "%s", strings.TrimPrefix(err.Error(), "body: ")))
		}
	}
	return list.Interface()
}
