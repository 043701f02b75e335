package cases_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/memweir/memweir/wasm"
	"github.com/memweir/memweir/wasm/cases"
	"github.com/memweir/memweir/wasm/wasmtest"
)

const (
	gateCase    = `{"name": "café", "input": {"old": {"tags": ["pinned"]}, "config": {"own": 1}}, "want": {"verdict": "pass"}}`
	projectCase = `{"input": {"hints": {"cwd": "/srv"}}, "want": {"project": null}}`
	list        = "[\n" + gateCase + ",\n" + projectCase + "\n]"
)

func parse(t *testing.T, text string) []cases.Case {
	t.Helper()
	all, err := cases.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return all
}

func TestEveryFormOfAFileGivesTheSameCases(t *testing.T) {
	forms := []string{"\uFEFF" + list, gateCase + "\r\n\r\n" + projectCase + "\r\n"}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		for _, mark := range []unicode.BOMPolicy{unicode.UseBOM, unicode.IgnoreBOM} {
			wide, _ := unicode.UTF16(order, mark).NewEncoder().String(list)
			forms = append(forms, wide)
		}
	}
	for _, form := range forms {
		if got := parse(t, form); len(got) != 2 || !reflect.DeepEqual(got, parse(t, list)) {
			t.Errorf("%q gave %+v", form, got)
		}
	}
}

func TestAMistakeIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`[]`:                                    "holds no cases",
		`[3]`:                                   "case 1: must be an object",
		`null`:                                  "case 1: want: must be",
		gateCase + "\n" + gateCase + "\n{,":     "line 3: invalid character ','",
		"[\n\"caf\xe9\"]":                       "line 2: is neither UTF-8",
		gateCase + `{"wants": {}, "name": "b"}`: `case 2 ("b"): wants: no such field`,
		`{"want": {"verdict": "deny"}}`:         "want.verdict: must be",
		`{"want": {"project": 1}}`:              "want.project: must be a string",
		`{"want": {"verdict": "pass", "verdict": "veto"}}`:               "want.verdict: is given twice",
		`{"hook": "project", "want": {"verdict": "pass"}}`:               "want: must be",
		`{"hook": "rule", "want": {"project": "a"}}`:                     "hook: must be",
		`{"input": {"old": {"tag": []}}, "want": {"verdict": "pass"}}`:   "input.old.tag: no such field; there are content,",
		`{"input": {"old": {"tags": "a"}}, "want": {"verdict": "pass"}}`: "input.old.tags: must be a list of strings",
		`{"input": {"now": "today"}, "want": {"project": "a"}}`:          "input.now: must be a time",
		`{"input": {"config": "{}"}, "want": {"project": "a"}}`:          "input.config: must be an object",
	} {
		if _, err := cases.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestRun(t *testing.T) {
	pool := wasm.NewPool(wasm.Options{})
	defer pool.Close()
	all := parse(t, list)
	for _, c := range []struct {
		cases.Case
		code   []byte
		passed bool
		shows  string
	}{
		{all[0], wasmtest.Echoing(wasmtest.Pass, wasmtest.GateExport), true, `"config":{"own":1}`},
		{all[0], wasmtest.Gate(`{"verdict":"veto","reason":"no"}`), false, "veto"},
		{all[0], wasmtest.Looping(), false, "did not answer"},
		{all[1], wasmtest.Echoing(`{"project":null,"reason":""}`, wasmtest.ProjectExport), true, `"config":{"shared":1}`},
		{all[1], wasmtest.Project(`{"project":"shop","reason":""}`), false, "shop"},
		{all[1], wasmtest.Gate(wasmtest.Pass), false, "project"}, // a failure is not "no project"
	} {
		got := c.Run(t.Context(), pool, wasmtest.Module(c.code), []byte(`{"shared":1}`))
		if got.Passed != c.passed || !strings.Contains(got.Got+got.Log+got.Error, c.shows) {
			t.Errorf("got %+v, want passed = %v and %q", got, c.passed, c.shows)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(list))
	f.Add([]byte("\xff\xfe[\x00"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if all, err := cases.Parse(file); (err == nil) == (len(all) == 0) {
			t.Errorf("got %d cases and %v", len(all), err)
		}
	})
}
