// Command bench measures the built memweir binary on public data sets. Run it with scripts/bench.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

// A suite prints its figures, and returns an error if it misses a target.
var suites = map[string]func(*lab) error{
	"wasm":      wasmCalls,
	"corpus":    prepareCorpus,
	"prepare":   prepare,
	"commands":  commands,
	"release":   searchBesideFirstRelease,
	"restart":   restart,
	"rows":      rowsOfARestart,
	"tokens":    tokens,
	"warm":      warm,
	"projects":  oneProject,
	"embed":     embed,
	"hybrid":    hybrid,
	"scale":     scale,
	"latency":   latency,
	"soak":      soak,
	"fairness":  fairness,
	"judged":    judged,
	"judging":   judging,
	"entities":  entities,
	"facts":     facts,
	"recall":    recall,
	"rerank":    rerankedRecall,
	"locomo":    locomo,
	"supersede": supersede,
	"vectors":   vectors,
	"sync":      syncTwice,
	"chats":     importChats,
	"docs":      askTheDocs,
	"notes":     askTheNotes,
	"languages": languages,
	"subjects":  oneAmongMany,
	"hooks":     hookTimes,
}

// smallestStore is over the least budget of the cache, which scale needs.
const smallestStore = 1000

// A lab is what every suite works with.
type lab struct {
	data    string
	binary  string
	first   string // the first release's binary; see firstBinary
	model   string
	scratch string // removed after the run

	small, large int // the two store sizes that suites compare
	real         int // how many texts of the corpus the model embeds
	notes        int // how many files sync is given
	subjects     int // how many share the store of the suite subjects
	exportMB     int // the size of the export in chats
	long         bool
	soakFor      time.Duration
}

func main() {
	var l lab
	flag.StringVar(&l.data, "data", os.Getenv("MEMWEIR_BENCH_DATA"), "the `folder` that holds the data sets ($MEMWEIR_BENCH_DATA)")
	flag.StringVar(&l.binary, "binary", "", "the memweir `file` to measure (built from this checkout)")
	flag.StringVar(&l.first, "first", "", "the `file` of memweir 0.1.0 (built from the git history)")
	flag.StringVar(&l.model, "model", "", "the embedding model's `name`, in recall, rerank and languages")
	flag.IntVar(&l.small, "small", corpusSize/10, "the `number` of memories in a small store")
	flag.IntVar(&l.large, "large", corpusSize, "the `number` of memories in a large store")
	flag.IntVar(&l.real, "real", corpusSize, "the `number` of texts to embed; larger stores add perturbed copies")
	flag.IntVar(&l.notes, "notes", 2000, "the `number` of files in sync")
	flag.IntVar(&l.subjects, "subjects", 10_000, "the `number` of subjects in the shared store of subjects")
	flag.IntVar(&l.exportMB, "export", 500, "the `megabytes` of the export in chats")
	flag.BoolVar(&l.long, "long", false, "add the slow peers to hybrid and vectors, and a store of ten times the large one to scale and prepare")
	flag.DurationVar(&l.soakFor, "soak", 5*time.Minute, "the `duration` of the soak")
	all := slices.Sorted(maps.Keys(suites))
	flag.Usage = func() {
		fmt.Fprintf(os.Stderr, "Usage: scripts/bench [FLAG...] [SUITE...]\nSuites (all by default): %s\n", strings.Join(all, ", "))
		flag.PrintDefaults()
	}
	flag.Parse()
	if min(l.small, l.large, l.real) < smallestStore || l.real > corpusSize || l.soakFor < time.Second {
		fmt.Fprintf(os.Stderr, "bench: sizes start at %d, -real ends at %d, and -soak starts at 1s\n", smallestStore, corpusSize)
		os.Exit(2)
	}
	names := flag.Args()
	if len(names) == 0 {
		names = all
	}
	if i := slices.IndexFunc(names, func(name string) bool { return suites[name] == nil }); i >= 0 {
		fmt.Fprintf(os.Stderr, "bench: there is no suite %q\n", names[i])
		flag.Usage()
		os.Exit(2)
	}
	if err := l.run(names); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (l *lab) run(names []string) (err error) {
	if l.scratch, err = os.MkdirTemp("", "memweir-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(l.scratch)
	if l.binary == "" {
		l.binary, err = rig.Build(l.scratch)
	} else {
		l.binary, err = filepath.Abs(l.binary)
	}
	if err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %s\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version())
	for _, name := range names {
		fmt.Printf("\n== %s\n", name)
		if failure := suites[name](l); failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", name, failure))
		}
	}
	return err
}
