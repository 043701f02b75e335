package keyword

import (
	"unsafe"

	"github.com/memweir/memweir/internal/flat"
)

// Put writes x for NextIndex.
func (x Index) Put(w *flat.Writer) {
	flat.PutValue(w, int64(len(x.segments)))
	for _, s := range x.segments {
		flat.PutValue(w, s.totalLength)
		flat.Put(w, s.ids)
		flat.Put(w, s.lengths)
		flat.Put(w, s.byID)
		flat.Put(w, s.terms)
		flat.Put(w, s.starts)
		flat.Put(w, s.docs)
		flat.Put(w, s.counts)
		flat.Put(w, []byte(s.vocabulary.text))
		flat.Put(w, s.vocabulary.ends)
	}
}

// NextIndex returns the index that Put wrote. Its segments stay in the file, which Bytes counts.
func NextIndex(r *flat.Reader) (x Index) {
	for range flat.NextValue[int64](r) {
		s := &segment{
			file: r.File, totalLength: flat.NextValue[int64](r), ids: flat.Next[int64](r), lengths: flat.Next[uint32](r), byID: flat.Next[ordinal](r),
			terms: flat.Next[term](r), starts: flat.Next[uint32](r), docs: flat.Next[ordinal](r), counts: flat.Next[uint8](r),
		}
		text := flat.Next[byte](r)
		s.vocabulary = vocabulary{unsafe.String(unsafe.SliceData(text), len(text)), flat.Next[uint32](r)}
		x.segments = append(x.segments, s)
	}
	return x
}
