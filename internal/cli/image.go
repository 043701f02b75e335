package cli

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type imageCmd struct {
	Add    imageAddCmd    `cmd:"" help:"Attach a JPEG, PNG, GIF or WebP file to a memory."`
	Get    imageGetCmd    `cmd:"" help:"Save one of a memory's images."`
	Remove imageRemoveCmd `cmd:"" help:"Take an image off a memory and its earlier versions, for good."`
}

type imageAddCmd struct {
	ID      memoryID `arg:"" help:"The memory's id."`
	File    string   `arg:"" help:"The image, of up to 10 MiB, on this machine. - reads stdin."`
	Caption string   `placeholder:"TEXT" help:"What it shows. Searches find the memory by these words."`
	Index   *int     `placeholder:"N" help:"Its place among the memory's images, from 0 (the last)."`
	keyFlag
}

func (*imageAddCmd) Help() string {
	return `Adding an image that the memory has changes its caption or its place.

Examples:

	memweir image add 7 dashboard.png --caption "Latency after the rollback"`
}

func (c *imageAddCmd) Run(ctx context.Context, in *invocation) error {
	data, err := c.read(in.stdin)
	if err != nil {
		return usageError{fmt.Errorf("cannot read the image: %w", err)}
	}
	request := api.AddImageRequest{Key: c.IdempotencyKey, ID: int64(c.ID), Data: data, Caption: c.Caption, Index: c.Index}
	return ask(ctx, in, app.Needs{}, api.AddImage, request, func(w io.Writer, added api.AddedImage) {
		showEvent(w, map[bool]string{true: "attached", false: "unchanged"}[added.Changed], added.Memory.Memory, describeImage(added.Image))
		showRemarks(w, added.Change)
	})
}

// read stops just past the limit, for the operation to refuse.
func (c *imageAddCmd) read(from io.Reader) ([]byte, error) {
	if c.File != "-" {
		file, err := os.Open(c.File)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		from = file
	}
	return io.ReadAll(io.LimitReader(from, memory.MaxAttachmentBytes+1))
}

func describeImage(image api.Image) string {
	return strings.TrimSpace(fmt.Sprintf("%.12s (%s, %s) %s", image.SHA256, image.ContentType, counted(image.Size, "byte"), image.Caption))
}

// imageArgs name one image of a memory.
type imageArgs struct {
	ID    memoryID `arg:"" help:"The memory's id."`
	Image string   `arg:"" optional:"" help:"The start of the image's SHA-256, as memweir get shows it. Not needed if the memory has one image."`
}

// hash takes a whole one as it is, so that a removal can be repeated under its key.
func (a imageArgs) hash(ctx context.Context, client api.Client) (string, error) {
	start := strings.ToLower(a.Image)
	if len(start) == 2*sha256.Size {
		return start, nil
	}
	m, err := api.Get.Call(ctx, client, api.GetRequest{ID: int64(a.ID)})
	if err != nil {
		return "", err
	}
	matches := slices.DeleteFunc(slices.Clone(m.Images), func(image api.Image) bool { return !strings.HasPrefix(image.SHA256, start) })
	switch {
	case len(matches) == 1:
		return matches[0].SHA256, nil
	case len(m.Images) == 0:
		return "", fmt.Errorf("%w: memory %d has no image", api.ErrNotFound, a.ID)
	case len(matches) == 0:
		return "", fmt.Errorf("%w: no image of memory %d starts with %q", api.ErrNotFound, a.ID, a.Image)
	}
	starts := api.Each(matches, func(image api.Image) string { return image.SHA256[:12] })
	return "", usageError{fmt.Errorf("memory %d has several images; name one of %s", a.ID, strings.Join(starts, ", "))}
}

type imageGetCmd struct {
	imageArgs
	Output string `short:"o" placeholder:"FILE" help:"The file to write (stdout)."`
}

func (*imageGetCmd) Help() string {
	return `Examples:

	memweir image get 7 -o dashboard.png
	memweir image get 7 3fa2 > second.png`
}

func (c *imageGetCmd) Run(ctx context.Context, in *invocation) error {
	toStdout := c.Output == "" || c.Output == "-"
	if toStdout && (in.JSON || terminal.Is(in.stdout)) {
		return usageError{errors.New("an image is neither text nor JSON; name a file with --output")}
	}
	return in.withClient(ctx, app.Needs{}, func(client api.Client) error {
		hash, err := c.hash(ctx, client)
		if err != nil {
			return err
		}
		var data bytes.Buffer
		file, err := api.GetImage.Call(ctx, client, api.ImageRequest{ID: int64(c.ID), SHA256: hash, To: api.WriteTo{Writer: &data}})
		if err != nil {
			return err
		}
		if fmt.Sprintf("%x", sha256.Sum256(data.Bytes())) != hash {
			return errors.New("the image was cut short or changed on its way here")
		}
		write := func(to io.Writer) error { _, err := data.WriteTo(to); return err }
		if toStdout {
			return write(in.stdout)
		}
		if err := writeFile(c.Output, write); err != nil {
			return err
		}
		return in.print(file, func(w io.Writer) {
			fmt.Fprintf(w, "Wrote %s (%s, %s).\n", terminal.Line(c.Output), file.ContentType, counted(file.Size, "byte"))
		})
	})
}

type imageRemoveCmd struct {
	imageArgs
	keyFlag
}

func (*imageRemoveCmd) Help() string {
	return `Examples:

	memweir image remove 7 3fa2`
}

func (c *imageRemoveCmd) Run(ctx context.Context, in *invocation) error {
	if c.IdempotencyKey != "" && len(c.Image) != 2*sha256.Size {
		return usageError{errors.New("--idempotency-key needs the image's whole SHA-256, as a repeat cannot look it up")}
	}
	return in.withClient(ctx, app.Needs{}, func(client api.Client) error {
		hash, err := c.hash(ctx, client)
		if err != nil {
			return err
		}
		result, err := api.RemoveImage.Call(ctx, client, api.RemoveImageRequest{Key: c.IdempotencyKey, ID: int64(c.ID), SHA256: hash})
		if err != nil {
			return api.WithKey(err, c.IdempotencyKey)
		}
		return in.print(reportChange(result), func(w io.Writer) { showEvent(w, "removed", result.Memory.Memory, fmt.Sprintf("its image %.12s", hash)) })
	})
}
