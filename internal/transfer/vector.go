package transfer

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/memweir/memweir/internal/memory"
)

type vectorField struct {
	Model     string `json:"model"`
	Dimension int    `json:"dimension"`
	Base64    []byte `json:"base64"` // little-endian int16, window after window
}

// encodeVector returns nil for a vector with no direction, which says nothing and which no import takes.
func encodeVector(v memory.Vector) *vectorField {
	if len(v.Embedding) == 0 || slices.ContainsFunc(v.Embedding, func(window []int16) bool { return length(window) == 0 }) {
		return nil
	}
	field := &vectorField{Model: v.Model, Dimension: len(v.Embedding[0])}
	for _, window := range v.Embedding {
		field.Base64, _ = binary.Append(field.Base64, binary.LittleEndian, window) // int16 has a fixed size
	}
	return field
}

func decodeVector(o *object) memory.Vector {
	model, dimension := o.text("model"), int(o.integer("dimension", 1, memory.MaxVectorValues))
	data := decodeField[[]byte](o, "base64", "base64 text")
	switch {
	case memory.Blank(model):
		o.fail("model", "is missing")
	case dimension == 0:
		o.fail("dimension", "is missing")
	case len(data) == 0 || len(data)%(2*dimension) != 0:
		o.fail("base64", "has %d bytes, where each window of %d values takes %d", len(data), dimension, 2*dimension)
	case len(data) > 2*memory.MaxVectorValues:
		o.fail("base64", "has %d values; the limit is %d", len(data)/2, memory.MaxVectorValues)
	}
	if o.err != nil {
		return memory.Vector{}
	}
	values := make([]int16, len(data)/2)
	_, err := binary.Decode(data, binary.LittleEndian, values)
	o.check(err)
	embedding := slices.Collect(slices.Chunk(values, dimension))
	if !slices.ContainsFunc(embedding, notUnit) {
		return memory.Vector{Model: model, Embedding: embedding}
	}
	o.fail("base64", "each window must have unit length, in steps of 1/%d", math.MaxInt16)
	return memory.Vector{}
}

// notUnit allows each value to be off by a whole step.
func notUnit(window []int16) bool {
	return math.Abs(length(window)-math.MaxInt16) > math.Sqrt(float64(len(window)))
}

func length(window []int16) float64 {
	var squares int64
	for _, x := range window {
		squares += int64(x) * int64(x)
	}
	return math.Sqrt(float64(squares))
}
