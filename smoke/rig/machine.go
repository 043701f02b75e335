// Package rig runs the built memweir binary as a user would, for smoke tests and benchmarks.
package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Build compiles memweir into dir, without cgo, and returns the binary's path.
func Build(dir string) (string, error) { return build(dir, ".") }

func build(dir, source string) (string, error) {
	binary := filepath.Join(dir, "memweir")
	cmd := exec.Command("go", "build", "-trimpath", "-o", binary, "github.com/memweir/memweir")
	cmd.Dir, cmd.Env = source, append(os.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build memweir: %w\n%s", err, output)
	}
	return binary, nil
}

// ModelDir is the models directory of whoever runs the rig. Machines share it, to download a model once.
func ModelDir() (string, error) {
	if dir := os.Getenv("MEMWEIR_MODEL_DIR"); dir != "" {
		return filepath.Abs(dir)
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "memweir", "models"), err
}

// A Machine is a home directory, and an environment with none of the caller's memweir settings.
type Machine struct {
	Binary string
	Home   string
	env    []string
}

// NewMachine takes an empty directory as the home. Its servers listen on free loopback ports.
func NewMachine(binary, home string) (*Machine, error) {
	models, err := ModelDir()
	if err != nil {
		return nil, err
	}
	m := &Machine{Binary: binary, Home: home, env: slices.DeleteFunc(os.Environ(), steersMemweir)}
	m.Setenv("HOME", home)
	m.Setenv("XDG_DATA_HOME", filepath.Join(home, ".local", "share")) // the same place on every system
	m.Setenv("MEMWEIR_ADDR", "127.0.0.1:0")
	m.Setenv("MEMWEIR_MODEL_DIR", models)
	return m, nil
}

func steersMemweir(variable string) bool {
	prefix, _, _ := strings.Cut(variable, "_")
	return prefix == "MEMWEIR" || prefix == "MEMORA" || prefix == "XDG"
}

// Setenv applies to processes started later. To memweir an empty variable is unset.
func (m *Machine) Setenv(name, value string) { m.env = append(m.env, name+"="+value) }

// Command prepares any program to run in the home directory.
func (m *Machine) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = m.Home, slices.Clone(m.env)
	return cmd
}

// Run runs a memweir command to its end and returns its standard output.
func (m *Machine) Run(args ...string) (string, error) {
	return output(m.Command(m.Binary, args...))
}

// RunJSON runs a memweir command with --json and decodes what it prints.
func (m *Machine) RunJSON(result any, args ...string) error {
	printed, err := m.Run(append([]string{"--json"}, args...)...)
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(printed), result)
}

// Shell runs a line of sh and returns its standard output.
func (m *Machine) Shell(line string) (string, error) {
	return output(m.Command("sh", "-c", line))
}

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout), err
}
