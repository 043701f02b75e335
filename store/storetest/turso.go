package storetest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
)

// A turso is one tursodb with one database. It serves one connection at a time, for one
// request, and sleeps for 10 ms when none is waiting. So one is always kept waiting.
type turso struct {
	address string

	mu       sync.Mutex // held for a whole request
	waiting  net.Conn
	dialedAt time.Time
}

func startTurso(t testing.TB) *turso {
	t.Helper()
	var failures error
	for range 3 { // a free port may be taken before tursodb binds it
		server, e, err := tryTurso()
		if err == nil {
			t.Cleanup(func() {
				e.stop()
				_ = server.waiting.Close()
			})
			return server
		}
		failures = errors.Join(failures, err)
	}
	t.Fatal(failures)
	return nil
}

func tryTurso() (*turso, *engine, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, nil, err
	}
	address := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	e, err := startEngine(1, nil, "libsql", strconv.Itoa(address.Port))
	if err != nil {
		return nil, nil, err
	}
	server := &turso{address: address.String()}
	for began := time.Now(); server.queue() != nil; {
		select {
		case <-time.After(2 * time.Millisecond):
			if time.Since(began) < engineTimeout {
				continue
			}
		case <-e.exited:
		}
		return nil, nil, fmt.Errorf("tursodb did not start: %s", e.stop())
	}
	return server, e, nil
}

func (s *turso) queue() error {
	conn, err := net.Dial("tcp", s.address)
	if err == nil {
		s.waiting, s.dialedAt = conn, time.Now()
	}
	return err
}

func (s *turso) take(context.Context, string, string) (net.Conn, error) {
	if time.Since(s.dialedAt) > idleLimit {
		_ = s.waiting.Close()
		if err := s.queue(); err != nil {
			return nil, err
		}
	}
	conn := s.waiting
	return conn, s.queue()
}

func (s *turso) forward(authorization string, body []byte) (reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	transport := &http.Transport{DialContext: s.take, DisableKeepAlives: true}
	return postThrough(transport, "http://"+s.address+"/v2/pipeline")(authorization, body)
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
