package transfer

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

type csvReader struct {
	csvHeader
	dateOrder string
}

func (r csvReader) convert(c *converter, text func() io.Reader) error {
	if err := r.checkQuotes(text()); err != nil {
		return err
	}
	for rows := newCSVReader(text(), r.delimiter); ; {
		row, err := nextRow(rows)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("read the copy of the file: %w", err)
		case row.line < r.line:
			c.count("Rows above the header, which are left out")
		case row.line == r.line:
			r.names = row.cells // now in UTF-8
		case slices.Equal(row.cells, r.names):
			c.count("Repeats of the header, which are left out")
		default:
			c.add(r.memory(c.draft(place{Line: row.line}), row.cells))
		}
	}
}

// checkQuotes refuses a quote that would swallow the rows after it. One inside a cell, as in 5" disk, does no harm.
func (r csvReader) checkQuotes(text io.Reader) error {
	limit := &io.LimitedReader{R: text}
	rows := newCSVReader(limit, r.delimiter)
	for rows.LazyQuotes = false; ; {
		limit.N = maxRecordBytes
		_, err := rows.Read()
		switch broken, malformed := errors.AsType[*csv.ParseError](err); {
		case errors.Is(err, csv.ErrQuote):
			return memory.Invalid("file", `line %d: a quoted cell is not closed, or has text after its closing quote; write a quote inside it as ""`, broken.StartLine)
		case limit.N <= 0:
			return memory.Invalid("file", "%v", errTooLong)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil && !malformed:
			return fmt.Errorf("read the copy of the file: %w", err)
		}
	}
}

func (r csvReader) memory(d *draft, cells []string) *draft {
	if len(cells) > len(r.names) && filled(cells[len(r.names):]) > 0 {
		d.check(fmt.Errorf("the row has %d cells and the header %d; put quotes around a cell that has %q in it", len(cells), len(r.names), r.delimiter))
		return d
	}
	take := func(meaning string) (cell string) {
		if i, found := r.columns[meaning]; found && i < len(cells) {
			cell, cells[i] = cells[i], ""
		}
		return cell
	}
	d.setMetadata(take("metadata"))
	d.Content, d.Project, d.Tags = take("content"), take("project"), splitTags(take("tags"))
	if date := take("created_at"); date != "" {
		var err error
		d.CreatedAt, err = fields.ParseSheetTime(date, r.dateOrder)
		d.check(err)
	}
	if id := take("id"); id != "" {
		d.keepForeign("id", id)
	}
	for i, cell := range cells {
		if cell != "" {
			d.keep(cmp.Or(columnKey(r.names[i]), fmt.Sprintf("column_%d", i+1)), cell)
		}
	}
	return d
}

// splitTags takes a JSON or Python list, or words between commas, semicolons or bars.
func splitTags(cell string) (tags []string) {
	var list []string
	if json.Unmarshal([]byte(cell), &list) == nil {
		return list
	}
	around := " "
	if strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, "]") {
		around = ` []'"`
	}
	for tag := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		if tag = strings.Trim(tag, around); tag != "" {
			tags = append(tags, tag)
		}
	}
	return tags
}
