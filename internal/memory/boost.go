package memory

import (
	"cmp"
	"math"
	"time"

	"github.com/memweir/memweir/internal/memory/fields"
)

// MaxBoost is the most that a memory can be lifted. The least is 0.
const MaxBoost = 100

// A BoostChange is a memory's boost before and after an edit.
type BoostChange struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// AddBoost returns the sum within its bounds, and reports whether it was outside them.
// It rounds to six decimals, so that taking back what was added leaves exactly none.
func AddBoost(boost, amount float64) (_ float64, bounded bool) {
	sum := math.Round((boost+amount)*1e6) / 1e6
	return min(max(sum, 0), MaxBoost), sum < 0 || sum > MaxBoost
}

// Reboost returns the records that give m that boost.
func (m *Memory) Reboost(boost float64, at time.Time, by string) Records {
	records := m.Relabel(m.Labels, m.Access, at, by)
	records.Memories[0].Boost, records.Edits[0].Boost = boost, &BoostChange{From: m.Boost, To: boost}
	return records
}

// BoostedFirst orders memories by descending boost, and then as NewestFirst does.
func BoostedFirst(a, b *Memory) int {
	if a.Boost != b.Boost {
		return cmp.Compare(b.Boost, a.Boost)
	}
	return NewestFirst(a, b)
}

func readBoost(o *fields.Object, field string) float64 {
	boost := fields.Decode[float64](o, field, "a number")
	if boost < 0 || boost > MaxBoost {
		o.Fail(field, "must be from 0 to %d", MaxBoost)
	}
	return boost
}

// readBoostChange returns nil for an edit that has none.
func readBoostChange(o *fields.Object) *BoostChange {
	raw := o.Take("boost")
	if raw == nil {
		return nil
	}
	return new(fields.Nested(o, "boost", raw, func(o *fields.Object) BoostChange {
		return BoostChange{From: readBoost(o, "from"), To: readBoost(o, "to")}
	}))
}
