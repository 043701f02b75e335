// Package codec lets one method both write a value's arrays to a flat file and map them back,
// so that the two orders cannot differ.
package codec

import (
	"unsafe"

	"github.com/memweir/memweir/internal/flat"
)

// A Codec writes values, or reads them.
type Codec struct {
	writer *flat.Writer
	reader *flat.Reader
}

// Writing returns a Codec that leaves values as they are.
func Writing(w *flat.Writer) *Codec { return &Codec{writer: w} }

// Reading returns a Codec that sets values. Their arrays are read-only, and valid while r.File is reachable.
func Reading(r *flat.Reader) *Codec { return &Codec{reader: r} }

// Array transfers a slice whose elements hold no pointer. An empty one is read as nil.
func Array[T any](c *Codec, values *[]T) {
	if c.writer != nil {
		flat.Put(c.writer, *values)
	} else {
		*values = flat.Next[T](c.reader)
	}
}

// Value transfers a value that holds no pointer.
func Value[T any](c *Codec, value *T) {
	if c.writer != nil {
		flat.PutValue(c.writer, *value)
	} else {
		*value = flat.NextValue[T](c.reader)
	}
}

// String transfers a string, without copying it.
func String(c *Codec, text *string) {
	bytes := unsafe.Slice(unsafe.StringData(*text), len(*text))
	Array(c, &bytes)
	*text = unsafe.String(unsafe.SliceData(bytes), len(bytes))
}

// Each transfers a slice's length, and then each element with transfer.
func Each[T any](c *Codec, values *[]T, transfer func(*T, *Codec)) {
	n := len(*values)
	if Value(c, &n); c.reader != nil {
		*values = make([]T, n)
	}
	for i := range *values {
		transfer(&(*values)[i], c)
	}
}
