package corpus

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/memweir/memweir/internal/corpus/keyword"
	"github.com/memweir/memweir/internal/flat"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/vec"
	"github.com/memweir/memweir/store"
)

// A file is the mapped layer of a snapshot, with the indexes that only it has. They go by the slots of the memories.
type file struct {
	*flat.File
	facets, bitmaps blobs    // in the order of the facets
	byRecency       []uint32 // as memory.LatestFirst orders them
	indexBytes      int64    // the part of the file that the keyword index and the matrix count
}

type fileHeader struct {
	Head        store.Head
	OlderFormat int
	Modules     []memory.Module
}

// put writes the snapshot for openFile. Nothing that it has replaced or erased is in that.
func (s *Snapshot) put(w *flat.Writer) error {
	header, err := memory.EncodeJSON(fileHeader{s.head, s.head.OlderFormat, s.modules})
	if err != nil {
		return err
	}
	flat.Put(w, header)
	ids, indexes := s.memories.keys(), newFileIndexes()
	putMemories(w, &s.memories, func(m *memory.Memory) {
		_, unscored := s.unscored.get(m.ID)
		indexes.add(m, unscored)
	})
	if err := indexes.put(w); err != nil {
		return err
	}
	vectors, spans := s.liveVectors(ids)
	flat.Put(w, spans)
	vectors.Put(w)
	s.text.Put(w)
	putMemories(w, &s.activity.byID, func(*memory.Memory) {})
	flat.Put(w, s.edges.keys())
	links := startBlobs(w)
	for _, link := range s.edges.all() {
		links.add(link.Pack(links.scratch[:0]))
	}
	links.end()
	flat.Put(w, s.threads.keys())
	for _, ids := range s.idSets() {
		flat.Put(w, ids.keys())
	}
	for _, hashed := range s.hashedSets() {
		flat.Put(w, hashed.keys())
	}
	return nil
}

// openFile returns the snapshot that put wrote, in a time that hardly follows its size but for the checksums.
func openFile(path string) (*Snapshot, error) {
	mapped, err := flat.Open(path)
	if err != nil {
		return nil, err
	}
	s, r := empty(), mapped.Reader()
	var header fileHeader
	if err := json.Unmarshal(flat.Next[byte](r), &header); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, flat.ErrDamaged)
	}
	s.head, s.modules = header.Head, header.Modules
	s.head.OlderFormat = header.OlderFormat
	nextMemories(r, &s.memories)
	s.file = &file{File: mapped, byRecency: flat.Next[uint32](r), facets: nextBlobs(r), bitmaps: nextBlobs(r)}
	spans := flat.Next[rowSpan](r)
	s.rows.stored, s.rows.value = s.memories.stored, func(slot int) rowSpan { return spans[slot] }
	s.vectors, s.text = vec.NextMatrix(r), keyword.NextIndex(r)
	s.file.indexBytes = s.vectors.Bytes() + s.text.Bytes()
	nextMemories(r, &s.activity.byID)
	s.edges.stored = flat.Next[edge](r)
	links := nextBlobs(r)
	s.edges.value = func(slot int) *memory.Link { return new(memory.UnpackLink(links.at(slot))) }
	s.threads.stored = flat.Next[threadKey](r)
	for _, ids := range s.idSets() {
		ids.stored = flat.Next[int64](r)
	}
	for _, hashed := range s.hashedSets() {
		hashed.stored = flat.Next[hashedID](r)
	}
	return s, nil
}

// liveVectors returns the matrix without the rows of erased and replaced vectors, and each id's place in it.
func (s *Snapshot) liveVectors(ids []int64) (vec.Matrix, []rowSpan) {
	spans, owners, live := make([]rowSpan, len(ids)), make([]int, 0, len(ids)), 0
	for slot, id := range ids {
		if spans[slot] = s.span(id); spans[slot].count > 0 {
			owners, live = append(owners, slot), live+int(spans[slot].count)
		}
	}
	if live == s.vectors.Len() {
		return s.vectors, spans
	}
	slices.SortFunc(owners, func(a, b int) int { return cmp.Compare(spans[a].first, spans[b].first) })
	rows := make([]vec.Row, 0, live)
	for _, slot := range owners {
		old := spans[slot]
		spans[slot].first = int32(len(rows))
		for row := range old.count {
			rows = append(rows, vec.Row{Label: ids[slot], Vector: s.vectors.Vector(int(old.first + row))})
		}
	}
	return vec.Matrix{}.Append(rows), spans
}

// putMemories writes each memory as the distance to the one that holds its filing, which is often the same as the
// last one's; then that filing with its length, if the distance is 0; and then the rest.
func putMemories(w *flat.Writer, t *table[int64, *memory.Memory], visit func(*memory.Memory)) {
	flat.Put(w, t.keys())
	records, distance := startBlobs(w), uint64(0)
	var filing, lastFiling []byte
	for _, m := range t.all() {
		visit(m)
		filing, lastFiling = m.PackFiling(lastFiling[:0]), filing
		if distance++; !slices.Equal(filing, lastFiling) {
			distance = 0
		}
		record := binary.AppendUvarint(records.scratch[:0], distance)
		if distance == 0 {
			record = append(binary.AppendUvarint(record, uint64(len(filing))), filing...)
		}
		records.add(m.Pack(record))
	}
	records.end()
}

func nextMemories(r *flat.Reader, t *table[int64, *memory.Memory]) {
	ids, records := flat.Next[int64](r), nextBlobs(r)
	split := func(slot int) (distance int, filing, rest []byte) {
		record := records.at(slot)
		back, n := binary.Uvarint(record)
		if back > 0 {
			return int(back), nil, record[n:]
		}
		length, m := binary.Uvarint(record[n:])
		return 0, record[n+m:][:length], record[n+m:][length:]
	}
	// A search reads each of its candidates several times.
	recent := make([]atomic.Pointer[memory.Memory], min(len(ids), 512))
	t.stored, t.value = ids, func(slot int) *memory.Memory {
		kept := &recent[slot%len(recent)]
		if m := kept.Load(); m != nil && m.ID == ids[slot] {
			return m
		}
		distance, filing, rest := split(slot)
		if distance > 0 {
			_, filing, _ = split(slot - distance)
		}
		m := &memory.Memory{ID: ids[slot]}
		m.UnpackFiling(filing)
		m.Unpack(rest)
		kept.Store(m)
		return m
	}
}
