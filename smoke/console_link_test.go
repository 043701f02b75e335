package smoke

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
)

// A consoleLink is a proxy between the browser and the server, which can make the server seem slow or away.
type consoleLink struct {
	*httptest.Server

	mu     sync.Mutex // guards the fields below
	target *url.URL
	faults []*linkFault
	writes []string // the idempotency key of each request that had one
}

// A linkFault takes over the requests whose method and address, as in "POST /api/v2/default/search", have its text.
type linkFault struct {
	text   string
	handle func(w http.ResponseWriter, r *http.Request, server http.Handler)
	over   bool
}

// newConsoleLink serves the assets from the folder MEMWEIR_TEST_CONSOLE_DIR if that is set, to spare a build.
func newConsoleLink(t *testing.T, origin string) *consoleLink {
	link, folder := &consoleLink{}, os.Getenv("MEMWEIR_TEST_CONSOLE_DIR")
	link.leadTo(t, origin)
	server := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		link.mu.Lock()
		defer link.mu.Unlock()
		r.SetURL(link.target)
		r.Out.Host = r.In.Host
	}}
	server.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	link.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch fault := link.admit(r); {
		case fault != nil:
			fault.handle(w, r, server)
		case folder != "" && strings.HasPrefix(r.URL.Path, "/assets/"):
			http.FileServerFS(os.DirFS(folder)).ServeHTTP(w, r)
		default:
			server.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		link.CloseClientConnections()
		link.Close()
	})
	return link
}

// leadTo changes the server, as after a restart on another port.
func (l *consoleLink) leadTo(t *testing.T, origin string) {
	target, err := url.Parse(origin)
	check(t, err)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.target = target
}

func (l *consoleLink) admit(r *http.Request) *linkFault {
	l.mu.Lock()
	defer l.mu.Unlock()
	if key := r.Header.Get("Idempotency-Key"); key != "" {
		l.writes = append(l.writes, key)
	}
	for _, fault := range l.faults {
		if !fault.over && strings.Contains(r.Method+" "+r.URL.RequestURI(), fault.text) {
			return fault
		}
	}
	return nil
}

// keys returns the idempotency keys of the requests since the last call, with repeats.
func (l *consoleLink) keys() (keys []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	keys, l.writes = l.writes, nil
	return keys
}

func (l *consoleLink) add(fault *linkFault) (end func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.faults = append(l.faults, fault)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		fault.over = true
	}
}

// delay lets the server run the requests that have the text, and holds back its answers until release.
func (l *consoleLink) delay(text string) (release func()) {
	released := make(chan struct{})
	end := l.add(&linkFault{text: text, handle: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		answer := httptest.NewRecorder()
		server.ServeHTTP(answer, r)
		select {
		case <-released:
		case <-r.Context().Done():
		}
		w.Header().Set("Content-Type", answer.Header().Get("Content-Type"))
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // The browser may have gone.
	}})
	return func() {
		end()
		close(released)
	}
}

// loseAnswers lets the server run the requests that have the text, and answers 502 in its place until mend.
func (l *consoleLink) loseAnswers(text string) (mend func()) {
	return l.add(&linkFault{text: text, handle: func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		server.ServeHTTP(httptest.NewRecorder(), r)
		w.WriteHeader(http.StatusBadGateway)
	}})
}

// loseRequests answers 502 to the requests that have the text, which never reach the server, until mend.
func (l *consoleLink) loseRequests(text string) (mend func()) {
	return l.add(&linkFault{text: text, handle: func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.WriteHeader(http.StatusBadGateway)
	}})
}
