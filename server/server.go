// Package server is the HTTP worker. It mounts the APIs behind shared time-outs,
// request logs and error handling, and holds no rule about memories.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/oauth"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server/apiv1"
	"github.com/memweir/memweir/server/apiv2"
	"github.com/memweir/memweir/server/console"
	"github.com/memweir/memweir/server/mcp"
	"github.com/memweir/memweir/server/metrics"
	"github.com/memweir/memweir/server/signin"
	"github.com/memweir/memweir/server/wire"
)

// LivenessPath answers 200 to anyone for as long as the process serves, whatever the state of its stores.
const LivenessPath = "/healthz"

const maxHeaderBytes = 64 << 10

// timeouts bound the waits on a client. How long an operation may take is the service's concern.
type timeouts struct {
	header   time.Duration
	request  time.Duration // headers and body together
	response time.Duration // from its first byte, so that a slow write keeps its answer
	idle     time.Duration
	shutdown time.Duration
}

var defaultTimeouts = timeouts{
	header:   10 * time.Second,
	request:  30 * time.Second,
	response: 30 * time.Second,
	idle:     2 * time.Minute,
	shutdown: 2 * time.Minute,
}

// Options are a server's parts. A nil Log discards.
type Options struct {
	Service *service.Service
	// OAuth is nil to offer no sign-in.
	OAuth *oauth.Provider
	// Certificate is nil to serve plain HTTP.
	Certificate *Certificate
	Log         *slog.Logger
	Version     string // as health reports it
	// RateLimitPerMinute bounds the requests of each token to this worker. Zero is no limit.
	RateLimitPerMinute int
	// ToolProfile is "full" to offer every MCP tool.
	ToolProfile string
	// ToolOutput is "compact" to have the MCP tools answer in lines of text.
	ToolOutput string
	// Metrics should also be the service's observer. With none, only requests are counted.
	Metrics *metrics.Metrics
}

// A Server answers memweir's HTTP routes.
type Server struct {
	router      *echo.Echo
	log         *slog.Logger
	metrics     *metrics.Metrics
	timeouts    timeouts
	certificate *Certificate
}

// New returns a server with every route mounted.
func New(options Options) *Server {
	s := &Server{router: echo.New(), log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), timeouts: defaultTimeouts, certificate: options.Certificate}
	if s.metrics = options.Metrics; s.metrics == nil {
		s.metrics = metrics.New(options.Version)
	}
	s.router.Use(s.answer, recoverPanic, refuseOtherMethods)
	gate := wire.Gate{Service: options.Service, Limiter: auth.NewLimiter(options.RateLimitPerMinute, time.Minute)}
	apiv1.Mount(s.router, gate, options.Version)
	apiv2.Mount(s.router, gate, options.Version)
	mcpGate := gate
	if mcpGate.OAuth = options.OAuth; options.OAuth != nil {
		signin.Mount(s.router, options.OAuth)
	}
	mcp.Mount(s.router, mcpGate, mcp.Options{Profile: options.ToolProfile, Output: options.ToolOutput, Version: options.Version, Log: s.log})
	console.Mount(s.router)
	s.metrics.Mount(s.router, gate)
	s.router.Match([]string{http.MethodGet, http.MethodHead}, LivenessPath, alive)
	return s
}

func alive(c echo.Context) error {
	return c.Blob(http.StatusOK, echo.MIMEApplicationJSON, []byte(`{"status":"alive"}`+"\n"))
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// Serve answers requests until ctx ends. It then closes the listener, and returns nil
// once the requests in progress have been answered: the end of ctx does not cancel them.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:                      s,
		ReadHeaderTimeout:            s.timeouts.header,
		ReadTimeout:                  s.timeouts.request,
		IdleTimeout:                  s.timeouts.idle,
		MaxHeaderBytes:               maxHeaderBytes,
		DisableGeneralOptionsHandler: true,
		ErrorLog:                     slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}
	stopped := make(chan error, 1)
	if listener = lingering(server, listener); s.certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: s.certificate.current})
	}
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return errors.Join(fmt.Errorf("accept connections: %w", err), s.drain(ctx, server))
	case <-ctx.Done():
		err := s.drain(ctx, server)
		// The listener is closed once Serve has returned, even if ctx had ended before it began.
		if served := <-stopped; !errors.Is(served, http.ErrServerClosed) {
			err = errors.Join(err, fmt.Errorf("accept connections: %w", served))
		}
		return err
	}
}

func (s *Server) drain(ctx context.Context, server *http.Server) error {
	s.log.Info("shutting down; finishing the requests in progress")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.timeouts.shutdown)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		return errors.Join(fmt.Errorf("finish the requests in progress within %v: %w", s.timeouts.shutdown, err), server.Close())
	}
	return nil
}
