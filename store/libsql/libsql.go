// Package libsql carries statements to Turso and other libSQL servers, through libsql-client-go.
package libsql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/url"
	"sync/atomic"

	"github.com/tursodatabase/libsql-client-go/libsql"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/internal/remote"
)

// A Conn is a store.Conn to one libSQL database.
type Conn struct {
	client    *remote.Client
	connector driver.Connector
	url       string
	// hasStreams is set once the server has left a stream open. tursodb has none, and cannot be asked to close one.
	hasStreams atomic.Bool
}

// New returns a connection to the server at an http or https endpoint. It sends nothing.
func New(endpoint *url.URL, token string) (*Conn, error) {
	// The library never sees the token, so it cannot put it in an error.
	connector, err := libsql.NewConnector(endpoint.String())
	if err != nil {
		return nil, err
	}
	return &Conn{client: remote.NewClient(token, &remote.Limiter{}), connector: connector, url: endpoint.JoinPath("v2/pipeline").String()}, nil
}

// Close implements store.Conn.
func (c *Conn) Close() error { return c.client.Close() }

// Run implements store.Conn.
func (c *Conn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	x := &exchange{conn: c}
	rows, err := c.query(defaultInterceptor.through(ctx, x), statement)
	switch {
	case err == nil:
		return rows, nil
	case x.err != nil:
		return nil, x.err
	case !x.sent:
		return nil, fmt.Errorf("%w: %s", store.ErrRefused, c.client.Quote(err.Error()))
	}
	return nil, c.classify(x.reply, statement.Write)
}

// query goes below database/sql, which would send a statement again after some errors.
// The library's connection is only a stream's state, and the exchange closes the stream.
func (c *Conn) query(ctx context.Context, statement store.Statement) (_ [][]string, err error) {
	defer func() {
		if recover() != nil { // as it does on a reply without results
			err = errMalformedReply
		}
	}()
	stream, err := c.connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	args := make([]driver.NamedValue, len(statement.Args))
	for i, arg := range statement.Args {
		args[i] = driver.NamedValue{Ordinal: i + 1, Value: arg}
	}
	rows, err := stream.(driver.QueryerContext).QueryContext(ctx, statement.SQL, args)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	return asText(rows)
}

func asText(rows driver.Rows) (texts [][]string, err error) {
	cells := make([]driver.Value, len(rows.Columns()))
	for {
		if err := rows.Next(cells); errors.Is(err, io.EOF) {
			return texts, nil
		} else if err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			switch cell := cell.(type) {
			case nil:
			case string:
				row[i] = cell
			case []byte:
				row[i] = string(cell)
			default:
				row[i] = fmt.Sprint(cell)
			}
		}
		texts = append(texts, row)
	}
}
