package signin_test

import (
	"strings"
	"testing"

	"github.com/memweir/memweir/internal/oauth"
)

func (r reply) wantPage(status int, parts ...string) reply {
	r.t.Helper()
	if to := r.Header().Get("Location"); to != "" {
		r.t.Errorf("redirected to %s", to)
	}
	return r.want(status, append(parts, "text/html", "frame-ancestors 'none'", "default-src 'none'", "X-Frame-Options:[DENY]")...)
}

func TestThePageShowsWhatIsAskedAndKeepsMarkupAsText(t *testing.T) {
	onFakeClock(t, func(t *testing.T, s *site) {
		request := s.request(`{"client_name": "<script>alert(1)</script>", "redirect_uris": ["` + callback + `", "http://localhost/cb"]}`)
		request.Set("state", `"><script>`)
		query := oauth.AuthorizePath + "?" + request.Encode() + "&redirect_uri="
		page := s.send("GET", query+callback+"&scope=read&resource="+issuer+"/mcp/other", "").
			wantPage(200, "&lt;script&gt;alert(1)", "<strong>client.test</strong>", "<dd>other</dd>", "<dd>read ").Body.String()
		if strings.Contains(page, "<script") || strings.Contains(page, "on this computer") {
			t.Error(page)
		}
		s.send("GET", query+"http://localhost:7/cb", "").wantPage(200, "localhost:7", "on this computer", "<dd>default</dd>", "<dd>write ")
		s.send("GET", query+callback+"&decision=allow&token="+s.token, "").wantPage(200)
	})
}

func TestTheFormCannotBePostedFromElsewhere(t *testing.T) {
	onFakeClock(t, func(_ *testing.T, s *site) {
		request := s.request(metadata)
		for _, headers := range [][]string{
			{"Origin", "https://other.test"}, {"Origin", "null"}, {"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site", "Origin", "https://a.memory.test"},
		} {
			s.allow(request, s.token, headers...).wantPage(403)
		}
		s.allow(request, s.token, "Origin", issuer, "Sec-Fetch-Site", "same-origin").want(303, callback+"?code=", "state=xyz", "iss=https%3A%2F%2Fmemory.test")
	})
}

func TestOnlyARegisteredAddressIsRedirectedTo(t *testing.T) {
	onFakeClock(t, func(t *testing.T, s *site) {
		request := s.request(metadata)
		form := request.Encode()
		for _, bad := range []string{"", "client_id=unknown&redirect_uri=" + callback, form + "&redirect_uri=https://other.test/"} {
			s.send("GET", oauth.AuthorizePath+"?"+bad, "").wantPage(400, "cannot go on")
			s.send("POST", oauth.AuthorizePath, bad+"&decision=deny").wantPage(400)
			s.send("POST", oauth.AuthorizePath, bad+"&decision=allow&token="+s.token).wantPage(400)
		}
		s.send("GET", oauth.AuthorizePath+"?"+form+"&resource=https://other.test/mcp", "").want(303, callback+"?error=invalid_target", "state=xyz", "iss=")
		s.send("POST", oauth.AuthorizePath, form+"&decision=deny").want(303, callback+"?error=access_denied")
		for _, decision := range []string{"", "&decision=maybe", "&decision=deny&decision=allow"} {
			s.send("POST", oauth.AuthorizePath, form+decision+"&token="+s.token).wantPage(400)
		}
		if page := s.allow(request, "mistyped&agent=bob").wantPage(401, `role="alert"`, `value="bob"`).Body.String(); strings.Contains(page, "mistyped") {
			t.Error("the page repeats the token")
		}
	})
}
