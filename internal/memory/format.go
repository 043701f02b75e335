package memory

import "slices"

// LatestFormat is the newest format of stores and exports. Format 2 added documents, images, boosts and moves.
const LatestFormat = 2

// Format returns the oldest format that holds all of the records. A binary of an earlier one would drop or refuse a part.
func (r Records) Format() int {
	format := 1
	for _, k := range kinds {
		format = max(format, k.formatOf(&r))
	}
	return format
}

// ExportVersion is Format for an export. It also counts two remarks in the history, which
// the first release passes over in a store, but refuses in a file.
func (r Records) ExportVersion() int {
	confident := func(d Decision) bool {
		return slices.ContainsFunc(d.Gates, func(g GateVerdict) bool { return g.Confidence != 0 })
	}
	prolongs := func(e Edit) bool { return !e.ExpiresAt.IsZero() }
	return max(r.Format(), formatIf(2, slices.ContainsFunc(r.Decisions, confident) || slices.ContainsFunc(r.Edits, prolongs)))
}

func (k *kind[T]) formatOf(r *Records) (format int) {
	if k.format != nil {
		for _, record := range *k.list(r) {
			format = max(format, k.format(record))
		}
	}
	return format
}

// formatIf is for a record that needs the format only if it uses what that added.
func formatIf(format int, uses bool) int {
	if uses {
		return format
	}
	return 1
}
