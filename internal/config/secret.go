package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
)

const maxSecretBytes = 16 << 10

// secret reads a variable, or the file that its _FILE variant names. A secret that
// is given but malformed is reported here, and is not to be reported again as missing.
func (r *reader) secret(name string) (value string, given bool) {
	direct, file := r.variable(name), r.variable(name+"_FILE")
	if direct.value != "" && file.value != "" {
		r.fail(direct.name, "is set together with %s; unset one", file.name)
	}
	return parse(r, direct, parse(r, file, "", secretInFile), bearerToken), direct.value != "" || file.value != ""
}

// firstSecret returns the first of the secrets that is given.
func (r *reader) firstSecret(names ...string) (value string, given bool) {
	for _, name := range names {
		if value, given = r.secret(name); given {
			break
		}
	}
	return value, given
}

// secretInFile does not repeat the path, which may be the secret itself.
func secretInFile(path string) (string, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		data, err = io.ReadAll(io.LimitReader(file, maxSecretBytes+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return "", fmt.Errorf("must name a file that can be read: %w", err)
	}
	if len(data) > maxSecretBytes {
		return "", errors.New("must name a file that holds only the secret")
	}
	return bearerToken(strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff")))
}

func bearerToken(text string) (string, error) {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", errors.New("must give the secret alone, as one word of printable ASCII (a file must not be UTF-16)")
	}
	return text, nil
}
