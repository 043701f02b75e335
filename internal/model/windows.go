package model

// A vector is an average, so one sentence shows in it only if the window is
// little longer than a sentence.
const (
	windowStride  = 24 // tokens from one window's start to the next
	windowOverlap = 16 // tokens that neighbours share
	// bytesPerWindow widens the stride in text with few bytes to a token, so
	// that the number of vectors is bounded by the size of a request.
	bytesPerWindow = 60
)

// window is a half-open range of token positions.
type window struct{ start, end int }

// windows covers a text of so many tokens and bytes with equal windows of at
// most room tokens, the last of which ends at the end. A text that fits in
// room needs none.
func windows(tokens, bytes, room int) []window {
	if tokens <= room {
		return nil
	}
	stride := max(windowStride, (bytesPerWindow*tokens+bytes-1)/bytes)
	size := min(stride+windowOverlap, room)
	var all []window
	for start := 0; start+size < tokens; start += size - windowOverlap {
		all = append(all, window{start, start + size})
	}
	return append(all, window{tokens - size, tokens})
}
