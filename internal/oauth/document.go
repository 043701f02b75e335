package oauth

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/lazy"
)

const (
	maxDocumentBytes = 16 << 10
	documentTimeout  = 5 * time.Second
	// A document is kept for as long as its Cache-Control says, within these bounds.
	usualDocumentLife   = 5 * time.Minute
	longestDocumentLife = 24 * time.Hour
	keptDocuments       = 256
)

// A Network is how documents are reached. Its zero value is the real one.
type Network struct {
	Resolve func(ctx context.Context, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, address netip.AddrPort) (net.Conn, error)
	Roots   *x509.CertPool
}

// Documents fetches client ID metadata documents. A stranger picks each URL, so it connects only to
// public addresses, through no proxy, and follows no redirect. It is safe for concurrent use.
type Documents struct {
	network Network
	http    *http.Client
	kept    *lru.Cache[string, keptDocument]
}

type keptDocument struct {
	client Client
	until  time.Time
}

// NewDocuments returns an empty cache.
func NewDocuments(network Network) *Documents {
	if network.Resolve == nil {
		network.Resolve = func(ctx context.Context, host string) ([]netip.Addr, error) {
			return net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		}
	}
	if network.Dial == nil {
		network.Dial = func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
			return (&net.Dialer{Timeout: documentTimeout / 2}).DialContext(ctx, "tcp", address.String())
		}
	}
	d := &Documents{network: network}
	d.kept, _ = lru.New[string, keptDocument](keptDocuments) // only a size below 1 is an error
	d.http = &http.Client{
		Timeout: documentTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext: d.dialPublic, DisableKeepAlives: true, MaxResponseHeaderBytes: maxDocumentBytes,
			// The transport goes on connecting after its request has ended, so that needs limits of its own.
			TLSHandshakeTimeout: documentTimeout, TLSClientConfig: &tls.Config{RootCAs: network.Roots, MinVersion: tls.VersionTLS12},
		},
	}
	return d
}

var errNotPublic = errors.New("its host has an address that is not public")

// dialPublic connects to an address that it has checked, so a second answer from DNS changes nothing.
func (d *Documents) dialPublic(ctx context.Context, _, hostPort string) (conn net.Conn, _ error) {
	ctx, cancel := context.WithTimeout(ctx, documentTimeout)
	defer cancel()
	host, portText, _ := net.SplitHostPort(hostPort) // the transport always gives a port
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, err
	}
	literal, err := netip.ParseAddr(host)
	addresses := []netip.Addr{literal}
	if err != nil {
		if addresses, err = d.network.Resolve(ctx, host); err != nil {
			return nil, err
		}
	}
	if len(addresses) == 0 || slices.ContainsFunc(addresses, func(a netip.Addr) bool { return !public(a.Unmap()) }) {
		return nil, errNotPublic
	}
	for _, address := range addresses {
		if conn, err = d.network.Dial(ctx, netip.AddrPortFrom(address.Unmap(), uint16(port))); err == nil {
			break
		}
	}
	return conn, err
}

// special are IANA's special-purpose ranges that package netip takes for global, and that may lead to a private network.
var special = api.Each(strings.Fields(`0.0.0.0/8 100.64.0.0/10 192.0.0.0/24 192.88.99.0/24 198.18.0.0/15 240.0.0.0/4
	2001::/23 2002::/16`), netip.MustParsePrefix)

var globalIPv6 = netip.MustParsePrefix("2000::/3")

func public(a netip.Addr) bool {
	return a.IsGlobalUnicast() && !a.IsPrivate() && (a.Is4() || globalIPv6.Contains(a)) &&
		!slices.ContainsFunc(special, func(p netip.Prefix) bool { return p.Contains(a) })
}

func (d *Documents) fetch(ctx context.Context, id string) (Client, error) {
	if kept, found := d.kept.Get(id); found && time.Now().Before(kept.until) {
		return kept.client, nil
	}
	u, err := url.Parse(id)
	if err != nil || !safeRedirect(id) || len(u.Path) < 2 || path.Clean(u.Path) != strings.TrimSuffix(u.Path, "/") {
		return Client{}, refuse("invalid_client", "a client_id that is a URL must be https and have a path, with no user, fragment or dot segment")
	}
	client, life, err := d.download(ctx, id)
	if err == nil {
		err = client.check()
	}
	if err != nil {
		return Client{}, refuse("invalid_client", "the client's metadata document cannot be used: %v", err)
	}
	d.kept.Add(id, keptDocument{client, time.Now().Add(life)})
	return client, nil
}

// download's errors tell a stranger nothing of the server's network.
func (d *Documents) download(ctx context.Context, id string) (client Client, life time.Duration, _ error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, id, nil)
	if err != nil {
		return client, 0, errors.New("its URL is malformed")
	}
	request.Header.Set("Accept", "application/json")
	response, err := d.http.Do(request)
	if err != nil {
		return client, 0, fmt.Errorf("it must be served over HTTPS from a public address within %v", documentTimeout)
	}
	defer response.Body.Close()
	switch body, err := io.ReadAll(io.LimitReader(response.Body, maxDocumentBytes+1)); {
	case response.StatusCode != http.StatusOK:
		return client, 0, fmt.Errorf("its URL answered with status %d", response.StatusCode)
	case err != nil:
		return client, 0, fmt.Errorf("it did not arrive whole within %v", documentTimeout)
	case len(body) > maxDocumentBytes:
		return client, 0, fmt.Errorf("it is over %d bytes", maxDocumentBytes)
	case json.Unmarshal(body, &client) != nil || client.ID != id || client.Name == "":
		return client, 0, errors.New("it must be a JSON object with client_name, redirect_uris, and its own URL as client_id")
	}
	return client, lifeOf(response.Header), nil
}

var maxAge = lazy.Regexp(`(?:^|[ ,])max-age=(\d{1,9})`)

// lifeOf leaves out the time that the document has spent in other caches.
func lifeOf(header http.Header) time.Duration {
	cacheControl := strings.ToLower(strings.Join(header.Values("Cache-Control"), ","))
	switch most := maxAge().FindStringSubmatch(cacheControl); {
	case strings.Contains(cacheControl, "no-store") || strings.Contains(cacheControl, "no-cache"):
		return 0
	case most != nil:
		seconds, _ := strconv.Atoi(most[1])                    // at most nine digits
		age, _ := strconv.ParseUint(header.Get("Age"), 10, 30) // a malformed one is 0
		return min(time.Duration(seconds-int(age))*time.Second, longestDocumentLife)
	}
	return usualDocumentLife
}
