package config

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Team holds the settings of a server that others reach.
type Team struct {
	// AuthStore names the store that keeps tokens and OAuth state, or is "".
	AuthStore string
	// PublicURL is an origin in lower case, or "". With an AuthStore it turns OAuth on.
	PublicURL       string
	AccessTokenLife time.Duration
	// CertFile and KeyFile are both "" for plain HTTP.
	CertFile, KeyFile string
	// ExpiryAlert is the most memories that expire at once without a warning. ExpiryWebhook, a secret, may be "".
	ExpiryAlert   int
	ExpiryWebhook string
}

// OAuth reports whether clients can sign in.
func (t Team) OAuth() bool { return t.AuthStore != "" && t.PublicURL != "" }

func readTeam(r *reader, stores []Store) Team {
	t := Team{
		AuthStore:       parse(r, r.own("AUTH_STORE"), "", storeAmong(stores)),
		PublicURL:       parse(r, r.own("PUBLIC_URL"), "", publicURL),
		AccessTokenLife: parse(r, r.own("OAUTH_TOKEN_LIFE"), time.Hour, lease),
		CertFile:        parse(r, r.own("TLS_CERT_FILE"), "", absolute),
		KeyFile:         parse(r, r.own("TLS_KEY_FILE"), "", absolute),
		ExpiryAlert:     parse(r, r.own("EXPIRY_ALERT_COUNT"), 10, between(1, 499)),
	}
	if cert, key := r.own("TLS_CERT_FILE"), r.own("TLS_KEY_FILE"); (cert.value == "") != (key.value == "") {
		r.fail(cert.name+" and "+key.name, "go together; set both, or neither")
	}
	webhook, _ := r.secret("MEMWEIR_EXPIRY_WEBHOOK_URL")
	t.ExpiryWebhook = parse(r, setting{"MEMWEIR_EXPIRY_WEBHOOK_URL", webhook}, "", httpURL)
	return t
}

func storeAmong(stores []Store) func(string) (string, error) {
	return func(name string) (string, error) {
		if names := StoreNames(stores); len(names) > 0 && !slices.Contains(names, name) {
			return "", fmt.Errorf("must be the name of a configured store (now: %s)", strings.Join(names, ", "))
		}
		return name, nil
	}
}

// publicURL returns the origin as a browser writes it, since clients compare it byte for byte.
func publicURL(text string) (string, error) {
	text, err := serverURL(strings.ToLower(text))
	u, _ := url.Parse(text) // it has been checked, or is ""
	switch {
	case err != nil || u.Path != "" || strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r == '"' }):
		return "", errors.New("must be the address that clients use, with no path, such as https://memory.example.com")
	case Server{URL: text}.Unencrypted():
		return "", errors.New("must be https, unless it is on loopback")
	}
	return strings.TrimSuffix(text, ":"+defaultPorts[u.Scheme]), nil
}
