package dial

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/d1"
	"github.com/memweir/memweir/store/libsql"
)

const (
	d1Setting     = "MEMWEIR_D1_TOKEN"
	libSQLSetting = "MEMWEIR_LIBSQL_TOKEN"
)

// tokenSettings names the setting that holds the credentials for each remote scheme.
var tokenSettings = map[string]string{
	"d1": d1Setting, "d1+https": d1Setting, "d1+http": d1Setting,
	"libsql": libSQLSetting, "libsql+https": libSQLSetting, "libsql+http": libSQLSetting,
}

var (
	accountAndDatabase = regexp.MustCompile(`^([\w-]+)/([\w-]+)/?$`)
	headerSafe         = regexp.MustCompile(`^[ -~]*$`)
)

func connectRemote(scheme, address string, options Options) (store.Conn, error) {
	setting, token := tokenSettings[scheme], options.D1Token
	if setting == libSQLSetting {
		token = options.LibSQLToken
	}
	if strings.ContainsAny(address, "@?#") {
		return nil, fmt.Errorf("a store URL takes no credentials, and no option but ?mode=ro; put the token in %s", setting)
	}
	if token = strings.TrimSpace(token); !headerSafe.MatchString(token) {
		return nil, fmt.Errorf("%s holds a character that no token has", setting)
	}
	endpoint, err := endpointOf(scheme, address)
	switch {
	case err != nil:
		return nil, err
	case setting == libSQLSetting:
		return libsql.New(endpoint, token)
	case scheme == "d1" && token == "":
		return nil, fmt.Errorf("a d1:// store needs a Cloudflare API token in %s", setting)
	}
	return d1.New(endpoint, token, options.D1RequestsPerSecond)
}

func endpointOf(scheme, address string) (*url.URL, error) {
	if scheme == "d1" {
		ids := accountAndDatabase.FindStringSubmatch(address)
		if ids == nil {
			return nil, errors.New("write a D1 store as d1://ACCOUNT_ID/DATABASE_ID, or a gateway as d1+https://HOST")
		}
		return d1.API(ids[1], ids[2]), nil
	}
	protocol := "https"
	if strings.HasSuffix(scheme, "+http") {
		protocol = "http"
	}
	endpoint, err := url.Parse(protocol + "://" + address)
	if err != nil || endpoint.Hostname() == "" {
		return nil, fmt.Errorf("malformed store URL: write %s://HOST or %[1]s://HOST:PORT", scheme)
	}
	return endpoint, nil
}
