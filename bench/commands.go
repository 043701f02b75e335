package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	commandRuns   = 5
	commandGrowth = 4 // the target, from the smallest store to the large one
	releaseRuns   = 9
)

// A command is one or more processes that start together.
type command struct {
	name   string
	copies int
	// args are given a number that no other process has, and some words of a stored passage.
	args func(number int, words string) []string
}

var (
	searchCommand = command{"search", 1, func(_ int, words string) []string { return []string{"search", "--", words} }}

	timedCommands = []command{
		{"get", 1, func(number int, _ string) []string { return []string{"get", fmt.Sprint(number)} }},
		searchCommand,
		{"the start hook", 1, startHookArgs},
		{"two start hooks at once", 2, startHookArgs},
		{"the recall hook", 1, func(int, string) []string { return []string{"hook", "recall"} }},
		{"absorb", 1, absorbArgs},
		{"six absorbs at once", 6, absorbArgs},
	}
)

func startHookArgs(int, string) []string { return []string{"hook", "session-start"} }

func absorbArgs(number int, words string) []string {
	return []string{"absorb", "--", fmt.Sprint(words, " ", number)}
}

// A cost is what the runs of a command took. The processes of one run are added up.
type cost struct {
	wall, cpu timings
	peakMB    int64
	silent    int // processes that printed nothing, as a hook does that gives up
}

func (c cost) String() string {
	return fmt.Sprintf("%d ms, %d ms of CPU, %d MB", c.wall.percentile(50).Milliseconds(), c.cpu.percentile(50).Milliseconds(), c.peakMB)
}

// A commandLine runs commands on one machine.
type commandLine struct {
	machine *rig.Machine
	texts   []passage // that its store holds
	started int
}

func (l *lab) commandLineOn(machine *rig.Machine) (*commandLine, error) {
	machine.Setenv("MEMWEIR_PROJECT", benchProject)
	texts, err := l.corpus(smallestStore)
	return &commandLine{machine: machine, texts: texts}, err
}

// run adds one run of the command to total.
func (c *commandLine) run(command command, total *cost) (err error) {
	forgetOwnPeak()
	var processes []*rig.Process
	start := time.Now()
	for range command.copies {
		c.started++
		words := asQuery(c.texts[c.started].Content)
		event, _ := json.Marshal(map[string]string{"session_id": fmt.Sprint("session-", c.started), "source": "startup", "prompt": words}) // texts always encode
		cmd := c.machine.Command(c.machine.Binary, command.args(c.started, words)...)
		cmd.Stdin = strings.NewReader(string(event)) // only hooks read it
		process, err := rig.Start(cmd)
		if err != nil {
			return err
		}
		processes = append(processes, process)
	}
	var cpu time.Duration
	var peak int64
	for _, process := range processes {
		err = errors.Join(err, process.Wait())
		cpu += process.State().UserTime() + process.State().SystemTime()
		peak += peakMB(process.State())
		if process.Output() == "" {
			total.silent++
		}
	}
	total.wall.since(start)
	total.cpu, total.peakMB = append(total.cpu, cpu), max(total.peakMB, peak)
	return err
}

// runInTurns returns what the command costs on each of two machines.
func runInTurns(command command, runs int, lines [2]*commandLine) (costs [2]cost, err error) {
	for range runs {
		for i, line := range lines {
			if err := line.run(command, &costs[i]); err != nil {
				return costs, fmt.Errorf("%s: %w", command.name, err)
			}
		}
	}
	return costs, nil
}

// commands times whole commands and hooks, with no server, on the smallest store and on a large one.
func commands(l *lab) error {
	return errors.Join(l.timeCommands(true), l.timeCommands(false))
}

func (l *lab) timeCommands(noModel bool) error {
	var lines [2]*commandLine
	for i, memories := range []int{smallestStore, l.large} {
		s := stock{memories: memories, noModel: noModel}
		machine, err := l.machineWith(s)
		if err != nil {
			return err
		}
		if lines[i], err = l.commandLineOn(machine); err != nil {
			return err
		}
		var first cost
		if err := lines[i].run(searchCommand, &first); err != nil {
			return err
		}
		file, err := snapshotBytes(machine)
		if err != nil {
			return err
		}
		fmt.Printf("%s: the first search takes %s, and leaves a snapshot file of %.1f MB\n", s, first, float64(file)/1e6)
	}
	var v verdict
	for _, command := range timedCommands {
		costs, err := runInTurns(command, commandRuns, lines)
		if err != nil {
			return err
		}
		small, large := costs[0], costs[1]
		fmt.Printf("%s: %s; against %s\n", command.name, large, small)
		v.atMost(command.name+", growth of the time", large.wall.over(small.wall), commandGrowth)
		v.atMost(command.name+", growth of the CPU time", large.cpu.over(small.cpu), commandGrowth)
		if silent := small.silent + large.silent; silent > 0 {
			v.atMost(command.name+", runs that printed nothing", float64(silent), 0)
		}
	}
	return v.missed
}

// searchBesideFirstRelease compares the CPU time of a whole search command, which is mostly the model's start.
func searchBesideFirstRelease(l *lab) error {
	var lines [2]*commandLine
	for i, newMachine := range []func(stock) (*rig.Machine, error){l.firstReleaseWith, l.machineWith} {
		machine, err := newMachine(stock{memories: smallestStore})
		if err != nil {
			return err
		}
		if lines[i], err = l.commandLineOn(machine); err != nil {
			return err
		}
		if err := makeSnapshot(machine); err != nil {
			return err
		}
	}
	costs, err := runInTurns(searchCommand, releaseRuns, lines)
	if err != nil {
		return err
	}
	fmt.Printf("a search of %d memories\n  0.1.0: %s\n  this build: %s\n", smallestStore, costs[0], costs[1])
	var v verdict
	v.atMost("CPU time, times the first release's", costs[1].cpu.over(costs[0].cpu), 0.25)
	return v.missed
}
