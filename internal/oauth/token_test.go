package oauth

import (
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestABadExchangeGetsItsErrorAndSpendsNothing(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		common := map[string]string{
			"grant_type=":                              "invalid_request",
			"grant_type=client_credentials":            "unsupported_grant_type",
			"client_id=":                               "invalid_client",
			"client_id=unknown":                        "invalid_client",
			"client_id=" + f.register(callback):        "invalid_grant",
			"client_id=https://client.test/id":         "invalid_grant",
			"client_id=" + f.clientID + "&client_id=b": "invalid_request",
			"resource=" + issuer + "/mcp/other":        "invalid_target",
			"resource=https://other.test/mcp":          "invalid_target",
			"code=&refresh_token=":                     "invalid_request",
			"code=wrong&refresh_token=wrong":           "invalid_grant",
		}
		code := f.code("")
		id, _, _ := strings.Cut(code, ".")
		for _, rows := range []map[string]string{common, {
			"code=" + id + ".wrong":                          "invalid_grant",
			"code_verifier=":                                 "invalid_request",
			"code_verifier=" + challenge:                     "invalid_grant",
			"redirect_uri=" + callback + "/other":            "invalid_grant",
			"grant_type=refresh_token&refresh_token=" + code: "invalid_grant",
			"grant_type=refresh_token&refresh_token=" + id:   "invalid_grant",
		}} {
			for changes, want := range rows {
				_, err := f.redeem(code, changes)
				wantCode(t, "a code with "+changes, err, want)
			}
		}
		tokens := must(f.redeem(code, "resource="+issuer+"/mcp/default"))
		for _, rows := range []map[string]string{common, {"refresh_token=" + id + ".a.b": "invalid_grant", "refresh_token=" + tokens.AccessToken: "invalid_grant"}} {
			for changes, want := range rows {
				_, err := f.renew(tokens, changes)
				wantCode(t, "a refresh token with "+changes, err, want)
			}
		}
		if f.works(code) || f.works(id) || f.works(tokens.RefreshToken) || !f.works(must(f.renew(tokens, "")).AccessToken) {
			t.Error("want the access token to work as a bearer token, and nothing else")
		}
	})
}

func TestReuseOfACodeRevokes(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		code := f.code("")
		tokens := must(f.redeem(code, ""))
		if _, err := f.redeem(code, "code_verifier="+challenge); err == nil || !f.works(tokens.AccessToken) {
			t.Errorf("without the verifier, a used code must change nothing: %v", err)
		}
		_, err := f.redeem(code, "")
		wantCode(t, "a used code", err, "invalid_grant")
		f.wantEnded(tokens)
	})
}

func TestRefreshTokensRotateAndReuseRevokes(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		first, bystander := f.signIn(), f.signIn()
		second := must(f.renew(first, ""))
		third := must(f.renew(second, ""))
		if f.works(first.AccessToken) || !f.works(second.AccessToken) || !f.works(third.AccessToken) {
			t.Error("want the last two access tokens to work, and no older one")
		}
		_, err := f.renew(first, "")
		wantCode(t, "a used refresh token", err, "invalid_grant")
		if f.wantEnded(third); !f.works(bystander.AccessToken) || !f.works(f.token) {
			t.Error("more than the one sign-in has ended")
		}
	})
}

func TestLifetimes(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		code := f.code("")
		time.Sleep(codeLife)
		_, err := f.redeem(code, "")
		wantCode(t, "an old code", err, "invalid_grant")

		tokens := f.signIn()
		if time.Sleep(f.AccessLife - time.Minute); !f.works(tokens.AccessToken) || tokens.ExpiresIn != 3600 {
			t.Errorf("the access token ended early, with expires_in %d", tokens.ExpiresIn)
		}
		if time.Sleep(time.Minute); f.works(tokens.AccessToken) {
			t.Error("the access token outlives its time")
		}
		for range 2 * clientLife / signInLife { // Each refresh prolongs the sign-in and the registration.
			time.Sleep(signInLife - 2*f.AccessLife)
			tokens = must(f.renew(tokens, ""))
		}
		time.Sleep(signInLife)
		f.wantEnded(tokens)
	})
}

func TestRevocation(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		revoke := func(query, code string) {
			t.Helper()
			wantCode(t, query, f.Revoke(t.Context(), must(url.ParseQuery(query))), code)
		}
		a, b := f.signIn(), f.signIn()
		id, _, _ := strings.Cut(a.RefreshToken, ".")
		revoke("", "invalid_request")
		revoke("client_id=other&token="+a.RefreshToken, "invalid_grant")
		for _, token := range []string{"unknown", id, id + ".a.b", f.token} {
			revoke("token="+token, "")
		}
		if !f.works(a.AccessToken) || !f.works(f.token) {
			t.Fatal("something was revoked without its secret")
		}
		for range 2 {
			revoke("token="+a.AccessToken, "")
			revoke("client_id="+f.clientID+"&token="+b.RefreshToken, "")
		}
		f.wantEnded(a)
		f.wantEnded(b)
	})
}

func TestOfTwoRequestsThatReadTheSameSignInOneWins(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		id, _, _ := strings.Cut(f.code(""), ".")
		read := must(f.Tokens.Shared.Latest(t.Context(), id))
		winner := must(f.issue(t.Context(), read, "one"))
		_, err := f.issue(t.Context(), read, "other")
		if wantCode(t, "the second", err, "invalid_grant"); !f.works(winner.AccessToken) {
			t.Error("the winner's token does not work")
		}
	})
}

// Otherwise the client would go on refreshing tokens that no endpoint takes.
func TestASignInEndsWithItsPublicURL(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		tokens := f.signIn()
		f.PublicURL = "https://moved.test"
		_, err := f.renew(tokens, "resource=https://moved.test/mcp")
		wantCode(t, "a refresh at the new address", err, "invalid_grant")
	})
}
