package model

import (
	"testing"

	"pgregory.net/rapid"
)

func TestWindowsCoverEverything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		room := rapid.IntRange(shortestInput-4, 510).Draw(t, "room")
		tokens := rapid.IntRange(room+1, 70_000).Draw(t, "tokens")
		bytes := rapid.IntRange(tokens, 10*tokens).Draw(t, "bytes")
		covered := 0
		for i, w := range windows(tokens, bytes, room) {
			if w.start < 0 || w.end <= covered || w.end-w.start > room || w.start > max(0, covered-windowOverlap) {
				t.Fatalf("window %d is %v, after covering %d", i, w, covered)
			}
			covered = w.end
		}
		if covered != tokens {
			t.Fatalf("covered %d of %d tokens", covered, tokens)
		}
	})
}

func TestLargestRequestHasBoundedVectors(t *testing.T) {
	const requestBytes, room = 65_536, 254
	for facts := 1; facts <= 20; facts++ {
		bytes := requestBytes / facts
		for tokens := bytes; tokens > 0; tokens -= 37 {
			if vectors := facts * (1 + len(windows(tokens, bytes, room))); vectors > 1200 {
				t.Fatalf("%d facts of %d tokens give %d vectors", facts, tokens, vectors)
			}
		}
	}
}
