package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	benchProject = "bench"
	firstQuery   = "how is a closed channel detected"
	textsFile    = textsStore + ".db"
)

// A stock is a filled store. The first release fills it once, and the cache keeps it. Every build can
// open that format, and migrating it rewrites no record, so a change of the code never outdates a stock.
type stock struct {
	memories int
	noModel  bool // it has no vectors, and its machines no embedder
	projects int  // how many projects its memories take in turn; with 0 all are in benchProject
}

func (s stock) String() string {
	if s.noModel {
		return fmt.Sprintf("%d memories without a model", s.memories)
	}
	return fmt.Sprintf("%d memories with the model", s.memories)
}

func projectName(number int) string { return fmt.Sprint("project-", number) }

// stocked returns a new machine whose store holds n memories with vectors, all in one project.
func (l *lab) stocked(n int) (*rig.Machine, error) { return l.machineWith(stock{memories: n}) }

// machineWith returns a new machine with a copy of the stock, in the present format.
func (l *lab) machineWith(s stock) (*rig.Machine, error) {
	machine, err := l.firstReleaseWith(s)
	if err != nil {
		return nil, err
	}
	return machine, l.upgrade(machine)
}

func (l *lab) upgrade(machine *rig.Machine) error {
	machine.Binary = l.binary
	_, err := machine.Run("init")
	return err
}

// firstReleaseWith returns a new machine that runs the first release on a copy of the stock.
func (l *lab) firstReleaseWith(s stock) (*rig.Machine, error) {
	path, err := l.stockFile(s)
	if err != nil {
		return nil, err
	}
	machine, err := l.blankFirstRelease(s)
	if err != nil {
		return nil, err
	}
	return machine, copyFile(filepath.Join(machine.Home, textsFile), path)
}

func (l *lab) blankFirstRelease(s stock) (*rig.Machine, error) {
	machine, err := l.blankMachine([]string{textsStore})
	if err != nil {
		return nil, err
	}
	if s.noModel {
		machine.Setenv("MEMWEIR_EMBEDDER", "none")
	}
	machine.Binary, err = l.firstBinary()
	return machine, err
}

// firstBinary returns the file of -first, or else one that it builds into the cache.
func (l *lab) firstBinary() (string, error) {
	if l.first != "" {
		return filepath.Abs(l.first)
	}
	return cachedFile("memweir-0.1.0", func(path string) error {
		source, err := os.MkdirTemp(l.scratch, "first-release-")
		if err != nil {
			return err
		}
		built, err := rig.BuildCommit(source, rig.FirstRelease)
		if err != nil {
			return err
		}
		return copyFile(path, built)
	})
}

func (l *lab) stockFile(s stock) (string, error) {
	embedded := min(s.memories, l.real)
	if s.noModel {
		embedded = 0
	}
	name := fmt.Sprintf("store-%d-embedded-%d-projects-%d.db", s.memories, embedded, s.projects)
	return cachedFile(name, func(path string) error {
		fmt.Fprintf(os.Stderr, "Filling %s, for this run and later ones\n", name)
		passages, err := l.passagesOf(s)
		if err != nil {
			return err
		}
		machine, err := l.blankFirstRelease(s)
		if err != nil {
			return err
		}
		defer os.RemoveAll(machine.Home)
		if _, err := machine.Run("init"); err != nil {
			return err
		}
		if _, err := importPassages(machine, passages); err != nil {
			return err
		}
		return copyFile(path, filepath.Join(machine.Home, textsFile))
	})
}

func (l *lab) passagesOf(s stock) (passages []passage, err error) {
	if s.noModel {
		passages, err = plainTexts(s.memories)
	} else {
		passages, err = l.corpus(s.memories)
	}
	for i := 0; s.projects > 0 && i < len(passages); i++ {
		passages[i].Project = projectName(i % s.projects)
	}
	return passages, err
}

// copyFile keeps the permissions. It waits for the disk, so that no write-back disturbs a timing.
func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}

// importPassages returns how long the command took.
func importPassages(machine *rig.Machine, passages []passage) (time.Duration, error) {
	file := filepath.Join(machine.Home, "passages.jsonl")
	if err := writeLines(file, passages); err != nil {
		return 0, err
	}
	start := time.Now()
	_, err := machine.Run("import", file, "--strategy", "append", "--store", textsStore, "--project", benchProject)
	return time.Since(start), errors.Join(err, os.Remove(file))
}

// makeSnapshot runs a command, which leaves the store's snapshot file.
func makeSnapshot(machine *rig.Machine) error {
	_, err := machine.Run("search", firstQuery)
	return err
}

// serveStock starts a server that finds a snapshot file, as on any start but the first.
func (l *lab) serveStock(s stock) (*rig.Server, error) {
	machine, err := l.machineWith(s)
	if err != nil {
		return nil, err
	}
	if err := makeSnapshot(machine); err != nil {
		return nil, err
	}
	return machine.Serve()
}
