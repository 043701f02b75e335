package memory

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func parsed(t *testing.T, text string) Metadata {
	t.Helper()
	m, err := ParseMetadata([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// refusedField returns the field that err blames, or "" if it is no InvalidError.
func refusedField(err error) string {
	if invalid, ok := errors.AsType[*InvalidError](err); ok {
		return invalid.Field
	}
	return ""
}

func TestMetadataIsCanonical(t *testing.T) {
	m := parsed(t, ` {"z": 9007199254740993, "type": "todo", "a": {"claim_key": "<inner>"}, "n": 1.50, "s": "\ud83d"} `)
	const want = `{"a":{"claim_key":"<inner>"},"n":1.50,"s":"` + "\ufffd" + `","type":"todo","z":9007199254740993}`
	if m.String() != want || m.Type() != "todo" || m.ClaimKey() != "" {
		t.Errorf("got %s with type %q and claim key %q", m, m.Type(), m.ClaimKey())
	}
}

func TestMetadataRefusals(t *testing.T) {
	for _, c := range []struct{ text, field string }{
		{`[]`, "metadata"}, {`{"a":1} x`, "metadata"}, {``, "metadata"},
		{strings.Repeat(`{"a":`, MaxMetadataDepth+1) + "1" + strings.Repeat("}", MaxMetadataDepth+1), "metadata"},
		{`{"a":"` + strings.Repeat("x", MaxMetadataBytes) + `"}`, "metadata"},
		{`{"import_attempt":null}`, "metadata.import_attempt"},
		{`{"claim_key":["a"]}`, "metadata.claim_key"},
		{`{"supersedes":0}`, "metadata.supersedes"},
		{`{"supersedes":[1.5]}`, "metadata.supersedes"},
		{`{"supersedes":9007199254740992}`, "metadata.supersedes"},
		{`{"supersedes":[` + strings.Repeat("1,", MaxNamedTargets) + `1]}`, "metadata.supersedes"},
	} {
		m, err := ParseMetadata([]byte(c.text))
		if err == nil {
			err = m.CheckGiven()
		}
		if refusedField(err) != c.field {
			t.Errorf("%.50s: got %v, want a refusal of %s", c.text, err, c.field)
		}
	}
}

func TestSupersedesTakesOneIDOrAList(t *testing.T) {
	for value, want := range map[string][]int64{`7`: {7}, `"7"`: {7}, `[7,"12"]`: {7, 12}, `[]`: nil, `null`: nil} {
		if got, err := parsed(t, `{"supersedes":`+value+`}`).Supersedes(); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", value, got, err)
		}
	}
}

func FuzzMetadata(f *testing.F) {
	for _, seed := range []string{`{}`, `{"\u0074ype":"todo","claim_key":7}`, `{"supersedes":[1,"2"]}`, "{\"\xff\":1e999}", `[`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := ParseMetadata(data)
		if err != nil {
			if refusedField(err) != "metadata" {
				t.Fatalf("the error does not name the field: %v", err)
			}
			return
		}
		fields := m.Fields()
		if !parsed(t, m.String()).Equal(m) || !reflect.DeepEqual(fields, decodeExact(data)) {
			t.Fatalf("%s does not hold %s", m, data)
		}
		if m.Type() != asText(fields["type"]) || m.ClaimKey() != asText(fields["claim_key"]) {
			t.Fatalf("%s has type %q and claim key %q", m, m.Type(), m.ClaimKey())
		}
		if err := m.CheckGiven(); err != nil && refusedField(err) == "" {
			t.Fatalf("the error names no field: %v", err)
		}
	})
}
