package smoke

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

// writeCertificate puts a new cert.pem and key.pem for 127.0.0.1 into dir, and returns a transport that trusts only them.
func writeCertificate(t *testing.T, dir string) *http.Transport {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	check(t, err)
	template := &x509.Certificate{IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotAfter: time.Now().AddDate(1, 0, 0)}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	check(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	check(t, err)
	cert, roots := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), x509.NewCertPool()
	check(t, os.WriteFile(filepath.Join(dir, "cert.pem"), cert, 0o600))
	check(t, os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	roots.AppendCertsFromPEM(cert)
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	t.Cleanup(transport.CloseIdleConnections)
	return transport
}

// awaitAlive waits until the transport gets a 200 from the server at that URL.
func awaitAlive(t *testing.T, transport *http.Transport, url string, server *rig.Process) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		response, err := (&http.Client{Transport: transport}).Get(url + "/healthz")
		if err == nil {
			if response.Body.Close(); response.StatusCode == http.StatusOK {
				return
			}
		}
		if time.Now().After(deadline) {
			t.Fatalf("%s never answered: %v\n%s", url, err, server.Log())
		}
	}
}

func TestServeSpeaksHTTPSAndPicksUpARenewal(t *testing.T) {
	machine := withoutModels(newMachine(t))
	machine.Setenv("MEMWEIR_TLS_CERT_FILE", filepath.Join(machine.Home, "cert.pem"))
	machine.Setenv("MEMWEIR_TLS_KEY_FILE", filepath.Join(machine.Home, "key.pem"))
	if _, err := machine.Run("serve"); err == nil || !strings.Contains(err.Error(), "MEMWEIR_TLS_CERT_FILE") {
		t.Errorf("without the files: %v", err)
	}
	first := writeCertificate(t, machine.Home)
	server, err := machine.Serve()
	check(t, err)
	t.Cleanup(server.Kill)
	awaitAlive(t, first, server.URL, server.Process)
	wantContains(t, run(t, machine, "serve", "--check", "--addr", strings.TrimPrefix(server.URL, "https://")), "https://")

	awaitAlive(t, writeCertificate(t, machine.Home), server.URL, server.Process)
	check(t, server.AwaitLog("certificate reloaded"))
	check(t, server.Stop())
}

func TestSignInBehindTheExampleProxy(t *testing.T) {
	caddy, err := exec.LookPath("caddy")
	if err != nil {
		t.Fatalf("this test needs Caddy, which scripts/setup installs: %v", err)
	}
	example, err := filepath.Abs("../docker/Caddyfile")
	check(t, err)
	_, directives, _ := strings.Cut(readText(t, example), "\n")
	wantContains(t, readText(t, "../docs/sign-in.md"), directives)
	reserved, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer reserved.Close()
	machine := newMachine(t)
	transport := writeCertificate(t, machine.Home)
	team := startTeam(t, "https://"+reserved.Addr().String(), expiredSoon, transport)

	machine.Setenv("MEMWEIR_PUBLIC_URL", team.url)
	machine.Setenv("PROXY_BIND", "127.0.0.1")
	machine.Setenv("PROXY_CERT_FILE", "cert.pem")
	machine.Setenv("PROXY_KEY_FILE", "key.pem")
	machine.Setenv("PROXY_WORKERS", strings.ReplaceAll(team.workers[0].URL+" "+team.workers[1].URL, "http://", ""))
	check(t, reserved.Close())
	proxy, err := rig.Start(machine.Command(caddy, "run", "--config", example))
	check(t, err)
	t.Cleanup(proxy.Kill)
	check(t, proxy.AwaitLog("serving initial configuration"))
	awaitAlive(t, transport, team.url, proxy)
	signInWithGo(t, team, "/mcp/"+store)
}
