package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	soakClients = 64
	// A worker's heap may grow by the target for each new memory, and once by heapSlack.
	heapPerMemory = 2000
	heapSlack     = 1 << 20
)

// soak holds mixed traffic on two workers that share a SQLite file. It compares
// them at rest after the first tenth of the time, and after the rest.
func soak(l *lab) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	machine, err := l.stocked(l.small)
	if err == nil {
		err = l.observe(machine)
	}
	if err != nil {
		return err
	}
	c := crowd{http: &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: soakClients}}}
	for i := range c.workers {
		if c.workers[i], err = machine.Serve(); err != nil {
			return err
		}
		defer c.workers[i].Kill()
	}
	for i := range soakClients {
		c.clients = append(c.clients, &soakClient{crowd: &c, number: i, texts: queries, random: rand.New(rand.NewPCG(5, uint64(i)))})
	}
	early, err := c.hold(l.soakFor / 10)
	if err != nil {
		return err
	}
	late, err := c.hold(l.soakFor - l.soakFor/10)
	if err != nil {
		return err
	}
	fmt.Printf("%d clients for %s, from %d memories\n", soakClients, l.soakFor, l.small)
	c.report()
	if err := c.each((*soakClient).checkWrites); err != nil {
		return err
	}
	fmt.Printf("  both workers have all %d acknowledged memories, as last changed\n", late.written)
	return errors.Join(late.compare(early), c.workers[0].Stop(), c.workers[1].Stop())
}

type crowd struct {
	workers [2]*rig.Server
	clients []*soakClient
	http    *http.Client
}

func (c *crowd) each(do func(*soakClient) error) error {
	var group errgroup.Group
	for _, client := range c.clients {
		group.Go(func() error { return do(client) })
	}
	return group.Wait()
}

// A pause is the state of things once traffic has stopped.
type pause struct {
	written int
	workers [2]vitals
}

func (c *crowd) hold(duration time.Duration) (p pause, err error) {
	end := time.Now().Add(duration)
	err = c.each(func(client *soakClient) (err error) {
		for err == nil && time.Now().Before(end) {
			err = client.act()
		}
		return err
	})
	for _, client := range c.clients {
		p.written += len(client.written)
	}
	for _, worker := range c.workers { // so that each holds the other's last writes
		err = errors.Join(err, searchByMeaning(worker, "a last search"))
	}
	c.http.CloseIdleConnections()
	time.Sleep(time.Second)
	for i := 0; err == nil && i < len(c.workers); i++ {
		p.workers[i], err = vitalsOf(c.workers[i])
	}
	return p, err
}

func (c *crowd) report() {
	var reads, writes timings
	refused := 0
	for _, client := range c.clients {
		reads, writes, refused = append(reads, client.reads...), append(writes, client.writes...), refused+client.refused
	}
	fmt.Printf("  %d reads: %s\n  %d writes: %s\n  %d answers of 429, and no other error\n", len(reads), reads, len(writes), writes, refused)
}

func (p pause) compare(early pause) error {
	var v verdict
	added := p.written - early.written
	for i, now := range p.workers {
		then := early.workers[i]
		fmt.Printf("worker %d, over %d new memories: heap %.1f to %.1f MB, goroutines %d to %d\n",
			i+1, added, float64(then.Heap)/1e6, float64(now.Heap)/1e6, then.Goroutines, now.Goroutines)
		v.atMost("more goroutines", float64(now.Goroutines-then.Goroutines), 0)
		v.atMost("more kB of heap", float64(now.Heap-then.Heap)/1000, float64((added*heapPerMemory+heapSlack)/1000))
	}
	return v.missed
}
