package server

import (
	"crypto/tls"
	"log/slog"
	"sync"
	"time"
)

// certificateCheck is the least time between two readings of the files.
const certificateCheck = time.Second

// A Certificate is a pair of PEM files that follows their renewal. It is safe for concurrent use.
type Certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mu      sync.Mutex // guards the fields below
	pair    *tls.Certificate
	checked time.Time
	problem string // why the files are being refused, as last logged
}

// LoadCertificate refuses files that are no certificate with its key.
func LoadCertificate(certFile, keyFile string, log *slog.Logger) (*Certificate, error) {
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, err
	}
	warnIfExpired(log, pair)
	return &Certificate{certFile: certFile, keyFile: keyFile, log: log, pair: &pair, checked: time.Now()}, nil
}

func warnIfExpired(log *slog.Logger, pair tls.Certificate) {
	if time.Now().After(pair.Leaf.NotAfter) {
		log.Warn("the certificate has expired, so clients will refuse it", "expired_at", pair.Leaf.NotAfter)
	}
}

// current keeps the last good pair while the files are half renewed.
func (c *Certificate) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.checked) < certificateCheck {
		return c.pair, nil
	}
	c.checked = time.Now()
	switch pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile); {
	case err == nil:
		if !pair.Leaf.Equal(c.pair.Leaf) {
			c.log.Info("certificate reloaded", "expires_at", pair.Leaf.NotAfter)
			warnIfExpired(c.log, pair)
		}
		c.pair, c.problem = &pair, ""
	case err.Error() != c.problem:
		c.problem = err.Error()
		c.log.Warn("certificate not reloaded; the last good one stays in use", "error", err)
	}
	return c.pair, nil
}
