package strictjson_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
)

type sample struct {
	Name string
	Size float64
	Tags []string
	Meta memory.Metadata
}

func decode(body string) (sample, error) {
	o := strictjson.Parse([]byte(body), "name", "size", "tags", "meta")
	o.Require("name")
	s := sample{
		Name: o.String("name", strictjson.Range{Min: 1, Max: 3}),
		Size: float64(o.Int("size", strictjson.Range{Min: -5, Max: 500}, 0)),
		Tags: o.Strings("tags", strictjson.Range{Min: 1, Max: 2}, strictjson.Range{Min: 1, Max: 2}),
		Meta: o.Metadata("meta"),
	}
	return s, o.Err()
}

var accepted = map[string]sample{
	" {\n\"name\" : \"a\" , \"tags\" : [ \"b\" ] }\r\n": {Name: "a", Tags: []string{"b"}},
	"\ufeff" + `{"name":"a"}`:                           {Name: "a"},
	`{"n\u0061me":"😀\ud83d\ude00备"}`:                    {Name: "😀😀备"},
	`{"name":"\ud83d"}`:                                 {Name: "\ufffd"},
	`{"name":"\ude00\ud83dx"}`:                          {Name: "\ufffd\ufffdx"},
	`{"name":"a","size":5.0}`:                           {Name: "a", Size: 5},
	`{"name":"a","size":0.5E+3}`:                        {Name: "a", Size: 500},
	`{"name":"a","size":-0e99999999999999999999}`:       {Name: "a"},
	`{"name":"a","meta":{"b":[{"b":1e999}],"a":null}}`:  {Name: "a", Meta: memory.StoredMetadata(`{"a":null,"b":[{"b":1e999}]}`)},
}

var refused = map[string]string{
	``:                               "body: is empty",
	`null`:                           "body: must be a JSON object, not null",
	`[{"name":"a"}]`:                 "body: must be a JSON object, not an array",
	`{"name":"a"`:                    "body: is not valid JSON",
	`{"name":"a"}{}`:                 "body: is not valid JSON at byte 13",
	`{"name":"a","size":NaN}`:        "body: is not valid JSON",
	"{\"name\":\"\xe9\"}":            "body: is not valid UTF-8",
	`{"Name":"a"}`:                   `body: has the unknown field "Name"; its fields are name, size, tags, meta`,
	`{"\u001b[2J":1}`:                `body: has the unknown field "\x1b[2J"`,
	`{}`:                             "name: is required",
	`{"name":"a","n\u0061me":"a"}`:   "name: is given more than once",
	`{"name":null}`:                  "name: must be a string, not null",
	`{"name":7}`:                     "name: must be a string, not a number",
	`{"name":""}`:                    "name: must have 1 to 3 characters, not 0",
	`{"name":"😀😀😀😀"}`:                "name: must have 1 to 3 characters, not 4",
	`{"name":"a","size":"5"}`:        "size: must be an integer from -5 to 500, not a string",
	`{"name":"a","size":true}`:       "size: must be an integer from -5 to 500, not a boolean",
	`{"name":"a","size":501}`:        "size: must be an integer",
	`{"name":"a","size":1e999}`:      "size: must be an integer",
	`{"name":"a","size":1e-999}`:     "size: must be an integer",
	`{"name":"a","tags":"a"}`:        "tags: must be an array, not a string",
	`{"name":"a","tags":[]}`:         "tags: must have 1 to 2 entries, not 0",
	`{"name":"a","tags":["a",null]}`: "tags[1]: must be a string, not null",
	`{"name":"a","meta":[]}`:         "meta: must be a JSON object, not an array",

	`{"name":"a","size":5.00000000000000000001}`: "size: must be an integer",
	`{"name":"a","meta":{"a":[{"k":1,"k":2}]}}`:  `meta: has the key "k" more than once`,
}

func TestAccepted(t *testing.T) {
	for body, want := range accepted {
		if got, err := decode(body); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
}

func TestRefused(t *testing.T) {
	for body, want := range refused {
		_, err := decode(body)
		if invalid, ok := errors.AsType[*memory.InvalidError](err); !ok || !strings.HasPrefix(invalid.Message, want) {
			t.Errorf("%s: got %v, want %s", body, err, want)
		}
	}
}

func TestIntegersAgreeWithExactArithmetic(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][05]{0,3})(\.[005]{1,3}(0{20}1)?)?([eE][+-]?[0-3])?`)
	rapid.Check(t, func(t *rapid.T) {
		number := numbers.Draw(t, "number")
		exact, _ := new(big.Rat).SetString(number)
		value, _ := exact.Float64()
		got, err := decode(fmt.Sprintf(`{"name":"a","size":%s}`, number))
		if want := exact.IsInt() && value >= -5 && value <= 500; want != (err == nil) || want && got.Size != value {
			t.Fatalf("got %v, %v", got.Size, err)
		}
	})
}

// Every refusal is the sender's fault, and what is accepted reads as encoding/json reads it.
func FuzzDecode(f *testing.F) {
	for body := range accepted {
		f.Add(body)
	}
	for body := range refused {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got, err := decode(body)
		if err != nil {
			if _, ok := errors.AsType[*memory.InvalidError](err); !ok {
				t.Fatalf("not an InvalidError: %v", err)
			}
			return
		}
		var want sample
		if err := json.Unmarshal(bytes.TrimPrefix([]byte(body), []byte("\ufeff")), &want); err != nil {
			t.Fatalf("accepted what encoding/json refuses: %v", err)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}
