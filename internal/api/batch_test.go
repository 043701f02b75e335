package api

import (
	"encoding/json"
	"testing"
)

func FuzzParseBatch(f *testing.F) {
	for _, seed := range []string{``, `null`, `[null]`, `[{"content":"a","tags":["b"],"metadata":{"n":1.50},"project":null}]`, `[{"content":"a","tags":[null]}]`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		entries, err := ParseBatch(raw)
		if err != nil && CodeOf(err) != InvalidBatch || err == nil && len(entries) == 0 {
			t.Fatalf("got %v, %v", entries, err)
		}
		if _, err := json.Marshal(entries); err != nil {
			t.Error(err)
		}
	})
}
