package endpoint

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"
)

// A retryClass says whether another attempt may do better.
type retryClass int

const (
	noRetry            retryClass = iota
	retryBriefly                  // worth a few quick tries
	retryUntilDeadline            // worth waiting for
)

// A failure is one attempt's.
type failure struct {
	err        error
	retryClass retryClass
	retryAfter time.Duration
}

// unreachable keeps only causes that cannot quote the URL or the endpoint's bytes.
func unreachable(err error) *failure {
	if cause, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return &failure{err: cause}
	}
	if cause, ok := errors.AsType[*net.OpError](err); ok {
		return &failure{err: cause, retryClass: retryBriefly}
	}
	if cause, ok := errors.AsType[net.Error](err); ok && cause.Timeout() {
		return &failure{err: errors.New("it did not answer in time"), retryClass: retryBriefly}
	}
	return &failure{err: errors.New("it hung up, or does not speak the URL's protocol"), retryClass: retryBriefly}
}

// A statusError is a refusal with its HTTP status.
type statusError struct {
	error
	status int
}

// Status returns the HTTP status with which an endpoint refused a request, or 0 if err is no refusal.
// It is 200 for an error that came under that status and named no other.
func Status(err error) int {
	refused, _ := errors.AsType[statusError](err)
	return refused.status
}

// statusOverloaded is Anthropic's own.
const statusOverloaded = 529

func statusText(status int) string {
	if status == statusOverloaded {
		return "Overloaded"
	}
	return cmp.Or(http.StatusText(status), "Unknown")
}

// hint returns what the user can do about a status, if anything.
func (s Settings) hint(status int) string {
	switch status {
	case http.StatusOK, http.StatusBadRequest:
		return "check the model's name in " + s.Model
	case http.StatusUnauthorized:
		return "check the API key in " + s.Key
	case http.StatusPaymentRequired:
		return "the account is out of credit"
	case http.StatusForbidden:
		return "check the API key in " + s.Key + ", and that it may use the model"
	case http.StatusNotFound:
		return "check the model's name in " + s.Model + ", and " + s.BaseURL + ", which usually ends in /v1"
	case http.StatusInternalServerError:
		return "its own log should say why"
	}
	if status/100 == 3 {
		return "no redirect is followed; check " + s.BaseURL
	}
	return ""
}

// refusal returns nil for a success. An HTTP 200 that carries an error is none.
func refusal(response *http.Response, answer []byte, settings Settings) *failure {
	status, form := response.StatusCode, "it answered %d %s"
	code, carried := carriedError(answer)
	if status/100 == 2 {
		if !carried {
			return nil
		}
		if status, _ = strconv.Atoi(code); status < 400 || status > 599 {
			err := fmt.Errorf("it answered with an error under HTTP 200; %s", settings.hint(http.StatusOK))
			return &failure{err: statusError{err, http.StatusOK}, retryClass: retryBriefly}
		}
		form = "it answered with the error %d %s under HTTP 200"
	}
	f := &failure{
		err:        fmt.Errorf(form, status, statusText(status)),
		retryClass: outlookOf(status), retryAfter: retryAfter(response.Header),
	}
	switch response.Header.Get("X-Should-Retry") {
	case "true":
		f.retryClass = max(f.retryClass, retryBriefly)
	case "false":
		f.retryClass = noRetry
	}
	if code == "insufficient_quota" { // OpenAI sends this as a 429
		f.retryClass, status = noRetry, http.StatusPaymentRequired
	}
	if hint := settings.hint(status); hint != "" {
		f.err = fmt.Errorf("%w (%s)", f.err, hint)
	}
	f.err = statusError{f.err, status}
	return f
}

func carriedError(answer []byte) (code string, carried bool) {
	var envelope struct{ Error any }
	if json.Unmarshal(answer, &envelope) != nil || envelope.Error == nil || envelope.Error == "" {
		return "", false
	}
	details, _ := envelope.Error.(map[string]any)
	return fmt.Sprint(details["code"]), true
}

func outlookOf(status int) retryClass {
	switch status {
	case http.StatusInternalServerError, http.StatusNotImplemented: // llama.cpp's answers to what it will never do
		return retryBriefly
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return retryUntilDeadline
	}
	if status >= 500 {
		return retryUntilDeadline
	}
	return noRetry
}

// retryAfter reads milliseconds, seconds or a date. Anything else is no wait.
func retryAfter(header http.Header) time.Duration {
	const longest = 24 * time.Hour
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms*float64(time.Millisecond), float64(longest)))
	}
	if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds*float64(time.Second), float64(longest)))
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(date)
	}
	return 0
}
