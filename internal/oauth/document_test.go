package oauth

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/api"
)

// No test here touches a network: each injects both Resolve and Dial, and Dial leads to a pipe.
const (
	documentID    = "https://example.com/client.json" // the name in httptest's certificate
	document      = `{"client_id": "` + documentID + `", "client_name": "Example", "redirect_uris": ["` + callback + `"]}`
	publicAddress = "203.0.113.7"
)

func resolvesTo(addresses ...string) func(context.Context, string) ([]netip.Addr, error) {
	return func(context.Context, string) ([]netip.Addr, error) {
		return api.Each(addresses, netip.MustParseAddr), nil
	}
}

// A pipeListener lets a server run under synctest, where a socket would stop the clock.
type pipeListener struct {
	conns  chan net.Conn
	closed sync.Once
}

func (l *pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l.conns; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l *pipeListener) Close() error   { l.closed.Do(func() { close(l.conns) }); return nil }
func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

// hosting returns a network on which every name leads to a TLS server with that handler.
func hosting(t *testing.T, handler http.HandlerFunc) Network {
	listener := &pipeListener{conns: make(chan net.Conn)}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: handler}, TLS: &tls.Config{SessionTicketsDisabled: true}}
	server.StartTLS()
	t.Cleanup(server.Close)
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	return Network{Roots: roots, Resolve: resolvesTo(publicAddress), Dial: func(_ context.Context, address netip.AddrPort) (net.Conn, error) {
		if address.String() != publicAddress+":443" {
			t.Errorf("dialled %s, which is not the address that was checked", address)
		}
		near, far := net.Pipe()
		listener.conns <- far
		return near, nil
	}}
}

func TestAClientSignsInByItsDocument(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		f.clientID, f.Documents = documentID, NewDocuments(hosting(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, document) }))
		if !f.works(must(f.renew(f.signIn(), "")).AccessToken) {
			t.Error("the access token does not work")
		}
		request, err := f.begin("redirect_uri=https://other.test/")
		if wantCode(t, "another redirect", err, "invalid_request"); request != nil {
			t.Error("the error may go to an address that the document lacks")
		}
	})
}

func TestPrivateAddressesAndBadURLsAreRefusedBeforeAnyDial(t *testing.T) {
	refused := func(id string, addresses ...string) {
		t.Helper()
		_, err := NewDocuments(Network{Resolve: resolvesTo(addresses...), Dial: func(_ context.Context, address netip.AddrPort) (net.Conn, error) {
			t.Errorf("%s at %v: dialled %s", id, addresses, address)
			return nil, errors.New("no network")
		}}).fetch(t.Context(), id)
		wantCode(t, id, err, "invalid_client")
	}
	for _, address := range strings.Fields(`127.0.0.1 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 198.18.0.1 224.0.0.1
		255.255.255.255 :: ::1 fe80::1 fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::1 2001::1`) {
		refused(documentID, address)
		refused(documentID, publicAddress, address)
		refused("https://"+net.JoinHostPort(address, "443")+"/client.json", publicAddress)
	}
	refused(documentID)
	for _, rest := range []string{"", "/", "/a/../b", "/a#b", "@other.test/a", ":99999/a", "/" + strings.Repeat("a", maxURIBytes)} {
		refused("https://example.com"+rest, publicAddress)
	}
}

func TestABadDocumentIsRefused(t *testing.T) {
	sending := func(text string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }
	}
	for _, row := range []struct {
		says    string
		handler http.HandlerFunc
	}{
		{"JSON object", sending("<html>")},
		{"JSON object", sending(strings.Replace(document, "client.json", "other.json", 1))},
		{"JSON object", sending(strings.Replace(document, "Example", "", 1))},
		{"redirect_uris[0]", sending(strings.Replace(document, callback, "javascript:alert(1)", 1))},
		{"is over", sending(document + strings.Repeat(" ", maxDocumentBytes))},
		{"status 404", http.NotFound},
		{"status 302", func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/moved" {
				http.Redirect(w, r, "/moved", http.StatusFound)
			}
			fmt.Fprint(w, document)
		}},
		{"served over HTTPS", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Padding", strings.Repeat("a", maxDocumentBytes))
			fmt.Fprint(w, document)
		}},
		{"served over HTTPS", func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(documentTimeout + time.Second)
			fmt.Fprint(w, document)
		}},
		{"did not arrive whole", func(w http.ResponseWriter, _ *http.Request) {
			for piece := range slices.Chunk([]byte(document), 10) {
				fmt.Fprintf(w, "%s", piece)
				_ = http.NewResponseController(w).Flush()
				time.Sleep(time.Second)
			}
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := NewDocuments(hosting(t, row.handler)).fetch(t.Context(), documentID)
			if wantCode(t, row.says, err, "invalid_client"); !strings.Contains(fmt.Sprint(err), row.says) {
				t.Errorf("got %v, want %q", err, row.says)
			}
			time.Sleep(time.Minute) // for the handler to end
		})
	}
}

// synctest fails the test if a goroutine is left waiting.
func TestASilentHostKeepsNoConnection(t *testing.T) {
	for _, dial := range []func(context.Context, netip.AddrPort) (net.Conn, error){
		func(ctx context.Context, _ netip.AddrPort) (net.Conn, error) { <-ctx.Done(); return nil, ctx.Err() },
		func(context.Context, netip.AddrPort) (net.Conn, error) {
			near, far := net.Pipe()
			go func() { _, _ = io.Copy(io.Discard, far) }()
			return near, nil
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			_, err := NewDocuments(Network{Resolve: resolvesTo(publicAddress), Dial: dial}).fetch(t.Context(), documentID)
			wantCode(t, "silence", err, "invalid_client")
			time.Sleep(documentTimeout)
		})
	}
}

func TestADocumentIsKeptAsItsHeadersSay(t *testing.T) {
	for _, row := range []struct {
		cacheControl []string
		age          string
		life         time.Duration
	}{
		{nil, "", usualDocumentLife},
		{[]string{"public, Max-Age=60"}, "", time.Minute},
		{[]string{"max-age=3600"}, "3000", 10 * time.Minute},
		{[]string{"max-age=31536000"}, "", longestDocumentLife},
		{[]string{"no-store"}, "", 0},
		{[]string{"max-age=60", "no-cache"}, "", 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			var served atomic.Int32
			documents := NewDocuments(hosting(t, func(w http.ResponseWriter, _ *http.Request) {
				served.Add(1)
				w.Header()["Cache-Control"], w.Header()["Age"] = row.cacheControl, []string{row.age}
				fmt.Fprint(w, document)
			}))
			fetchAfter := func(pause time.Duration, want int32) {
				time.Sleep(pause)
				if must(documents.fetch(t.Context(), documentID)); served.Load() != want {
					t.Errorf("%+v: served %d times, want %d", row, served.Load(), want)
				}
			}
			if fetchAfter(0, 1); row.life > 0 {
				fetchAfter(row.life-time.Second, 1)
			}
			fetchAfter(min(row.life, time.Second), 2)
		})
	}
}
