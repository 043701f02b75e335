package smoke

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

const (
	unvisitedCallback = "http://127.0.0.1/callback"
	// This pair is the example of RFC 7636.
	pkceVerifier  = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
	pkceChallenge = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
)

// A team is two workers that share nothing but a database on D1's engine.
type team struct {
	url     string
	workers [2]*rig.Server
	token   string // a person's, in the auth store
	http    *http.Client
}

func withoutModels(machine *rig.Machine) *rig.Machine {
	machine.Setenv("MEMWEIR_EMBEDDER", "none")
	machine.Setenv("MEMWEIR_JUDGE_MODEL", "none")
	return machine
}

// startTeam leaves it to the caller to lead publicURL to the workers.
func startTeam(t *testing.T, publicURL, tokenLife string, transport http.RoundTripper) *team {
	t.Helper()
	location := storetest.Database(t, "gateway")
	team := &team{url: publicURL, http: &http.Client{
		Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	for i := range team.workers {
		machine := withoutModels(machineOn(t, location))
		machine.Setenv("MEMWEIR_AUTH_STORE", store)
		machine.Setenv("MEMWEIR_PUBLIC_URL", publicURL)
		machine.Setenv("MEMWEIR_OAUTH_TOKEN_LIFE", tokenLife)
		worker, err := machine.Serve()
		check(t, err)
		t.Cleanup(worker.Kill)
		if team.workers[i] = worker; i == 0 {
			team.token = strings.TrimSpace(run(t, machine, "token", "create", "--label", "ann", "--agent", "ann"))
		}
	}
	return team
}

// startAlternatingTeam puts a team behind an address that sends each request to the other worker than the last.
func startAlternatingTeam(t *testing.T, tokenLife string) *team {
	t.Helper()
	front := httptest.NewUnstartedServer(nil)
	t.Cleanup(front.Close)
	team := startTeam(t, "http://"+front.Listener.Addr().String(), tokenLife, nil)
	var turn atomic.Int32
	front.Config.Handler = &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		readBodyFirst(r)
		r.Out.URL.Scheme, r.Out.URL.Host, _ = strings.Cut(team.workers[turn.Add(1)%2].URL, "://")
	}}
	front.Start()
	return team
}

// An oauthAnswer has the fields of a registration, of tokens and of a refusal.
type oauthAnswer struct {
	ClientID     string `json:"client_id"`
	RefreshToken string `json:"refresh_token"`
	Error        string `json:"error"`

	redirect url.Values
}

func (team *team) post(address, contentType, body string) (answer oauthAnswer, _ error) {
	response, err := team.http.Post(address, contentType, strings.NewReader(body))
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if to, err := response.Location(); err == nil {
		return oauthAnswer{redirect: to.Query()}, nil
	}
	if text, _ := io.ReadAll(response.Body); json.Unmarshal(text, &answer) != nil {
		return answer, fmt.Errorf("%s answered %d: %s", address, response.StatusCode, text)
	}
	return answer, nil
}

func (team *team) postForm(address, form string) (oauthAnswer, error) {
	return team.post(address, "application/x-www-form-urlencoded", form)
}

// allow answers the consent page at that URL as the person would.
func (team *team) allow(page string) (url.Values, error) {
	address, request, _ := strings.Cut(page, "?")
	answer, err := team.postForm(address, request+"&decision=allow&token="+team.token)
	return answer.redirect, err
}

// register returns a new client's id and its consent page.
func (team *team) register(t *testing.T, name, callback string) (id, page string) {
	t.Helper()
	client, err := team.post(team.url+"/oauth/register", "application/json", fmt.Sprintf(`{"client_name": %q, "redirect_uris": [%q]}`, name, callback))
	check(t, err)
	return client.ClientID, team.url + "/oauth/authorize?response_type=code&code_challenge_method=S256&code_challenge=" + pkceChallenge + "&client_id=" + client.ClientID
}

func codeForm(clientID, code string) string {
	return "grant_type=authorization_code&code_verifier=" + pkceVerifier + "&client_id=" + clientID + "&code=" + code
}

// expiredSoon is a token life under 10 s, which makes the Go client refresh before every request.
const expiredSoon = "9s"

// signInWithGo has the official Go client sign in, store a fact, and list it after a refresh.
func signInWithGo(t *testing.T, team *team, path string) {
	t.Helper()
	var consents atomic.Int32
	handler, err := auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		Client: team.http,
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{
			Metadata: &oauthex.ClientRegistrationMetadata{ClientName: "Go", RedirectURIs: []string{unvisitedCallback}},
		},
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			consents.Add(1)
			answer, err := team.allow(args.URL)
			return &auth.AuthorizationResult{Code: answer.Get("code"), State: answer.Get("state"), Iss: answer.Get("iss")}, err
		},
	})
	check(t, err)
	transport := &sdk.StreamableClientTransport{Endpoint: team.url + path, HTTPClient: team.http, OAuthHandler: handler}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "smoke", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	check(t, err)
	defer session.Close()
	agent, exchanges := mcpAgent{t, session}, func() int { return team.logged("route=/oauth/token", "status=200") }
	wantContains(t, agent.call("memory_absorb", `{"facts":["`+backupFact+`"]}`), `"created":1`)
	wantContains(t, agent.call("memory_list", `{}`), backupFact)
	if consents.Load() != 1 || exchanges() < 2 {
		t.Errorf("%d consents led to %d pairs of tokens; want one, and a refresh", consents.Load(), exchanges())
	}
	for _, worker := range team.workers {
		check(t, worker.AwaitLog("route=/oauth/"))
	}
}

// logged counts the lines of both workers' logs that have all the parts.
func (team *team) logged(parts ...string) (count int) {
	for line := range strings.Lines(team.workers[0].Log() + team.workers[1].Log()) {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) }) {
			count++
		}
	}
	return count
}

func TestTheGoClientSignsInAcrossTwoWorkers(t *testing.T) {
	signInWithGo(t, startAlternatingTeam(t, expiredSoon), "/mcp")
}

func TestSignInAcrossTwoWorkers(t *testing.T) {
	team := startAlternatingTeam(t, "1h")
	for library, fact := range map[string]string{"sdk": "Tea is served at four", "client": "Deploys are frozen on Fridays"} {
		t.Run("TypeScript "+library, func(t *testing.T) {
			_, err := mcpClients()
			check(t, err)
			script, err := filepath.Abs("../scripts/mcp-clients/sign-in.mjs")
			check(t, err)
			printed, err := newMachine(t).Command("node", script, library, team.url+"/mcp/"+store, team.token, fact).CombinedOutput()
			if wantContains(t, string(printed), fact); err != nil {
				t.Errorf("%v\n%s", err, printed)
			}
		})
	}
	t.Run("races", func(t *testing.T) { raceForCodesAndRefreshTokens(t, team) })
	t.Run("browser", func(t *testing.T) { consentInABrowser(t, team) })
	if team.logged("mw_") > 0 {
		t.Errorf("a secret is in the logs:\n%s%s", team.workers[0].Log(), team.workers[1].Log())
	}
}

func raceForCodesAndRefreshTokens(t *testing.T, team *team) {
	id, page := team.register(t, "Racer", unvisitedCallback)
	newCodeForm := func() string {
		answer, err := team.allow(page)
		check(t, err)
		return codeForm(id, answer.Get("code"))
	}
	wantOneWinner := func(form string) {
		t.Helper()
		var answers [6]oauthAnswer
		var failures [len(answers)]error
		var racers sync.WaitGroup
		for i := range answers {
			racers.Go(func() { answers[i], failures[i] = team.postForm(team.workers[i%2].URL+"/oauth/token", form) })
		}
		racers.Wait()
		byError := map[string]int{}
		for i, answer := range answers {
			check(t, failures[i])
			byError[answer.Error]++
		}
		if !maps.Equal(byError, map[string]int{"": 1, "invalid_grant": len(answers) - 1}) {
			t.Errorf("want one winner: %+v", answers)
		}
	}
	for range 2 {
		wantOneWinner(newCodeForm())
		tokens, err := team.postForm(team.url+"/oauth/token", newCodeForm())
		check(t, err)
		wantOneWinner("grant_type=refresh_token&client_id=" + id + "&refresh_token=" + tokens.RefreshToken)
	}
}

func consentInABrowser(t *testing.T, team *team) {
	arrivals := make(chan url.Values, 1)
	application := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/callback" && r.Method == http.MethodGet && r.Referer() == "" {
			arrivals <- r.URL.Query()
		}
		fmt.Fprint(w, "<!doctype html><p id=back>Back at the application")
	}))
	defer application.Close()
	const name = `Notes <img src=x onerror="window.ran=1">`
	id, page := team.register(t, name, application.URL+"/callback")
	tab := openBrowser(t, application.URL)
	// submit waits for what only the next page has.
	submit := func(button, next string) {
		t.Helper()
		tab.do(chromedp.Click(chromedp.CSS(button)), chromedp.WaitVisible(chromedp.CSS(next)))
	}
	arrival := func() url.Values {
		t.Helper()
		if len(arrivals) == 0 {
			t.Fatal("the browser did not come back by a GET without a referrer")
		}
		return <-arrivals
	}

	tab.do(chromedp.Navigate(page))
	tab.see("dd", name)
	tab.see(".warning", "on this computer")
	tab.await(`!window.ran && getComputedStyle(document.querySelector("dl")).display === "grid"`) // The policy lets the style through.
	submit("[value=deny]", "#back")
	if got := arrival(); got.Get("error") != "access_denied" {
		t.Errorf("Deny gave %v", got)
	}

	tab.do(chromedp.Navigate(page))
	tab.choose("#token", "mistyped")
	submit("[value=allow]", "[role=alert]")
	tab.photograph("consent")
	tab.do(chromedp.EmulateViewport(320, 640))
	tab.wantNoOverflow("the consent page")
	tab.choose("#token", team.token)
	submit("[value=allow]", "#back")
	if tokens, err := team.postForm(team.url+"/oauth/token", codeForm(id, arrival().Get("code"))); err != nil || tokens.RefreshToken == "" {
		t.Errorf("Allow gave %+v, %v", tokens, err)
	}
}
