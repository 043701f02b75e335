package main

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestHarvestKeepsEachPassageOfProseOnce(t *testing.T) {
	const first, second = "Close releases the file and every buffer that belongs to it,", "and may safely be called again by any of the goroutines."
	h := harvest{seen: map[string]bool{}}
	h.read("// " + first + "\n// " + second + "\nfunc Close()\n// Too short.\n\n// " + strings.Repeat("0x1f, ", 30))
	h.read("// " + strings.ToUpper(first+" "+second))
	if want := []string{first + " " + second}; !slices.Equal(h.texts, want) {
		t.Errorf("got %q, want %q", h.texts, want)
	}
}

func TestAPerturbedCopyIsNearItsOriginal(t *testing.T) {
	const dimension = 384
	axis := make([]byte, 2*dimension)
	binary.LittleEndian.PutUint16(axis, math.MaxInt16)
	original := passage{Content: "text", Vector: &passageVector{Dimension: dimension, Base64: axis}}
	copied := original.perturbed(2, rand.New(rand.NewPCG(1, 1)))
	cosine := float64(binary.LittleEndian.Uint16(copied.Vector.Base64)) / math.MaxInt16
	if copied.Content != "text v2" || cosine < 0.85 || cosine > 0.95 {
		t.Errorf("got %q at a cosine of %v", copied.Content, cosine)
	}
}

func TestAVerdictNamesOnlyTheMisses(t *testing.T) {
	var v verdict
	v.atMost("met", 2, 2)
	v.atLeast("speed", 1.9, 2)
	v.atMost("undefined", math.NaN(), 2)
	if want := "speed: 1.900 (target: at least 2)\nundefined: NaN (target: at most 2)"; v.missed == nil || v.missed.Error() != want {
		t.Errorf("got %v, want %s", v.missed, want)
	}
}
