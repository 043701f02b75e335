package storetest

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/memweir/memweir/store"
)

// InBubble creates the store at location and runs test in a synctest bubble. Statements run
// outside the bubble, so its clock stands still for them: an outage takes no time to wait out,
// and a slow machine causes no timeout. Any number of stores may share conn, and close it.
func InBubble(t *testing.T, location string, test func(t *testing.T, conn store.Conn)) {
	t.Helper()
	_, outside := Init(t, location)
	inside := relay{make(chan store.Statement), make(chan relayed)}
	defer close(inside.statements)
	go func() {
		for statement := range inside.statements {
			rows, err := outside.Run(t.Context(), statement)
			inside.replies <- relayed{rows, err}
		}
	}()
	synctest.Test(t, func(t *testing.T) { test(t, inside) })
}

// A relay carries one statement at a time out of a bubble.
type relay struct {
	statements chan store.Statement
	replies    chan relayed
}

type relayed struct {
	rows [][]string
	err  error
}

func (r relay) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r.statements <- statement
	reply := <-r.replies
	return reply.rows, reply.err
}

func (relay) Close() error { return nil }
