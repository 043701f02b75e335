package memory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory/fields"
	"github.com/memweir/memweir/internal/memory/imagefile"
)

// The bounds of an image's caption, and of the images that can be added to one memory.
const (
	MaxCaptionChars = 1000
	MaxImages       = 20
)

// An Image is a verified file that a memory lists.
type Image struct {
	Blob
	ContentType string `json:"content_type"`
	Caption     string `json:"caption,omitempty"`
}

// Image returns the memory's image with that hash.
func (m *Memory) Image(sha256 string) (_ Image, found bool) {
	if i := slices.IndexFunc(m.Images, func(image Image) bool { return image.SHA256 == sha256 }); i >= 0 {
		return m.Images[i], true
	}
	return Image{}, false
}

// WithImage returns a copy of the memory that lists the image once, at that index or else last.
func (m *Memory) WithImage(image Image, index int) *Memory {
	patched := *m
	patched.Images = slices.DeleteFunc(slices.Clone(m.Images), func(listed Image) bool { return listed.SHA256 == image.SHA256 })
	patched.Images = slices.Insert(patched.Images, min(index, len(patched.Images)), image)
	return &patched
}

// withoutImages returns a copy of the memory that lists none of them.
func (m *Memory) withoutImages(images []Image) *Memory {
	patched := *m
	patched.Images = slices.DeleteFunc(slices.Clone(m.Images), func(listed Image) bool {
		return slices.ContainsFunc(images, func(image Image) bool { return image.Blob == listed.Blob })
	})
	patched.Metadata = m.Metadata.Listing(images, nil)
	return &patched
}

// ImagesOf returns the images of all the memories, each once, for one that takes their place.
func ImagesOf(memories ...*Memory) []Image {
	var all Memory
	for _, m := range memories {
		for _, image := range m.Images {
			if _, found := all.Image(image.SHA256); !found {
				all.Images = append(all.Images, image)
			}
		}
	}
	return all.Images
}

// KeywordText is what the keyword index holds of a memory: its passage, the name of its file or conversation, its enrichment,
// its structured fields, and the captions of its images.
func (m *Memory) KeywordText() string {
	text := m.Passage() + m.fileName() + m.threadTitle() + m.enrichmentText() + m.structuredText()
	for _, image := range m.Images {
		if image.Caption != "" {
			text += "\n" + image.Caption
		}
	}
	return text
}

// Listing returns the metadata with those entries at the end of the list "images", which is otherwise the caller's
// plain data. It drops the entries for these images that a caller has read and written back. It may be over the size limit.
func (m Metadata) Listing(images []Image, entries []any) Metadata {
	fields := m.Fields()
	given, isList := fields["images"].([]any)
	if !isList && fields["images"] != nil {
		return m
	}
	own := slices.DeleteFunc(slices.Clone(given), func(entry any) bool {
		object, _ := entry.(map[string]any)
		src, _ := object["src"].(string)
		return slices.ContainsFunc(images, func(image Image) bool { return strings.HasSuffix(src, "/images/"+image.SHA256) })
	})
	if len(own) == len(given) && len(entries) == 0 {
		return m
	}
	if fields["images"] = append(own, entries...); len(own)+len(entries) == 0 {
		delete(fields, "images")
	}
	text, _ := EncodeJSON(fields) // what was decoded can be encoded
	return StoredMetadata(string(text))
}

// ImageWarnings tells a caller who writes metadata.images that this attaches nothing.
func (m Metadata) ImageWarnings() []string {
	if !m.mayHave("images") || m.Fields()["images"] == nil {
		return nil
	}
	return []string{"metadata.images is kept as plain data, and attaches no image; upload the bytes to do that"}
}

// readImages takes the memory's id and state.
func readImages(o *fields.Object, m *Memory) []Image {
	images := fields.NestedList(o, "images", func(o *fields.Object) Image {
		o.Require("size")
		return Image{
			Blob:        Blob{Holder: cmp.Or(readID(o, "holder"), m.ID), SHA256: readSHA256(o), Size: int(o.Integer("size", 1, MaxAttachmentBytes))},
			ContentType: fields.Choice(o, "content_type", "", imagefile.ContentTypes...), Caption: readBoundedText(o, "caption", MaxCaptionChars),
		}
	})
	distinct := ImagesOf(&Memory{Images: images})
	if len(distinct) < len(images) {
		o.Fail("images", "lists one image twice")
	} else if len(images) > 0 && m.State() == Purged {
		o.Fail("images", "a purged memory has none")
	}
	return distinct
}
