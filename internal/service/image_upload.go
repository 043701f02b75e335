package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/imagefile"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/store"
)

const (
	// chunksPerCommit fill most of a commit as base64. One fits beside the largest memory.
	chunksPerCommit = 2
	// staleUploadAge is when an upload is taken for one whose process has died. Were it still alive, it would fail.
	staleUploadAge = time.Hour
)

var errUploadOvertaken = fmt.Errorf("%w: the memory changed during the upload, and the image was not added; send it again", api.ErrConflict)

// An upload is an image on its way into the store. One of several chunks is too large for a commit, so it claims
// its blob on the memory, commits the chunks, and then lists it. Nothing shows before that last commit, which has the
// receipt. It takes no import lease, so uploads wait neither for each other nor for an import.
type upload struct {
	api.AddImageRequest
	call host.Call

	image    memory.Image
	chunks   []memory.Attachment
	token    string // of its claim, once it may have made one
	redactor secrets.Redactor
}

func addImage(ctx context.Context, c host.Call, r api.AddImageRequest) (api.AddedImage, error) {
	if len(r.Data) > memory.MaxAttachmentBytes {
		return api.AddedImage{}, &api.Error{Code: api.PayloadTooLarge, Message: fmt.Sprintf("image: is over the limit of %d MiB", memory.MaxAttachmentBytes>>20)}
	}
	u := &upload{AddImageRequest: r, call: c, image: memory.Image{Blob: memory.Blob{Holder: r.ID, Size: len(r.Data)}}}
	u.chunks, u.image.SHA256 = memory.Attach(r.ID, r.Data)
	u.image.Caption = u.redactor.Clipped(r.Caption, memory.MaxCaptionChars)
	result, err := change{
		operation: "add image", key: r.Key, request: []any{r, u.image.SHA256},
		prepare: func() error { return api.WithKey(u.prepare(ctx), r.Key) }, plan: u.plan,
	}.commit(ctx, c)
	if u.token != "" && !errors.Is(err, store.ErrOutcomeUnknown) && !errors.Is(err, store.ErrPassing) {
		u.abandon(context.WithoutCancel(ctx), u.isOwn)
	}
	added := api.AddedImage{Image: showImage(c, r.ID, u.image), Change: result}
	if i := slices.IndexFunc(result.Memory.Images, func(image api.Image) bool { return image.SHA256 == u.image.SHA256 }); i >= 0 {
		added.Image = result.Memory.Images[i]
	}
	return added, err
}

// prepare verifies the image, and commits its chunks unless the plan will do without that.
func (u *upload) prepare(ctx context.Context) (err error) {
	if u.image.ContentType, err = imagefile.Verify(ctx, u.Data); err != nil {
		return cmp.Or(ctx.Err(), memory.Invalid("image", "%v", err))
	}
	key := commit.ReceiptKey(u.call.Caller, u.Key)
	refreshed, err := u.call.Refresh(ctx, key)
	if _, replayed := refreshed.Receipts[key]; replayed || err != nil {
		return err
	}
	m, err := u.target(refreshed.Snapshot)
	if err != nil {
		return err
	}
	u.abandon(ctx, func(other memory.Upload) bool { return time.Since(other.Begun) > staleUploadAge })
	if _, listed := m.Image(u.image.SHA256); listed || len(u.chunks) == 1 {
		return nil
	}
	return u.sendChunks(ctx)
}

func (u *upload) sendChunks(ctx context.Context) error {
	u.token = uuid.NewString()
	claim := memory.Upload{Blob: u.image.Blob, Token: u.token, Begun: memory.Timestamp(time.Now())}
	if err := u.step(ctx, func(m *memory.Memory) (memory.Records, error) {
		return memory.Records{Memories: []*memory.Memory{m.WithUpload(claim)}}, nil
	}); err != nil {
		return err
	}
	for chunks := range slices.Chunk(u.chunks, chunksPerCommit) {
		if err := u.step(ctx, func(m *memory.Memory) (memory.Records, error) {
			return memory.Records{Attachments: chunks}, u.checkClaim(m)
		}); err != nil {
			return err
		}
	}
	return nil
}

// step commits what plan makes of the memory, if that can still take the image.
func (u *upload) step(ctx context.Context, plan func(*memory.Memory) (memory.Records, error)) error {
	_, err := commit.Internal(ctx, u.call.Queue, func(snapshot *corpus.Snapshot) (change store.Change, _ api.None, _ error) {
		m, err := u.target(snapshot)
		if err == nil {
			change.Records, err = plan(m)
		}
		return change, api.None{}, err
	})
	return err
}

func (u *upload) isOwn(claim memory.Upload) bool { return claim.Token == u.token }

// checkClaim fails if chunks that were sent may have been erased or replaced.
func (u *upload) checkClaim(m *memory.Memory) error {
	if !slices.ContainsFunc(m.Uploads, u.isOwn) {
		return errUploadOvertaken
	}
	return nil
}

// target returns the memory, if the caller may give it the image.
func (u *upload) target(snapshot *corpus.Snapshot) (*memory.Memory, error) {
	m, err := findEditable(u.call, snapshot, u.ID)
	if err != nil {
		return nil, err
	}
	switch _, listed := m.Image(u.image.SHA256); {
	case m.Document != "":
		return nil, fmt.Errorf("%w: memory %d is part of a document, which holds only its file's text; add the image to a memory that links to it", api.ErrConflict, m.ID)
	case !listed && len(m.Images) >= memory.MaxImages:
		return nil, fmt.Errorf("%w: a memory takes at most %d images; remove one first", api.ErrConflict, memory.MaxImages)
	}
	return m, nil
}

func (u *upload) plan(snapshot *corpus.Snapshot, _ time.Time) (records memory.Records, receipt changeReceipt, _ error) {
	m, err := u.target(snapshot)
	if err != nil {
		return records, receipt, err
	}
	image, index, patched := u.image, len(m.Images), m
	switch listed, found := m.Image(image.SHA256); {
	case found:
		image.Blob, image.Caption, index = listed.Blob, cmp.Or(image.Caption, listed.Caption), slices.Index(m.Images, listed)
	case len(u.chunks) == 1:
		records.Attachments = u.chunks
	default:
		patched, err = m.WithoutUploads(u.isOwn), u.checkClaim(m)
	}
	patched = patched.WithImage(image, *cmp.Or(u.Index, &index))
	if receipt = (changeReceipt{ID: m.ID, Unchanged: slices.Equal(patched.Images, m.Images), Redacted: u.redactor.Kinds}); !receipt.Unchanged {
		records.Memories = []*memory.Memory{patched}
	}
	return records, receipt, err
}

// abandon ends the store's uploads that match, and erases their chunks. What it fails to end, a later upload finds stale.
func (u *upload) abandon(ctx context.Context, match func(memory.Upload) bool) {
	snapshot, err := u.call.OwnSnapshot(ctx)
	if err != nil {
		return
	}
	for m := range snapshot.All() {
		if !slices.ContainsFunc(m.Uploads, match) {
			continue
		}
		if _, err := commit.Internal(ctx, u.call.Queue, func(now *corpus.Snapshot) (change store.Change, _ api.None, _ error) {
			if m := now.Get(m.ID); m != nil {
				change.Records = m.AbandonUploads(match, now.All())
			}
			return change, api.None{}, nil
		}); err != nil {
			u.call.Log.WarnContext(ctx, "could not erase an unfinished upload", "store", u.call.Name, "error", err)
			return
		}
	}
}
