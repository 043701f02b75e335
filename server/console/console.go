// Package console serves the web console: static files that call the v2 API from the browser.
// It holds no data and no rule, so it needs no token.
package console

import (
	"embed"
	"io/fs"
	"net/http"
	"path"

	"github.com/labstack/echo/v4"
)

//go:embed index.html assets
var files embed.FS

// policy admits only the console's own files and API, and no string as markup or script.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// contentTypes stands in for package mime, whose answers depend on the host's settings.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Mount serves the page at / and its files under /assets.
func Mount(e *echo.Echo) {
	methods := []string{http.MethodGet, http.MethodHead}
	e.Match(methods, "/", serve("index.html"))
	for _, pattern := range []string{"assets/*.*", "assets/*/*.*"} {
		names, _ := fs.Glob(files, pattern) // only a malformed pattern fails
		for _, name := range names {
			e.Match(methods, "/"+name, serve(name))
		}
	}
}

func serve(name string) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, err := files.ReadFile(name)
		if err != nil {
			return err
		}
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, policy)
		header.Set(echo.HeaderReferrerPolicy, "no-referrer")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		return c.Blob(http.StatusOK, contentTypes[path.Ext(name)], body)
	}
}
