package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

// files returns the data files that match a pattern: at least one, or an error.
func (l *lab) files(pattern string) ([]string, error) {
	const fix = "name the folder of data sets with -data or MEMWEIR_BENCH_DATA (docs/benchmarks.md gives its layout)"
	if l.data == "" {
		return nil, errors.New(fix)
	}
	paths, err := fs.Glob(os.DirFS(l.data), pattern)
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s holds no %s; %s", l.data, pattern, fix)
	}
	for i := range paths {
		paths[i] = filepath.Join(l.data, paths[i])
	}
	return paths, err
}

// serve starts a server on new, empty stores. The embedder is a value of MEMWEIR_EMBEDDER.
func (l *lab) serve(embedder string, stores []string) (*rig.Server, error) {
	machine, err := l.newMachine(stores)
	if err != nil {
		return nil, err
	}
	machine.Setenv("MEMWEIR_EMBEDDER", embedder)
	server, err := machine.Serve()
	if err == nil && embedder != "none" && server.Model == "" {
		server.Kill()
		return nil, fmt.Errorf("the server has no embedding model:\n%s", server.Log())
	}
	return server, err
}

// newMachine returns a machine with new, empty stores.
func (l *lab) newMachine(stores []string) (*rig.Machine, error) {
	machine, err := l.blankMachine(stores)
	if err != nil {
		return nil, err
	}
	_, err = machine.Run("init")
	return machine, err
}

// blankMachine returns a machine whose stores are named, but have no files yet.
func (l *lab) blankMachine(stores []string) (*rig.Machine, error) {
	home, err := os.MkdirTemp(l.scratch, "home-")
	if err != nil {
		return nil, err
	}
	machine, err := rig.NewMachine(l.binary, home)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, store := range stores {
		files[store] = store + ".db"
	}
	databases, _ := json.Marshal(files) // strings always encode
	machine.Setenv("MEMWEIR_DATABASES", string(databases))
	machine.Setenv("MEMWEIR_JUDGE_MODEL", "none") // the suites that measure the judge turn it on
	machine.Setenv("MEMWEIR_SNAPSHOT_DIR", snapshotDir(machine))
	return machine, nil
}

func snapshotDir(machine *rig.Machine) string { return filepath.Join(machine.Home, "snapshots") }

// snapshotBytes returns the size of the machine's snapshot files.
func snapshotBytes(machine *rig.Machine) (total int64, err error) {
	entries, err := os.ReadDir(snapshotDir(machine))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return 0, err
		}
		total += info.Size()
	}
	return total, err
}

// readLines reads a JSON Lines file of at least one record.
func readLines[T any](path string) (records []T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for decoder := json.NewDecoder(file); ; {
		var record T
		switch err := decoder.Decode(&record); {
		case errors.Is(err, io.EOF) && len(records) > 0:
			return records, nil
		case err != nil:
			return nil, fmt.Errorf("%s, record %d: %w", path, len(records)+1, err)
		}
		records = append(records, record)
	}
}

type timings []time.Duration

func (t *timings) since(start time.Time) { *t = append(*t, time.Since(start)) }

// percentile is by nearest rank, for p from 1 to 100.
func (t timings) percentile(p float64) time.Duration {
	return slices.Sorted(slices.Values(t))[int(math.Ceil(p*float64(len(t))/100))-1]
}

func (t timings) String() string {
	return fmt.Sprintf("median %.2f ms, p95 %.2f ms", t.percentile(50).Seconds()*1000, t.percentile(95).Seconds()*1000)
}
