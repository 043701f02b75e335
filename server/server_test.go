package server

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
)

func TestUnknownPathsAndMethods(t *testing.T) {
	w := start(t, newService(t))
	for _, path := range []string{"/nowhere", "/api/v1/default", "/api/v1/default/other", healthPath + "/", "/api/v1/a/b/health"} {
		w.do(w.request("", "GET", path, "")).want(t, 404, "not_found")
	}
	for _, method := range []string{"GET", "DELETE", "OPTIONS", "BREW"} {
		if got := w.do(w.request("", method, searchPath, "")).want(t, 405, "method_not_allowed"); got.header.Get("Allow") != "POST" {
			t.Errorf("%s: Allow is %q", method, got.header.Get("Allow"))
		}
	}
	for _, method := range []string{"GET", "PATCH", "DELETE", "PUT"} {
		if got := w.do(w.request("admin", method, "/api/v2/default/memories/batch", "")).want(t, 405, "method_not_allowed"); got.header.Get("Allow") != "POST" {
			t.Errorf("%s of a batch: Allow is %q", method, got.header.Get("Allow"))
		}
	}
}

func TestAPanicIsA500WithItsDetailsInTheLog(t *testing.T) {
	w := start(t, newService(t), func(s *Server) {
		s.router.GET("/panic", func(echo.Context) error { panic("inner detail") })
	})
	got := w.do(w.request("", "GET", "/panic", "")).want(t, 500, "internal")
	w.do(w.request("reader", "GET", healthPath, "")).want(t, 200, "")
	if log := w.log(); strings.Contains(got.text, "inner detail") || !strings.Contains(log, "inner detail") {
		t.Errorf("body %s\nlog %s", got.text, log)
	}
}

func TestTheLogHasALinePerRequestAndNothingPrivate(t *testing.T) {
	w := start(t, newService(t))
	w.tokens["revoked"] = "mw_private"
	replies := []reply{
		w.post(absorbPath, absorbBody("private", "a private fact")).want(t, 200, ""),
		w.post(searchPath+"?q=private", `{"query": "private"}`).want(t, 200, ""),
		w.post(searchPath, `{"private": 1}`).want(t, 400, "bad_request"),
		w.post("/api/v1/private/search", "").want(t, 403, "store_forbidden"),
		w.post("/private", "").want(t, 404, "not_found"),
		w.do(w.request("revoked", "GET", healthPath, "")).want(t, 401, "bad_token"),
	}
	log := w.log()
	for _, got := range replies {
		if strings.Count(log, got.header.Get("X-Request-Id")) != 1 {
			t.Errorf("want one line for %s", got.text)
		}
	}
	const wanted = `"method":"POST","route":"/api/v1/:store/absorb","store":"default","caller":"writer"`
	if strings.Contains(log, "private") || strings.Contains(log, w.tokens["writer"]) || !strings.Contains(log, wanted) {
		t.Error(log)
	}
}

func TestStalledClientsAreDropped(t *testing.T) {
	const short = 200 * time.Millisecond
	svc := newService(t)
	for name, c := range map[string]struct {
		timeouts   timeouts
		sent, want string
	}{
		"headers": {timeouts{header: short}, "GET / HTTP/1.1\r\n", ""},
		"body":    {timeouts{request: short, response: time.Minute}, postHead(searchPath, 20, "") + "{", "body: did not arrive in time"},
		"idle":    {timeouts{idle: short, response: time.Minute}, "GET /nowhere HTTP/1.1\r\nHost: test\r\n\r\n", "not_found"},
	} {
		conn := start(t, svc, func(s *Server) { s.timeouts = c.timeouts }).send(c.sent)
		must(0, conn.SetDeadline(time.Now().Add(20*time.Second)))
		if got, err := io.ReadAll(conn); err != nil || !strings.Contains(string(got), c.want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestAClientThatNeverReadsIsDropped(t *testing.T) {
	dropped := make(chan struct{})
	start(t, newService(t), func(s *Server) {
		s.timeouts.response = 50 * time.Millisecond
		s.router.GET("/endless", func(c echo.Context) (err error) {
			defer close(dropped)
			for block := make([]byte, 1<<16); err == nil; {
				_, err = c.Response().Write(block)
			}
			return err
		})
	}).send("GET /endless HTTP/1.1\r\nHost: test\r\n\r\n")
	select {
	case <-dropped:
	case <-time.After(20 * time.Second):
		t.Error("still writing")
	}
}

func TestASlowOperationOutlivesTheClientTimeouts(t *testing.T) {
	w := start(t, newService(t), func(s *Server) {
		s.timeouts.request, s.timeouts.response = 300*time.Millisecond, 300*time.Millisecond
		s.router.Use(func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error {
				time.Sleep(400 * time.Millisecond)
				return next(c)
			}
		})
	})
	w.do(w.request("reader", "GET", healthPath, "")).want(t, 200, "")
}

// beginAbsorb returns once the handler is waiting for the body.
func beginAbsorb(t *testing.T, w *worker, body string) (net.Conn, *bufio.Reader) {
	conn := w.send(postHead(absorbPath, len(body), "Expect: 100-continue\r\n"))
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, nil)
	must(0, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusContinue {
		t.Fatal(response.Status)
	}
	return conn, reader
}

func TestShutdownFinishesAnAcceptedWrite(t *testing.T) {
	svc, body := newService(t), absorbBody("last", "written during shutdown")
	w := start(t, svc)
	conn, reader := beginAbsorb(t, w, body)
	stopped := make(chan error, 1)
	go func() { stopped <- w.stop() }()
	for {
		probe, err := new(net.Dialer).DialContext(t.Context(), "tcp", w.addr)
		if err != nil {
			break
		}
		_ = probe.Close()
	}
	select {
	case err := <-stopped:
		t.Fatalf("Serve returned with a write in progress: %v", err)
	case <-time.After(20 * time.Millisecond):
	}
	must(io.WriteString(conn, body))
	w.read(http.ReadResponse(reader, nil)).want(t, 200, "")
	must(0, <-stopped)
	if got := start(t, svc).post(searchPath, `{"query": "shutdown"}`); got.body["count"] != 1.0 {
		t.Error(got.text)
	}
}

func TestShutdownReportsARequestThatItGaveUpOn(t *testing.T) {
	w := start(t, newService(t), func(s *Server) { s.timeouts.shutdown = 10 * time.Millisecond })
	beginAbsorb(t, w, "{}")
	if err := w.stop(); err == nil {
		t.Error("Serve returned nil")
	}
}
