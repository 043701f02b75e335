package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"github.com/memweir/memweir/smoke/rig"
)

// vitals are a server's, after a garbage collection.
type vitals struct{ Heap, Goroutines int }

// observe makes the machine's later servers answer vitalsOf. They are built from this checkout, whatever -binary says.
func (l *lab) observe(machine *rig.Machine) error {
	machine.Binary = filepath.Join(l.scratch, "observed")
	if _, err := os.Stat(machine.Binary); err == nil {
		return nil
	}
	build := exec.Command("go", "build", "-o", machine.Binary, "github.com/memweir/memweir/bench/observed")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return build.Run()
}

func vitalsOf(server *rig.Server) (v vitals, err error) {
	url, err := logged(server, `vitals=(\S+)`)
	if err != nil {
		return v, err
	}
	response, err := http.Get(url)
	if err != nil {
		return v, err
	}
	defer response.Body.Close()
	err = json.NewDecoder(response.Body).Decode(&v)
	return v, err
}

// logged returns what the pattern's group first matches in a server's log.
func logged(server *rig.Server, pattern string) (string, error) {
	match := regexp.MustCompile(pattern).FindStringSubmatch(server.Log())
	if match == nil {
		return "", fmt.Errorf("the server logged nothing like %s", pattern)
	}
	return match[1], nil
}
