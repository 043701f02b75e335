package memory

import (
	"cmp"
	"iter"
	"slices"
	"time"
)

// A Blob names the bytes of an image. They are attachments of the memory that they were first added to, the holder, and
// its later versions share them. They stay while a memory lists them or an upload claims them, even if the holder is
// purged. The commit that drops the last of those also erases them.
type Blob struct {
	Holder int64  `json:"holder"`
	SHA256 string `json:"sha256"`
	Size   int    `json:"size"`
}

// An Upload claims a blob that takes several commits, until the last of them lists it. No export has either until then.
type Upload struct {
	Blob
	Token string    `json:"token"`
	Begun time.Time `json:"begun"`
}

func (b Blob) has(a Attachment) bool { return a.ID == b.Holder && a.SHA256 == b.SHA256 }

func (m *Memory) lists(a Attachment) bool {
	return slices.ContainsFunc(m.Images, func(image Image) bool { return image.has(a) })
}

func (m *Memory) claims(a Attachment) bool {
	return slices.ContainsFunc(m.Uploads, func(upload Upload) bool { return upload.has(a) })
}

// part returns an empty attachment of the blob, which erases the one with that index.
func (b Blob) part(index int) Attachment {
	return Attachment{b.Holder, Chunk{SHA256: b.SHA256, Index: index}}
}

// Sharers returns the others among the memories that list or claim one of m's blobs.
func (m *Memory) Sharers(all iter.Seq[*Memory]) (sharers []*Memory) {
	if len(m.Images)+len(m.Uploads) == 0 {
		return nil
	}
	for other := range all {
		lists := slices.ContainsFunc(other.Images, func(image Image) bool { return m.keeps(image.part(0)) })
		if other.ID != m.ID && (lists || slices.ContainsFunc(other.Uploads, func(upload Upload) bool { return m.keeps(upload.part(0)) })) {
			sharers = append(sharers, other)
		}
	}
	return sharers
}

func (m *Memory) keeps(a Attachment) bool { return m.lists(a) || m.claims(a) }

// erasure returns the records that erase the blob, unless one of the memories keeps it.
func (b Blob) erasure(memories []*Memory) (erased []Attachment) {
	if !slices.ContainsFunc(memories, func(m *Memory) bool { return m.keeps(b.part(0)) }) {
		for index := range (b.Size + ChunkBytes - 1) / ChunkBytes {
			erased = append(erased, b.part(index))
		}
	}
	return erased
}

// RemoveImage returns the records that take the image off m and its earlier versions. all is the store's memories.
func (m *Memory) RemoveImage(image Image, all iter.Seq[*Memory]) Records {
	return m.dropImages([]Image{image}, m.withoutImages([]Image{image}), all)
}

// dropImages is for an m that becomes patched, which lacks the images.
func (m *Memory) dropImages(images []Image, patched *Memory, all iter.Seq[*Memory]) Records {
	records, remaining := Records{Memories: []*Memory{patched}}, []*Memory{patched}
	for _, other := range m.Sharers(all) {
		if _, superseded := other.InForce(Superseded); superseded && other.ID < m.ID {
			other = other.withoutImages(images)
			records.Memories = append(records.Memories, other)
		}
		remaining = append(remaining, other)
	}
	for _, image := range images {
		records.Attachments = append(records.Attachments, image.erasure(remaining)...)
	}
	return records
}

// WithUpload returns a copy of the memory with that upload too.
func (m *Memory) WithUpload(upload Upload) *Memory {
	patched := *m
	patched.Uploads = append(slices.Clip(m.Uploads), upload)
	return &patched
}

// WithoutUploads returns a copy of the memory without the uploads that match.
func (m *Memory) WithoutUploads(match func(Upload) bool) *Memory {
	patched := *m
	patched.Uploads = slices.DeleteFunc(slices.Clone(m.Uploads), match)
	return &patched
}

// AbandonUploads returns the records that end the uploads that match. all is the store's memories.
func (m *Memory) AbandonUploads(match func(Upload) bool, all iter.Seq[*Memory]) (records Records) {
	if !slices.ContainsFunc(m.Uploads, match) {
		return records
	}
	records.Memories = []*Memory{m.WithoutUploads(match)}
	remaining := append(m.Sharers(all), records.Memories[0])
	for _, upload := range m.Uploads {
		records.Attachments = append(records.Attachments, upload.erasure(remaining)...)
	}
	return records
}

// checkBlobs reports each image whose bytes are not all there.
func checkBlobs(c *integrity, r Records) {
	sizes := map[Blob]int{}
	for _, a := range r.Attachments {
		sizes[Blob{Holder: a.ID, SHA256: a.SHA256}] += len(a.Data)
	}
	for _, m := range r.Memories {
		for _, image := range m.Images {
			if sizes[Blob{Holder: image.Holder, SHA256: image.SHA256}] != image.Size {
				c.report("the image %.12s of memory %d is incomplete", image.SHA256, m.ID)
			}
		}
	}
}

// unlisted reports whether the attachment is only claimed by an upload. The memories are in the order of their ids.
func unlisted(a Attachment, memories []*Memory) bool {
	i, found := slices.BinarySearchFunc(memories, a.ID, func(m *Memory, id int64) int { return cmp.Compare(m.ID, id) })
	return found && memories[i].claims(a) && !slices.ContainsFunc(memories, func(m *Memory) bool { return m.lists(a) })
}
