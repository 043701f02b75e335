package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

// changedFacts is how many facts are absorbed while a worker is down.
const changedFacts = 20

// restart times a server from its start to its first search, on ten times the large store:
// the first release, and then this build on the same store.
func restart(l *lab) error {
	s := stock{memories: longFactor * l.large}
	machine, err := l.firstReleaseWith(s)
	if err != nil {
		return err
	}
	var old, first, later timings
	if err := timeStart(machine, &old); err != nil {
		return err
	}
	if err := l.upgrade(machine); err != nil {
		return err
	}
	if err := timeStart(machine, &first); err != nil {
		return err
	}
	for range scaleStarts {
		if err := timeStart(machine, &later); err != nil {
			return err
		}
	}
	file, err := snapshotBytes(machine)
	if err != nil {
		return err
	}
	fmt.Printf("%s, from start to first search\n  0.1.0: %.2f s\n  this build's first start: %.2f s, and a snapshot file of %d MB\n  a restart: %s\n",
		s, old[0].Seconds(), first[0].Seconds(), file/1e6, later)
	var v verdict
	v.atLeast("times as fast as the first release", old.over(later), 20)
	return v.missed
}

// timeStart starts a server, searches, and stops it, which is not timed.
func timeStart(machine *rig.Machine, took *timings) error {
	start := time.Now()
	server, err := serveAndSearch(machine)
	if err != nil {
		return err
	}
	took.since(start)
	return server.Stop()
}

// rowsOfARestart counts the rows that D1's engine reads for a worker, from its start through one search to its end.
func rowsOfARestart(l *lab) error {
	gateway, stop, err := startGateway()
	if err != nil {
		return err
	}
	defer stop()
	var meter rowMeter
	quiet := log.New(io.Discard, "", 0) // a worker that stops cuts its requests
	proxy := httptest.NewServer(&httputil.ReverseProxy{ModifyResponse: meter.count, ErrorLog: quiet, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(gateway)
		r.Out.Header.Del("Accept-Encoding") // so that the meter gets plain text
	}})
	defer proxy.Close()
	machine, err := l.stockedRemote("d1+"+proxy.URL, l.small)
	if err != nil {
		return err
	}
	machine.Setenv("MEMWEIR_SNAPSHOT_DIR", "none")
	cold, err := meter.ofAWorker(machine)
	if err != nil {
		return err
	}
	machine.Setenv("MEMWEIR_SNAPSHOT_DIR", snapshotDir(machine))
	if _, err := meter.ofAWorker(machine); err != nil {
		return err
	}
	unchanged, err := meter.ofAWorker(machine)
	if err != nil {
		return err
	}
	if err := l.absorbElsewhere(machine); err != nil {
		return err
	}
	changed, err := meter.ofAWorker(machine)
	if err != nil {
		return err
	}
	fmt.Printf("%d memories\n", l.small)
	var v verdict
	v.atLeast("rows read without a snapshot file", cold, float64(l.small)) // or the meter is wrong
	v.atMost("rows read by a restart", unchanged, 200)
	v.atMost(fmt.Sprintf("further rows, after %d facts were absorbed elsewhere", changedFacts), changed-unchanged, 15*changedFacts)
	return v.missed
}

// absorbElsewhere writes to the machine's store as another host does, leaving the snapshot file as it is.
func (l *lab) absorbElsewhere(machine *rig.Machine) error {
	facts, err := l.queries()
	if err != nil {
		return err
	}
	args := []string{"absorb", "--project", benchProject, "--"}
	for _, fact := range facts[:changedFacts] {
		args = append(args, fact.Content)
	}
	machine.Setenv("MEMWEIR_SNAPSHOT_DIR", "none")
	defer machine.Setenv("MEMWEIR_SNAPSHOT_DIR", snapshotDir(machine))
	_, err = machine.Run(args...)
	return err
}

// A rowMeter adds up the rows that D1's answers say were read.
type rowMeter struct{ rows atomic.Int64 }

// Inside a JSON string, the key's quotation marks would be escaped.
var rowsRead = regexp.MustCompile(`"rows_read":(\d+)`)

func (m *rowMeter) count(response *http.Response) error {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	for _, match := range rowsRead.FindAllSubmatch(body, -1) {
		rows, _ := strconv.ParseInt(string(match[1]), 10, 64) // they are digits
		m.rows.Add(rows)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return err
}

func (m *rowMeter) ofAWorker(machine *rig.Machine) (rows float64, err error) {
	m.rows.Store(0)
	err = timeStart(machine, new(timings))
	return float64(m.rows.Load()), err
}
