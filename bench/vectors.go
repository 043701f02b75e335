package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	vectorQueries = 200
	vectorRecall  = 0.99
)

// vectorSpeedups are the targets over faiss, by vectorRun.Every.
var vectorSpeedups = map[int]float64{1: 20, 2: 10, 10: 5, 100: 1.5}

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
	trial, err := l.newVectorTrial()
	if err != nil {
		return err
	}
	fmt.Printf("%d rows of %s dimensions, %d queries\n", len(trial.rows), trial.dimension(), len(trial.queries))
	own, err := trial.runOwn()
	if err != nil {
		return err
	}
	peers, err := trial.runPeers(l.long)
	if err != nil {
		return err
	}
	return trial.judge(slices.Concat(own, peers))
}

func (l *lab) newVectorTrial() (t vectorTrial, err error) {
	texts, err := l.corpus(l.large)
	if err != nil {
		return t, err
	}
	questions, err := l.queries()
	if err != nil {
		return t, err
	}
	t = vectorTrial{l.scratch, floatVectors(texts), floatVectors(questions[:vectorQueries])}
	return t, errors.Join(t.write("rows.f32", t.rows), t.write("queries.f32", t.queries))
}

// A vectorTrial hands the same vectors to every contender, through files in its folder.
type vectorTrial struct {
	folder        string
	rows, queries [][]float32
}

func floatVectors(passages []passage) [][]float32 {
	rows := make([][]float32, len(passages))
	for i, p := range passages {
		rows[i] = make([]float32, p.Vector.Dimension)
		for j := range rows[i] {
			rows[i][j] = float32(int16(binary.LittleEndian.Uint16(p.Vector.Base64[2*j:]))) / math.MaxInt16
		}
	}
	return rows
}

func floatBytes(rows [][]float32) []byte {
	data := make([]byte, 0, 4*len(rows)*len(rows[0]))
	for _, row := range rows {
		for _, x := range row {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
		}
	}
	return data
}

func (t vectorTrial) path(name string) string { return filepath.Join(t.folder, name) }
func (t vectorTrial) dimension() string       { return strconv.Itoa(len(t.rows[0])) }

func (t vectorTrial) write(name string, rows [][]float32) error {
	return os.WriteFile(t.path(name), floatBytes(rows), 0o600)
}

func (t vectorTrial) command(output io.Writer, args ...string) error {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Env = append(os.Environ(), "MEMWEIR_BENCH_VECTORS="+t.folder, "MEMWEIR_BENCH_DIMENSION="+t.dimension())
	cmd.Stdout, cmd.Stderr = output, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", strings.Join(args, " "), err)
	}
	return nil
}

// runOwn runs a Go benchmark, as the scan cannot be told from the rest of a search outside the
// binary. The time that it prints is that of building the matrix.
func (t vectorTrial) runOwn() ([]vectorRun, error) {
	err := t.command(os.Stdout, "go", "test", "-run=^$", "-bench=Embeddings", "-benchtime=1x", "github.com/memweir/memweir/internal/vec")
	if err != nil {
		return nil, err
	}
	return readLines[vectorRun](t.path("memweir.jsonl"))
}

// preparePeers installs faiss and usearch and builds usearch's graph, unless the cache has them.
// It returns the command that times them, given the file of queries.
func (t vectorTrial) preparePeers() ([]string, error) {
	venv, err := cachePath("vectors-venv")
	if err != nil {
		return nil, err
	}
	graph, err := cachePath(fmt.Sprintf("usearch-%08x", crc32.ChecksumIEEE(floatBytes(t.rows))))
	if err != nil {
		return nil, err
	}
	python := filepath.Join(venv, "bin", "python")
	script := []string{python, "bench/peers/vectors.py", t.path("rows.f32"), t.dimension(), graph}
	if _, err := os.Stat(python); err != nil {
		if err := t.command(os.Stderr, "python3", "-m", "venv", venv); err != nil {
			return nil, err
		}
	}
	install := append([]string{python, "-m", "pip", "--quiet", "--disable-pip-version-check", "install"}, vectorPackages...)
	if err := t.command(os.Stderr, install...); err != nil {
		return nil, err
	}
	return script, t.command(os.Stderr, script...)
}

func (t vectorTrial) runPeers(slowOnes bool) ([]vectorRun, error) {
	script, err := t.preparePeers()
	if err != nil {
		return nil, err
	}
	output, err := os.Create(t.path("peers.jsonl"))
	if err != nil {
		return nil, err
	}
	defer output.Close()
	if err := t.command(output, append(script, t.path("queries.f32"))...); err != nil {
		return nil, err
	}
	if slowOnes {
		if err := t.command(output, "go", "run", "-C", "bench/peers/chromem", ".", t.path("rows.f32"), t.path("queries.f32"), t.dimension()); err != nil {
			return nil, err
		}
	}
	return readLines[vectorRun](output.Name())
}

// judge sets memweir beside faiss under the same filter, and beside usearch at the least expansion that reaches vectorRecall.
func (t vectorTrial) judge(runs []vectorRun) error {
	first := func(prefix string, every int) vectorRun {
		return runs[slices.IndexFunc(runs, func(r vectorRun) bool { return strings.HasPrefix(r.Name, prefix) && r.Every == every })]
	}
	var v verdict
	var usearch vectorRun
	usearchRecall := 0.0
	for _, run := range runs {
		recall, faiss := t.recall(run, first("exact scan", run.Every)), first("faiss", run.Every)
		name := fmt.Sprintf("%s, top %d of %d%%", run.Name, run.K, 100/run.Every)
		fmt.Printf("%s: %v, recall %.4f\n", name, run.Times, recall)
		if strings.HasPrefix(run.Name, "usearch") && usearchRecall < vectorRecall {
			usearch, usearchRecall = run, recall
		}
		if strings.HasPrefix(run.Name, "memweir") {
			v.atLeast(name+", recall", recall, vectorRecall)
		}
		if run.Name == "memweir" && run.K == faiss.K {
			v.atLeast(name+", times as fast as faiss", faiss.Times.over(run.Times), vectorSpeedups[run.Every])
		}
	}
	v.atLeast("times as fast as "+usearch.Name, usearch.Times.over(first("memweir", 1).Times), 1)
	return v.missed
}

// recall is the share of the exact top K that run found. A row that ties with the last of them counts.
func (t vectorTrial) recall(run, exact vectorRun) float64 {
	right, wanted := 0, 0
	for q, found := range run.Found {
		top := exact.Found[q][:min(run.K, len(exact.Found[q]))]
		wanted += len(top)
		for _, row := range found {
			if slices.Contains(top, row) || row%run.Every == 0 && t.cosine(q, row) >= t.cosine(q, top[len(top)-1]) {
				right++
			}
		}
	}
	return float64(right) / float64(wanted)
}

func (t vectorTrial) cosine(query, row int) (sum float64) {
	for j, x := range t.queries[query] {
		sum += float64(x) * float64(t.rows[row][j])
	}
	return sum
}
