package storetest

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/memweir/memweir/store"
)

// A Fault is what happens to one request.
type Fault string

// The faults. Only with Busy can the sender tell whether its request was applied.
const (
	None        Fault = ""
	Busy        Fault = "busy"         // turned away with store.ErrPassing
	LoseRequest Fault = "lost request" // never applied
	LoseReply   Fault = "lost reply"   // applied
	Hold        Fault = "late request" // applied by Deliver
	Hang        Fault = "hang"         // never applied, and silent until its context ends
)

// Faults are those that answer at once.
var Faults = []Fault{Busy, LoseRequest, LoseReply, Hold}

var errNoReply = errors.New("the connection was lost")

// A Rule picks the fault for request n, counted from 1. It runs before the
// request does, so it may also block it or slip another write in ahead.
type Rule func(n int, statement store.Statement) Fault

// A Conn counts the statements that pass to a real connection, and applies faults to them.
type Conn struct {
	inner store.Conn

	mu               sync.Mutex // guards the fields below
	rule             Rule
	requests, writes int
	held             []store.Statement
}

// Wrap returns a Conn in front of inner, with no faults yet.
func Wrap(inner store.Conn) *Conn { return &Conn{inner: inner} }

// Follow applies rule, or no fault if it is nil, and starts the counts again.
func (c *Conn) Follow(rule Rule) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.rule, c.requests, c.writes = rule, 0, 0
}

// Fail applies fault to the nth request from now, and starts the counts again.
func (c *Conn) Fail(nth int, fault Fault) { c.Follow(only(nth, fault)) }

func only(nth int, fault Fault) Rule {
	return func(n int, _ store.Statement) Fault {
		if n == nth {
			return fault
		}
		return None
	}
}

// Counts returns the number of requests, and how many of them were writes.
func (c *Conn) Counts() (requests, writes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.requests, c.writes
}

// Deliver runs the held requests, and returns how many the database accepted.
func (c *Conn) Deliver(ctx context.Context) (accepted int) {
	c.mu.Lock()
	held := c.held
	c.held = nil
	c.mu.Unlock()
	for _, statement := range held {
		if _, err := c.inner.Run(ctx, statement); err == nil {
			accepted++
		}
	}
	return accepted
}

// Run implements store.Conn.
func (c *Conn) Run(ctx context.Context, statement store.Statement) ([][]string, error) {
	switch c.faultFor(statement) {
	case None:
		return c.inner.Run(ctx, statement)
	case Busy:
		return nil, fmt.Errorf("%w: too many requests", store.ErrPassing)
	case Hang:
		<-ctx.Done()
		return nil, ctx.Err()
	case LoseReply:
		_, _ = c.inner.Run(ctx, statement) // an error is a reply too
	case Hold:
		c.mu.Lock()
		defer c.mu.Unlock()
		c.held = append(c.held, statement)
	case LoseRequest:
	}
	return nil, errNoReply
}

// Exec runs SQL that may write, as someone with the database's credentials could.
func (c *Conn) Exec(ctx context.Context, sql string) ([][]string, error) {
	return c.Run(ctx, store.Statement{SQL: sql, Write: true})
}

func (c *Conn) faultFor(statement store.Statement) Fault {
	c.mu.Lock()
	c.requests++
	if statement.Write {
		c.writes++
	}
	n, rule := c.requests, c.rule
	c.mu.Unlock()
	if rule == nil {
		return None
	}
	return rule(n, statement)
}

// Create implements store.Creator, where the real connection does.
func (c *Conn) Create(ctx context.Context) error {
	if creator, ok := c.inner.(store.Creator); ok {
		return creator.Create(ctx)
	}
	return nil
}

// Close implements store.Conn.
func (c *Conn) Close() error { return c.inner.Close() }
