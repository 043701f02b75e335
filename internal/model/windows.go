package model

import "slices"

// A vector is an average, so one sentence shows in it only if the window is
// little longer than that sentence. Steps and the overlap are in tokens.
const (
	shortestStep  = 12
	longestStep   = 28
	windowOverlap = 4
	// bytesPerStep lengthens the steps in text with few bytes to a token, so
	// that the size of a request bounds its number of vectors.
	bytesPerStep = 60
	// sentenceEnds are the marks at which a window prefers to end.
	sentenceEnds = ".!?。！？"
)

// window is a half-open range of token positions.
type window struct{ start, end int }

// windows covers the tokens of a text of so many bytes with overlapping
// windows of at most room tokens. Each goes one step further than the one
// before, to the next of the stops if that is near, and the last ends at the
// end. A text that fits in room needs none.
func windows(tokens []int32, bytes, room int, stops []int32) []window {
	count := len(tokens)
	if count <= room {
		return nil
	}
	longest := min(longestStep, room-windowOverlap)
	shortest := min(max(shortestStep, (bytesPerStep*count+bytes-1)/bytes), room-windowOverlap)
	var all []window
	for covered := 0; covered < count; {
		end := min(covered+shortest, count)
		for end < min(covered+longest, count) && !slices.Contains(stops, tokens[end-1]) {
			end++
		}
		// A short remainder reaches back, since a few tokens alone mean little.
		start := min(covered-windowOverlap, end-shortest)
		all, covered = append(all, window{max(0, start), end}), end
	}
	return all
}
