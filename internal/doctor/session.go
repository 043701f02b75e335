package doctor

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/sqlite"
)

func (r *Report) checkSession(ctx context.Context, db sessionDB) {
	conn := sqlite.Inspect(db.path)
	defer conn.Close()
	rows, err := conn.Run(ctx, store.Statement{SQL: `SELECT name FROM sqlite_master WHERE type IN ('table', 'view')`})
	var problems []string
	if err == nil && db.integrity {
		problems, err = conn.Integrity(ctx)
	}
	switch c := r.check("session_db", ""); {
	case err != nil:
		c.fail(fileFix, "%v", err)
		return
	case len(problems) > 0:
		c.fail("restore it, or try sqlite3's .recover", "%s is damaged: %s", db.path, firstFew(problems))
		return
	case db.integrity:
		c.ok("SQLite finds no damage in %s", db.path)
	default:
		c.ok("%s opens", db.path)
	}
	r.checkTables(db.tables, slices.Concat(rows...))
	if db.table != "" {
		r.checkFreshness(ctx, conn, db)
	}
}

func (r *Report) checkTables(required, present []string) {
	for _, table := range required {
		if c := r.check("session_table", table); slices.ContainsFunc(present, func(name string) bool { return strings.EqualFold(name, table) }) {
			c.ok("exists")
		} else {
			c.fail("restore the database, or correct tables_required", "is missing")
		}
	}
}

func (r *Report) checkFreshness(ctx context.Context, conn store.Conn, db sessionDB) {
	const writerFix = "see that the agent still records its sessions, or raise max_stale_hours"
	// Qualified, since SQLite takes an unknown name in double quotes for a string.
	query := fmt.Sprintf(`SELECT CAST(t.%[1]s AS TEXT) FROM %[2]s AS t WHERE t.%[1]s IS NOT NULL`, identifier(db.column), identifier(db.table))
	rows, err := conn.Run(ctx, store.Statement{SQL: query})
	newest, unread := newestOf(slices.Concat(rows...))
	switch c := r.check("session_freshness", db.table); {
	case err != nil:
		c.fail("correct the table and column of freshness", "%v", err)
	case len(rows) == 0:
		c.fail(writerFix, "no row has a time in %s", db.column)
	case unread == len(rows):
		c.fail("name a column of epoch or ISO 8601 times", "%s holds no time that can be read", db.column)
	case r.inFuture(newest):
		c.warn("check the writer's clock; a time without a zone is read as UTC", "the newest row is dated in the future: %s", newest.UTC().Format(time.RFC3339))
	case r.now.Sub(newest).Hours() <= db.maxStaleHours:
		c.ok("the newest row was written %s", r.ago(newest))
	case unread > 0:
		c.fail(writerFix, "the newest row was written %s, leaving aside %d whose time is neither epoch nor ISO 8601", r.ago(newest), unread)
	default:
		c.fail(writerFix, "the newest row was written %s, and max_stale_hours is %g", r.ago(newest), db.maxStaleHours)
	}
}

func identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// newestOf compares instants, which SQL's max would not do across zones and units.
func newestOf(values []string) (newest time.Time, unread int) {
	for _, value := range values {
		if at, ok := parseInstant(value); !ok {
			unread++
		} else if at.After(newest) {
			newest = at
		}
	}
	return newest, unread
}

var (
	isoSpellings = strings.NewReplacer(" UTC", "", " +", "+", " -", "-", " ", "T")
	isoLayouts   = []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07",
		"2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly, "20060102T150405Z0700", "20060102T150405",
	}
)

// parseInstant tells an epoch's seconds, milliseconds, microseconds and nanoseconds apart by their size.
func parseInstant(text string) (time.Time, bool) {
	const earliest, latest = 1e8, 1e11 // in seconds, the years 1973 and 5138
	text = strings.ToUpper(strings.TrimSpace(text))
	if epoch, err := strconv.ParseFloat(text, 64); err == nil {
		for i := 0; i < 3 && epoch >= latest; i++ {
			epoch /= 1000
		}
		return time.Unix(int64(epoch), 0), epoch >= earliest && epoch < latest
	}
	text = isoSpellings.Replace(text)
	for _, layout := range isoLayouts {
		if at, err := time.Parse(layout, text); err == nil {
			return at, true
		}
	}
	return time.Time{}, false
}
