package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
	"github.com/memweir/memweir/internal/transfer"
)

// maxRefileBytes holds some 400,000 rows.
const maxRefileBytes = 256 << 20

// A refileFile is what a preview writes, for a person to edit.
type refileFile struct {
	Help    string          `json:"help"`
	Summary refileSummary   `json:"summary"`
	Rows    []api.RefileRow `json:"rows"`
}

type refileSummary struct {
	Examined   int `json:"examined"`
	Proposed   int `json:"proposed"`
	NeedsHuman int `json:"needs_human"`
}

func newRefileFile(preview api.RefilePreview) refileFile {
	file := refileFile{
		Help:    "Approve a row to move its memory to proposal.project, which you may change. Then run memweir refile --apply on this file.",
		Summary: refileSummary{Examined: preview.Examined}, Rows: api.OrEmpty(preview.Rows),
	}
	for _, row := range file.Rows {
		if row.Status == api.RefileProposed {
			file.Summary.Proposed++
		} else {
			file.Summary.NeedsHuman++
		}
	}
	return file
}

func (f refileFile) write(w io.Writer) error { return writeIndented(w, f) }

// checkReplaceable refuses to overwrite anything but an empty file, or a preview in which nobody has approved a row.
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil // Writing it reports what is in the way.
	}
	const advice = "name another file, or overwrite it with --force"
	file, err := readApprovals(context.Background(), path, nil)
	if err != nil {
		return usageError{fmt.Errorf("%s exists, and does not read as a preview; %s", path, advice)}
	}
	if approved := len(file.moves) + len(file.undecided); approved > 0 {
		return usageError{fmt.Errorf("%s has %s; %s", path, counted(approved, "approved row"), advice)}
	}
	return nil
}

// approvals are what an edited preview asks for.
type approvals struct {
	rows  int
	moves []api.RefileMove
	// undecided are the memories whose rows are approved without a project.
	undecided []int64
}

// readApprovals takes "-" for stdin.
func readApprovals(ctx context.Context, path string, stdin io.Reader) (approvals, error) {
	data, err := readInput(ctx, path, stdin, maxRefileBytes)
	if err != nil {
		return approvals{}, err
	}
	file, err := parseApprovals([]byte(data))
	if err != nil {
		return approvals{}, usageError{fmt.Errorf("%s: %w; nothing was changed", path, err)}
	}
	return file, nil
}

// parseApprovals takes comments, trailing commas and fields of the reviewer's own. One bad row refuses the whole file.
func parseApprovals(data []byte) (file approvals, _ error) {
	text := []byte(strings.ToValidUTF8(transfer.PlainText(data), "\uFFFD") + "\n") // What is read of a row is ASCII.
	rows, err := rowsOf(text)
	if err != nil {
		return file, err
	}
	file.rows = len(rows)
	rowOf := map[int64]int{}
	for i, row := range rows {
		row.BeforeExtra, row.AfterExtra = nil, nil
		o := fields.Parse(row.Pack())
		if _, isObject := row.Value.(*hujson.Object); !isObject {
			return file, fmt.Errorf("%s: it must be an object", placeOfRow(text, i, row, 0))
		}
		move, approved, decided := readRow(o)
		if earlier, twice := rowOf[move.ID]; approved && twice {
			o.Fail("id", "row %d approves the same memory", earlier+1)
		}
		switch {
		case o.Err() != nil:
			return file, fmt.Errorf("%s: %w", placeOfRow(text, i, row, move.ID), o.Err())
		case approved && decided:
			file.moves, rowOf[move.ID] = append(file.moves, move), i
		case approved:
			file.undecided, rowOf[move.ID] = append(file.undecided, move.ID), i
		}
	}
	return file, nil
}

// rowsOf returns the entries of the list "rows" as plain JSON, each with its place in the text.
func rowsOf(text []byte) ([]hujson.Value, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it is empty")
	}
	if tooDeep(text) {
		return nil, errors.New("it is nested too deeply to be a preview")
	}
	top, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top.Standardize()
	var lists []*hujson.Array
	if object, isObject := top.Value.(*hujson.Object); isObject {
		for _, member := range object.Members {
			if list, isList := member.Value.Value.(*hujson.Array); isList && fields.Fold(member.Name.Value.(hujson.Literal).String()) == "rows" {
				lists = append(lists, list)
			}
		}
	}
	if len(lists) != 1 {
		return nil, errors.New(`it must be an object with one list "rows", as refile --preview writes it`)
	}
	return lists[0].Elements, nil
}

func placeOfRow(text []byte, i int, row hujson.Value, id int64) string {
	place := fmt.Sprintf("row %d, at line %d", i+1, 1+bytes.Count(text[:row.StartOffset], []byte("\n")))
	if id != 0 {
		place += fmt.Sprintf(", of memory %d", id)
	}
	return place
}

// readRow reads no more of a row that is not approved than it takes to see that.
func readRow(o *fields.Object) (move api.RefileMove, approved, decided bool) {
	o.Require("id", "approved")
	move.ID = o.Integer("id", 1, memory.MaxID)
	if fields.Choice(o, "approved", "", "true", "false") != "true" {
		return move, false, false
	}
	if o.Require("stored"); o.Err() != nil {
		return move, true, false
	}
	readPart(o, "stored", func(stored *fields.Object) {
		move.From, move.ContentSHA256, move.MetadataSHA256 = readProjectName(stored), readDigest(stored, "content_sha256"), readDigest(stored, "metadata_sha256")
	})
	if o.Has("proposal") {
		readPart(o, "proposal", func(proposal *fields.Object) {
			decided = proposal.Has("project")
			move.To = readProjectName(proposal)
		})
	}
	return move, true, decided
}

// readPart reads an object inside a row, and passes over the fields that it does not take.
func readPart(row *fields.Object, field string, read func(*fields.Object)) {
	fields.Nested(row, field, row.Take(field), func(part *fields.Object) api.None {
		read(part)
		part.EachLeft(func(name string, _ json.RawMessage) { part.Take(name) })
		return api.None{}
	})
}

func readProjectName(o *fields.Object) string {
	project := strings.TrimSpace(o.Text("project"))
	if project != "" && !memory.ValidName(project) {
		o.Fail("project", "must be 1 to 64 of a-z, 0-9, _ and -, not %s", fields.Quote(project))
	}
	return project
}

var digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

func readDigest(o *fields.Object, field string) string {
	digest := strings.ToLower(o.Spelling(field))
	if !digestPattern.MatchString(digest) {
		o.Fail(field, "must be the 64 hexadecimal digits that the preview wrote")
	}
	return digest
}
