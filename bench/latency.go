package main

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	addedDelay      = 50 * time.Millisecond
	latencyMemories = 1000
	latencyCalls    = 40
	gatewaySecret   = "bench-secret"
)

// latency times one client of a store on D1's engine, behind the gateway Worker and a slow link.
func latency(l *lab) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	gateway, stop, err := startGateway()
	if err != nil {
		return err
	}
	defer stop()
	link := &slowLink{next: httputil.NewSingleHostReverseProxy(gateway)}
	proxy := httptest.NewServer(link)
	defer proxy.Close()
	machine, err := l.stockedRemote("d1+"+proxy.URL, latencyMemories)
	if err != nil {
		return err
	}
	server, err := machine.Serve()
	if err != nil {
		return err
	}
	defer server.Kill()
	link.slow.Store(true)

	const n = warmUps + latencyCalls
	database := &rig.Server{URL: proxy.URL, Token: gatewaySecret}
	trip, tripErr := link.time("round trip of SELECT 1", queries[:n], func(int, string) error {
		return database.Post("/raw", map[string]any{"sql": "SELECT 1", "params": []string{}}, new(any))
	})
	search, searchErr := link.time("search", queries[:n], func(_ int, query string) error { return searchByMeaning(server, query) })
	absorb, absorbErr := link.time("absorb", queries[n:2*n], func(i int, fact string) error { return absorbNew(server, i, fact) })
	if err := errors.Join(tripErr, searchErr, absorbErr, server.Stop()); err != nil {
		return err
	}
	var v verdict
	v.atMost("search, in round trips", search.over(trip), 1.2)
	v.atMost("absorb, in round trips", absorb.over(trip), 2.5)
	return v.missed
}

// startGateway runs the engine, which ends with its standard input.
func startGateway() (gateway *url.URL, stop func(), err error) {
	engine := exec.Command("scripts/engines/start", "d1")
	engine.Env, engine.Stderr = append(os.Environ(), "GATEWAY_SECRET="+gatewaySecret), os.Stderr
	input, inputErr := engine.StdinPipe()
	output, outputErr := engine.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, engine.Start()); err != nil {
		return nil, nil, err
	}
	stop = func() { _ = errors.Join(input.Close(), engine.Wait()) } // it has written its own errors
	line, err := bufio.NewReader(output).ReadString('\n')
	if err == nil {
		_, location, _ := strings.Cut(strings.TrimSpace(line), " d1+")
		gateway, err = url.Parse(location)
	}
	if err != nil {
		stop()
		return nil, nil, fmt.Errorf("D1's engine did not start: %w", err)
	}
	return gateway, stop, nil
}

func (l *lab) stockedRemote(location string, memories int) (*rig.Machine, error) {
	machine, err := l.blankMachine([]string{textsStore})
	if err != nil {
		return nil, err
	}
	machine.Setenv("MEMWEIR_DATABASES", fmt.Sprintf("{%q: %q}", textsStore, location))
	machine.Setenv("MEMWEIR_D1_TOKEN", gatewaySecret)
	if _, err := machine.Run("init"); err != nil {
		return nil, err
	}
	passages, err := l.corpus(memories)
	if err != nil {
		return nil, err
	}
	_, err = importPassages(machine, passages)
	return machine, err
}

// A slowLink counts requests, and once slow is set delays each.
type slowLink struct {
	next     http.Handler
	slow     atomic.Bool
	requests atomic.Int64
}

func (s *slowLink) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.requests.Add(1); s.slow.Load() {
		time.Sleep(addedDelay)
	}
	s.next.ServeHTTP(w, r)
}

func (s *slowLink) time(name string, texts []passage, call func(int, string) error) (timings, error) {
	s.requests.Store(0)
	took, err := timeEach(texts, call)
	if err == nil {
		fmt.Printf("%s: %s; %.2f database requests each\n", name, took, float64(s.requests.Load())/float64(len(texts)))
	}
	return took, err
}
