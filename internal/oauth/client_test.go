package oauth

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
)

func TestRegistrationChecksItsMetadata(t *testing.T) {
	const good = `"redirect_uris": ["` + callback + `"]`
	rows := map[string]string{
		`{` + good + `, "logo_uri": 1, "token_endpoint_auth_method": "client_secret_post"}`: "",
		`{` + good + `, "client_name": "` + strings.Repeat("é", maxNameChars) + `"}`:        "",
		`{` + good + `, "client_name": "` + strings.Repeat("e", maxNameChars+1) + `"}`:      "invalid_client_metadata",
		`{` + good + `, "client_name": "two\nlines"}`:                                       "invalid_client_metadata",
		`{` + good + `, "client_name": "two\u2028lines"}`:                                   "invalid_client_metadata",
		`{` + good + `, "client_name": "\u202eedualC"}`:                                     "invalid_client_metadata",
		`{` + good + `, "grant_types": ["client_credentials"]}`:                             "invalid_client_metadata",
		`{"redirect_uris": "` + callback + `"}`:                                             "invalid_client_metadata",
		`[]`:                                                                                "invalid_client_metadata",
		``:                                                                                  "invalid_client_metadata",
		`{}`:                                                                                "invalid_redirect_uri",
		`{"redirect_uris": [` + strings.Repeat(`"app://a", `, maxRedirectURIs) + `"app://a"]}`: "invalid_redirect_uri",
	}
	for code, uris := range map[string][]string{
		"": {"http://localhost/callback", "http://[::1]:7/cb", "cursor://anysphere.cursor-mcp/oauth/callback", "com.example.app:/cb", callback + "?a=b"},
		"invalid_redirect_uri": {
			"", "/callback", "//client.test", "https:///cb", "http://client.test/cb", "http://localhost.client.test/", callback + "#", "https://user@client.test/",
			"javascript:alert(1)", "JavaScript://a/%0aalert(1)", "data:text/html,a", "file:///cb", `https://client.test\.other.test/`, "https://client.test/a b",
			"https://cli\u0435nt.test/", "https://cli%D0%B5nt.test/", callback + strings.Repeat("a", maxURIBytes),
		},
	} {
		for _, uri := range uris {
			rows[fmt.Sprintf(`{"redirect_uris": [%q]}`, uri)] = code
		}
	}
	onFakeClock(t, func(t *testing.T, f *fixture) {
		for metadata, code := range rows {
			got, err := f.Register(t.Context(), []byte(metadata))
			if wantCode(t, metadata, err, code); err == nil && got.AuthMethod != "none" {
				t.Errorf("%s: the client is not public: %+v", metadata, got)
			}
		}
		if got := must(f.Register(t.Context(), fmt.Appendf(nil, `{%s, "client_id": %q}`, good, f.clientID))); got.ID == f.clientID {
			t.Error("a client chose its own id")
		}
	})
}

func TestRegistrationsAreBoundedAndUnusedOnesAreSwept(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		db, unused := f.Tokens.Shared.DB(), f.register(callback)
		f.signIn()
		must(f.conn.Run(t.Context(), store.Statement{Write: true, SQL: fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO memweir_entries SELECT '%s', i, -i, 1, '{}' FROM n`, maxClients, clientList)}))
		_, err := f.Register(t.Context(), []byte(`{"redirect_uris": ["app://a"]}`))
		wantCode(t, "one too many", err, "temporarily_unavailable")

		time.Sleep(unusedClientLife + time.Second)
		_, err = f.begin("client_id=" + unused)
		wantCode(t, "an unused client", err, "invalid_client")
		must(0, SweepClients(t.Context(), db))
		if left := must(db.EntriesFrom(t.Context(), clientList, -maxClients, 10)); len(left) != 1 || left[0].ID != f.clientID {
			t.Errorf("after the sweep: %+v", left)
		}
		f.register(callback)
		f.signIn()

		time.Sleep(clientLife)
		_, err = f.begin("")
		wantCode(t, "an idle client", err, "invalid_client")
	})
}

var redirectRows = []struct {
	registered, asked string
	allowed           bool
}{
	{callback, callback, true},
	{callback, callback + "/", false},
	{callback, callback + "?a=b", false},
	{callback, callback + "/../other", false},
	{callback, "https://client.test:8443/callback", false},
	{callback, "https://client.test.other.test/callback", false},
	{"http://localhost/cb", "http://localhost:53124/cb", true},
	{"http://127.0.0.1:1/cb", "http://127.0.0.1:2/cb", true},
	{"http://[::1]/cb", "http://[::1]:2/cb", true},
	{"http://localhost/cb", "http://127.0.0.1/cb", false},
	{"http://localhost/cb", "http://localhost:2/other", false},
	{"http://localhost/cb", "http://localhost:2@other.test/cb", false},
	{"http://localhost/cb", "http://localhost:2/cb#a", false},
	{"https://localhost/cb", "https://localhost:2/cb", false},
}

func TestARedirectMatchesExactlyExceptForALoopbackPort(t *testing.T) {
	for _, row := range redirectRows {
		if got := (Client{RedirectURIs: []string{row.registered}}).allows(row.asked); got != row.allowed {
			t.Errorf("%+v: got %v", row, got)
		}
	}
}

func FuzzRedirectMatching(f *testing.F) {
	for _, row := range redirectRows {
		f.Add(row.registered, row.asked)
	}
	f.Fuzz(func(t *testing.T, registered, asked string) {
		client := Client{RedirectURIs: []string{registered}}
		if client.check() != nil {
			return
		}
		if !client.allows(registered) {
			t.Fatalf("%q does not allow itself", registered)
		}
		if !client.allows(asked) {
			return
		}
		// What counts is where the person is sent.
		want, got := must(url.Parse(registered)), must(url.Parse((&Request{Redirect: must(url.Parse(asked))}).Deny()))
		freePort := want.Scheme == "http" && onLoopback(want)
		if got.Scheme != want.Scheme || got.User != nil || got.Hostname() != want.Hostname() || got.Path != want.Path || got.Fragment != "" ||
			!strings.HasPrefix(got.RawQuery, want.RawQuery) || !freePort && asked != registered {
			t.Fatalf("%q allows %q, which leads to %q", registered, asked, got)
		}
	})
}
