package transfer

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/memory/fields"
)

const (
	// headerRows is how many rows are searched for the header.
	headerRows = 20
	// oneColumn is a delimiter that no text has.
	oneColumn = '\x1f'
)

var delimiters = []rune{',', ';', '\t'}

// synonyms are the folded names of the columns that mean something, the preferred one first.
var synonyms = map[string][]string{
	"content":    {"content", "memory", "text", "fact", "note", "body", "observation", "memories", "facts", "notes", "description"},
	"tags":       {"tags", "tag", "labels", "label", "categories", "category", "keywords"},
	"created_at": {"createdat", "created", "createdon", "createddate", "createdtime", "datecreated", "creationdate", "timestamp", "datetime", "date"},
	"project":    {"project", "projectname"},
	"metadata":   {"metadata", "meta"},
	"id":         {"id"},
}

type csvHeader struct {
	delimiter rune
	line      int
	names     []string
	columns   map[string]int // by meaning
}

type csvRow struct {
	line  int
	cells []string
}

func newCSVReader(text io.Reader, delimiter rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = delimiter, -1, true, delimiter != '\t'
	return r
}

// nextRow returns the next row that is not blank, trimmed.
func nextRow(r *csv.Reader) (csvRow, error) {
	for {
		cells, err := r.Read()
		if err != nil {
			return csvRow{}, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(padding, r) })
		}
		if line, _ := r.FieldPos(0); filled(cells) > 0 {
			return csvRow{line, cells}, nil
		}
	}
}

func filled(cells []string) int {
	return len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
}

func sampleRows(lines []string, delimiter rune) (rows []csvRow) {
	r := newCSVReader(strings.NewReader(strings.Join(lines, "\n")), delimiter)
	for range 3 * headerRows {
		if row, err := nextRow(r); err == nil {
			rows = append(rows, row)
		} else if errors.Is(err, io.EOF) {
			break
		}
	}
	return rows
}

// findCSVHeader returns nil unless an early row names a column of content.
func findCSVHeader(lines []string) (best *csvHeader) {
	marked := slices.ContainsFunc(lines, isMarkdownMark)
	for _, delimiter := range slices.Concat(delimiters, []rune{oneColumn}) {
		rows := sampleRows(lines, delimiter)
		for i, row := range rows[:min(len(rows), headerRows)] {
			h := newCSVHeader(row, delimiter)
			if h == nil || isInTable(row, rows[:i]) || slices.ContainsFunc(lines[:row.line-1], startsOtherFormat) || marked && !headsTable(rows[i:]) {
				continue
			}
			if best == nil || h.weight() > best.weight() {
				best = h
			}
		}
	}
	if best != nil && len(best.names) == 1 {
		best.delimiter = oneColumn
	}
	return best
}

// isInTable reports whether a row above this one is as wide and as full, and so is no title.
// The first column does not count, since a header may leave it unnamed.
func isInTable(row csvRow, above []csvRow) bool {
	return slices.ContainsFunc(above, func(other csvRow) bool {
		return filled(other.cells) > 1 && filled(other.cells[1:]) >= filled(row.cells[1:])
	})
}

func startsOtherFormat(line string) bool {
	return bullet().MatchString(line) || fenceMark().MatchString(line) || jsonLine().MatchString(line)
}

// headsTable reports whether the first row has several columns, and most of the others have as many.
func headsTable(rows []csvRow) bool {
	alike := 0
	for _, row := range rows[1:] {
		if len(row.cells) == len(rows[0].cells) {
			alike++
		}
	}
	return len(rows[0].cells) > 1 && 2*alike >= len(rows)
}

// looksLikeNames tells a header from a sentence with commas.
func looksLikeNames(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		return len(strings.Fields(cell)) > 8 || strings.HasSuffix(cell, ".") && len(cell) > len("Approx.") || isMarkdownMark(cell) && cell != "#"
	})
}

func newCSVHeader(row csvRow, delimiter rune) *csvHeader {
	h := &csvHeader{delimiter: delimiter, line: row.line, names: row.cells, columns: map[string]int{}}
	for meaning, names := range synonyms {
		for _, name := range slices.Backward(names) {
			if i := slices.IndexFunc(row.cells, func(cell string) bool { return fields.Fold(columnKey(cell)) == name }); i >= 0 {
				h.columns[meaning] = i
			}
		}
	}
	if _, found := h.columns["content"]; !found || len(h.columns) == 1 && !looksLikeNames(row.cells) || isMarkdownMark(row.cells[0]) && row.cells[0] != "#" {
		return nil
	}
	return h
}

// weight ranks a header above a title such as "Notes", and its true delimiter above the others.
func (h *csvHeader) weight() int { return len(h.columns) + min(filled(h.names), 2) }

// columnKey spells a column's name as a key of metadata.
func columnKey(name string) string { return strings.Join(strings.Fields(strings.ToLower(name)), "_") }
