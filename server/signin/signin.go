// Package signin serves the OAuth endpoints and the consent page. The rules are in internal/oauth.
package signin

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/oauth"
	"github.com/memweir/memweir/server/wire"
)

const (
	maxBodyBytes = 32 << 10
	// These limits hold for each address at each worker. Hosted connectors share a few addresses.
	requestsPerMinute    = 300
	registrationsPerHour = 60
)

type endpoints struct {
	provider *oauth.Provider
	origins  *http.CrossOriginProtection
}

// Mount adds the routes, which need no token.
func Mount(router *echo.Echo, provider *oauth.Provider) {
	e := endpoints{provider, http.NewCrossOriginProtection()}
	_ = e.origins.AddTrustedOrigin(provider.PublicURL) // it has been checked to be an origin
	requests, registrations := limited(requestsPerMinute, time.Minute), limited(registrationsPerHour, time.Hour)
	router.GET(oauth.ServerMetadataPath, func(c echo.Context) error { return wire.JSON(c, http.StatusOK, provider.ServerMetadata()) })
	router.GET(oauth.ResourceMetadataPath, e.resourceMetadata)
	router.GET(oauth.ResourceMetadataPath+"/mcp", e.resourceMetadata)
	router.GET(oauth.ResourceMetadataPath+"/mcp/:store", e.resourceMetadata)
	router.GET(oauth.AuthorizePath, e.ask, asPage, requests)
	router.POST(oauth.AuthorizePath, e.decide, asPage, requests)
	router.POST(oauth.RegisterPath, e.register, asJSON, registrations)
	router.POST(oauth.TokenPath, e.token, asJSON, requests)
	router.POST(oauth.RevokePath, e.revoke, asJSON, requests)
}

// limited goes by X-Forwarded-For only as far as proxies on loopback or a private network have added to it.
func limited(count int, period time.Duration) echo.MiddlewareFunc {
	limiter, addressOf := auth.NewLimiter(count, period), echo.ExtractIPFromXFFHeader()
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			address := addressOf(c.Request())
			if ip, err := netip.ParseAddr(address); err == nil && ip.Is6() {
				address = netip.PrefixFrom(ip, 64).Masked().String() // one host may have them all
			}
			if err := limiter.Take(address, time.Now()); err != nil {
				told := api.ErrorOf(err)
				told.Message = fmt.Sprintf("too many requests from this address; retry in %d s", told.RetryAfter)
				return told
			}
			return next(c)
		}
	}
}

// inTermsOfOAuth returns the status and the body for any error, and sets the headers that go with it.
func inTermsOfOAuth(c echo.Context, err error) (int, *oauth.Error) {
	if refusal, ok := errors.AsType[*oauth.Error](err); ok {
		statuses := map[string]int{"invalid_client": http.StatusUnauthorized, "temporarily_unavailable": http.StatusServiceUnavailable}
		return cmp.Or(statuses[refusal.Code], http.StatusBadRequest), refusal
	}
	told, code := api.ErrorOf(err), "invalid_request"
	switch header := c.Response().Header(); {
	case told.Code == api.PayloadTooLarge:
		header.Set(echo.HeaderConnection, "close") // or net/http would wait for the body before it answers
	case told.Code == api.Admission:
		header.Set(echo.HeaderRetryAfter, strconv.Itoa(max(1, told.RetryAfter)))
		code = "temporarily_unavailable"
	case told.Code == api.Internal:
		code = "server_error"
	case told.Code.IsFault():
		code = "temporarily_unavailable"
	}
	return told.Code.HTTPStatus(), &oauth.Error{Code: code, Description: told.Message}
}

// forLog returns what the request's log line is to say of an error that has been answered.
func forLog(err error) error {
	if refusal, ok := errors.AsType[*oauth.Error](err); ok {
		return &api.Error{Code: api.Code(refusal.Code)}
	}
	return err
}

func asJSON(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		err := next(c)
		if err == nil {
			return nil
		}
		status, body := inTermsOfOAuth(c, err)
		if _, _, triedBasic := c.Request().BasicAuth(); status == http.StatusUnauthorized && triedBasic {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, `Basic realm="memweir"`)
		}
		_ = wire.JSON(c, status, body) // it fails only when the client has gone
		return forLog(err)
	}
}

func (e endpoints) resourceMetadata(c echo.Context) error {
	metadata := e.provider.ResourceMetadata(cmp.Or(strings.TrimPrefix(c.Request().URL.Path, oauth.ResourceMetadataPath), "/mcp"))
	if metadata == nil {
		return echo.ErrNotFound
	}
	return wire.JSON(c, http.StatusOK, metadata)
}

func (e endpoints) register(c echo.Context) error {
	body, err := wire.ReadBody(c, maxBodyBytes)
	if err != nil {
		return err
	}
	registration, err := e.provider.Register(c.Request().Context(), body)
	if err != nil {
		return err
	}
	return wire.JSON(c, http.StatusCreated, registration)
}

func (e endpoints) token(c echo.Context) error {
	form, err := readForm(c)
	if err != nil {
		return err
	}
	tokens, err := e.provider.Exchange(c.Request().Context(), form)
	if err != nil {
		return err
	}
	return wire.JSON(c, http.StatusOK, tokens)
}

func (e endpoints) revoke(c echo.Context) error {
	form, err := readForm(c)
	if err != nil {
		return err
	}
	if err := e.provider.Revoke(c.Request().Context(), form); err != nil {
		return err
	}
	return c.NoContent(http.StatusOK)
}

// readForm never reads the URL's query. It takes client_id from Basic authentication too, which some clients try with an empty secret.
func readForm(c echo.Context) (url.Values, error) {
	body, err := wire.ReadBody(c, maxBodyBytes)
	if err != nil {
		return nil, err
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		return nil, memory.Invalid("body", "must be form-encoded")
	}
	if user, _, isBasic := c.Request().BasicAuth(); isBasic && !form.Has("client_id") {
		id, _ := url.QueryUnescape(user) // a malformed one is none
		form.Set("client_id", id)
	}
	return form, nil
}
