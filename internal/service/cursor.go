package service

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// maxCursorIDs keeps a cursor short enough for a URL.
const maxCursorIDs = 200

// A listCursor says which memories the pages so far have covered. It goes by creation time and ids,
// which never change, so that a boost between two pages neither hides a memory nor repeats it.
type listCursor struct {
	// last stands in for the last memory without a boost. All from the newest to it are covered.
	last *memory.Memory
	// lifted are the older ones that came early, for their boost.
	lifted []int64
	// byBoost says that they were too many. last is then the very last memory, with its boost.
	byBoost bool
}

func (c listCursor) covers(m *memory.Memory) bool {
	if c.byBoost {
		return memory.BoostedFirst(m, c.last) <= 0
	}
	return memory.NewestFirst(m, c.last) <= 0 || slices.Contains(c.lifted, m.ID)
}

// after returns the cursor that also covers those memories, which are in the list's order.
func (c listCursor) after(passed []*memory.Memory) listCursor {
	final := passed[len(passed)-1]
	if final.Boost == 0 {
		c.last = final
	}
	for _, m := range passed {
		if m.Boost > 0 && memory.NewestFirst(m, c.last) > 0 {
			c.lifted = append(c.lifted, m.ID)
		}
	}
	if c.byBoost || len(c.lifted) > maxCursorIDs {
		return listCursor{last: final, byBoost: true}
	}
	return c
}

// String spells the time and the id of last, and then its boost after a plus sign, or the lifted ids.
func (c listCursor) String() string {
	text := fmt.Appendf(nil, "%d %d", c.last.CreatedAt.UnixMicro(), c.last.ID)
	if c.byBoost {
		text = strconv.AppendFloat(append(text, '+'), c.last.Boost, 'f', -1, 64)
	}
	for _, id := range c.lifted {
		text = fmt.Appendf(text, " %d", id)
	}
	return base64.RawURLEncoding.EncodeToString(text)
}

// parseCursor takes "" for the cursor before the first page.
func parseCursor(cursor string) (c listCursor, _ error) {
	if cursor == "" {
		return listCursor{last: &memory.Memory{CreatedAt: time.UnixMicro(math.MaxInt64)}}, nil
	}
	invalid := memory.Invalid("cursor", "is not one that a list returned")
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	place, boost, byBoost := strings.Cut(string(text), "+")
	words := strings.Fields(place)
	if err != nil || len(words) < 2 || len(words) > 2+maxCursorIDs {
		return c, invalid
	}
	numbers := make([]int64, len(words))
	for i, word := range words {
		if numbers[i], err = strconv.ParseInt(word, 10, 64); err != nil {
			return c, invalid
		}
	}
	c = listCursor{last: &memory.Memory{CreatedAt: time.UnixMicro(numbers[0]), ID: numbers[1]}, lifted: numbers[2:], byBoost: byBoost}
	if byBoost {
		if c.last.Boost, err = strconv.ParseFloat(boost, 64); err != nil {
			return c, invalid
		}
	}
	return c, nil
}

// numberCursor is the cursor of a list that goes on after an id, or at an offset.
func numberCursor[T int | int64](place T) api.NullString { return api.NullString(fmt.Sprint(place)) }

// parseNumberCursor gives 0 for the cursor before the first page.
func parseNumberCursor[T int | int64](cursor string) (T, error) {
	place, err := strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
	if err != nil || place < 0 || place > memory.MaxID {
		return 0, memory.Invalid("cursor", "is not the next_cursor of a reply")
	}
	return T(place), nil
}
