package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/api"
)

// A memoryID is an id on the command line: 7, or #7 as the commands print it.
type memoryID int64

func plainIDs(ids []memoryID) []int64 {
	return api.Each(ids, func(id memoryID) int64 { return int64(id) })
}

func (id *memoryID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(strings.TrimPrefix(string(text), "#"), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not a memory's id, such as 7", text)
	}
	*id = memoryID(n)
	return nil
}

// A limit is how many things to show. To an operation, zero would stand for its own default.
type limit int

// Validate implements kong's check.
func (n limit) Validate() error {
	if n == 0 {
		return errors.New("must be from 1 to 1000, not 0")
	}
	return nil
}
