package signin_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/oauth"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/server"
	"github.com/memweir/memweir/store/storetest"
)

const (
	issuer   = "https://memory.test"
	callback = "https://client.test/callback"
	// This pair is the example of RFC 7636.
	verifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	challenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
	metadata  = `{"redirect_uris": ["` + callback + `"]}`
	listTools = `{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}`
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A site is the real server with the stores default and other, called without a socket.
type site struct {
	t       *testing.T
	handler http.Handler
	log     bytes.Buffer
	token   string // an admin's, for both stores
	remote  string
}

// onFakeClock runs the test under synctest.
func onFakeClock(t *testing.T, test func(*testing.T, *site)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &site{t: t, remote: "203.0.113.1:1"}
		log := slog.New(slog.NewTextHandler(&s.log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		db, _ := storetest.Init(t, storetest.Database(t, "sqlite"))
		svc := servicetest.New(t, host.Options{Stores: []host.StoreOptions{{Name: "default"}, {Name: "other"}}})
		svc.Tokens.Shared = auth.NewShared(db, log)
		s.token = must(svc.Tokens.Create(t.Context(), memory.Admin(), auth.Grant{Stores: []string{"default", "other"}, Role: memory.RoleAdmin})).Secret
		s.handler = server.New(server.Options{Service: svc, Log: log, OAuth: &oauth.Provider{
			PublicURL: issuer, Tokens: svc.Tokens, DefaultStore: "default", AccessLife: time.Hour,
		}})
		test(t, s)
	})
}

type reply struct {
	*httptest.ResponseRecorder
	t *testing.T
}

// send takes headers as names and values in turn.
func (s *site) send(method, path, body string, headers ...string) reply {
	request, got := httptest.NewRequestWithContext(s.t.Context(), method, issuer+path, strings.NewReader(body)), reply{httptest.NewRecorder(), s.t}
	request.RemoteAddr = s.remote
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	s.handler.ServeHTTP(got, request)
	if strings.HasPrefix(path, "/oauth/") && got.Header().Get("Cache-Control") != "no-store" {
		s.t.Errorf("%s may be cached", path)
	}
	return got
}

func (r reply) want(status int, parts ...string) reply {
	r.t.Helper()
	whole := fmt.Sprint(r.Header(), r.Body)
	if r.Code != status {
		r.t.Fatalf("got %d, want %d: %s", r.Code, status, whole)
	}
	for _, part := range parts {
		if !strings.Contains(whole, part) {
			r.t.Errorf("%s is missing from %s", part, whole)
		}
	}
	return r
}

func (r reply) field(name string) string {
	var body map[string]any
	must(0, json.Unmarshal(r.Body.Bytes(), &body))
	return fmt.Sprint(body[name])
}

func (r reply) location() *url.URL { return must(url.Parse(r.Header().Get("Location"))) }

// request registers a client, and returns its authorization request.
func (s *site) request(metadata string) url.Values {
	id := s.send("POST", oauth.RegisterPath, metadata).want(201).field("client_id")
	return url.Values{"response_type": {"code"}, "client_id": {id}, "code_challenge": {challenge}, "code_challenge_method": {"S256"}, "state": {"xyz"}}
}

func (s *site) allow(request url.Values, token string, headers ...string) reply {
	return s.send("POST", oauth.AuthorizePath, request.Encode()+"&decision=allow&token="+token, headers...)
}

func (s *site) redeem(request url.Values, code string) reply {
	return s.send("POST", oauth.TokenPath, "grant_type=authorization_code&code_verifier="+verifier+"&client_id="+request.Get("client_id")+"&code="+code)
}

func (s *site) signIn(request url.Values) reply {
	return s.redeem(request, s.allow(request, s.token).want(303).location().Query().Get("code")).want(200)
}

func (s *site) mcp(path, token string) reply { return s.call(path, token, listTools) }

func (s *site) call(path, token, message string) reply {
	return s.send("POST", path, message, "Authorization", "Bearer "+token, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
}

func TestDiscovery(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *site) {
		for _, path := range []string{"/mcp", "/mcp/other", "/mcp/unconfigured"} {
			s.mcp(path, "").want(401, `[Bearer resource_metadata="`+issuer+oauth.ResourceMetadataPath+path+`", scope="read write"]`)
			s.mcp(path, "wrong").want(401, `error="invalid_token"`)
			s.send("GET", oauth.ResourceMetadataPath+path, "").want(200, `"resource":"`+issuer+path+`"`, `"authorization_servers":["`+issuer+`"]`)
		}
		s.mcp("/mcp/a%22b", "").want(401, oauth.ResourceMetadataPath+`/mcp",`)
		s.send("GET", oauth.ResourceMetadataPath, "").want(200, `"resource":"`+issuer+`/mcp"`)
		s.send("GET", oauth.ResourceMetadataPath+"/mcp/a%22b", "").want(404)
		s.send("GET", oauth.ServerMetadataPath, "", "X-Forwarded-Host", "other.test").want(200, `"issuer":"`+issuer+`"`,
			`"token_endpoint":"`+issuer+`/oauth/token"`, `"code_challenge_methods_supported":["S256"]`, `"token_endpoint_auth_methods_supported":["none"]`,
			`"client_id_metadata_document_supported":true`, `"authorization_response_iss_parameter_supported":true`)
	})
}

func TestAnAccessTokenOpensOnlyItsOwnMCPEndpoint(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *site) {
		request := s.request(metadata)
		token := s.signIn(request).field("access_token")
		s.mcp("/mcp", token).want(200, "memory_absorb")
		s.mcp("/mcp/default", token).want(200)
		s.mcp("/mcp/other", token).want(401, "invalid_token")
		s.mcp("/mcp?access_token="+token, "").want(401)
		for _, path := range []string{"/api/v1/default/health", "/api/v2/default/memories", "/api/v2/tokens", "/metrics"} {
			s.send("GET", path, "", "Authorization", "Bearer "+token).want(401)
		}
		request.Set("resource", issuer+"/mcp/other")
		other := s.signIn(request).field("access_token")
		s.mcp("/mcp/other", other).want(200)
		s.mcp("/mcp", other).want(401)
		s.mcp("/mcp", s.token).want(200)

		s.send("POST", oauth.RevokePath, "token="+token).want(200)
		s.mcp("/mcp", token).want(401, "invalid_token")
	})
}

func TestAReadSignInCannotWrite(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *site) {
		request := s.request(metadata)
		request.Set("scope", "read")
		const absorb = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "memory_absorb", "arguments": {"facts": ["Tea is at four"]}}}`
		s.call("/mcp", s.signIn(request).field("access_token"), absorb).want(200, `"isError":true`, "forbidden")
	})
}

func TestTheEndpointsRefuseInTermsOfOAuth(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *site) {
		s.send("POST", oauth.RegisterPath, "{").want(400, `"error":"invalid_client_metadata"`)
		s.send("POST", oauth.RegisterPath, "{}").want(400, `"error":"invalid_redirect_uri"`)
		s.send("POST", oauth.TokenPath, "%zz").want(400, `"error":"invalid_request"`)
		s.send("POST", oauth.TokenPath+"?grant_type=password", "").want(400, `"error":"invalid_request"`)
		s.send("POST", oauth.TokenPath, "grant_type=password").want(400, `"error":"unsupported_grant_type"`)
		s.send("POST", oauth.TokenPath, "grant_type=refresh_token&refresh_token=a", "Authorization", "Basic YTo=").want(401, `"error":"invalid_client"`, "Basic realm")
		s.redeem(s.request(metadata), "wrong").want(400, `"error":"invalid_grant"`)
		s.send("POST", oauth.RevokePath, "").want(400, `"error":"invalid_request"`)
		for _, path := range []string{oauth.RegisterPath, oauth.AuthorizePath, oauth.TokenPath, oauth.RevokePath} {
			s.send("POST", path, strings.Repeat("a", 32<<10+1)).want(413, "invalid_request", "Connection:[close]")
		}
	})
}

func TestAClientMayNameItselfByBasicAuthentication(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *site) {
		request, basic := s.request(metadata), http.Request{Header: http.Header{}}
		basic.SetBasicAuth(request.Get("client_id"), "")
		form := "grant_type=refresh_token&refresh_token=" + s.signIn(request).field("refresh_token")
		s.send("POST", oauth.TokenPath, form, "Authorization", basic.Header.Get("Authorization")).want(200, `"token_type":"Bearer"`)
	})
}

func TestEachAddressHasItsRateLimits(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *site) {
		register := func(remote, forwardedFor string) reply {
			s.remote = remote
			return s.send("POST", oauth.RegisterPath, "{}", "X-Forwarded-For", forwardedFor)
		}
		for i := range 60 {
			register("203.0.113.1:1", "").want(400)
			register(fmt.Sprintf("[2001:db8::%d]:1", i), "").want(400)
		}
		register("203.0.113.1:2", "").want(429, "Retry-After:[60]", "temporarily_unavailable")
		register("[2001:db8::ffff]:1", "").want(429)
		register("203.0.113.1:1", "203.0.113.2").want(429)
		register("127.0.0.1:1", "203.0.113.2, 203.0.113.1").want(429)
		register("127.0.0.1:1", "203.0.113.2").want(400)
		time.Sleep(time.Minute)
		register("203.0.113.1:1", "").want(400)

		for range 300 {
			s.send("POST", oauth.TokenPath, "").want(400)
		}
		s.send("POST", oauth.TokenPath, "").want(429)
		s.send("POST", oauth.AuthorizePath, "").want(429, "text/html")
	})
}

func TestTheLogHoldsNoSecret(t *testing.T) {
	onFakeClock(t, func(t *testing.T, s *site) {
		const mistyped = "a-mistyped-token"
		request := s.request(metadata)
		s.allow(request, mistyped).want(401)
		code := s.allow(request, s.token).location().Query().Get("code")
		tokens := s.redeem(request, code).want(200)
		s.mcp("/mcp", tokens.field("access_token")).want(200)
		for _, status := range []int{200, 400} {
			s.send("POST", oauth.TokenPath, request.Encode()+"&grant_type=refresh_token&refresh_token="+tokens.field("refresh_token")).want(status)
		}
		log := s.log.String()
		for _, secret := range []string{"mw_", mistyped, verifier} { // Every secret that memweir makes starts with mw_.
			if strings.Contains(log, secret) || !strings.Contains(log, "action=refresh_token_reused") || !strings.Contains(log, "error=invalid_grant") {
				t.Fatalf("want the events without %q:\n%s", secret, log)
			}
		}
	})
}
