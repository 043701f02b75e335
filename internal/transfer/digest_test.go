package transfer

import (
	"strings"
	"testing"
)

// Release 0.1.0 gave these digests, and receipts hold them. Never edit one: see converter.extend.
func TestADigestIsThatOfTheFirstRelease(t *testing.T) {
	for name, want := range map[string]string{
		"agentmemory-lessons.json": "e56ec87fbd39cc421941fbc71beb9641f22ebea867c93ef68f48c8869aa21c1b",
		"agentmemory-lists.json":   "3189b539c6220c56cf7c6e2f9f39056219ce399bea7f97791e6148445568f710",
		"agentmemory.json":         "3c427a85bdb2ccdc708a09ab97ebb7c76ad9578d2fa1ee6e46019e98cd798e56",
		"mem0-page.json":           "5b23161e6a8e7cc91869771aaa087f87be1011a8ba10f606e26bc1cdbbe664b2",
		"mem0.json":                "24fcfd29976af5f1a7e5faed6a0278f0a4bd72a3c9403db1bf5b76b320217b68",
		"memora.json":              "a7341d9029e4b2f91a8348c4b70067d7cfd5583cdba488833b30a247d33d4659",
		"notes.csv":                "292ab0a8d27f4dc7c0de72e4fcb62aa9071064eefddf2709ca8e27c896b039c8",
		"notes.md":                 "e52c61de8ba2f56980ebac1b548dd4f8c5365cad2716065071c33cf625053140",
		"server-memory.jsonl":      "896162497c72380186b122688e2b81cc6a846f4b1bc82f763983488c0b3e5368",
	} {
		file, err := Open(strings.NewReader(fixture(t, name)))
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Digest(); got != want {
			t.Errorf("%s has the digest %s, want %s", name, got, want)
		}
		_ = file.Close()
	}
}
