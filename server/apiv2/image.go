package apiv2

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/server/wire"
)

// An imageDownload serves an image so that no browser makes a page of it, whatever else its bytes could be read as.
type imageDownload struct{ echo echo.Context }

// Begin implements api.Download. A private cache may keep the image, but asks each time, so losing access or a purge takes effect at once.
func (d imageDownload) Begin(reply any) io.Writer {
	file, response := reply.(api.ImageFile), d.echo.Response()
	tag := strconv.Quote(file.SHA256)
	response.Header().Set("ETag", tag)
	response.Header().Set(echo.HeaderCacheControl, "private, no-cache")
	response.Header().Set(echo.HeaderContentSecurityPolicy, "default-src 'none'; frame-ancestors 'none'; sandbox")
	if strings.Contains(d.echo.Request().Header.Get("If-None-Match"), tag) {
		response.WriteHeader(http.StatusNotModified)
		return io.Discard
	}
	return wire.Download{Response: response, Header: http.Header{
		echo.HeaderContentType:        {file.ContentType},
		echo.HeaderContentLength:      {strconv.Itoa(file.Size)},
		echo.HeaderContentDisposition: {fmt.Sprintf(`attachment; filename="%.12s.%s"`, file.SHA256, strings.TrimPrefix(file.ContentType, "image/"))},
	}}.Begin(reply)
}
