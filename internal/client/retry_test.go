package client

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/api"
)

// A script is a transport that gives its answers in turn, and then repeats the last. An answer is a status, with a
// code if it is memweir's and with the seconds of a Retry-After; or else ok, refused, lost or hung.
type script struct {
	answers []string
	keys    []string
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	answer := strings.Fields(s.answers[min(len(s.keys), len(s.answers)-1)])
	s.keys = append(s.keys, r.Header.Get(api.KeyHeader))
	if answer[0] == "refused" {
		return nil, errors.New("connection refused")
	}
	httptrace.ContextClientTrace(r.Context()).GotConn(httptrace.GotConnInfo{})
	response, body := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}}, `{"dry_run":false,"store":"default"}`
	switch answer[0] {
	case "lost":
		return nil, io.ErrUnexpectedEOF
	case "hung":
		<-r.Context().Done()
		return nil, r.Context().Err()
	case "ok":
	default:
		response.StatusCode, _ = strconv.Atoi(answer[0])
		body = "<html>"
	}
	for _, word := range answer[1:] {
		if _, err := strconv.Atoi(word); err == nil {
			response.Header.Set("Retry-After", word)
		} else {
			body = `{"error":"` + word + `","message":"no"}`
		}
	}
	response.Body = io.NopCloser(strings.NewReader(body))
	return response, nil
}

func scripted(answers string) (*Client, *script) {
	c, s := New("http://memory.invalid", "token", "default"), &script{answers: strings.Split(answers, ", ")}
	c.http.Transport = s
	return c, s
}

func absorb(ctx context.Context, c *Client) error {
	_, err := api.Absorb.Call(ctx, c, api.AbsorbRequest{Facts: []string{"A fact"}})
	return err
}

func TestRetries(t *testing.T) {
	const unknown api.Code = "an unknown outcome"
	for _, c := range []struct {
		answers     string
		read        bool
		want        api.Code
		least, most int // seconds
	}{
		{answers: "refused", want: api.StoreUnavailable, most: 1},
		{answers: "refused, refused, ok", most: 1},
		{answers: "lost", read: true, want: api.StoreUnavailable, most: 1},
		{answers: "hung", read: true, want: api.StoreUnavailable, least: 45, most: 45},
		{answers: "404", want: api.StoreUnavailable},
		{answers: "500 internal", want: api.Internal},
		{answers: "409 in_progress", want: api.InProgress},

		{answers: "429 admission 5, 429 admission 5, 429 admission 5, refused, ok", least: 15, most: 17},
		{answers: "429 7, ok", least: 7, most: 7},
		{answers: "429 admission 1", want: api.Admission, least: 27, most: 30},
		{answers: "429 admission 60", want: api.Admission},

		{answers: "lost, refused, refused, refused, 503 store_unavailable, 409 in_progress, 409 import_in_progress, ok", most: 10},
		{answers: "hung, ok", least: 90, most: 91},
		{answers: "500, 502, 504, ok", most: 1},
		{answers: "lost, refused", want: unknown, least: 27, most: 30},
		{answers: "lost, 429 admission 60", want: unknown, most: 1},
		{answers: "lost, 401 bad_token", want: unknown, most: 1},
		{answers: "lost, 501 writes_unsupported", want: unknown, most: 1},
		{answers: "lost, 404 unknown_store", want: unknown, most: 1},
		{answers: "lost, 409 conflict", want: api.StateConflict, most: 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			client, server := scripted(c.answers)
			start := time.Now()
			var err error
			if c.read {
				_, err = api.GetStats.Call(t.Context(), client, api.None{})
			} else {
				err = absorb(t.Context(), client)
			}
			got, took := api.CodeOf(err), time.Since(start)
			if err != nil && api.ErrorOf(err).Retry != "" && api.ErrorOf(err).Key == server.keys[0] {
				got = unknown
			}
			if got != c.want || took < time.Duration(c.least)*time.Second || took > time.Duration(c.most)*time.Second {
				t.Errorf("%s: got %q after %v: %v", c.answers, got, took, err)
			}
			if keys := slices.Compact(server.keys); len(keys) != 1 || (keys[0] == "") != c.read {
				t.Errorf("%s: the keys were %q", c.answers, keys)
			}
		})
	}
}

func TestAnInterruptedWriteNamesItsKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, interrupt := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, interrupt)
		client, server := scripted("hung")
		if err := absorb(ctx, client); err == nil || api.ErrorOf(err).Key != server.keys[0] {
			t.Errorf("got %v", err)
		}
	})
}

func TestEveryReplyCanBeToldFromOtherJSON(t *testing.T) {
	for _, op := range api.Operations {
		if isReply([]byte(`{"hello":"world"}`), op) {
			t.Errorf("%s takes any JSON", op.Name)
		}
	}
}
