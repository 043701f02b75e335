package transfer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// pageRows keeps a reply of the largest memories within some tens of megabytes.
const pageRows = 200

// A Query runs one statement that only reads, and returns its rows as text, with "" for NULL.
type Query func(ctx context.Context, sql string) ([][]string, error)

// OpenDatabase reads a memora database, in pages.
func OpenDatabase(ctx context.Context, query Query) (*File, error) {
	db := &database{run: func(sql string) ([][]string, error) {
		rows, err := query(ctx, sql)
		if err != nil {
			return nil, fmt.Errorf("read the database to import: %w", err)
		}
		return rows, nil
	}}
	if err := db.listTables(); err != nil {
		return nil, err
	}
	if slices.Contains(db.tables, "memweir_head") && !slices.Contains(db.tables, "memories") {
		return nil, memory.Invalid("file", "it is a memweir store; write it out with `memweir export`, and import that")
	}
	return format{"memora-database", func(c *converter) error { return convertMemoraDatabase(c, db) }}.open()
}

// A database is another tool's, so any table or column may be missing.
type database struct {
	run    func(sql string) ([][]string, error)
	tables []string
}

// A row has its cells by column. A missing column reads as NULL.
type row map[string]string

// listTables leaves out views and virtual tables, whose reading could run for ever.
func (db *database) listTables() error {
	rows, err := db.run(`SELECT lower(name) AS name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 ORDER BY 1`)
	for _, cells := range rows {
		db.tables = append(db.tables, cells[0])
	}
	return err
}

func (db *database) columns(table string) (names []string, _ error) {
	if !slices.Contains(db.tables, table) {
		return nil, nil
	}
	rows, err := db.run("PRAGMA table_info(" + table + ")")
	for _, cells := range rows {
		names = append(names, strings.ToLower(cells[1]))
	}
	return names, err
}

// scan visits a table's rows in order, with the wanted columns or else all. The table's name is one of ours.
func (db *database) scan(table string, visit func(row), wanted ...string) error {
	columns, err := db.columns(table)
	columns = slices.DeleteFunc(columns, func(name string) bool { return wanted != nil && !slices.Contains(wanted, name) })
	if err != nil || len(columns) == 0 {
		return err
	}
	selection := "SELECT CAST(rowid AS TEXT) AS position"
	for i, name := range columns {
		selection += fmt.Sprintf(`, CAST("%s" AS TEXT) AS cell%d`, strings.ReplaceAll(name, `"`, `""`), i)
	}
	for after := ""; ; {
		page, err := db.run(fmt.Sprintf("%s FROM %s %s ORDER BY rowid LIMIT %d", selection, table, after, pageRows))
		for _, cells := range page {
			visit(newRow(columns, cells[1:]))
		}
		if err != nil || len(page) < pageRows {
			return err
		}
		last, err := strconv.ParseInt(page[len(page)-1][0], 10, 64)
		if err != nil {
			return memory.Invalid("file", "the rows of its table %s are not numbered", table)
		}
		after = fmt.Sprintf("WHERE rowid > %d", last)
	}
}

func newRow(columns, cells []string) row {
	r := make(row, len(columns))
	for i, cell := range cells[:min(len(cells), len(columns))] {
		r[columns[i]] = cell
	}
	return r
}

func (r row) take(column string) string {
	defer delete(r, column)
	return r[column]
}

// rowID is 0 for a text that is no id.
func rowID(text string) int64 {
	id, err := strconv.ParseInt(strings.TrimSuffix(strings.Trim(text, `" `), ".0"), 10, 64)
	if err != nil || id < 1 || id > memory.MaxID {
		return 0
	}
	return id
}
