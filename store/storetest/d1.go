package storetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/store"
)

// An engine's databases are fixed when it starts, so tests borrow them and hand them back empty.
const databasesPerEngine = 16

type d1Database struct{ rest, gateway string }

var d1Pool struct {
	sync.Mutex
	free []d1Database
}

func borrowD1(t testing.TB) d1Database {
	t.Helper()
	d1Pool.Lock()
	defer d1Pool.Unlock()
	if len(d1Pool.free) == 0 {
		e, err := startEngine(2*databasesPerEngine, []string{fmt.Sprint("DATABASES=", databasesPerEngine), "GATEWAY_SECRET=" + Token}, "d1")
		if err != nil {
			t.Fatal(err)
		}
		for urls := range slices.Chunk(e.urls, 2) {
			d1Pool.free = append(d1Pool.free, d1Database{urls[0], urls[1]})
		}
	}
	last := len(d1Pool.free) - 1
	database := d1Pool.free[last]
	d1Pool.free = d1Pool.free[:last]
	t.Cleanup(func() { database.handBack(t) })
	return database
}

// GatewayWithSecret starts a gateway of its own, with no Proxy in front, and returns its http URL.
func GatewayWithSecret(t testing.TB, secret string) string {
	t.Helper()
	e, err := startEngine(2, []string{"DATABASES=1", "GATEWAY_SECRET=" + secret}, "d1")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { e.stop() })
	return e.urls[1]
}

func (d d1Database) handBack(t testing.TB) {
	drops, err := d.query(`SELECT 'DROP ' || type || ' "' || name || '";' AS statement FROM sqlite_master
		WHERE type IN ('table', 'view') AND name NOT GLOB '_cf_*' AND name NOT GLOB 'sqlite_*'`)
	if err == nil && len(drops) > 0 {
		_, err = d.query(strings.Join(slices.Concat(drops...), " "))
	}
	if err != nil {
		t.Errorf("empty the D1 database: %v", err)
		return
	}
	d1Pool.Lock()
	defer d1Pool.Unlock()
	d1Pool.free = append(d1Pool.free, d)
}

func (d d1Database) query(sql string) ([][]string, error) {
	answer, err := post(d.rest+"/raw")("", marshal(map[string]string{"sql": sql}))
	if err != nil {
		return nil, err
	}
	var decoded struct {
		Result []struct{ Results struct{ Rows [][]string } }
	}
	if json.Unmarshal(answer.body, &decoded) != nil || len(decoded.Result) == 0 {
		return nil, fmt.Errorf("HTTP %d: %s", answer.status, answer.body)
	}
	return decoded.Result[0].Results.Rows, nil
}

var d1Protocol = protocol{
	scheme: "d1+http",
	parse: func(body []byte) (store.Statement, error) {
		var query struct {
			SQL    string
			Params []string
		}
		err := json.Unmarshal(body, &query)
		return store.Statement{SQL: query.SQL, Args: query.Params}, err
	},
	serve: func(statement store.Statement, send func() (reply, error)) (reply, error) {
		if broken := brokenD1Limit(statement); broken != "" {
			failure := map[string]any{"code": 7500, "message": broken}
			return reply{http.StatusBadRequest, marshal(map[string]any{"success": false, "errors": []any{failure}})}, nil
		}
		return send()
	},
}

var (
	sqlString    = regexp.MustCompile(`'[^']*'`)
	compound     = regexp.MustCompile(`(?i)\b(UNION|INTERSECT|EXCEPT)\b`)
	transaction  = regexp.MustCompile(`(?i)^\s*(BEGIN|COMMIT|ROLLBACK|SAVEPOINT|RELEASE)\b`)
	trigger      = regexp.MustCompile(`(?i)^\s*CREATE\s+TRIGGER\b`)
	plainTrigger = regexp.MustCompile(`^[^\r\n]* BEGIN [^\r\n]* END;?$`)
	splitterTrap = regexp.MustCompile(`(?i)--|/\*|\bCASE\b`)
)

// brokenD1Limit returns the message with which the live service would refuse a statement, or "".
func brokenD1Limit(statement store.Statement) string {
	size, sql := 0, sqlString.ReplaceAllString(statement.SQL, "''")
	for _, arg := range statement.Args {
		size += len(arg)
	}
	switch {
	case len(statement.Args) > 100:
		return "too many SQL variables: SQLITE_ERROR"
	case len(statement.SQL) > 100_000:
		return "statement too long: SQLITE_TOOBIG"
	case size > 2_000_000:
		return "string or blob too big: SQLITE_TOOBIG"
	case transaction.MatchString(sql):
		return "transactions are not authorized: SQLITE_AUTH"
	case trigger.MatchString(sql) && (!plainTrigger.MatchString(sql) || splitterTrap.MatchString(sql)):
		return "incomplete input: SQLITE_ERROR"
	}
	for part := range strings.SplitSeq(sql, ";") {
		if len(compound.FindAllString(part, -1)) >= 5 {
			return "too many terms in compound SELECT: SQLITE_ERROR"
		}
	}
	return ""
}

func marshal(value any) []byte {
	encoded, _ := json.Marshal(value) // maps of strings and numbers always encode
	return encoded
}
