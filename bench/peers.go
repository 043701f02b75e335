package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const peersFolder = "bench/peers" // scripts/bench runs in the repository's root

// peerPython returns the interpreter of a cached environment with the pinned peers.
func peerPython() (string, error) {
	venv, err := cachePath("venv")
	if err != nil {
		return "", err
	}
	requirements := filepath.Join(peersFolder, "requirements.txt")
	pins, err := os.ReadFile(requirements)
	if err != nil {
		return "", err
	}
	python, stamp := filepath.Join(venv, "bin", "python"), filepath.Join(venv, "installed.txt")
	if installed, _ := os.ReadFile(stamp); bytes.Equal(installed, pins) {
		return python, nil
	}
	fmt.Fprintln(os.Stderr, "Installing the peers into", venv)
	for _, cmd := range []*exec.Cmd{exec.Command("python3", "-m", "venv", venv), exec.Command(python, "-m", "pip", "install", "--quiet", "-r", requirements)} {
		if output, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("%s: %w\n%s", cmd, err, output)
		}
	}
	return python, os.WriteFile(stamp, pins, 0o600)
}

// A peerJob is what a script in peersFolder is to time. It is given as a file.
type peerJob struct {
	Threads  int       `json:"threads"`
	Folder   string    `json:"folder"` // empty, for the peer's own files
	Passages []passage `json:"passages"`
	Queries  []passage `json:"queries"`
}

// runPeer returns the script's time for each call that it made.
func (l *lab) runPeer(script string, job peerJob) (took timings, err error) {
	python, err := peerPython()
	if err != nil {
		return nil, err
	}
	if job.Folder, err = os.MkdirTemp(l.scratch, "peer-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(job.Folder)
	file := filepath.Join(l.scratch, "job.json")
	if err := writeLines(file, []peerJob{job}); err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.Command(python, "-B", filepath.Join(peersFolder, script), file)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", script, err, &stderr)
	}
	var nanoseconds []time.Duration
	if err := json.Unmarshal(output, &nanoseconds); err != nil || len(nanoseconds) < len(job.Queries) {
		return nil, fmt.Errorf("%s printed no time for each query:\n%s", script, output)
	}
	return nanoseconds, nil
}
