package config

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"strings"
)

// A Server is where a command works instead of on a store. The zero value is none.
type Server struct {
	URL   string
	Token string
	// TokenFile is where the token was read from, or "" if a variable held it.
	TokenFile string
}

// Unencrypted reports whether the token and the memories would cross a network in the clear.
func (s Server) Unencrypted() bool {
	u, _ := url.Parse(s.URL) // it has been checked
	address, err := netip.ParseAddr(u.Hostname())
	return u.Scheme == "http" && !strings.EqualFold(u.Hostname(), "localhost") && (err != nil || !address.IsLoopback())
}

func readServer(r *reader, flags Flags) (s Server, given bool) {
	location := r.own("SERVER").or("--server", flags.Server)
	if location.value == "" {
		if flags.TokenFile != "" {
			r.fail("--token-file", "needs --server or MEMWEIR_SERVER")
		}
		return s, false
	}
	s.URL, s.TokenFile = parse(r, location, "", serverURL), cmp.Or(flags.TokenFile, r.own("TOKEN_FILE").value)
	if flags.TokenFile != "" {
		s.Token = parse(r, setting{"--token-file", flags.TokenFile}, "", secretInFile)
	} else if s.Token, given = r.secret("MEMWEIR_TOKEN"); !given {
		r.fail(location.name, "must be used together with a token: give --token-file, MEMWEIR_TOKEN_FILE or MEMWEIR_TOKEN")
	}
	return s, true
}

func serverURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return "", errors.New("must be a URL such as http://127.0.0.1:8920, with no password or query")
	}
	return strings.TrimRight(text, "/"), nil
}
