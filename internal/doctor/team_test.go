package doctor

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/oauth"
)

func wantOnly(t *testing.T, report *Report, want Status) {
	t.Helper()
	if len(report.Checks) != 1 || report.Checks[0].Status != want {
		t.Errorf("got %+v, want one %s", report.Checks, want)
	}
}

func TestTheCertificateIsCheckedForItsEnd(t *testing.T) {
	server := httptest.NewTLSServer(nil) // for its certificate
	server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	path, end := filepath.Join(t.TempDir(), "both.pem"), server.Certificate().NotAfter
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	if err := os.WriteFile(path, both, 0o600); err != nil {
		t.Fatal(err)
	}
	for left, want := range map[time.Duration]Status{expiryWarning: OK, expiryWarning - time.Second: Warn, -time.Second: Fail} {
		report := NewReport(end.Add(-left))
		report.checkCertificate(config.Team{CertFile: path, KeyFile: path})
		wantOnly(t, report, want)
	}
	report := NewReport(end.Add(-2 * expiryWarning))
	report.checkCertificate(config.Team{CertFile: path, KeyFile: path + ".gone"})
	wantOnly(t, report, Fail)
}

func TestThePublicURLMustServeItsOwnMetadata(t *testing.T) {
	own := func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `{"issuer":"http://%s"}`, r.Host) }
	for _, test := range []struct {
		authStore string
		answer    http.HandlerFunc
		want      Status
	}{
		{"team", own, OK},
		{"", own, Warn},
		{"team", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, Warn},
		{"team", http.NotFound, Fail},
		{"team", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"issuer":"https://other.example"}`) }, Fail},
		{"team", http.RedirectHandler("/moved", http.StatusFound).ServeHTTP, Fail},
	} {
		mux := http.NewServeMux()
		mux.Handle(oauth.ServerMetadataPath, test.answer)
		mux.HandleFunc("/moved", own)
		server, report := httptest.NewServer(mux), NewReport(time.Now())
		report.checkPublicURL(t.Context(), config.Team{AuthStore: test.authStore, PublicURL: server.URL})
		server.Close()
		wantOnly(t, report, test.want)
	}
}

func TestAnExpiredCertificateAtThePublicURLFails(t *testing.T) {
	server := httptest.NewTLSServer(nil) // which the system does not trust
	defer server.Close()
	report := NewReport(server.Certificate().NotAfter.Add(time.Second))
	report.checkPublicURL(t.Context(), config.Team{AuthStore: "team", PublicURL: server.URL})
	if len(report.Checks) != 2 || report.Checks[1].Status != Fail {
		t.Errorf("got %+v, want the certificate to fail", report.Checks)
	}
}
