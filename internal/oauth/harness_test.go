package oauth

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

const (
	issuer   = "https://memory.test"
	callback = "https://client.test/callback"
	// This pair is the example of RFC 7636.
	verifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A fixture is a provider on SQLite, with one registered client and one person's token.
type fixture struct {
	*Provider
	t               *testing.T
	conn            store.Conn
	clientID, token string
}

// onFakeClock runs the test under synctest.
func onFakeClock(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	location := storetest.Database(t, "sqlite")
	synctest.Test(t, func(t *testing.T) {
		db, conn := storetest.Init(t, location)
		shared := auth.NewShared(db, slog.New(slog.DiscardHandler))
		defer shared.Close()
		f := &fixture{t: t, conn: conn, Provider: &Provider{PublicURL: issuer, Tokens: auth.Directory{Shared: shared}, DefaultStore: "default", AccessLife: time.Hour}}
		f.clientID, f.token = f.register(callback), f.newToken(auth.Grant{Label: "person"})
		test(t, f)
	})
}

func (f *fixture) register(redirectURI string) string {
	return must(f.Register(f.t.Context(), fmt.Appendf(nil, `{"redirect_uris": [%q]}`, redirectURI))).ID
}

func (f *fixture) newToken(grant auth.Grant) string {
	if grant.Stores == nil {
		grant.Stores = []string{"default", "other"}
	}
	return must(f.Tokens.Create(f.t.Context(), memory.Admin(), grant)).Secret
}

// changed puts the parameters of a query in the place of the form's, and drops those that are empty.
func changed(form url.Values, query string) url.Values {
	maps.Copy(form, must(url.ParseQuery(query)))
	maps.DeleteFunc(form, func(_ string, values []string) bool { return values[0] == "" })
	return form
}

func (f *fixture) begin(changes string) (*Request, error) {
	return f.Begin(f.t.Context(), changed(url.Values{
		"response_type": {"code"}, "client_id": {f.clientID}, "redirect_uri": {callback}, "state": {"a b&c"},
		"code_challenge": {challenge}, "code_challenge_method": {"S256"}, "resource": {issuer + "/mcp"},
	}, changes))
}

func parametersOf(location string) url.Values { return must(url.Parse(location)).Query() }

func (f *fixture) code(changes string) string {
	return parametersOf(must(f.Allow(f.t.Context(), must(f.begin(changes)), f.token, ""))).Get("code")
}

func (f *fixture) redeem(code, changes string) (Tokens, error) {
	return f.Exchange(f.t.Context(), changed(url.Values{
		"grant_type": {"authorization_code"}, "client_id": {f.clientID}, "code": {code}, "code_verifier": {verifier}, "redirect_uri": {callback},
	}, changes))
}

func (f *fixture) signIn() Tokens { return must(f.redeem(f.code(""), "")) }

func (f *fixture) renew(tokens Tokens, changes string) (Tokens, error) {
	return f.Exchange(f.t.Context(), changed(url.Values{
		"grant_type": {"refresh_token"}, "client_id": {f.clientID}, "refresh_token": {tokens.RefreshToken},
	}, changes))
}

func (f *fixture) works(token string) bool {
	f.t.Helper()
	_, err := f.Tokens.Lookup(f.t.Context(), token)
	if err != nil && !errors.Is(err, auth.ErrBadToken) {
		f.t.Fatal(err)
	}
	return err == nil
}

func (f *fixture) wantEnded(tokens Tokens) {
	f.t.Helper()
	if f.works(tokens.AccessToken) {
		f.t.Error("the access token still works")
	}
	_, err := f.renew(tokens, "")
	wantCode(f.t, "its refresh token", err, "invalid_grant")
}

// wantCode takes "" for no error. It also holds the description to the characters that RFC 6749 allows.
func wantCode(t *testing.T, what string, err error, code string) {
	t.Helper()
	refusal, _ := errors.AsType[*Error](err)
	refusal = cmp.Or(refusal, &Error{})
	if refusal.Code != code || (err == nil) != (code == "") || strings.ContainsAny(refusal.Description, "\"\\\n") {
		t.Errorf("%.200s: got %q (%v), want %q", what, refusal.Code, err, code)
	}
}
