package vec

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"
)

// filterCost is about what the server takes to decode a memory and check it.
const filterCost = time.Microsecond

// BenchmarkEmbeddings is this package's side of `scripts/bench vectors`, which supplies the
// vectors and judges the searches that are recorded here.
func BenchmarkEmbeddings(b *testing.B) {
	folder := os.Getenv("MEMWEIR_BENCH_VECTORS")
	dim, err := strconv.Atoi(os.Getenv("MEMWEIR_BENCH_DIMENSION"))
	if err != nil {
		b.Fatal("this benchmark needs real embeddings; run it through `scripts/bench vectors`")
	}
	rows, queries := readRows(b, filepath.Join(folder, "rows.f32"), dim), readRows(b, filepath.Join(folder, "queries.f32"), dim)
	var m Matrix
	for b.Loop() {
		m = Matrix{}.Append(rows)
	}
	b.ReportMetric(float64(m.Bytes())/float64(m.Len()), "B/row")
	var lines []byte
	for _, every := range []int{1, 2, 10, 100} {
		var passing []int32
		for row := 0; row < m.Len(); row += every {
			passing = append(passing, int32(row))
		}
		accept := costlyFilter(every)
		unindexed := func(query []int16, k int) []Hit { return m.TopK(query, k, accept) }
		indexed := func(query []int16, k int) []Hit { return m.TopKAmong(passing, query, k, accept) }
		exact := func(query []int16, k int) []Hit { return withoutSketches(m).TopKAmong(passing, query, k, nil) }
		if every == 1 {
			indexed = unindexed
		}
		lines = slices.Concat(lines,
			recordSearches("memweir", indexed, queries, 10, every),
			recordSearches("memweir", indexed, queries, 50, every),
			recordSearches("exact scan", exact, queries, 50, every))
		if every > 1 {
			lines = append(lines, recordSearches("memweir without an index", unindexed, queries, 50, every)...)
		}
	}
	if err := os.WriteFile(filepath.Join(folder, "memweir.jsonl"), lines, 0o600); err != nil {
		b.Fatal(err)
	}
}

func readRows(b *testing.B, path string, dim int) (rows []Row) {
	data, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	for floats := range slices.Chunk(data, 4*dim) {
		v := make([]int16, dim)
		for j := range v {
			v[j] = int16(math.Round(unit * float64(math.Float32frombits(binary.LittleEndian.Uint32(floats[4*j:])))))
		}
		rows = append(rows, Row{int64(len(rows)), v})
	}
	return rows
}

// recordSearches returns a line of JSON with the time and the labels of each query.
func recordSearches(name string, search func(query []int16, k int) []Hit, queries []Row, k, every int) []byte {
	times, found := make([]time.Duration, len(queries)), make([][]int64, len(queries))
	for i, query := range queries {
		start := time.Now()
		hits := search(query.Vector, k)
		times[i] = time.Since(start)
		for _, hit := range hits {
			found[i] = append(found[i], hit.Label)
		}
	}
	line, _ := json.Marshal(map[string]any{"name": name, "k": k, "every": every, "times": times, "found": found}) // numbers always encode
	return append(line, '\n')
}

// costlyFilter accepts the multiples of every, and takes filterCost over each answer.
func costlyFilter(every int) func(int64) bool {
	state := uint64(1)
	spin := func(turns int) {
		for range turns {
			state = state*state + 1
		}
	}
	const trial = 1_000_000
	start := time.Now()
	spin(trial)
	turns := int(trial * filterCost / time.Since(start))
	return func(label int64) bool {
		spin(turns)
		return label%int64(every) == 0
	}
}
