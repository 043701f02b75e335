package server

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"sync/atomic"
	"time"
)

// The bounds on what is read and dropped of a refused request.
const (
	lingerBytes = 64 << 20
	lingerTime  = 30 * time.Second
	lingerStall = 2 * time.Second
)

// A lingeringConn reads what is left of a refused request before it closes. Closing on unread
// bytes resets the connection, and a client that sends all before it reads would never see the answer.
type lingeringConn struct {
	net.Conn
	refused atomic.Bool
}

type lingeringListener struct{ net.Listener }

type connKey struct{}

// lingering returns the listener for the server to serve, so that lingerAfter works.
func lingering(server *http.Server, listener net.Listener) net.Listener {
	server.ConnContext = func(ctx context.Context, conn net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, socketOf(conn))
	}
	server.ConnState = func(conn net.Conn, state http.ConnState) {
		if c, ok := socketOf(conn).(*lingeringConn); ok && state == http.StateIdle {
			c.refused.Store(false) // net/http has read the rest itself
		}
	}
	return lingeringListener{listener}
}

// socketOf returns the connection under TLS, if there is any.
func socketOf(conn net.Conn) net.Conn {
	if secured, ok := conn.(*tls.Conn); ok {
		return secured.NetConn()
	}
	return conn
}

// lingerAfter notes that the request was refused, so that its body may be unread.
func lingerAfter(r *http.Request) {
	if c, ok := r.Context().Value(connKey{}).(*lingeringConn); ok && r.ContentLength != 0 {
		c.refused.Store(true)
	}
}

func (l lingeringListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &lingeringConn{Conn: conn}, nil
}

// CloseWrite ends the response. net/http calls it before some closes, and then sleeps.
func (c *lingeringConn) CloseWrite() (err error) {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		err = half.CloseWrite()
	}
	if c.refused.Swap(false) {
		c.drain()
	}
	return err
}

func (c *lingeringConn) Close() error {
	if c.refused.Load() {
		_ = c.CloseWrite() // it fails only when the client has gone
	}
	return c.Conn.Close()
}

func (c *lingeringConn) drain() {
	rest, buffer := io.LimitReader(c.Conn, lingerBytes), make([]byte, 32<<10)
	for began := time.Now(); time.Since(began) < lingerTime; {
		_ = c.SetReadDeadline(time.Now().Add(lingerStall)) // if this fails, so does the read
		if _, err := rest.Read(buffer); err != nil {
			return
		}
	}
}
