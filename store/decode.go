package store

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// recordColumns is what decoder.add takes, from memweir_records r.
const recordColumns = `r.kind AS kind, r.id AS id, r.part AS part, r.common AS common, r.body AS body`

var errMalformedRow = errors.New("the database returned a malformed row")

// decoder turns rows back into values.
type decoder struct {
	memory.Records
	commons map[string]*memoryCommon // the memories of one call share their labels in RAM too
}

func (d *decoder) add(row []string) error {
	if len(row) != 5 {
		return errMalformedRow
	}
	id, err := strconv.ParseInt(row[1], 10, 64)
	if err == nil {
		err = d.addRecord(record{kind: row[0], id: id, part: row[2], common: row[3], body: row[4]})
	}
	if err != nil {
		return fmt.Errorf("%w: %s record %s is unreadable: %w", ErrDamaged, row[0], row[1], err)
	}
	return nil
}

func (d *decoder) addAll(rows [][]string) error {
	for _, row := range rows {
		if err := d.add(row); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) addRecord(r record) error {
	switch r.kind {
	case kindMemory:
		return d.addMemory(r)
	case kindState:
		d.States = append(d.States, memory.StateChange{ID: r.id})
		return decodeJSON(&d.States[len(d.States)-1].Retirements, r.body)
	case kindVector:
		embedding, err := decodeEmbedding(r.body)
		d.Vectors = append(d.Vectors, memory.Vector{ID: r.id, Model: r.part, Embedding: embedding})
		return err
	case kindLink:
		return appendDecoded(&d.Links, r.body)
	case kindDecision:
		return appendDecoded(&d.Decisions, r.body, r.common)
	case kindEdit:
		return appendDecoded(&d.Edits, r.body)
	case kindFiling:
		return appendDecoded(&d.Filings, r.body)
	case kindModule:
		return appendDecoded(&d.Modules, r.body)
	case kindChunk:
		return appendDecoded(&d.Chunks, r.body)
	case kindBookmark:
		return nil
	}
	return errors.New("unknown kind")
}

func (d *decoder) addMemory(r record) error {
	common := d.commons[r.common]
	if common == nil {
		common = new(memoryCommon)
		if err := decodeJSON(common, r.common); err != nil {
			return err
		}
		if d.commons == nil {
			d.commons = map[string]*memoryCommon{}
		}
		d.commons[r.common] = common
	}
	var body memoryBody
	err := decodeJSON(&body, r.body)
	d.Memories = append(d.Memories, &memory.Memory{
		ID: r.id, Content: body.Content, CreatedAt: body.CreatedAt, Revision: body.Revision, Recheck: body.Recheck, ExpiresAt: body.ExpiresAt,
		Project: common.Project, Source: common.Source, Author: common.Author, Access: common.Access,
		Labels: memory.Labels{Tags: common.Tags, Metadata: common.Metadata.Metadata},
	})
	return err
}

func appendDecoded[T any](list *[]T, objects ...string) error {
	var value T
	err := decodeJSON(&value, objects...)
	*list = append(*list, value)
	return err
}

func decodeJSON(into any, texts ...string) error {
	for _, text := range texts {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			return err
		}
	}
	return nil
}

func decodeEmbedding(text string) (memory.Embedding, error) {
	if text == "" {
		return nil, nil
	}
	prefix, encoded, _ := strings.Cut(text, ":")
	dim, err := strconv.Atoi(prefix)
	if err != nil {
		return nil, errors.New("it has no dimension")
	}
	raw, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, err
	}
	if dim < 1 || dim > len(raw) || len(raw)%(2*dim) != 0 {
		return nil, fmt.Errorf("%d bytes are no vectors of dimension %d", len(raw), dim)
	}
	values := make([]int16, len(raw)/2)
	for i := range values {
		values[i] = int16(binary.LittleEndian.Uint16(raw[2*i:]))
	}
	return slices.Collect(slices.Chunk(values, dim)), nil
}
