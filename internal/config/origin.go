package config

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// sameOrigin reports whether two URLs have one scheme, host and port, so that a key for one may go to the other.
func sameOrigin(a, b string) bool { return origin(a) != "" && origin(a) == origin(b) }

func origin(location string) string {
	u, err := url.Parse(location)
	if err != nil || u.Host == "" {
		return ""
	}
	if u.Scheme == "d1" { // its host is an account at Cloudflare's one API
		return "d1://"
	}
	return u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + cmp.Or(u.Port(), defaultPorts[strings.TrimPrefix(u.Scheme, "d1+")])
}

func httpURL(text string) (string, error) {
	if u, err := url.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("must be an http or https URL, with its scheme and host")
	}
	return text, nil
}
