package memory

import (
	"strings"
	"testing"
)

func TestTagAllowlist(t *testing.T) {
	for _, c := range []struct {
		list, tag string
		allowed   bool
	}{
		{"", "any", true}, {"ops,*", "any", true}, {" ops , team/* ", "ops", true},
		{"team/*", "team", true}, {"team/*", "team/a/b", true},
		{"team/*", "teams", false}, {"ops", "ops/db", false}, {"ops", "Ops", false},
		{"", "", false}, {"", "\xff", false},
		{"", strings.Repeat("é", MaxTagChars), true}, {"", strings.Repeat("é", MaxTagChars+1), false},
	} {
		policy, err := ParseTagPolicy(c.list)
		if err != nil {
			t.Fatal(err)
		}
		if err := policy.Check([]string{c.tag}); (err == nil) != c.allowed || err != nil && refusedField(err) != "tags[0]" {
			t.Errorf("%q under %q: %v", c.tag, c.list, err)
		}
	}
}

func TestMalformedAllowlists(t *testing.T) {
	for _, list := range []string{"team*", "*/ops", `["ops"]`} {
		if _, err := ParseTagPolicy(list); err == nil {
			t.Errorf("%q was accepted", list)
		}
	}
}
