package transfer

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

const formatName = "memweir"

type headerLine struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	NextID  int64  `json:"next_id"`
	Records int    `json:"records"`
}

// readHeader takes the file's first value as its header, if it is one.
func (f *File) readHeader(first value) error {
	o := first.object()
	if !isHeader(o) {
		return nil
	}
	o.Take("format")
	o.Require("version", "next_id", "records")
	if version := o.Integer("version", 1, math.MaxInt32); version > memory.LatestFormat {
		return memory.Invalid("file", "it is an export of version %d, and this memweir reads up to version %d; upgrade memweir", version, memory.LatestFormat)
	}
	f.header = Header{Format: formatName, Native: true, NextID: o.Integer("next_id", 0, memory.MaxID+1)}
	f.promised = o.Integer("records", 0, memory.MaxID)
	if err := o.Finish(); err != nil {
		return memory.Invalid("file", "the header on line %d: %v", first.line, err)
	}
	return nil
}

func isHeader(o *fields.Object) bool {
	return strings.EqualFold(string(o.Raw("format")), `"`+formatName+`"`)
}

// ErrMiscounted is in the last entry of an export that is not whole.
var ErrMiscounted = errors.New("the export is not as it was written")

func miscounted(count, promised int64) error {
	cause := "it is truncated"
	if count > promised {
		cause = "lines were added"
	}
	return fmt.Errorf("%w: %w", ErrMiscounted, memory.Invalid("records", `the export's header counts %d and the file has %d, so %s; if you edited it, correct "records" in the header`,
		promised, count, cause))
}
