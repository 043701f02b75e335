package memory

import "testing"

func FuzzUserIDIsTheDecodedField(f *testing.F) {
	for _, seed := range []string{
		`{"user_id":"a"}`, `{"a":1,"user_id":7,"z":2}`, `{"user_id":-1.5e3}`, `{"user_id":null}`, `{"user_id":"a\"b"}`, `{"user_id":true}`,
		`{"a":{"user_id":"inner"}}`, `{"a":[{"b":1,"user_id":"inner"}],"user_id":"outer"}`, `{"a\"user_id":"no"}`, `{"user_id":["a"]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ParseMetadata([]byte(text))
		if got, want := m.UserID(), asText(m.Fields()["user_id"]); err == nil && got != want {
			t.Errorf("%s has the user %q, want %q", m, got, want)
		}
	})
}
