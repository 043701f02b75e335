package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	hookRuns, coldHookRuns = 40, 5
	// hookPause stands for the agent's own time between two hooks.
	hookPause = 100 * time.Millisecond
)

// hookTimes times whole runs of the hooks beside a bare start of the binary, on a large store of perturbed copies.
func hookTimes(l *lab) error {
	quick := *l
	quick.real = min(partSize, l.real)
	texts, err := quick.corpus(quick.real)
	if err != nil {
		return err
	}
	machine, err := quick.stocked(l.large)
	if err != nil {
		return err
	}
	machine.Setenv("MEMWEIR_PROJECT", benchProject)
	if err := makeSnapshot(machine); err != nil {
		return err
	}
	b := hookBench{machine: machine, texts: texts}
	fmt.Printf("%d memories\n", l.large)
	for _, way := range []func() error{b.withMCP, b.withServer, b.cold} {
		if err := way(); err != nil {
			return err
		}
	}
	return b.missed
}

type hookBench struct {
	machine *rig.Machine
	texts   []passage
	verdict
}

func (b *hookBench) withMCP() error {
	stdin, keepOpen, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stdin.Close()
	defer keepOpen.Close()
	cmd := b.machine.Command(b.machine.Binary, "mcp")
	cmd.Stdin = stdin
	mcp, err := rig.Start(cmd)
	if err != nil {
		return err
	}
	defer mcp.Kill()
	if err := mcp.AwaitLog("serving MCP"); err != nil {
		return err
	}
	return b.measure("with a running memweir mcp", true)
}

func (b *hookBench) withServer() error {
	server, err := b.machine.Serve()
	if err != nil {
		return err
	}
	defer server.Kill()
	return b.measure("through a server", true, "--server", server.URL, "--token-file", server.TokenFile, "--store", textsStore)
}

func (b *hookBench) cold() error { return b.measure("cold", false) }

// measure checks that each recall gave memories, unless it is cold, and that each observation was stored.
func (b *hookBench) measure(way string, warm bool, flags ...string) error {
	recall := func(i int, took *timings) (bool, error) {
		output, err := b.run(took, map[string]any{"session_id": fmt.Sprint(way, i), "prompt": asQuery(b.texts[i].Content)}, append([]string{"hook", "recall"}, flags...))
		return output != "", err
	}
	runs := coldHookRuns
	if warm {
		runs = hookRuns
		for i, ready := 0, false; !ready && i < warmUps; i++ { // until the store is loaded
			ready, _ = recall(runs+i, new(timings))
		}
	}
	var bare, recalls, observes timings
	answered := 0
	for i := range runs {
		gave, err := recall(i, &recalls)
		if err != nil {
			return err
		} else if gave {
			answered++
		}
	}
	for i := range hookRuns { // after the recalls, which a delivery would slow
		if _, err := b.run(&bare, nil, []string{"version"}); err != nil {
			return err
		}
		event := map[string]any{"session_id": way, "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": map[string]string{"command": fmt.Sprint("make target-", i)}}
		if _, err := b.run(&observes, event, append([]string{"hook", "observe"}, flags...)); err != nil {
			return err
		}
	}
	fmt.Printf("%s\n  bare start: %s\n  observe: %s\n  recall: %s; %d of %d gave memories\n", way, bare, observes, recalls, answered, runs)
	added := func(t timings) float64 { return (t.percentile(50) - bare.percentile(50)).Seconds() * 1000 }
	b.atMost("observe, ms over the bare start", added(observes), 50)
	if warm {
		b.atMost("recall, ms over the bare start", added(recalls), 300)
		b.atLeast("share of recalls that gave memories", float64(answered)/float64(runs), 0.9)
	}
	timeline, err := b.machine.Run(append([]string{"timeline", way, "--json"}, flags...)...)
	if stored := strings.Count(timeline, "make target-"); stored != hookRuns {
		return errors.Join(err, fmt.Errorf("%d of %d observations were stored", stored, hookRuns))
	}
	return nil
}

func (b *hookBench) run(took *timings, input map[string]any, args []string) (string, error) {
	encoded, _ := json.Marshal(input) // texts always encode
	cmd := b.machine.Command(b.machine.Binary, args...)
	cmd.Stdin = strings.NewReader(string(encoded))
	time.Sleep(hookPause)
	start := time.Now()
	output, err := cmd.Output()
	took.since(start)
	return string(output), err
}
