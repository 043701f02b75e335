package main

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// entities times the first list of entities, which reads every text, and the requests that follow it.
func entities(l *lab) error { return errors.Join(l.timeEntities(l.small), l.timeEntities(l.large)) }

func (l *lab) timeEntities(memories int) error {
	machine, err := l.stocked(memories)
	if err != nil {
		return err
	}
	server, err := machine.Serve()
	if err != nil {
		return err
	}
	defer server.Kill()
	fmt.Printf("%d memories\n", memories)
	for _, step := range []struct {
		title, route string
		rounds       int
	}{
		{"load", "stats", 1},
		{"one entity by name", "entities?name=Unicode", 20},
		{"the first list", "entities", 1},
		{"a later list", "entities", 20},
		{"a walk from one entity", "graph?entity=Unicode", 20},
		{"an overview of 2,000 nodes", "graph?limit=2000", 20},
	} {
		var took timings
		for range step.rounds {
			start := time.Now()
			if err := server.Send(http.MethodGet, "/api/v2/"+textsStore+"/"+step.route, nil, new(struct{})); err != nil {
				return fmt.Errorf("%s: %w", step.title, err)
			}
			took.since(start)
		}
		fmt.Printf("  %-28s %s\n", step.title, took)
	}
	return server.Stop()
}
