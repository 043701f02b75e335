package openai

import (
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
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

// maybeTooMany reports whether err is one with which endpoints refuse too many inputs.
func maybeTooMany(err error) bool {
	refused, ok := errors.AsType[statusError](err)
	return ok && slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, refused.status)
}

// keyMark stands in a hint for the key's setting.
const keyMark = "{key}"

var statusHints = map[int]string{
	http.StatusBadRequest:          "check the model's name",
	http.StatusUnauthorized:        "check the API key in " + keyMark,
	http.StatusPaymentRequired:     "the account is out of credit",
	http.StatusForbidden:           "check the API key in " + keyMark + ", and that it may use the model",
	http.StatusNotFound:            "check the model's name, and the base URL, which usually ends in /v1",
	http.StatusInternalServerError: "its own log should say why",
}

// refusal returns nil for a success. An HTTP 200 that carries an error is none.
func refusal(response *http.Response, answer []byte, keySetting string) *failure {
	status, form := response.StatusCode, "it answered %d %s"
	code, carried := carriedError(answer)
	if status/100 == 2 {
		if !carried {
			return nil
		}
		if status, _ = strconv.Atoi(code); status < 400 || status > 599 {
			return &failure{err: errors.New("it answered with an error under HTTP 200; check the model's name"), retryClass: retryBriefly}
		}
		form = "it answered with the error %d %s under HTTP 200"
	}
	f := &failure{
		err:        fmt.Errorf(form, status, http.StatusText(status)),
		retryClass: outlookOf(status), retryAfter: retryAfter(response.Header.Get("Retry-After")),
	}
	if code == "insufficient_quota" { // OpenAI sends this as a 429
		f.retryClass, status = noRetry, http.StatusPaymentRequired
	}
	if hint := statusHints[status]; hint != "" {
		f.err = fmt.Errorf("%w (%s)", f.err, strings.ReplaceAll(hint, keyMark, keySetting))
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

// retryAfter reads seconds or a date. Anything else is no wait.
func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 24*60*60) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	return 0
}
