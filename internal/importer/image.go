package importer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/imagefile"
	"github.com/memweir/memweir/internal/transfer"
)

// A blobKey names the attachments with one hash that one memory of the file holds.
type blobKey struct {
	holder int64
	sha256 string
}

// A blob is what the file has under a blobKey.
type blob struct {
	lines       []reference
	size        int
	contentType string
	fault       error // why it is no image
	listed      bool  // by a memory of the file
}

// blobs follows the file's attachments, and keeps the bytes of only the one that is being read.
type blobs struct {
	byKey map[blobKey]*blob
	open  blobKey
	data  []byte
	// holders are the ids in the store of the memories that get the images' bytes.
	holders map[blobKey]int64
}

func keyOf(image memory.Image) blobKey { return blobKey{image.Holder, image.SHA256} }

// addAttachments takes a line, whose chunk must follow the one before it.
func (p *Plan) addAttachments(ctx context.Context, ordinal int, entry transfer.Entry) error {
	for _, a := range entry.Records.Attachments {
		key := blobKey{a.ID, a.SHA256}
		if p.blobs.byKey[key] == nil {
			p.closeBlob(ctx)
			p.blobs.open, p.blobs.byKey[key] = key, &blob{}
		}
		b := p.blobs.byKey[key]
		switch {
		case key != p.blobs.open || a.Index != len(b.lines) || b.size%memory.ChunkBytes != 0:
			return errors.New("index: an attachment's chunks must come together and in order, and all but the last must be full")
		case b.size+len(a.Data) > memory.MaxAttachmentBytes:
			return fmt.Errorf("data: the attachment is over the limit of %d MiB", memory.MaxAttachmentBytes>>20)
		}
		b.lines, b.size, p.blobs.data = append(b.lines, reference{ordinal: ordinal, line: entry.Line}), b.size+len(a.Data), append(p.blobs.data, a.Data...)
	}
	return nil
}

// closeBlob verifies the attachment that was being read, if there is one.
func (p *Plan) closeBlob(ctx context.Context) {
	b, data := p.blobs.byKey[p.blobs.open], p.blobs.data
	if p.blobs.data = data[:0]; b == nil {
		return
	}
	if fmt.Sprintf("%x", sha256.Sum256(data)) == p.blobs.open.sha256 {
		b.contentType, b.fault = imagefile.Verify(ctx, data)
		return
	}
	b.fault = errors.New("is incomplete or damaged")
	for _, r := range b.lines {
		p.refuse(r.ordinal, r.line, errors.New("data: the attachment's chunks do not have this sha256"))
	}
}

// checkImages refuses the memories whose images are not in the file as they list them. It
// returns the references without the images' lines, which stay even if their holder does not.
func (p *Plan) checkImages(ctx context.Context, references []reference) []reference {
	p.closeBlob(ctx)
	ofImages := map[int]bool{}
	for _, it := range p.order {
		for _, image := range it.images {
			b := p.blobs.byKey[keyOf(image)]
			if err := b.check(image); err != nil && !p.refused[it.ordinal] {
				p.refuseItem(it, fmt.Errorf("images: %.12s %w", image.SHA256, err))
			}
			if b != nil {
				b.listed = true
				for _, r := range b.lines {
					ofImages[r.ordinal] = true
				}
			}
		}
	}
	return slices.DeleteFunc(references, func(r reference) bool { return ofImages[r.ordinal] })
}

// check takes a nil blob for one that the file lacks.
func (b *blob) check(image memory.Image) error {
	switch {
	case b == nil:
		return errors.New("has no attachment in the file")
	case b.fault == nil && (b.size != image.Size || b.contentType != image.ContentType):
		return fmt.Errorf("is not as listed, but %s of %d bytes", b.contentType, b.size)
	}
	return b.fault
}

// chooseHolders leaves an image's bytes with their holder if that is written, and otherwise gives them to the first memory that needs them.
func (p *Plan) chooseHolders() {
	p.blobs.holders = map[blobKey]int64{}
	for _, it := range p.order {
		for _, image := range it.images {
			if it.action != written || p.blobs.holders[keyOf(image)] != 0 {
				continue
			}
			p.blobs.holders[keyOf(image)] = it.id
			if holder := p.byFileID[image.Holder]; holder != nil && holder.action == written {
				p.blobs.holders[keyOf(image)] = holder.id
			}
		}
	}
}

// renumberImages points a written memory's images to their holders in the store.
func (p *Plan) renumberImages(m *memory.Memory) {
	for i, image := range m.Images {
		m.Images[i].Holder = p.blobs.holders[keyOf(image)]
	}
}

// imageRecords reports whether a line is a chunk of an image, and returns what is written for it.
func (p *Plan) imageRecords(line memory.Records) (records memory.Records, isImage bool) {
	for _, a := range line.Attachments {
		key := blobKey{a.ID, a.SHA256}
		if a.ID, isImage = p.blobs.holders[key], p.blobs.byKey[key].listed; a.ID != 0 {
			records.Attachments = append(records.Attachments, a)
		}
	}
	return records, isImage
}

// imagesFiling keeps a merge from taking a memory for the repeat of one with other images.
func imagesFiling(images []memory.Image) (filing string) {
	for _, image := range images {
		filing += " " + image.SHA256
	}
	return filing
}

func (p *Plan) imagesNote() []string {
	count := 0
	for _, it := range p.order {
		if it.action == inStoreAlready && len(it.images) > 0 {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Memories whose images are skipped with them, as the store has their text: %d. A merge changes none of the store's memories.", count)}
}
