package libsql

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"regexp"
	"time"

	"github.com/memweir/memweir/store/internal/remote"
)

// defaultInterceptor is in place before main runs, so that no user of http.DefaultClient races with it.
var defaultInterceptor = intercept(http.DefaultClient)

// A interceptor takes the library's requests off http.DefaultClient, the only client that it
// can use. It knows them by their context, and lets all others go the way they would have.
type interceptor struct{ others http.RoundTripper }

func intercept(client *http.Client) *interceptor {
	d := &interceptor{others: client.Transport}
	client.Transport = d
	return d
}

func (d *interceptor) through(ctx context.Context, x *exchange) context.Context {
	return context.WithValue(ctx, d, x)
}

func (d *interceptor) RoundTrip(request *http.Request) (*http.Response, error) {
	if x, ours := request.Context().Value(d).(*exchange); ours {
		return x.roundTrip(request)
	}
	return d.usual().RoundTrip(request)
}

func (d *interceptor) CloseIdleConnections() {
	(&http.Client{Transport: d.usual()}).CloseIdleConnections()
}

func (d *interceptor) usual() http.RoundTripper {
	if d.others != nil {
		return d.others
	}
	return http.DefaultTransport
}

// An exchange is one statement's request, and what the library's errors leave out of its answer.
type exchange struct {
	conn  *Conn
	sent  bool
	reply remote.Reply
	err   error
}

const (
	oneStatement = `{"requests":[{"type":"execute"`
	closeRequest = `{"type":"close"}`
	closeTimeout = 5 * time.Second
)

func (x *exchange) roundTrip(request *http.Request) (*http.Response, error) {
	defer request.Body.Close()
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(body, []byte(oneStatement)) {
		return nil, errors.New("the SQL does not read as one statement; a column named end must be quoted")
	}
	if x.conn.hasStreams.Load() { // close the stream in the same request
		body = append(bytes.TrimSuffix(body, []byte("]}")), ","+closeRequest+"]}"...)
	}
	x.sent = true
	if x.reply, x.err = x.conn.client.Post(request.Context(), x.conn.url, bytes.NewReader(body)); x.err != nil {
		return nil, x.err
	}
	x.conn.closeStream(request.Context(), x.reply.Body)
	return &http.Response{StatusCode: x.reply.Status, Body: io.NopCloser(bytes.NewReader(maskMisreadFields(x.reply.Body)))}, nil
}

// These patterns match only keys, since a quotation mark inside a JSON string follows a backslash.
var (
	openStream = regexp.MustCompile(`^\s*:\s*("(?:[^"\\]|\\.)+")`)
	paddedBlob = regexp.MustCompile(`("base64"\s*:\s*"[^"=]*)=+`)
)

// closeStream closes the stream that a reply leaves open, as only a connection's first replies do.
func (c *Conn) closeStream(ctx context.Context, reply []byte) {
	_, rest, _ := bytes.Cut(reply, []byte(`"baton"`))
	baton := openStream.FindSubmatch(rest)
	if baton == nil || !json.Valid(baton[1]) {
		return
	}
	c.hasStreams.Store(true)
	ctx, cancel := context.WithTimeout(ctx, closeTimeout)
	defer cancel()
	body := `{"baton":` + string(baton[1]) + `,"requests":[` + closeRequest + `]}`
	_, _ = c.client.Post(ctx, c.url, bytes.NewBufferString(body)) // failing that, the stream expires
}

// maskMisreadFields hides what the library misreads: it turns text into a time by its column's
// declared type, and a blob with padding into NULL.
func maskMisreadFields(reply []byte) []byte {
	reply = bytes.ReplaceAll(reply, []byte(`"decltype":`), []byte(`"ignored":`))
	if bytes.Contains(reply, []byte(`"base64"`)) {
		reply = paddedBlob.ReplaceAll(reply, []byte("$1"))
	}
	return reply
}
