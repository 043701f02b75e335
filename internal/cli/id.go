package cli

import (
	"fmt"
	"strconv"
	"strings"
)

// A memoryID is an id on the command line: 7, or #7 as the commands print it.
type memoryID int64

func (id *memoryID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(strings.TrimPrefix(string(text), "#"), 10, 64)
	if err != nil {
		return fmt.Errorf("%q is not a memory's id, such as 7", text)
	}
	*id = memoryID(n)
	return nil
}
