package dial

import (
	"strings"
	"testing"
)

func TestRemoteURLsNameTheirEndpoints(t *testing.T) {
	for location, want := range map[string]string{
		"d1://acc/db-1":                "https://api.cloudflare.com/client/v4/accounts/acc/d1/database/db-1",
		"d1+https://gateway.invalid/p": "https://gateway.invalid/p",
		"d1+http://gateway.invalid:1":  "http://gateway.invalid:1",
		"libsql://db.invalid":          "https://db.invalid",
		"libsql+http://db.invalid:1":   "http://db.invalid:1",
	} {
		scheme, address, _ := strings.Cut(location, "://")
		if got, err := endpointOf(scheme, address); err != nil || got.String() != want {
			t.Errorf("%s: %v, %v", location, got, err)
		}
		if st, err := Open(location+"?mode=ro", Options{D1Token: "token\n"}); err != nil || !st.ReadOnly() {
			t.Errorf("%s, read-only: %v", location, err)
		}
	}
}

func TestBadRemoteURLsSayWhatToDoWithoutBeingRepeated(t *testing.T) {
	for location, says := range map[string]string{
		"d1://secret@acc/db":                   d1Setting,
		"d1+https://u:secret@gateway.invalid":  d1Setting,
		"d1://acc/db":                          d1Setting,
		"libsql://db.invalid?authToken=secret": libSQLSetting,
		"libsql://db.invalid#secret":           libSQLSetting,
		"d1://secret":                          "ACCOUNT_ID/DATABASE_ID",
		"d1://acc/../secret":                   "ACCOUNT_ID/DATABASE_ID",
		"libsql://db.invalid:secret":           "libsql://HOST",
		"d1+http://":                           "d1+http://HOST",
	} {
		if _, err := Open(location, Options{}); err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: error %v", location, err)
		}
	}
	if _, err := Open("libsql://db.invalid", Options{LibSQLToken: "secret\nmore"}); err == nil || strings.Contains(err.Error(), "secret") {
		t.Errorf("a token of two lines: error %v", err)
	}
}
