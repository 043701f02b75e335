package mcp

import (
	"encoding/base64"
	"fmt"
	"testing"

	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
)

func TestUploadImageTakesBytesAndNoPath(t *testing.T) {
	c := overStdio(t, newService(t), writer(""), fullProfile)
	c.call("create", `{"content":"The incident of Tuesday"}`)
	large, small := imagetest.PNG(1, maxMessageBytes*3/4), imagetest.PNG(2, 0)
	added := c.call("upload_image", fmt.Sprintf(`{"memory_id":1,"caption":"A flamegraph","data":%q}`, base64.StdEncoding.EncodeToString(large)))
	added.want("content_type=image/png", "image.caption=A flamegraph", "r2_url=/api/v2/default/memories/1/images/"+added.at("sha256"))
	encoded := base64.RawURLEncoding.EncodeToString(small)
	c.call("upload_image", fmt.Sprintf(`{"memory_id":1,"image_index":0,"data":"data:image/png;base64,%s\n%s"}`, encoded[:76], encoded[76:])).
		want(fmt.Sprint("size_bytes=", len(small)))
	c.call("get", `{"memory_id":1}`).want("memory.metadata.images.1.src=" + added.at("image.src"))

	c.refused("upload_image", `{"memory_id":1,"file_path":"shot.png"}`, "bad_request", "as base64 in data")
	for _, arguments := range []string{`{"memory_id":1}`, `{"memory_id":1,"data":"shots/a.png"}`} {
		c.refused("upload_image", arguments, "bad_request", "data: must be the file's bytes")
	}
	c.refused("upload_image", `{"memory_id":1,"data":"PHN2Zy8+"}`, "bad_request", "is SVG")
}
