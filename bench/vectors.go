package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/vec"
)

const (
	vectorQueries = 200
	vectorSpeedup = 8 // over faiss without a filter
	vectorRecall  = 0.99
	filterCost    = 100 * time.Nanosecond // about what the server takes to check access to a memory
)

var vectorPackages = []string{"faiss-cpu==1.16.1", "usearch==2.26.6", "numpy==2.4.6"}

// A vectorRun is one search for each query, among the rows whose number is a multiple of Every.
type vectorRun struct {
	Name     string
	K, Every int
	Times    timings
	Found    [][]int
}

// vectors compares the top-k search with its peers, in process and on one thread.
func vectors(l *lab) error {
	texts, err := l.corpus(l.large)
	if err != nil {
		return err
	}
	questions, err := l.queries()
	if err != nil {
		return err
	}
	rows, queries := vectorRows(texts), vectorRows(questions[:vectorQueries])
	peers, err := l.vectorPeers(rows, queries)
	if err != nil {
		return err
	}
	start := time.Now()
	matrix := vec.Matrix{}.Append(rows)
	fmt.Printf("%d rows of %d dimensions, appended in %d ms, %d bytes each; %d queries\n",
		len(rows), matrix.Dim(), time.Since(start).Milliseconds(), matrix.Bytes()/int64(len(rows)), len(queries))
	var own []vectorRun
	for _, k := range []int{10, 50} {
		for _, every := range []int{1, 2, 10, 100} {
			own = append(own, searchMatrix(matrix, queries, k, every))
		}
	}
	return judgeVectors(own, peers, allCosines(rows, queries))
}

// judgeVectors prints every run. The first of the peers is the one to beat.
func judgeVectors(own, peers []vectorRun, cosines [][]float64) (err error) {
	for i, run := range slices.Concat(own, peers) {
		recall := run.recall(cosines)
		speedup := float64(peers[0].Times.percentile(50)) / float64(run.Times.percentile(50))
		line := fmt.Sprintf("%s, top %d of %d%%: %v, %.1f times as fast as unfiltered faiss, recall %.4f",
			run.Name, run.K, 100/run.Every, run.Times, speedup, recall)
		fmt.Println(line)
		if i < len(own) && (recall < vectorRecall || run.K == peers[0].K && speedup < vectorSpeedup) {
			err = errors.Join(err, fmt.Errorf("below %d times or a recall of %v: %s", vectorSpeedup, vectorRecall, line))
		}
	}
	return err
}

func vectorRows(passages []passage) []vec.Row {
	rows := make([]vec.Row, len(passages))
	for i, p := range passages {
		rows[i] = vec.Row{Label: int64(i), Vector: make([]int16, p.Vector.Dimension)}
		for j := range rows[i].Vector {
			rows[i].Vector[j] = int16(binary.LittleEndian.Uint16(p.Vector.Base64[2*j:]))
		}
	}
	return rows
}

func searchMatrix(matrix vec.Matrix, queries []vec.Row, k, every int) vectorRun {
	run, accept := vectorRun{Name: "memweir", K: k, Every: every}, costlyFilter(every)
	for _, query := range queries {
		start := time.Now()
		hits := matrix.TopK(query.Vector, k, accept)
		run.Times.since(start)
		var found []int
		for _, hit := range hits {
			found = append(found, int(hit.Label))
		}
		run.Found = append(run.Found, found)
	}
	return run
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

func allCosines(rows, queries []vec.Row) [][]float64 {
	cosines := make([][]float64, len(queries))
	for q := range cosines {
		cosines[q] = make([]float64, len(rows))
	}
	for i, row := range rows {
		for q, query := range queries {
			cosines[q][i] = vec.Cosine(row.Vector, query.Vector)
		}
	}
	return cosines
}

// recall is the share of the exact top K that was found. A row that ties with the last of them counts.
func (r vectorRun) recall(cosines [][]float64) float64 {
	right := 0
	for q, found := range r.Found {
		top := slices.Repeat([]float64{-1}, r.K) // rising
		for row := 0; row < len(cosines[q]); row += r.Every {
			if c := cosines[q][row]; c > top[0] {
				top[0] = c
				slices.Sort(top)
			}
		}
		for _, row := range found {
			if row%r.Every == 0 && cosines[q][row] >= top[0] {
				right++
			}
		}
	}
	return float64(right) / float64(r.K*len(cosines))
}

func (l *lab) vectorPeers(rows, queries []vec.Row) ([]vectorRun, error) {
	rowData, rowFile, queryFile := asFloats(rows), filepath.Join(l.scratch, "rows.f32"), filepath.Join(l.scratch, "queries.f32")
	graph, err := cachePath(fmt.Sprintf("usearch-%08x", crc32.ChecksumIEEE(rowData)))
	if err := errors.Join(err, os.WriteFile(rowFile, rowData, 0o600), os.WriteFile(queryFile, asFloats(queries), 0o600)); err != nil {
		return nil, err
	}
	venv, err := cachePath("vectors-venv")
	if err != nil {
		return nil, err
	}
	output, err := os.Create(filepath.Join(l.scratch, "vector-peers.jsonl"))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	python, dim := filepath.Join(venv, "bin", "python"), strconv.Itoa(len(rows[0].Vector))
	for _, args := range [][]string{
		{"python3", "-m", "venv", venv},
		append([]string{python, "-m", "pip", "--quiet", "--disable-pip-version-check", "install"}, vectorPackages...),
		{python, "bench/peers/vectors.py", rowFile, queryFile, dim, graph},
		{"go", "run", "-C", "bench/peers/chromem", ".", rowFile, queryFile, dim},
	} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdout, cmd.Stderr = output, os.Stderr
		if err := cmd.Run(); err != nil {
			return nil, fmt.Errorf("%s: %w", strings.Join(args, " "), err)
		}
	}
	return readLines[vectorRun](output.Name())
}

func asFloats(rows []vec.Row) (data []byte) {
	for _, row := range rows {
		for _, x := range row.Vector {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)/math.MaxInt16))
		}
	}
	return data
}
