package wasm

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func schema(t testing.TB, name string) func([]byte) error {
	compiled, err := jsonschema.NewCompiler().Compile("../contracts/wasm-abi/v1/schemas/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return func(data []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			return err
		}
		return compiled.Validate(value)
	}
}

var badOutputs = []struct{ hook, output, want string }{
	{"gate", ``, "not one JSON object"},
	{"gate", `null`, "not one JSON object"},
	{"gate", `{"verdict":"pass"}{}`, "not one JSON object"},
	{"gate", "{\"verdict\":\"pass\",\"reason\":\"\xff\"}", "not UTF-8"},
	{"gate", `{"reason":""}`, "has no verdict"},
	{"gate", `{"Verdict":"pass"}`, `the field "Verdict"`},
	{"gate", `{"verdict":"pass","project":"a"}`, `the field "project"`},
	{"gate", `{"verdict":"veto","verdict":"approve"}`, "verdict twice"},
	{"gate", `{"verdict":"VETO"}`, "other than veto"},
	{"gate", `{"verdict":null}`, "not a string"},
	{"gate", `{"verdict":"pass","reason":null}`, "not a string"},
	{"project", `{}`, "has no project"},
	{"project", `{"project":""}`, "empty project"},
	{"project", `{"project":1e999}`, "not a string"},
	{"project", `{"project":["a"]}`, "not a string"},
}

func TestOutputIsParsedStrictly(t *testing.T) {
	for _, test := range badOutputs {
		if _, _, err := parseOutput(test.hook, []byte(test.output)); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s gave %v, want %s", test.output, err, test.want)
		}
	}
}

// The parser agrees with the published schema, but for two faults that a schema cannot see.
func FuzzParseOutput(f *testing.F) {
	for _, test := range badOutputs {
		f.Add([]byte(test.output))
	}
	f.Add([]byte(` {"reason":"\u00e9","verdict":"veto"} `))
	f.Add([]byte(`{"project":null,"reason":""}`))
	schemas := map[string]func([]byte) error{"gate": schema(f, "gate-output"), "project": schema(f, "project-output")}
	f.Fuzz(func(t *testing.T, output []byte) {
		for hook, fits := range schemas {
			answer, reason, err := parseOutput(hook, output)
			if err != nil {
				if fits(output) == nil && !strings.Contains(err.Error(), "UTF-8") && !mayRepeatKey(output) {
					t.Errorf("%s: %v", hook, err)
				}
				continue
			}
			var plain struct{ Verdict, Project, Reason string }
			if fits(output) != nil || json.Unmarshal(output, &plain) != nil || answer != plain.Verdict+plain.Project || reason != plain.Reason {
				t.Errorf("%s: %q gave %q, %q", hook, output, answer, reason)
			}
		}
	})
}

func mayRepeatKey(output []byte) bool {
	var fields map[string]any
	return json.Unmarshal(output, &fields) != nil || bytes.Count(output, []byte(":")) > len(fields)
}

func TestInputFitsItsSchema(t *testing.T) {
	odd := Memory{Content: "\xff", Metadata: json.RawMessage(" null "), CreatedAt: time.Date(2026, 1, 2, 3, 4, 5, 6, time.FixedZone("", 3600))}
	for hook, inputs := range map[string][]any{
		"gate":    {GateInput{}.onWire(), GateInput{Old: odd, Now: time.Now()}.onWire(), sample("gate", nil)},
		"project": {ProjectInput{}.onWire(), ProjectInput{Memory: odd, Now: time.Now()}.onWire(), sample("project", nil)},
	} {
		for _, in := range inputs {
			data, err := encode(in)
			if err == nil {
				err = schema(t, hook+"-input")(data)
			}
			if err != nil {
				t.Errorf("%s: %v", data, err)
			}
		}
	}
}
