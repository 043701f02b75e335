package wire

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
)

// maxStall is how long a transfer of any length may make no progress.
const maxStall = 30 * time.Second

// An Upload is a request body that may take as long as it keeps moving.
type Upload struct {
	body    io.Reader
	control *http.ResponseController
	limit   int64
	read    int64
	err     error
}

// NewUpload returns the request's body. Reading it gives a 413 as soon as it is known to be over limit bytes.
func NewUpload(c echo.Context, limit int64) *Upload {
	u := &Upload{body: c.Request().Body, control: http.NewResponseController(c.Response()), limit: limit}
	if c.Request().ContentLength > limit {
		u.err = tooLarge(limit)
	}
	return u
}

// Read implements io.Reader. A writer without deadlines is not a socket, and cannot stall.
func (u *Upload) Read(p []byte) (int, error) {
	if u.err != nil {
		return 0, u.err
	}
	_ = u.control.SetReadDeadline(time.Now().Add(maxStall))
	n, err := u.body.Read(p)
	switch u.read += int64(n); {
	case u.read > u.limit:
		u.err = tooLarge(u.limit)
	case errors.Is(err, io.EOF):
		u.err = io.EOF
		_ = u.control.SetReadDeadline(time.Time{}) // or it would cancel the work that follows
	case err != nil:
		u.err = unreadable(err)
	}
	return n, u.err
}

// Contents implements api.Upload. It can be read only once.
func (u *Upload) Contents() io.Reader { return u }

// Err returns why the body could not be read, whatever a parser has made of that.
func (u *Upload) Err() error {
	if errors.Is(u.err, io.EOF) {
		return nil
	}
	return u.err
}

// A Download is a response body that may take as long as it keeps moving.
type Download struct {
	Response *echo.Response
	Header   http.Header
}

// Begin implements api.Download. Until then, the request can still be answered with an error.
func (d Download) Begin(reply any) io.Writer {
	text, _ := json.Marshal(reply) // a reply always encodes
	maps.Copy(d.Response.Header(), d.Header)
	d.Response.Header().Set(api.ReplyHeader, string(text))
	d.Response.WriteHeader(http.StatusOK)
	return d
}

// Write implements io.Writer.
func (d Download) Write(p []byte) (int, error) {
	_ = http.NewResponseController(d.Response).SetWriteDeadline(time.Now().Add(maxStall))
	return d.Response.Write(p)
}
