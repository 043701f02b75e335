package oauth

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/memory"
)

func TestABadClientOrRedirectIsNeverRedirectedTo(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		for changes, code := range map[string]string{
			"client_id=":                                                     "invalid_client",
			"client_id=" + strings.Repeat("a", 26):                           "invalid_client",
			"client_id=http://client.test/id":                                "invalid_client",
			"client_id=" + f.clientID + "&client_id=b":                       "invalid_request",
			"redirect_uri=https://other.test/callback":                       "invalid_request",
			"redirect_uri=https://other.test/&response_type=token":           "invalid_request",
			"redirect_uri=" + callback + "&redirect_uri=https://other.test/": "invalid_request",
		} {
			request, err := f.begin(changes)
			if wantCode(t, changes, err, code); request != nil {
				t.Errorf("%s may be sent to %s", changes, request.Redirect)
			}
		}
	})
}

func TestOtherBadRequestsAreToldToTheClient(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		for changes, code := range map[string]string{
			"redirect_uri=&resource=&state=":                                "",
			"resource=HTTPS://MEMORY.TEST/mcp/other":                        "",
			"response_type=":                                                "invalid_request",
			"response_type=token":                                           "unsupported_response_type",
			"code_challenge=":                                               "invalid_request",
			"code_challenge=short":                                          "invalid_request",
			"code_challenge_method=":                                        "invalid_request",
			"code_challenge_method=plain":                                   "invalid_request",
			"scope=read&scope=write":                                        "invalid_request",
			"state=" + strings.Repeat("s", maxStateBytes+1):                 "invalid_request",
			"resource=https://other.test/mcp":                               "invalid_target",
			"resource=" + issuer + ".other.test/mcp":                        "invalid_target",
			"resource=" + issuer + "/api/v2/default":                        "invalid_target",
			"resource=" + issuer + "/mcp/a/b":                               "invalid_target",
			"resource=" + issuer + "/mcp&resource=" + issuer + "/mcp/other": "invalid_target",
		} {
			request, err := f.begin(changes)
			if wantCode(t, changes, err, code); request == nil || request.Redirect.String() != callback {
				t.Errorf("%s: the request is %+v", changes, request)
			}
		}
	})
}

func TestAnAnswerKeepsTheRedirectsQueryAndAddsStateAndIssuer(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		f.clientID = f.register(callback + "?own=1")
		got := parametersOf(must(f.begin("redirect_uri=")).Deny())
		if got.Get("own") != "1" || got.Get("error") != "access_denied" || got.Get("state") != "a b&c" || got.Get("iss") != issuer || got.Has("code") {
			t.Errorf("got %v", got)
		}
	})
}

func TestTheRedirectIsRedeemedAsTheClientWroteIt(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		for registered, asked := range map[string]string{"http://localhost/cb": "http://localhost:53124/cb", "MyApp://host/a|b": "MyApp://host/a|b"} {
			f.clientID = f.register(registered)
			changes := "redirect_uri=" + url.QueryEscape(asked)
			_, err := f.redeem(f.code(changes), changes)
			if wantCode(t, asked, err, ""); !must(f.begin(changes)).ToLocalProgram() {
				t.Errorf("%s gets no warning", asked)
			}
		}
	})
}

func TestAGrantNeverExceedsItsToken(t *testing.T) {
	const read, write, admin = memory.RoleRead, memory.RoleWrite, memory.RoleAdmin
	onFakeClock(t, func(t *testing.T, f *fixture) {
		for _, row := range []struct {
			token          auth.Grant
			changes, agent string
			role           memory.Role
			writesAs       string
			refusal        api.Code
		}{
			{token: auth.Grant{Role: write}, role: write},
			{token: auth.Grant{Role: write}, changes: "scope=read offline_access", role: read},
			{token: auth.Grant{Role: read}, changes: "scope=read write", role: read},
			{token: auth.Grant{Role: admin}, changes: "scope=admin", role: write},
			{token: auth.Grant{Agent: "ann"}, role: write, writesAs: "ann"},
			{token: auth.Grant{Agent: "ann"}, agent: "ann", role: write, writesAs: "ann"},
			{token: auth.Grant{Role: admin}, agent: "bob", role: write, writesAs: "bob"},
			{token: auth.Grant{Agent: "ann"}, agent: "bob", refusal: api.StoreForbidden},
			{token: auth.Grant{Role: write}, agent: "bob", refusal: api.StoreForbidden},
			{token: auth.Grant{Role: admin}, agent: "*", refusal: api.BadRequest},
			{token: auth.Grant{Role: admin, Stores: []string{"other"}}, refusal: api.StoreForbidden},
		} {
			to, err := f.Allow(t.Context(), must(f.begin(row.changes)), f.newToken(row.token), row.agent)
			if err != nil || row.refusal != "" {
				if err == nil || api.CodeOf(err) != row.refusal || to != "" {
					t.Errorf("%+v: got %q, %v", row, to, err)
				}
				continue
			}
			tokens := must(f.redeem(parametersOf(to).Get("code"), ""))
			got := must(f.Tokens.Lookup(t.Context(), tokens.AccessToken)).Caller
			if got.Role != row.role || got.Agent != row.writesAs || !slices.Equal(got.Stores, []string{"default"}) || got.AllStores ||
				tokens.Scope != map[memory.Role]string{read: "read", write: "read write"}[row.role] {
				t.Errorf("%+v: got %+v with the scope %q", row, got, tokens.Scope)
			}
		}
	})
}

func TestOnlyAPersonsTokenGivesConsent(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		tokens := f.signIn()
		for _, token := range []string{"", "wrong", tokens.AccessToken, tokens.RefreshToken} {
			if to, err := f.Allow(t.Context(), must(f.begin("")), token, ""); err == nil {
				t.Errorf("%q leads to %s", token, to)
			}
		}
	})
}

func TestASignInEndsWithItsToken(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		tokens, code := f.signIn(), f.code("")
		must(f.Tokens.Revoke(t.Context(), memory.Admin(), "person"))
		f.wantEnded(tokens)
		_, err := f.redeem(code, "")
		wantCode(t, "a code from before", err, "invalid_grant")

		f.token = f.newToken(auth.Grant{ExpiresAt: time.Now().Add(time.Minute)})
		tokens = f.signIn()
		time.Sleep(time.Minute)
		f.wantEnded(tokens)
	})
}
