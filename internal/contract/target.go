package contract

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/lazy"
)

var (
	namePattern  = lazy.Regexp(`^[a-z0-9_-]{1,64}$`)
	tokenPattern = lazy.Regexp(`^[!-~]{1,512}$`)
)

// A Target is a running server, and what may be done to it.
type Target struct {
	Base      string // the URL before /api/v1
	Store     string
	TokenFile string
	Project   string // "" for the first declared project, or contract-check if there is none
	Write     bool
	Timeout   time.Duration // for each request
}

func (t Target) validate() error {
	base, err := url.Parse(t.Base)
	switch {
	case err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https":
		return errors.New("--base must be an http or https URL, such as http://127.0.0.1:8920")
	case base.User != nil || strings.ContainsAny(t.Base, "?#"):
		return errors.New("--base must have no user, password, query or fragment")
	case strings.Contains(base.Path+"/", "/api/v1/"):
		return errors.New("--base must end before /api/v1")
	case !namePattern().MatchString(t.Store):
		return errors.New("--store must match [a-z0-9_-]{1,64}")
	case t.Project != "" && !namePattern().MatchString(t.Project):
		return errors.New("--project must match [a-z0-9_-]{1,64}")
	case t.Timeout <= 0:
		return errors.New("--timeout must be positive")
	}
	return nil
}

func readToken(path string) (string, error) {
	file, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		// The path stays out of the error, as it may be the token itself, given by mistake.
		return "", fmt.Errorf("--token-file must name a file that holds the token: %w", pathErr.Err)
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, 4096))
	if err != nil {
		return "", fmt.Errorf("--token-file: %w", err)
	}
	token := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
	if strings.HasPrefix(token, "{") {
		return "", errors.New("--token-file must hold the token itself, not the server's table of hashes")
	}
	if !tokenPattern().MatchString(token) {
		return "", errors.New("--token-file must hold one token of 1 to 512 printable ASCII characters")
	}
	return token, nil
}
