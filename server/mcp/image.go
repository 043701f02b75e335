package mcp

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// imageMessageBytes is the limit of a message in the full profile, where one may hold the largest image as base64.
const imageMessageBytes = 16 << 20

var imageTools = []tool{{
	name: "memory_upload_image", effect: adds, handler: handle(Session.uploadImage),
	help: "Attach a JPEG, PNG, GIF or WebP image of up to 10 MiB to a memory. It is listed in metadata.images, and found by its caption.",
	params: []param{
		memoryID,
		{name: "data", help: "Required: the file's bytes, as base64 or a data: URI"},
		{name: "caption", help: "What it shows, in the words that a search would use"},
		{name: "image_index", field: "index", help: "Its place among the memory's images, from 0; default last"},
		{name: "file_path", help: "Refused, as the server reads no file; send data"},
		key,
	},
}}

type imageArguments struct {
	api.AddImageRequest
	Base64   string `json:"data"`
	FilePath string `json:"file_path"`
}

func (s Session) uploadImage(ctx context.Context, a imageArguments) (_ any, err error) {
	if a.FilePath != "" {
		return nil, memory.Invalid("file_path", "is refused, as the server reads no file for a caller; "+
			"send the file's bytes as base64 in data, or run `memweir image add %d FILE` where the file is", a.ID)
	}
	if a.Data, err = decodeImage(a.Base64); err != nil {
		return nil, err
	}
	added, err := api.AddImage.Call(ctx, s.Client, a.AddImageRequest)
	image := added.Image
	return withRemarks(object{
		"memory_id": a.ID, "r2_url": image.Src, "image": object{"src": image.Src, "caption": image.Caption},
		"content_type": image.ContentType, "size_bytes": image.Size, "sha256": image.SHA256,
	}, added.Redacted, added.Warnings), err
}

// plainBase64 takes out padding and white space, and the letters of the alphabet for URLs.
var plainBase64 = strings.NewReplacer("=", "", " ", "", "\t", "", "-", "+", "_", "/")

func decodeImage(text string) ([]byte, error) {
	if head, rest, found := strings.Cut(text, ";base64,"); found && strings.HasPrefix(head, "data:") {
		text = rest
	}
	data, err := base64.RawStdEncoding.DecodeString(plainBase64.Replace(text))
	if err != nil || len(data) == 0 {
		return nil, memory.Invalid("data", "must be the file's bytes, as base64 or a data: URI; a path or a URL is not fetched")
	}
	return data, nil
}
