package main

import (
	"errors"
	"fmt"

	"github.com/memweir/memweir/smoke/rig"
)

const (
	warmCalls    = 300
	warmGrowth   = 1.5 // the target, from the small store to the large one
	projectCount = 100
)

// warm times a running server without a model, whose time no embedding hides, on the small store and the large one.
func warm(l *lab) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	const n = warmUps + warmCalls
	var calls []func(int, string) error
	for _, memories := range []int{l.small, l.large} {
		server, err := l.serveStock(stock{memories: memories, noModel: true})
		if err != nil {
			return err
		}
		defer server.Kill()
		calls = append(calls, func(i int, _ string) error { return absorbNew(server, i, queries[n+i].Content) }, searchIn(server, ""))
	}
	took, err := timeInTurns(queries[:n], calls...)
	if err != nil {
		return err
	}
	var v verdict
	for i, name := range []string{"absorb", "the search after it"} {
		small, large := took[i], took[2+i]
		fmt.Printf("%s\n  %d memories: %s\n  %d memories: %s\n", name, l.small, small, l.large, large)
		v.atMost(name+", times the small store's", large.over(small), warmGrowth)
	}
	return v.missed
}

// oneProject times a search within one project of many, beside a search of them all.
func oneProject(l *lab) error {
	return errors.Join(l.timeProject(stock{l.large, true, projectCount}), l.timeProject(stock{l.large, false, projectCount}))
}

func (l *lab) timeProject(s stock) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	server, err := l.serveStock(s)
	if err != nil {
		return err
	}
	defer server.Kill()
	// Both get the same queries, far apart and one with a mark added, so that neither finds its work in a cache.
	const n = warmUps + warmCalls
	within := func(i int, _ string) error {
		return searchIn(server, projectName(i%s.projects))(i, queries[(i+n/2)%n].Content+" ?")
	}
	took, err := timeInTurns(queries[:n], searchIn(server, ""), within)
	if err != nil {
		return err
	}
	fmt.Printf("%s\n  all projects: %s\n  one of %d: %s\n", s, took[0], s.projects, took[1])
	var v verdict
	v.atMost("a search of one project, times that of all", took[1].over(took[0]), 1)
	return v.missed
}

// searchIn returns a call that searches a project, or with "" all.
func searchIn(server *rig.Server, project string) func(int, string) error {
	return func(_ int, query string) error {
		request := map[string]any{"query": query, "top_k": searchTopK}
		if project != "" {
			request["project"] = project
		}
		return server.Post("/api/v1/"+textsStore+"/search", request, new(rig.Found))
	}
}
