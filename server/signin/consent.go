package signin

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/oauth"
)

var (
	//go:embed consent.html
	pageSource string
	//go:embed consent.css
	style string

	page = template.Must(template.New("consent").Parse(pageSource))
	// policy has no form-action, which Chromium would also apply to the redirect to the client.
	policy = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; style-src 'sha256-" + hashOf(style) + "'"
)

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.StdEncoding.EncodeToString(sum[:])
}

// pageData has no Request if there is only a problem to show.
type pageData struct {
	Request *oauth.Request
	Hidden  map[string]string
	Agent   string // as last typed, so that a second try does not drop it unseen
	Problem *oauth.Error
	Action  string
	Style   template.CSS
}

func show(c echo.Context, status int, data pageData) error {
	data.Action, data.Style = oauth.AuthorizePath, template.CSS(style)
	var text bytes.Buffer
	if err := page.Execute(&text, data); err != nil {
		return err
	}
	return c.HTMLBlob(status, text.Bytes())
}

// asPage keeps the page out of frames, and shows an error that cannot go to the client.
func asPage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set(echo.HeaderContentSecurityPolicy, policy)
		header.Set(echo.HeaderXFrameOptions, "DENY")
		header.Set(echo.HeaderReferrerPolicy, "same-origin") // with no-referrer, the form's Origin would be null
		err := next(c)
		if err != nil && !c.Response().Committed {
			_ = showProblem(c, pageData{}, err) // it fails only when the client has gone
		}
		return forLog(err)
	}
}

func showProblem(c echo.Context, data pageData, err error) error {
	status, problem := inTermsOfOAuth(c, err)
	if data.Problem = problem; problem.Code == "invalid_client" {
		status = http.StatusBadRequest
	}
	return show(c, status, data)
}

// begin returns a nil request if it has sent the client an error, or returns one.
func (e endpoints) begin(c echo.Context, form url.Values) (*oauth.Request, error) {
	request, err := e.provider.Begin(c.Request().Context(), form)
	if refusal, ok := errors.AsType[*oauth.Error](err); ok && request != nil {
		return nil, c.Redirect(http.StatusSeeOther, request.Refusal(refusal))
	}
	return request, err
}

func consentForm(request *oauth.Request, form url.Values) pageData {
	hidden := map[string]string{}
	for _, name := range oauth.RequestParameters {
		if form.Has(name) {
			hidden[name] = form.Get(name)
		}
	}
	return pageData{Request: request, Hidden: hidden}
}

func (e endpoints) ask(c echo.Context) error {
	request, err := e.begin(c, c.QueryParams())
	if request == nil {
		return err
	}
	return show(c, http.StatusOK, consentForm(request, c.QueryParams()))
}

// decide checks the whole request again, so the form needs no state at the worker that showed it. It answers
// with 303, since after a 307 a browser would post the person's token to the client.
func (e endpoints) decide(c echo.Context) error {
	if e.origins.Check(c.Request()) != nil {
		return &api.Error{Code: api.OriginForbidden, Message: "this form can be sent only from its own page"}
	}
	form, err := readForm(c)
	if err != nil {
		return err
	}
	request, err := e.begin(c, form)
	if request == nil {
		return err
	}
	switch strings.Join(form["decision"], " ") {
	case "deny":
		return c.Redirect(http.StatusSeeOther, request.Deny())
	case "allow":
	default:
		return memory.Invalid("decision", "must be allow or deny")
	}
	to, err := e.provider.Allow(c.Request().Context(), request, strings.TrimSpace(form.Get("token")), strings.TrimSpace(form.Get("agent")))
	if err == nil {
		return c.Redirect(http.StatusSeeOther, to)
	}
	again := consentForm(request, form)
	again.Agent = form.Get("agent")
	_ = showProblem(c, again, err) // it fails only when the client has gone
	return err
}
