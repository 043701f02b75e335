package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

var imageHandlers = []host.Handler{
	host.Handle(api.AddImage, addImage),
	host.Handle(api.GetImage, getImage),
	host.Handle(api.RemoveImage, removeImage),
}

// getImage reads all the bytes before it sends any, and does not count as a read while a slow caller takes them.
func getImage(ctx context.Context, c host.Call, r api.ImageRequest) (api.ImageFile, error) {
	const pieceBytes = 64 << 10 // each has its own deadline
	image, data, err := readImage(ctx, c, r)
	if err != nil {
		return api.ImageFile{}, err
	}
	file := showImage(c, r.ID, image).ImageFile
	to := r.To.Begin(file)
	for piece := range slices.Chunk(data, pieceBytes) {
		if _, err := to.Write(piece); err != nil {
			return file, fmt.Errorf("send the image: %w", err)
		}
	}
	return file, nil
}

func readImage(ctx context.Context, c host.Call, r api.ImageRequest) (image memory.Image, data []byte, _ error) {
	leave, err := c.AdmitRead()
	if err != nil {
		return image, nil, err
	}
	defer leave()
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return image, nil, err
	}
	for {
		m, err := c.Find(snapshot, r.ID)
		if err != nil {
			return image, nil, err
		}
		if image, err = findImage(m, r.SHA256); err != nil {
			return image, nil, err
		}
		data, whole, err := c.DB.Attachment(ctx, snapshot.Head(), image.Holder, image.SHA256)
		if whole || err != nil {
			return image, data, c.Unavailable(ctx, err)
		}
		latest, err := c.Refresh(ctx) // it may have been removed since the snapshot
		if err != nil {
			return image, nil, err
		}
		if latest.Snapshot.Head() == snapshot.Head() {
			return image, nil, c.Unavailable(ctx, fmt.Errorf("%w: an image of memory %d is incomplete", store.ErrDamaged, m.ID))
		}
		snapshot = latest.Snapshot
	}
}

func findImage(m *memory.Memory, sha256 string) (memory.Image, error) {
	image, found := m.Image(sha256)
	if !found {
		return image, fmt.Errorf("the image %q of memory %d: %w", sha256, m.ID, api.ErrNotFound)
	}
	return image, nil
}

// removeImage works in any state, so that an image can be taken out of history too.
func removeImage(ctx context.Context, c host.Call, r api.RemoveImageRequest) (api.Change, error) {
	return change{
		operation: "remove image", key: r.Key, request: r,
		plan: func(snapshot *corpus.Snapshot, _ time.Time) (memory.Records, changeReceipt, error) {
			m, err := findWritable(c, snapshot, r.ID)
			if err != nil {
				return memory.Records{}, changeReceipt{}, err
			}
			image, err := findImage(m, r.SHA256)
			return m.RemoveImage(image, snapshot.All()), changeReceipt{ID: m.ID}, err
		},
	}.commit(ctx, c)
}

func showImage(c host.Call, id int64, image memory.Image) api.Image {
	return api.Image{
		Src: fmt.Sprintf("/api/v2/%s/memories/%d/images/%s", c.Name, id, image.SHA256), Caption: image.Caption,
		ImageFile: api.ImageFile{SHA256: image.SHA256, ContentType: image.ContentType, Size: image.Size},
	}
}

// withImages lists m's images in its reply, and again in metadata.images, where memora's clients look for them.
func withImages(c host.Call, m *memory.Memory, shown api.Memory) api.Memory {
	if len(m.Images) > 0 {
		shown.Images = api.Each(m.Images, func(image memory.Image) api.Image { return showImage(c, m.ID, image) })
		shown.Metadata = m.Metadata.Listing(m.Images, api.Each(shown.Images, func(image api.Image) any {
			return map[string]any{"src": image.Src, "caption": image.Caption}
		}))
	}
	return shown
}
