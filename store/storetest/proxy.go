package storetest

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
)

// A protocol is what a Proxy must know of an engine.
type protocol struct {
	scheme string
	parse  func(body []byte) (store.Statement, error)
	// serve sends the statement on, within the live service's limits.
	serve func(statement store.Statement, send func() (reply, error)) (reply, error)
}

// Traffic is what has reached a Proxy. Only D1 reports rows.
type Traffic struct {
	Requests, Writes      int
	RowsRead, RowsWritten int
	Connections           int
}

// A Proxy stands between every client of a database and its real engine. It always applies the
// live service's limits, and on request delay and faults. Busy is a 429, and a loss a cut connection.
type Proxy struct {
	protocol protocol
	forward  forwarder
	closing  chan struct{}

	mu         sync.Mutex // guards the fields below
	rule       Rule
	delay      time.Duration
	retryAfter int
	traffic    Traffic
	held       []func() (reply, error)
}

// proxies holds the *Proxy of each location.
var proxies sync.Map

// ProxyOf returns the proxy of a database from Each or Database. sqlite has none, and fails the test.
func ProxyOf(t testing.TB, location string) *Proxy {
	t.Helper()
	proxy, ok := proxies.Load(strings.TrimSuffix(location, "?mode=ro"))
	if !ok {
		t.Fatalf("no proxy stands in front of %s", location)
	}
	return proxy.(*Proxy)
}

func newProxy(t testing.TB, protocol protocol, forward forwarder) (location string) {
	p := &Proxy{protocol: protocol, forward: forward, closing: make(chan struct{})}
	server := httptest.NewUnstartedServer(http.HandlerFunc(p.handle))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			p.locked(func() { p.traffic.Connections++ })
		}
	}
	server.Start()
	location = protocol.scheme + "://" + server.Listener.Addr().String()
	proxies.Store(location, p)
	t.Cleanup(func() {
		proxies.Delete(location)
		close(p.closing)
		server.Close() // waits for what is on its way to the engine
	})
	return location
}

func (p *Proxy) locked(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
}

// Follow applies rule, or no fault if it is nil, and starts the counts again.
func (p *Proxy) Follow(rule Rule) { p.locked(func() { p.rule, p.traffic = rule, Traffic{} }) }

// Fail applies fault to the nth request from now, and starts the counts again.
func (p *Proxy) Fail(nth int, fault Fault) { p.Follow(only(nth, fault)) }

// Delay adds d to each round trip, half on each way.
func (p *Proxy) Delay(d time.Duration) { p.locked(func() { p.delay = d }) }

// RetryAfter sets that header of a 429. With 0, as at first, there is none.
func (p *Proxy) RetryAfter(seconds int) { p.locked(func() { p.retryAfter = seconds }) }

// Counts returns the traffic since the last Follow or Fail.
func (p *Proxy) Counts() (traffic Traffic) {
	p.locked(func() { traffic = p.traffic })
	return traffic
}

// Deliver sends the held requests on, and returns how many the engine answered, be it with a refusal.
func (p *Proxy) Deliver() (answered int) {
	var held []func() (reply, error)
	p.locked(func() { held, p.held = p.held, nil })
	for _, send := range held {
		if _, err := send(); err == nil {
			answered++
		}
	}
	return answered
}

var readingSQL = regexp.MustCompile(`(?i)^\s*(SELECT|EXPLAIN)\b`)

func (p *Proxy) handle(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	statement, err := p.protocol.parse(body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	statement.Write = !readingSQL.MatchString(statement.SQL)
	authorization := r.Header.Get("Authorization")
	send := func() (reply, error) {
		answer, err := p.protocol.serve(statement, func() (reply, error) { return p.forward(authorization, body) })
		p.countRows(answer.body)
		return answer, err
	}
	if !p.apply(p.faultFor(statement), send, w, r) {
		panic(http.ErrAbortHandler) // cuts the connection
	}
}

func (p *Proxy) faultFor(statement store.Statement) Fault {
	var n int
	var rule Rule
	p.locked(func() {
		if p.traffic.Requests++; statement.Write {
			p.traffic.Writes++
		}
		n, rule = p.traffic.Requests, p.rule
	})
	if rule == nil {
		return None
	}
	return rule(n, statement)
}

func (p *Proxy) apply(fault Fault, send func() (reply, error), w http.ResponseWriter, r *http.Request) (answered bool) {
	var delay time.Duration
	var retryAfter int
	p.locked(func() { delay, retryAfter = p.delay, p.retryAfter })
	time.Sleep(delay / 2)
	switch fault {
	case None:
		answer, err := send()
		if err != nil {
			answer = reply{http.StatusBadGateway, []byte(err.Error())}
		}
		time.Sleep(delay / 2)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(answer.status)
		_, _ = w.Write(answer.body) // the client may be gone
	case Busy:
		if retryAfter > 0 {
			w.Header().Set("Retry-After", strconv.Itoa(retryAfter))
		}
		http.Error(w, "rate limited", http.StatusTooManyRequests)
	case Hang:
		select {
		case <-r.Context().Done():
		case <-p.closing:
		}
	case LoseReply:
		_, _ = send() // an error is a reply too
	case Hold:
		p.locked(func() { p.held = append(p.held, send) })
	case LoseRequest:
	}
	return fault == None || fault == Busy
}

// countRows reads D1's meta without decoding the rows. Inside a JSON string, the key's quotation marks would be escaped.
func (p *Proxy) countRows(body []byte) {
	var meta struct {
		Read    int `json:"rows_read"`
		Written int `json:"rows_written"`
	}
	if _, rest, found := bytes.Cut(body, []byte(`"meta":`)); found && json.NewDecoder(bytes.NewReader(rest)).Decode(&meta) == nil {
		p.locked(func() {
			p.traffic.RowsRead += meta.Read
			p.traffic.RowsWritten += meta.Written
		})
	}
}
