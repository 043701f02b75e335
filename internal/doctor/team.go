package doctor

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/oauth"
	"github.com/memweir/memweir/store"
)

// expiryWarning is how long before its end a certificate or a token is warned of.
const expiryWarning = 14 * 24 * time.Hour

// checkExpiringTokens leaves out sign-ins, which clients renew.
func (r *Report) checkExpiringTokens(ctx context.Context, cfg config.Config, shared *auth.Shared) {
	tokens := auth.Directory{Shared: shared}
	tokens.File, _ = auth.Open(cfg.TokensFile, nil) // checkTokens reports a file that cannot be read
	all, err := tokens.List(ctx, memory.Admin())
	if errors.Is(err, store.ErrMissing) || errors.Is(err, store.ErrNoSchema) { // It has no tokens, and the store's own check reports it.
		all, err = auth.Directory{File: tokens.File}.List(ctx, memory.Admin())
	}
	c := r.check("token_expiry", "")
	if err != nil {
		c.fail("check MEMWEIR_AUTH_STORE, and that its database answers", "%v", cmp.Or(errors.Unwrap(err), err))
		return
	}
	var ending []string
	for _, t := range all {
		if t.Source != api.SourceOAuth && !t.ExpiresAt.IsZero() && t.ExpiresAt.Sub(r.now) < expiryWarning {
			ending = append(ending, fmt.Sprintf("%s at %s", strings.TrimSpace(t.ID+" "+t.Label), t.ExpiresAt.UTC().Format(time.RFC3339)))
		}
	}
	if len(ending) > 0 {
		c.warn("`memweir token create` makes a successor, and `memweir token revoke` removes the old one", "expired, or expiring within 14 days: %s", firstFew(ending))
	} else {
		c.ok("none of %d expires within 14 days", len(all))
	}
}

func (r *Report) checkCertificate(team config.Team) {
	if team.CertFile == "" {
		return
	}
	c := r.check("certificate", team.CertFile)
	pair, err := tls.LoadX509KeyPair(team.CertFile, team.KeyFile)
	if err != nil {
		c.fail("check MEMWEIR_TLS_CERT_FILE and MEMWEIR_TLS_KEY_FILE", "%v", err)
		return
	}
	r.checkValidity(c, pair.Leaf)
}

func (r *Report) checkValidity(c check, certificate *x509.Certificate) {
	const fix = "renew it; a running server picks the new files up"
	switch end := certificate.NotAfter.UTC().Format(time.RFC3339); {
	case r.now.After(certificate.NotAfter):
		c.fail(fix, "it expired at %s", end)
	case certificate.NotAfter.Sub(r.now) < expiryWarning:
		c.warn(fix, "it expires at %s", end)
	default:
		c.ok("valid until %s", end)
	}
}

// checkPublicURL asks the URL for what a connector asks first.
func (r *Report) checkPublicURL(ctx context.Context, team config.Team) {
	if team.PublicURL == "" {
		return
	}
	c := r.check("public_url", team.PublicURL)
	if !team.OAuth() {
		c.warn("set MEMWEIR_AUTH_STORE too", "OAuth is off without an auth store")
		return
	}
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, team.PublicURL+oauth.ServerMetadataPath, nil) // the URL has been checked
	client := http.Client{Timeout: 5 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		c.warn("start the server, and check DNS, the proxy and the certificate", "it cannot be reached from here: %v", errors.Unwrap(err))
		if refused, ok := errors.AsType[*tls.CertificateVerificationError](err); ok && r.now.After(refused.UnverifiedCertificates[0].NotAfter) {
			r.checkValidity(r.check("certificate", team.PublicURL), refused.UnverifiedCertificates[0])
		}
		return
	}
	defer response.Body.Close()
	var metadata struct{ Issuer string }
	if json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&metadata) != nil || metadata.Issuer != team.PublicURL {
		c.fail("have the proxy pass on /.well-known/ and /oauth/, and give every worker this MEMWEIR_PUBLIC_URL",
			"%s answers with status %d, and not with this server's OAuth metadata", oauth.ServerMetadataPath, response.StatusCode)
		return
	}
	c.ok("it serves this server's OAuth metadata")
	if response.TLS != nil && team.CertFile == "" { // a proxy's
		r.checkValidity(r.check("certificate", team.PublicURL), response.TLS.PeerCertificates[0])
	}
}
