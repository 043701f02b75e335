package corpus

import "github.com/memweir/memweir/internal/flat"

// blobs are byte strings in a file.
type blobs struct {
	data   []byte
	bounds []int64 // one more than there are
}

func nextBlobs(r *flat.Reader) blobs { return blobs{flat.Next[byte](r), flat.Next[int64](r)} }

func (b blobs) len() int { return len(b.bounds) - 1 }

func (b blobs) at(i int) []byte { return b.data[b.bounds[i]:b.bounds[i+1]] }

// A blobWriter has the file to itself until its end.
type blobWriter struct {
	w       *flat.Writer
	bounds  []int64
	scratch []byte // the last blob, whose memory the next may use
}

func startBlobs(w *flat.Writer) *blobWriter {
	flat.Put[byte](w, nil)
	return &blobWriter{w: w, bounds: []int64{0}}
}

func (b *blobWriter) add(blob []byte) {
	flat.Append(b.w, blob)
	b.bounds, b.scratch = append(b.bounds, b.bounds[len(b.bounds)-1]+int64(len(blob))), blob
}

func (b *blobWriter) end() { flat.Put(b.w, b.bounds) }
