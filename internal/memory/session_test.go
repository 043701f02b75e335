package memory

import (
	"strings"
	"testing"
)

func TestPrivateSpansAreTakenOut(t *testing.T) {
	for text, want := range map[string]string{
		"a <private>x</private> b <PRIVATE>y\nz</Private>": "a [private] b [private]",
		"a <private>x<private>y</private>z</private> b":    "a [private] b",
		"a <private>x":                    "a [private]",
		"a </private> <privateer> b":      "a </private> <privateer> b",
		`<private why="pay">x</private >`: "[private]",
	} {
		if got := WithoutPrivate(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func FuzzWithoutPrivate(f *testing.F) {
	f.Add("a <private>b</private>", "c")
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "\x00secret\x00"
		if got := WithoutPrivate(before + "<private>" + secret + after); strings.Contains(got, secret) && !strings.Contains(before+after, "secret") {
			t.Errorf("%q is left", got)
		}
	})
}

func TestATextNamesAFileOnlyAsAWhole(t *testing.T) {
	for text, want := range map[string]bool{
		"See a.go.": true, "`./a.go:12`": true, "data.go and a.go": true, "设置在a.go里": true,
		"data.go": false, "src/a.go": false, "a.go.orig": false, "a.golden": false, "x.a.go": false,
	} {
		if NamesFile(text, "a.go") != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
