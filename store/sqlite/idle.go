package sqlite

import (
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// idleTime is how long a database stays open without a statement.
	idleTime = 30 * time.Second
	// maxIdle bounds the databases that the process keeps open between statements. Each takes about 8 descriptors.
	maxIdle = 32
)

// recent holds the Conns that last ran a statement. Only a size below 1 is an error.
var recent, _ = lru.NewWithEvict(maxIdle, func(c *Conn, _ struct{}) { c.closeIdle() })

// release ends a statement's use of the open database.
func (c *Conn) release() {
	c.mu.Lock()
	c.users--
	if c.idle == nil {
		c.idle = time.AfterFunc(idleTime, c.closeIdle)
	}
	c.idle.Reset(idleTime)
	c.mu.Unlock()
	recent.Add(c, struct{}{})
}

// closeIdle closes the database, which the next statement opens again. One with a fault stays, to go on reporting it.
func (c *Conn) closeIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed || c.file == nil || c.users > 0 || c.file.checkInPlace() != nil {
		return
	}
	_ = c.file.close() // every commit is already synced
	c.earlier, c.file = c.file.watch, nil
}
