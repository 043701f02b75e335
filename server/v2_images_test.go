package server

import (
	"bufio"
	"net/http"
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
)

var picture = string(imagetest.PNG(1, 0))

// addPicture returns the path of a new memory's image.
func addPicture(u user) (src string) {
	path := u.expect("POST /memories", `{"content":"The whiteboard"}`, 201).header.Get("Location")
	added := u.expect("POST "+path+"/images?caption=A+plan&index=0", picture, 200, `"caption":"A plan"`, `"changed":true`)
	return added.body["image"].(object)["src"].(string)
}

func tourImages(u user) {
	src := addPicture(u)
	u.expect("GET "+src, "", 200, picture)
	u.expect("DELETE "+src, "", 200, `"metadata":{}`)
	u.expect("GET "+src, "", 404, "not_found")
}

func TestAnImageIsServedWithItsMemorysAccessAndNeverAsAPage(t *testing.T) {
	w := start(t, newService(t))
	owner := w.user("agent")
	src := addPicture(owner)
	served := owner.expect("GET "+src, "", 200, picture).header
	for name, want := range map[string]string{
		"Content-Type": "image/png", "X-Content-Type-Options": "nosniff", "Content-Security-Policy": "sandbox",
		"Content-Disposition": "attachment", "Cache-Control": "private, no-cache",
	} {
		if !strings.Contains(served.Get(name), want) {
			t.Errorf("%s is %q, want %q", name, served.Get(name), want)
		}
	}
	for label, want := range map[string]int{"agent": 304, "rival": 404, "outsider": 403, "": 401} {
		request := w.request(label, http.MethodGet, src, "")
		request.Header.Set("If-None-Match", served.Get("ETag"))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != want {
			t.Errorf("%q got %d, want %d", label, response.StatusCode, want)
		}
	}
	owner.expect("POST /memories/1/images", "GIF89a<html><script>alert(1)</script></html>", 400, "starts as a GIF")
	w.read(http.ReadResponse(bufio.NewReader(w.send(postHead("/api/v2/default/memories/1/images", memory.MaxAttachmentBytes+1, ""))), nil)).
		want(t, 413, "payload_too_large")
}
