package oauth

import (
	"testing"

	"github.com/memweir/memweir/internal/auth"
)

func TestASignInKeepsItsTokensSubject(t *testing.T) {
	onFakeClock(t, func(t *testing.T, f *fixture) {
		f.token = f.newToken(auth.Grant{Subject: "ana"})
		renewed := must(f.renew(f.signIn(), ""))
		if got := must(f.Tokens.Lookup(t.Context(), renewed.AccessToken)).Caller.Subject; got != "ana" {
			t.Errorf("the subject is %q", got)
		}
	})
}
