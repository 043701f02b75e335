package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	floodAbsorbs = 16
	floodFacts   = 100
	floodChars   = 9000
	// longestFairWait is the target for a one-line write, on two cores.
	longestFairWait = 2 * time.Second
)

// fairness times one token's one-line writes while another token's largest absorbs are under way.
func fairness(l *lab) error {
	flood, err := floodFactLists()
	if err != nil {
		return err
	}
	heavy, light, err := l.serveTwoTokens()
	if err != nil {
		return err
	}
	defer heavy.Kill()
	var absorbs errgroup.Group
	began, ended := time.Now(), make(chan error, 1)
	for _, facts := range flood {
		request := map[string]any{"facts": facts, "project": "flood"}
		absorbs.Go(func() error { return heavy.Post("/api/v2/default/absorb", request, new(any)) }) // too large for v1
	}
	go func() { ended <- absorbs.Wait() }()
	waits, err := writeLinesUntil(light, ended)
	if err != nil {
		return err
	}
	longest := waits.percentile(100)
	fmt.Printf("%d absorbs of %d facts of %d characters took %.1f s\n", floodAbsorbs, floodFacts, floodChars, time.Since(began).Seconds())
	fmt.Printf("  %d one-line writes of another token: %s, longest %d ms\n", len(waits), waits, longest.Milliseconds())
	if longest >= longestFairWait {
		return fmt.Errorf("a one-line write took %v; the target is under %v", longest, longestFairWait)
	}
	return nil
}

// floodFactLists returns the facts of each absorb. It fills each fact with prose, in an order of its own.
func floodFactLists() ([][]string, error) {
	const passagesPerFact = 20
	passages, err := goComments(floodAbsorbs * floodFacts * passagesPerFact / 4)
	if err != nil {
		return nil, err
	}
	lists := make([][]string, floodAbsorbs)
	for n := range floodAbsorbs * floodFacts {
		fact := fmt.Sprintf("Report %d.", n)
		for i := 0; len(fact) < floodChars; i++ {
			fact += " " + passages[(n*passagesPerFact+i*(n+1))%len(passages)]
		}
		lists[n/floodFacts] = append(lists[n/floodFacts], strings.ToValidUTF8(fact[:floodChars], ""))
	}
	return lists, nil
}

// serveTwoTokens returns two clients of one server. Neither token names an agent.
func (l *lab) serveTwoTokens() (first, second *rig.Server, err error) {
	machine, err := l.newMachine([]string{"default"})
	if err != nil {
		return nil, nil, err
	}
	machine.Setenv("MEMWEIR_EMBEDDER", "local")
	if first, err = machine.Serve(); err != nil {
		return nil, nil, err
	}
	token, err := createToken(machine)
	if err == nil && first.Model == "" {
		err = fmt.Errorf("the server has no embedding model:\n%s", first.Log())
	}
	if err != nil {
		first.Kill()
		return nil, nil, err
	}
	return first, &rig.Server{URL: first.URL, Token: token}, nil
}

func createToken(machine *rig.Machine) (string, error) {
	output, err := machine.Run("token", "create", "--store", "default", "--json")
	if err != nil {
		return "", err
	}
	var created struct{ Token string }
	err = json.Unmarshal([]byte(output), &created)
	return created.Token, err
}

// writeLinesUntil times writes, a tenth of a second apart, until ended gives its error or nil.
func writeLinesUntil(server *rig.Server, ended <-chan error) (waits timings, err error) {
	for i := 0; ; i++ {
		began, line := time.Now(), fmt.Sprintf("Build %d of the shop passed its checks.", i)
		if _, err := server.Absorb("default", rig.Absorb{Key: fmt.Sprint("line-", i), Project: "shop", Source: "bench", Facts: []string{line}}); err != nil {
			return nil, err
		}
		waits.since(began)
		select {
		case err := <-ended:
			return waits, err
		case <-time.After(100 * time.Millisecond):
		}
	}
}
