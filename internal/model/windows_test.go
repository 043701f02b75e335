package model

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// In these tests, token 0 ends a sentence.
var stops = []int32{0}

func TestWindowsCoverEverything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		room := rapid.IntRange(shortestInput-4, 510).Draw(t, "room")
		tokens := make([]int32, rapid.IntRange(room+1, 70_000).Draw(t, "tokens"))
		bytes := rapid.IntRange(len(tokens), 10*len(tokens)).Draw(t, "bytes")
		sentence := rapid.Int32Range(1, 100).Draw(t, "sentence")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for i := range tokens {
			tokens[i] = random.Int32N(sentence)
		}
		covered := 0
		for i, w := range windows(tokens, bytes, room, stops) {
			if w.start < 0 || w.end <= covered || w.end-w.start > room || w.start > max(0, covered-windowOverlap) {
				t.Fatalf("window %d is %v, after covering %d", i, w, covered)
			}
			covered = w.end
		}
		if covered != len(tokens) {
			t.Fatalf("covered %d of %d tokens", covered, len(tokens))
		}
	})
}

func TestWindowsEndWithASentenceThatIsNear(t *testing.T) {
	tokens := slices.Repeat([]int32{1}, 70)
	tokens[4], tokens[19], tokens[66] = 0, 0, 0
	got, want := windows(tokens, 700, 64, stops), []window{{0, 20}, {16, 48}, {44, 67}, {58, 70}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLargestRequestHasBoundedVectors(t *testing.T) {
	const requestBytes, room = 65_536, 254
	allStops := make([]int32, requestBytes)
	for facts := 1; facts <= 20; facts++ {
		bytes := requestBytes / facts
		for tokens := bytes; tokens > 0; tokens -= 97 {
			if vectors := facts * (1 + len(windows(allStops[:tokens], bytes, room, stops))); vectors > 1200 {
				t.Fatalf("%d facts of %d tokens give %d vectors", facts, tokens, vectors)
			}
		}
	}
}
