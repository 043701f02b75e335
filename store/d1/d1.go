// Package d1 carries statements to Cloudflare D1, through its REST API or the gateway Worker.
package d1

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/internal/remote"
)

const (
	// maxRowBytes bounds all of a statement's parameters, since a commit makes them one row.
	maxRowBytes = 2_000_000
	// maxExactInteger is the largest that comes through D1's JavaScript unrounded.
	maxExactInteger = 1<<53 - 1
)

// A Conn is a store.Conn to one D1 database.
type Conn struct {
	*remote.Client
	url string
}

// API returns the REST API's endpoint for a database.
func API(account, database string) *url.URL {
	return &url.URL{Scheme: "https", Host: "api.cloudflare.com", Path: "/client/v4/accounts/" + account + "/d1/database/" + database}
}

// New returns a connection that posts to endpoint/raw. It sends nothing. If the endpoint
// is the REST API's, the process keeps to perSecond for that token, or to a default for 0.
func New(endpoint *url.URL, token string, perSecond float64) (*Conn, error) {
	limiter, err := limiterFor(endpoint, token, perSecond)
	if err != nil {
		return nil, err
	}
	return &Conn{Client: remote.NewClient(token, limiter), url: endpoint.JoinPath("raw").String()}, nil
}

// Run implements store.Conn.
func (c *Conn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	body, err := encode(statement)
	if err != nil {
		return nil, err
	}
	reply, err := c.Post(ctx, c.url, body)
	if reply.Status == http.StatusTooManyRequests && isDailyLimit(string(reply.Body)) {
		return nil, errDailyLimit
	}
	if err != nil {
		return nil, err
	}
	rows, err := c.decode(reply)
	if errors.Is(err, errRounded) && !statement.Write {
		return nil, fmt.Errorf("%w: %w", store.ErrRefused, err)
	}
	return rows, err
}

func encode(statement store.Statement) (*bytes.Buffer, error) {
	size := 0
	for _, arg := range statement.Args {
		size += len(arg)
	}
	if size > maxRowBytes {
		return nil, fmt.Errorf("%w: it takes %d bytes, and D1 allows %d", store.ErrTooLarge, size, maxRowBytes)
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	return &body, encoder.Encode(struct {
		SQL    string   `json:"sql"`
		Params []string `json:"params,omitempty"`
	}{statement.SQL, statement.Args})
}

type envelope struct {
	Success bool
	Errors  []apiError
	Result  []struct{ Results struct{ Rows [][]any } }
}

func (c *Conn) decode(reply remote.Reply) ([][]string, error) {
	var answer envelope
	decoder := json.NewDecoder(bytes.NewReader(reply.Body))
	decoder.UseNumber()
	err := decoder.Decode(&answer)
	switch {
	case err == nil && reply.Status == http.StatusOK && answer.Success && len(answer.Result) == 1:
		return asText(answer.Result[0].Results.Rows)
	case len(answer.Errors) > 0:
		return nil, classify(reply.Status, answer.Errors[0].Code, c.Quote(answer.Errors[0].Message))
	case reply.Status == http.StatusOK:
		return nil, errors.New("the reply is not D1's; check the store's URL") // unquoted: it may hold memories
	case workerLimitPage.Match(reply.Body):
		return nil, errWorkerLimit
	}
	return nil, classify(reply.Status, 0, c.Quote(string(reply.Body)))
}

var errRounded = errors.New("D1 returned an integer above 2^53, which it may have rounded")

func asText(rows [][]any) ([][]string, error) {
	texts := make([][]string, len(rows))
	for i, row := range rows {
		texts[i] = make([]string, len(row))
		for j, cell := range row {
			switch cell := cell.(type) {
			case nil:
			case string:
				texts[i][j] = cell
			case json.Number:
				if n, _ := strconv.ParseInt(string(cell), 10, 64); n > maxExactInteger || n < -maxExactInteger {
					return nil, errRounded
				}
				texts[i][j] = string(cell)
			default:
				return nil, errors.New("D1 returned a value that is neither text nor a number")
			}
		}
	}
	return texts, nil
}
