package storetest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

type remote struct {
	*testing.T
	conn  store.Conn
	proxy *storetest.Proxy
}

// eachRemote runs test on a database with an empty table t.
func eachRemote(t *testing.T, backEnds string, test func(remote)) {
	for backEnd := range strings.FieldsSeq(backEnds) {
		t.Run(backEnd, func(t *testing.T) {
			location := storetest.Database(t, backEnd)
			_, conn := storetest.Open(t, location)
			r := remote{t, conn, storetest.ProxyOf(t, location)}
			r.must(`CREATE TABLE t (v TEXT UNIQUE)`)
			r.proxy.Follow(nil)
			test(r)
		})
	}
}

const allRemotes = "d1 gateway libsql"

func (r remote) try(sql string, args ...string) error {
	_, err := r.conn.Run(r.Context(), store.Statement{SQL: sql, Args: args})
	return err
}

func (r remote) must(sql string, args ...string) string {
	r.Helper()
	rows, err := r.conn.Run(r.Context(), store.Statement{SQL: sql, Args: args})
	expect(r.T, err, nil)
	return fmt.Sprint(rows)
}

func TestAFailedWriteIsSentOnceAndClassedTruthfully(t *testing.T) {
	applied := map[storetest.Fault]string{storetest.LoseReply: "[[1]]", storetest.Hold: "[[1]]",
		storetest.Busy: "[[0]]", storetest.LoseRequest: "[[0]]", storetest.Hang: "[[0]]"}
	eachRemote(t, allRemotes, func(r remote) {
		for fault, want := range applied {
			r.must(`DELETE FROM t`) // and leaves a connection idle, on which net/http would try again
			ctx, cancel := context.WithCancel(r.Context())
			r.proxy.Follow(func(int, store.Statement) storetest.Fault {
				if fault == storetest.Hang {
					time.AfterFunc(20*time.Millisecond, cancel)
				}
				return fault
			})
			_, err := r.conn.Run(ctx, store.Statement{SQL: `INSERT INTO t VALUES (NULL)`, Write: true})
			cancel()
			if err == nil || errors.Is(err, store.ErrRefused) || errors.Is(err, store.ErrPassing) != (fault == storetest.Busy) {
				r.Errorf("%s: error %v", fault, err)
			}
			equal(r.T, r.proxy.Counts().Writes, 1)
			r.proxy.Follow(nil)
			r.proxy.Deliver()
			equal(r.T, r.must(`SELECT count(*) AS n FROM t`), want)
		}
	})
}

func TestSQLErrorsAreRefusals(t *testing.T) {
	eachRemote(t, allRemotes, func(r remote) {
		for _, sql := range []string{`SELEC 1`, `SELECT absent FROM t`, `INSERT INTO t VALUES ('a'), ('a')`, `SELECT json('{') AS j`} {
			expect(r.T, r.try(sql), store.ErrRefused)
		}
	})
}

func TestValuesComeBackExactlyOverOneConnection(t *testing.T) {
	const text = "<é\x00\"\\\n\u2028😀\"decltype\":\"baton\":\"x\"\"meta\":"
	eachRemote(t, allRemotes, func(r remote) {
		for range 20 {
			equal(r.T, r.must(`SELECT ?1 AS a, 9007199254740991 AS b, NULL AS c, ?2 AS d`, text, ""), "[["+text+" 9007199254740991  ]]")
		}
		equal(r.T, r.proxy.Counts().Requests, 20)
		equal(r.T, r.proxy.Counts().Connections, 0)
	})
}

func TestRetryAfterHoldsTheNextRequestBack(t *testing.T) {
	eachRemote(t, allRemotes, func(r remote) {
		r.proxy.RetryAfter(300)
		r.proxy.Fail(1, storetest.Busy)
		ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
		defer cancel()
		for range 2 {
			_, err := r.conn.Run(ctx, store.Statement{SQL: `SELECT 1 AS one`})
			expect(r.T, err, store.ErrPassing)
		}
		expect(r.T, ctx.Err(), nil)
		equal(r.T, r.proxy.Counts().Requests, 1)
	})
}

func TestProxyAppliesD1sLimitsAndCountsRows(t *testing.T) {
	eachRemote(t, "d1 gateway", func(r remote) {
		for _, sql := range []string{
			`BEGIN`, `SELECT 1` + strings.Repeat(` UNION SELECT 1`, 5), `SELECT 1` + strings.Repeat(" ", 100_000),
			"CREATE TRIGGER g AFTER INSERT ON t BEGIN\nSELECT 1; END", "CREATE TRIGGER g AFTER INSERT ON t begin SELECT 1; end",
		} {
			expect(r.T, r.try(sql), store.ErrRefused)
		}
		expect(r.T, r.try(`SELECT ?101 AS v`, make([]string, 101)...), store.ErrRefused)
		expect(r.T, r.try(`SELECT 9007199254740993 AS rounded`), store.ErrRefused)
		r.must(`INSERT INTO t VALUES ('a'), ('b'), ('c')`)
		equal(r.T, r.proxy.Counts().RowsWritten, 6) // with the index
		r.proxy.Follow(nil)
		r.must(`SELECT v FROM t`)
		equal(r.T, r.proxy.Counts(), storetest.Traffic{Requests: 1, RowsRead: 3})
	})
}

func TestProxyAppliesLibSQLsLimitAndDelays(t *testing.T) {
	eachRemote(t, "libsql", func(r remote) {
		expect(r.T, r.try(`SELECT hex(zeroblob(5000001)) AS large`), store.ErrRefused)
		r.proxy.Delay(100 * time.Millisecond)
		began := time.Now()
		r.must(`SELECT 1`)
		equal(r.T, time.Since(began) >= 100*time.Millisecond, true)
	})
}
