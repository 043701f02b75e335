package memory

import (
	"reflect"
	"testing"
	"time"
	"unsafe"

	"pgregory.net/rapid"
)

// fill draws every field, so that one which packing does not know fails the test.
func fill(t *rapid.T, v reflect.Value) {
	v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem()
	if rapid.IntRange(0, 9).Draw(t, "zero") == 0 {
		return
	}
	if _, isTime := v.Interface().(time.Time); isTime {
		v.Set(reflect.ValueOf(time.Unix(rapid.Int64Range(-6e10, 25e10).Draw(t, "second"), rapid.Int64Range(0, 1e9-1).Draw(t, "nano")).UTC()))
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i))
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(t, v.Index(0))
		fill(t, v.Index(1))
	case reflect.String:
		v.SetString(rapid.String().Draw(t, "text"))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Float64:
		v.SetFloat(rapid.Float64().Draw(t, "float"))
	default:
		v.SetInt(rapid.Int64().Draw(t, "number"))
	}
}

func TestPackingKeepsEveryField(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var m Memory
		var link Link
		fill(t, reflect.ValueOf(&m).Elem())
		fill(t, reflect.ValueOf(&link).Elem())
		back := Memory{ID: m.ID}
		back.UnpackFiling(m.PackFiling(nil))
		back.Unpack(m.Pack(nil))
		if !reflect.DeepEqual(back, m) || UnpackLink(link.Pack(nil)) != link {
			t.Fatalf("got %+v, want %+v; or the link differs", back, m)
		}
	})
}
