// Package dial turns a store's URL into a store on the back end that it names.
package dial

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/sqlite"
)

// Options are what a back end needs besides its URL.
type Options struct {
	// D1Token is a Cloudflare API token or a gateway's secret. LibSQLToken is a libSQL server's.
	D1Token, LibSQLToken string
	// D1RequestsPerSecond limits the process's use of D1's REST API, not of a gateway. 0 is the default.
	D1RequestsPerSecond float64
	// Wrap, if set, is put between the store and its connection.
	Wrap func(store.Conn) store.Conn
}

// Open returns the store at a path or URL. It neither creates nor contacts anything.
// Its errors do not repeat the URL, in case that holds a secret.
func Open(location string, options Options) (*store.Store, error) {
	location, readOnly := strings.CutSuffix(location, "?mode=ro")
	conn, err := connect(location, readOnly, options)
	if err != nil {
		return nil, err
	}
	if options.Wrap != nil {
		conn = options.Wrap(conn)
	}
	return store.New(conn, readOnly), nil
}

func connect(location string, readOnly bool, options Options) (store.Conn, error) {
	scheme, address, isURL := strings.Cut(location, "://")
	if isURL && tokenSettings[scheme] != "" {
		return connectRemote(scheme, address, options)
	}
	if at := strings.LastIndexByte(location, '?'); at >= 0 && strings.Contains(location[at:], "=") {
		return nil, errors.New("the only option that a store URL takes is ?mode=ro")
	}
	if isURL && scheme != "file" {
		scheme, _, _ = strings.Cut(scheme, ":") // a password may follow
		return nil, fmt.Errorf("unknown kind of store %q: give a path, or a file:, d1:, d1+https: or libsql: URL", scheme)
	}
	path, err := filePath(location)
	if err != nil {
		return nil, err
	}
	return sqlite.New(path, readOnly), nil
}

func filePath(location string) (path string, err error) {
	path = location
	if rest, isURL := strings.CutPrefix(location, "file:"); isURL {
		if after, hasHost := strings.CutPrefix(rest, "//"); hasHost {
			if rest = strings.TrimPrefix(after, "localhost"); !strings.HasPrefix(rest, "/") {
				return "", errors.New("a file: URL takes no host; write file:///absolute/path or file:relative/path")
			}
		}
		if path, err = url.PathUnescape(rest); err != nil {
			return "", fmt.Errorf("malformed file: URL: %w", err)
		}
		if runtime.GOOS == "windows" && len(path) > 2 && path[2] == ':' {
			path = path[1:]
		}
	}
	if path == "" || path == ":memory:" {
		return "", errors.New("a store needs the path of a file")
	}
	return filepath.Abs(path)
}
