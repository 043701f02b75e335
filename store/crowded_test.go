package store_test

import (
	"context"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

// A crowdedServer has room for so many replies at once, each of which takes a second.
type crowdedServer struct {
	store.Conn
	room              int64
	building, refused atomic.Int64
}

func (s *crowdedServer) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	defer s.building.Add(-1)
	if s.building.Add(1) > s.room {
		s.refused.Add(1)
		return nil, store.ErrReplyTooLarge
	}
	time.Sleep(time.Second)
	return s.Conn.Run(ctx, statement)
}

func TestLoadGoesOnePageAtATimeOnACrowdedServer(t *testing.T) {
	storetest.InBubble(t, filepath.Join(t.TempDir(), "store.db"), func(t *testing.T, conn store.Conn) {
		want, server := spread(t, store.New(conn, false), 10), &crowdedServer{Conn: conn, room: 1}
		same(t, load(t, store.New(server, false)).Contents, want)
		same(t, server.refused.Load(), 3) // the others of the first four
		_, err := store.New(&crowdedServer{Conn: conn}, false).Load(t.Context(), store.LoadRequest{}, contents{})
		is(t, err, store.ErrReplyTooLarge)
	})
}
