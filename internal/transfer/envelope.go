package transfer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// listNames are the fields in which other tools wrap their memories.
var listNames = []string{"memories", "results", "records"}

// An envelope is the JSON object around a list of memories. It may be of any size.
type envelope struct {
	text    func() io.Reader
	wanted  []string       // the fields that may have the memories
	fields  []string       // folded
	list    string         // the field with the memories
	others  map[string]int // the sizes of the other lists and objects
	lists   []string       // the folded names of the other lists
	scalars map[string]any // by folded name
	size    int            // of the list with the memories
}

// recognizeEnvelope returns nil for a text that does not start with an envelope.
func recognizeEnvelope(text func() io.Reader) (*format, error) {
	e := &envelope{text: text, wanted: listNames}
	err := e.walk(func(value) bool { e.size++; return true })
	if e.list == "" && !e.isGraph() && len(e.knowledge()) == 0 || slices.Contains(e.fields, "content") || slices.Contains(e.fields, "memory") {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	tool, others, knowledge := e.tool(), e.others, e.knowledge()
	return &format{tool.name, func(c *converter) error {
		if e.list == "" && !e.isGraph() && !c.extend() { // release 0.1.0 did not convert such a file
			_, err := io.Copy(c.out.buffer, text())
			return err
		}
		for name, size := range others {
			if knowledge[fields.Fold(name)] == nil && (!e.isGraph() || !slices.Contains(graphLists, fields.Fold(name))) {
				c.counts[fmt.Sprintf("Entries of %s, which are no memories and are left out", fields.Quote(name))] = size
			}
		}
		e.notePage(c)
		return tool.convert(c)
	}}, nil
}

// notePage warns of a file that is one page of a longer list, as mem0's API gives them.
func (e *envelope) notePage(c *converter) {
	isSet := func(field string) bool { return !slices.Contains([]any{nil, "", false}, e.scalars[field]) }
	if !isSet("next") && !isSet("previous") {
		return
	}
	read := strconv.Itoa(e.size)
	switch count := e.scalars["count"].(type) {
	case float64:
		read += " of " + strconv.FormatFloat(count, 'f', -1, 64)
	case string:
		read += " of " + memory.Clip(count, 20)
	}
	c.note("This file is one page of a longer list, with %s memories; import the other pages too.", read)
}

func (e *envelope) isAgentMemory() bool { return slices.Contains(e.fields, "exportedat") }

// knowledge returns the records of an agentmemory export's knowledgeLists, by their names.
func (e *envelope) knowledge() map[string]records {
	lists := map[string]records{}
	for _, name := range e.lists {
		if e.isAgentMemory() && isKnowledgeList(name) {
			lists[name] = e.recordsOf(name)
		}
	}
	return lists
}

// isGraph reports whether the object is the whole graph of the MCP server-memory.
func (e *envelope) isGraph() bool {
	return e.list == "" && slices.Contains(e.fields, "entities") && slices.Contains(graphLists, e.fields[0])
}

func (e *envelope) recordsOf(list string) records {
	return (&envelope{text: e.text, wanted: []string{list}}).records
}

func (e *envelope) tool() *format {
	if e.isGraph() {
		return wholeGraphFormat(e.recordsOf("entities"), e.recordsOf("relations"))
	}
	if e.isAgentMemory() {
		return agentMemoryFormat(e.records, e.knowledge())
	}
	if e.list != "memories" {
		return mem0Format(e.records)
	}
	if tool := toolOf(e.records, true); tool != nil {
		return tool
	}
	return memoraExportFormat(e.records)
}

func (e *envelope) records() iter.Seq2[value, error] {
	return func(yield func(value, error) bool) {
		if err := (&envelope{text: e.text, wanted: e.wanted}).walk(func(v value) bool { return yield(v, nil) }); err != nil && !errors.Is(err, errEnough) {
			yield(value{}, err)
		}
	}
}

var errEnough = errors.New("the visitor wants no more")

// walk notes the envelope's fields, and visits its memories.
func (e *envelope) walk(visit func(value) bool) error {
	r := newMultilineReader(e.text)
	if open, _ := r.decoder.Token(); open != json.Delim('{') {
		return nil
	}
	for e.others, e.scalars = map[string]int{}, map[string]any{}; r.decoder.More(); {
		if err := e.walkField(r, visit); err != nil {
			return err
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return r.failure(err)
	}
	if rest, _ := io.ReadAll(io.MultiReader(r.decoder.Buffered(), io.LimitReader(r.limit, sniffBytes))); !isPadding(rest) {
		return memory.Invalid("file", "more follows the JSON object that ends on line %d; import one export at a time", r.lineAt(r.decoder.InputOffset()))
	}
	return nil
}

func (e *envelope) walkField(r *multilineReader, visit func(value) bool) error {
	key, err := r.decoder.Token()
	if err != nil {
		return r.failure(err)
	}
	name, _ := key.(string)
	e.fields = append(e.fields, fields.Fold(name))
	open, err := r.decoder.Token()
	if err != nil {
		return r.failure(err)
	}
	if _, nested := open.(json.Delim); !nested {
		e.scalars[fields.Fold(name)] = open
		return nil
	}
	if open == json.Delim('[') && e.list == "" && slices.Contains(e.wanted, fields.Fold(name)) {
		e.list = fields.Fold(name)
		return r.elements(false, visit)
	}
	if open == json.Delim('[') {
		e.lists = append(e.lists, fields.Fold(name))
	}
	return r.elements(open == json.Delim('{'), func(value) bool { e.others[name]++; return true })
}

// elements visits the values of the list or object that has just opened, and closes it.
func (r *multilineReader) elements(keyed bool, visit func(value) bool) (err error) {
	for r.limit.N = maxRecordBytes; r.decoder.More(); r.limit.N = maxRecordBytes {
		var raw json.RawMessage
		if keyed {
			_, err = r.decoder.Token()
		}
		if err == nil {
			err = r.decoder.Decode(&raw)
		}
		if err != nil {
			return r.failure(err)
		}
		if !visit(value{line: r.lineAt(r.decoder.InputOffset() - int64(len(raw))), raw: raw}) {
			return errEnough
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return r.failure(err)
	}
	return nil
}

// each visits the records as objects. It labels them, since a whole list may be on one line.
func (all records) each(visit func(place, *fields.Object)) error {
	number := 0
	for v, err := range all() {
		if err != nil {
			return err
		}
		number++
		at := place{Line: v.line}
		if number != v.line {
			at.Label = fmt.Sprintf("record %d", number)
		}
		visit(at, v.object())
	}
	return nil
}
