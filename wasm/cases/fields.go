package cases

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// decodeStrictly fills in what the JSON gives, and leaves the rest of the target. Unlike
// encoding/json it refuses a repeated field, and gives the whole path of any mistake.
func decodeStrictly(path string, value json.RawMessage, target any) error {
	if value == nil {
		return nil
	}
	v := reflect.ValueOf(target).Elem()
	if _, decodesItself := target.(json.Unmarshaler); v.Kind() == reflect.Struct && !decodesItself {
		return decodeFields(path, value, v)
	}
	_, isObject := target.(*json.RawMessage)
	if json.Unmarshal(value, target) != nil || isObject && value[0] != '{' && string(value) != "null" {
		return fmt.Errorf("%s: must be %s, not %.60s", path, describe(target), value)
	}
	return nil
}

// decodeFields goes on after a mistake, so that a case's name is known wherever it stands.
func decodeFields(path string, value json.RawMessage, target reflect.Value) (first error) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	if open, _ := decoder.Token(); open == nil {
		return nil
	} else if open != json.Delim('{') {
		return errors.New(strings.TrimPrefix(fmt.Sprintf("%s: must be an object, not %.60s", path, value), ": "))
	}
	names, seen := fieldNames(target.Type()), map[string]bool{}
	for decoder.More() {
		var member json.RawMessage
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		if err := decoder.Decode(&member); err != nil {
			return err
		}
		name := fmt.Sprint(key)
		field := strings.TrimPrefix(path+"."+name, ".")
		switch i := slices.Index(names, name); {
		case i < 0:
			err = fmt.Errorf("%s: no such field; there are %s", field, strings.Join(names, ", "))
		case seen[name]:
			err = fmt.Errorf("%s: is given twice", field)
		default:
			err = decodeStrictly(field, member, target.Field(i).Addr().Interface())
		}
		seen[name], first = true, cmp.Or(first, err)
	}
	return first
}

func fieldNames(t reflect.Type) (names []string) {
	for field := range t.Fields() {
		names = append(names, field.Tag.Get("json"))
	}
	return names
}

func describe(target any) string {
	switch target.(type) {
	case *time.Time:
		return `a time such as "2026-03-01T14:30:00Z"`
	case **float64:
		return "a number"
	case *[]string:
		return "a list of strings"
	case *map[string]string:
		return "an object of strings"
	case *json.RawMessage:
		return "an object"
	}
	return "a string"
}
