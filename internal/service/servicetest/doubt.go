package servicetest

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// NewDoubtful returns a service whose next write, after each call of doubt, lands with its outcome unknown.
func NewDoubtful(t testing.TB) (svc *service.Service, doubt func()) {
	t.Helper()
	conn := &doubtfulConn{}
	st := Open(t, Database(t), func(inner store.Conn) store.Conn {
		conn.Conn = storetest.Wrap(inner)
		return conn
	})
	return New(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: st}}}), func() {
		conn.Follow(func(_ int, statement store.Statement) (fault storetest.Fault) {
			if statement.Write {
				conn.lost.Store(true)
				return storetest.LoseReply
			}
			return fault
		})
	}
}

// A doubtfulConn refuses the request after a lost reply for good, so that no time-out is needed.
type doubtfulConn struct {
	*storetest.Conn
	lost atomic.Bool
}

func (c *doubtfulConn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	if c.lost.Swap(false) {
		c.Follow(nil)
		return nil, store.ErrDamaged
	}
	return c.Conn.Run(ctx, statement)
}
