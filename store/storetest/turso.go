package storetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/memweir/memweir/store"
)

// A turso is one tursodb with one database. It serves one connection at a time, for one
// request, and sleeps for 10 ms when none is waiting. So one is always kept waiting.
type turso struct {
	address string
	engine  *engine

	mu      sync.Mutex // held for a whole request
	waiting net.Conn
}

func startTurso(t testing.TB) *turso {
	t.Helper()
	var failures error
	for range 3 { // a free port may be taken before tursodb binds it
		server, err := tryTurso()
		if err == nil {
			t.Cleanup(func() {
				server.engine.stop()
				_ = server.waiting.Close()
			})
			return server
		}
		failures = errors.Join(failures, err)
	}
	t.Fatal(failures)
	return nil
}

func tryTurso() (*turso, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	e, err := startEngine(1, nil, "libsql", strconv.Itoa(address.Port))
	if err != nil {
		return nil, err
	}
	server := &turso{address: address.String(), engine: e}
	ctx, cancel := context.WithTimeout(context.Background(), engineTimeout)
	defer cancel()
	err = retry.Constant(ctx, 2*time.Millisecond, func(context.Context) error {
		select {
		case <-e.exited:
			return errors.New("it exited")
		default:
			return retry.RetryableError(server.queue())
		}
	})
	if err != nil {
		return nil, fmt.Errorf("tursodb did not start: %s", e.stop())
	}
	return server, nil
}

func (s *turso) queue() error {
	conn, err := net.Dial("tcp", s.address)
	if err == nil {
		s.waiting = conn
	}
	return err
}

// maxDrops bounds how often one request is sent, should tursodb drop it for what it holds.
const maxDrops = 20

// forward sends a request again if tursodb hung up without a byte of reply. It does that only while it reads
// a request, so before it has run any: after 30 s of silence, and when it is stopped and continued, since a
// read with a time-out then fails with EINTR, which it takes for the client's failure.
func (s *turso) forward(authorization string, body []byte) (answer reply, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range maxDrops {
		conn := &watchedConn{Conn: s.waiting}
		if err := s.queue(); err != nil {
			return reply{}, err
		}
		transport := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return conn, nil }}
		answer, err = postThrough(transport, "http://"+s.address+"/v2/pipeline")(authorization, body)
		if err == nil || conn.answered.Load() || os.IsTimeout(err) {
			break
		}
	}
	return answer, err
}

// A watchedConn notes whether anything has been read from it.
type watchedConn struct {
	net.Conn
	answered atomic.Bool
}

func (c *watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if n > 0 {
		c.answered.Store(true)
	}
	return n, err
}

// maxLibSQLReply is sqld's default.
const maxLibSQLReply = 10_000_000

var libSQLProtocol = protocol{
	scheme: "libsql+http",
	parse: func(body []byte) (statement store.Statement, err error) {
		var pipeline struct {
			Requests []struct {
				Stmt struct {
					SQL  string
					Args []struct{ Value string }
				}
			}
		}
		if err := json.Unmarshal(body, &pipeline); err != nil || len(pipeline.Requests) == 0 {
			return statement, errors.Join(errors.New("not a pipeline"), err)
		}
		statement.SQL = pipeline.Requests[0].Stmt.SQL
		for _, arg := range pipeline.Requests[0].Stmt.Args {
			statement.Args = append(statement.Args, arg.Value)
		}
		return statement, nil
	},
	serve: func(_ store.Statement, send func() (reply, error)) (reply, error) {
		answer, err := send()
		if len(answer.body) > maxLibSQLReply {
			answer.body = []byte(`{"results":[{"type":"error","error":{"message":"Response is too large","code":"RESPONSE_TOO_LARGE"}}]}`)
		}
		return answer, err
	},
}
