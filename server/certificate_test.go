package server

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// selfSigned returns the PEM of a new certificate for that name, and of its key.
func selfSigned(name string) (cert, key []byte) {
	public, private, _ := ed25519.GenerateKey(nil) // the system's randomness never fails
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour)}
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, public, private))}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))})
}

func certificateOnDisk(t *testing.T, name string, log *slog.Logger) *Certificate {
	cert, key := selfSigned(name)
	certFile, keyFile := filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	must(0, os.WriteFile(certFile, cert, 0o600))
	must(0, os.WriteFile(keyFile, key, 0o600))
	return must(LoadCertificate(certFile, keyFile, log))
}

func TestCertificateFollowsARenewalOnceItIsWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log bytes.Buffer
		c := certificateOnDisk(t, "old.test", slog.New(slog.NewTextHandler(&log, nil)))
		wantAfter := func(pause time.Duration, name string, warnings int) {
			t.Helper()
			time.Sleep(pause)
			if got := must(c.current(nil)).Leaf.DNSNames[0]; got != name || strings.Count(log.String(), "level=WARN") != warnings {
				t.Errorf("serves %s, want %s and %d warnings:\n%s", got, name, warnings, &log)
			}
		}
		cert, key := selfSigned("new.test")
		must(0, os.WriteFile(c.certFile, cert, 0o600))
		wantAfter(certificateCheck, "old.test", 1)
		wantAfter(certificateCheck, "old.test", 1)
		if _, err := LoadCertificate(c.certFile, c.keyFile, nil); err == nil {
			t.Error("a server would start with half a pair")
		}
		must(0, os.WriteFile(c.keyFile, key, 0o600))
		wantAfter(0, "old.test", 1)
		wantAfter(certificateCheck, "new.test", 1)
		must(0, os.Remove(c.keyFile))
		if wantAfter(certificateCheck, "new.test", 2); strings.Count(log.String(), "certificate reloaded") != 1 {
			t.Errorf("want one line for the renewal:\n%s", &log)
		}
		time.Sleep(2 * time.Hour)
		must(0, os.WriteFile(c.keyFile, key, 0o600))
		if must(LoadCertificate(c.certFile, c.keyFile, c.log)); !strings.Contains(log.String(), "has expired") {
			t.Errorf("want a warning of the expired certificate:\n%s", &log)
		}
	})
}

func TestClientThatSendsAllBeforeItReadsGetsItsRefusalOverTLS(t *testing.T) {
	certificate, roots := certificateOnDisk(t, "memory.test", slog.New(slog.DiscardHandler)), x509.NewCertPool()
	roots.AddCert(certificate.pair.Leaf)
	w, body := startWith(t, Options{Service: newService(t), Certificate: certificate}), make([]byte, 20<<20) // more than the sockets' buffers take
	conn := tls.Client(w.send(""), &tls.Config{RootCAs: roots, ServerName: "memory.test"})
	defer conn.Close()
	must(conn.Write(append([]byte(strings.Replace(postHead(absorbPath, len(body), ""), "TOKEN", w.tokens["writer"], 1)), body...)))
	w.read(http.ReadResponse(bufio.NewReader(conn), nil)).want(t, http.StatusRequestEntityTooLarge, "payload_too_large")
}
