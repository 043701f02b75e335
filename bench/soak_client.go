package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/smoke/rig"
)

// A soakClient sends one request at a time, each to either worker, and remembers what it was promised.
type soakClient struct {
	*crowd
	number int
	texts  []passage
	random *rand.Rand

	written       []*promise
	reads, writes timings
	refused       int
}

// A promise is what a memory must show from now on.
type promise struct {
	id        int64
	mark, tag string
}

func (c *soakClient) act() error {
	worker, text := c.workers[c.random.IntN(len(c.workers))], c.texts[c.random.IntN(len(c.texts))].Content
	switch roll := c.random.IntN(100); {
	case roll < 20 || len(c.written) == 0:
		defer c.writes.since(time.Now())
		return c.absorb(worker, text)
	case roll < 25:
		defer c.writes.since(time.Now())
		return c.retag(worker, c.written[c.random.IntN(len(c.written))])
	case roll < 35:
		defer c.reads.since(time.Now())
		return c.check(worker, c.written[len(c.written)-1])
	case roll < 40:
		defer c.reads.since(time.Now())
		return c.send(worker, "GET /api/v2/%s/memories?limit=20", nil, new(any))
	case roll < 45:
		defer c.reads.since(time.Now())
		return c.send(worker, "POST /api/v2/%s/context", map[string]any{"query": text}, new(any))
	}
	defer c.reads.since(time.Now())
	return c.send(worker, "POST /api/v2/%s/search", map[string]any{"query": text}, new(any))
}

func (c *soakClient) absorb(worker *rig.Server, text string) error {
	mark := fmt.Sprintf("c%dw%d", c.number, len(c.writes))
	fact := text + " " + c.texts[c.random.IntN(len(c.texts))].Content + " " + mark
	var answer rig.Absorbed
	if err := c.send(worker, "POST /api/v1/%s/absorb", rig.Absorb{Key: mark, Project: benchProject, Source: "bench", Facts: []string{fact}}, &answer); err != nil {
		return err
	}
	if len(answer.IDs) != 1 {
		return fmt.Errorf("the new fact %q was not stored: %+v", fact, answer)
	}
	c.written = append(c.written, &promise{id: answer.IDs[0], mark: mark})
	return nil
}

func (c *soakClient) retag(worker *rig.Server, p *promise) error {
	p.tag = fmt.Sprint("write-", len(c.writes))
	return c.send(worker, p.route("PATCH"), map[string]any{"tags": []string{p.tag}}, new(any))
}

func (p *promise) route(method string) string {
	return fmt.Sprint(method, " /api/v2/%s/memories/", p.id)
}

func (c *soakClient) check(worker *rig.Server, p *promise) error {
	var answer struct {
		Content string
		Tags    []string
	}
	if err := c.send(worker, p.route("GET"), nil, &answer); err != nil {
		return err
	}
	if !strings.HasSuffix(answer.Content, p.mark) || p.tag != "" && !slices.Contains(answer.Tags, p.tag) {
		return fmt.Errorf("a write was lost: %+v was acknowledged, and the memory is %+v", *p, answer)
	}
	return nil
}

func (c *soakClient) checkWrites() error {
	for _, worker := range c.workers {
		for _, p := range c.written {
			if err := c.check(worker, p); err != nil {
				return err
			}
		}
	}
	return nil
}

// send tries again after a 429. The route is a method and a path, with %s for the store.
func (c *soakClient) send(worker *rig.Server, route string, body, answer any) error {
	for {
		status, received, err := c.exchange(worker, fmt.Sprintf(route, textsStore), body)
		switch {
		case err != nil:
			return err
		case status == http.StatusOK:
			return json.Unmarshal(received, answer)
		case status != http.StatusTooManyRequests:
			return fmt.Errorf("%s: HTTP %d: %s", route, status, received)
		}
		c.refused++
		time.Sleep(time.Second)
	}
}

func (c *soakClient) exchange(worker *rig.Server, route string, body any) (status int, received []byte, err error) {
	var encoded []byte
	if body != nil {
		encoded, _ = json.Marshal(body) // strings always encode
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequest(method, worker.URL+path, bytes.NewReader(encoded))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Authorization", "Bearer "+worker.Token)
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	received, err = io.ReadAll(response.Body)
	return response.StatusCode, received, err
}
