package memory

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/memory/fields"
)

// An Embedding is a text's unit vectors in steps of 1/32767, one for each window of the text.
type Embedding = [][]int16

// MaxVectorValues is the most vector values in one record, and in one commit: 1.2 MB as text.
const MaxVectorValues = 450_000

// A Vector is a memory's embedding under one model. An empty one erases it.
type Vector struct {
	ID        int64
	Model     string
	Embedding Embedding
}

// A vector travels in its memory's export line. A snapshot holds those of one model.
var vectorKind = &kind[Vector]{
	name:       "vector",
	list:       func(r *Records) *[]Vector { return &r.Vectors },
	inSnapshot: true,
	ids:        func(v *Vector) []*int64 { return []*int64{&v.ID} },
	part:       func(v Vector) string { return v.Model },
	compare:    func(a, b Vector) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Model, b.Model)) },
	obsolete:   func(v Vector, _ *Records) bool { return len(v.Embedding) == 0 },
	encode: func(v Vector, row *Row) error {
		if len(v.Embedding) > 0 {
			row.Body = strconv.Itoa(len(v.Embedding[0])) + ":" + base64.StdEncoding.EncodeToString(packEmbedding(v.Embedding))
		}
		return nil
	},
	decode: func(_ *RowDecoder, row Row, v *Vector) (err error) {
		v.ID, v.Model = row.ID, row.Part
		v.Embedding, err = decodeEmbedding(row.Body)
		return err
	},
	purge: func(v Vector, p *purge) { p.Vectors = append(p.Vectors, Vector{ID: v.ID, Model: v.Model}) },
	check: func(c *integrity, r Records) {
		for _, v := range r.Vectors {
			if len(v.Embedding[0]) != len(r.Vectors[0].Embedding[0]) {
				c.report("the vector of memory %d has another dimension than the first", v.ID)
			}
		}
	},
}

// packEmbedding returns little-endian int16, window after window. There must be a window.
func packEmbedding(embedding Embedding) []byte {
	raw := make([]byte, 0, 2*len(embedding)*len(embedding[0]))
	for _, window := range embedding {
		for _, x := range window {
			raw = binary.LittleEndian.AppendUint16(raw, uint16(x))
		}
	}
	return raw
}

func unpackEmbedding(raw []byte, dimension int) Embedding {
	values := make([]int16, len(raw)/2)
	for i := range values {
		values[i] = int16(binary.LittleEndian.Uint16(raw[2*i:]))
	}
	return slices.Collect(slices.Chunk(values, dimension))
}

// decodeEmbedding reads a row's body: the dimension, a colon, and the packed windows in base64.
func decodeEmbedding(text string) (Embedding, error) {
	if text == "" {
		return nil, nil
	}
	prefix, encoded, _ := strings.Cut(text, ":")
	dim, err := strconv.Atoi(prefix)
	if err != nil {
		return nil, errors.New("it has no dimension")
	}
	raw, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	if dim < 1 || dim > len(raw) || len(raw)%(2*dim) != 0 {
		return nil, fmt.Errorf("%d bytes are no vectors of dimension %d", len(raw), dim)
	}
	return unpackEmbedding(raw, dim), nil
}

type vectorField struct {
	Model     string `json:"model"`
	Dimension int    `json:"dimension"`
	Base64    []byte `json:"base64"`
}

// newVectorField returns nil for a vector with no direction, which says nothing and which no import takes.
func newVectorField(v Vector) *vectorField {
	if len(v.Embedding) == 0 || slices.ContainsFunc(v.Embedding, func(window []int16) bool { return magnitude(window) == 0 }) {
		return nil
	}
	return &vectorField{Model: v.Model, Dimension: len(v.Embedding[0]), Base64: packEmbedding(v.Embedding)}
}

func readVector(o *fields.Object) Vector {
	model, dimension := o.Text("model"), int(o.Integer("dimension", 1, MaxVectorValues))
	data := fields.Decode[[]byte](o, "base64", "base64 text")
	switch {
	case Blank(model):
		o.Fail("model", "is missing")
	case dimension == 0:
		o.Fail("dimension", "is missing")
	case len(data) == 0 || len(data)%(2*dimension) != 0:
		o.Fail("base64", "has %d bytes, where each window of %d values takes %d", len(data), dimension, 2*dimension)
	case len(data) > 2*MaxVectorValues:
		o.Fail("base64", "has %d values; the limit is %d", len(data)/2, MaxVectorValues)
	}
	if o.Err() != nil {
		return Vector{}
	}
	embedding := unpackEmbedding(data, dimension)
	if !slices.ContainsFunc(embedding, notUnit) {
		return Vector{Model: model, Embedding: embedding}
	}
	o.Fail("base64", "each window must have unit length, in steps of 1/%d", math.MaxInt16)
	return Vector{}
}

// notUnit allows each value to be off by a whole step.
func notUnit(window []int16) bool {
	return math.Abs(magnitude(window)-math.MaxInt16) > math.Sqrt(float64(len(window)))
}

func magnitude(window []int16) float64 {
	var squares int64
	for _, x := range window {
		squares += int64(x) * int64(x)
	}
	return math.Sqrt(float64(squares))
}
