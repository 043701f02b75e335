package config

import (
	"net/url"
	"strings"
)

// scheme is "" for a path.
func (s Store) scheme() string {
	if scheme, _, found := strings.Cut(s.URL, "://"); found && !s.BuiltIn {
		return scheme
	}
	return ""
}

// Remote reports whether the store is reached over a network.
func (s Store) Remote() bool { return s.scheme() != "" && s.scheme() != "file" }

func (s Store) onCloudflareAPI() bool { return s.scheme() == "d1" }

func (s Store) onTurso() bool {
	parsed, err := url.Parse(s.URL)
	return err == nil && s.scheme() == "libsql" && strings.HasSuffix(strings.ToLower(parsed.Hostname()), ".turso.io")
}

// readToken returns a store's credential. A provider's own variable is often set for other
// tools and opens a whole account, so it goes only to that provider.
func readToken(r *reader, s Store, all []Store) string {
	backEnd, _, _ := strings.Cut(s.scheme(), "+")
	if backEnd != "d1" && backEnd != "libsql" {
		return ""
	}
	general := "MEMWEIR_" + strings.ToUpper(backEnd) + "_TOKEN"
	names := append(overrideOf(r, general, s, all), general)
	if s.onCloudflareAPI() {
		names = append(names, "CLOUDFLARE_API_TOKEN")
	} else if s.onTurso() {
		names = append(names, "TURSO_AUTH_TOKEN")
	}
	token, given := r.firstSecret(names...)
	if !given && s.onCloudflareAPI() {
		r.fail(general, "must be set for the store %q, to a Cloudflare API token that may edit D1", s.Name)
	}
	return token
}

func variableSuffix(s Store) string {
	return "_" + strings.ToUpper(strings.ReplaceAll(s.Name, "-", "_"))
}

// overrideOf returns the name of the store's own variable, if it can have one.
func overrideOf(r *reader, general string, s Store, all []Store) []string {
	suffix := variableSuffix(s)
	if suffix == "_FILE" {
		return nil
	}
	for _, other := range all {
		for _, ours := range []string{suffix, suffix + "_FILE"} {
			if other.Name != s.Name && other.Remote() && variableSuffix(other) == ours && r.variable(general+ours).value != "" {
				r.fail(general+ours, "could be for the store %q or %q; rename one", min(s.Name, other.Name), max(s.Name, other.Name))
				return nil
			}
		}
	}
	return []string{general + suffix}
}
