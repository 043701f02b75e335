package main

import (
	"errors"
	"fmt"
	"runtime"
)

const hybridQueries = 200

// hybrid times searches over HTTP, each with a new query, beside peers that run inside their caller.
func hybrid(l *lab) error {
	queries, err := l.queries()
	if err != nil {
		return err
	}
	queries = queries[:warmUps+hybridQueries]
	var v verdict
	for _, size := range []struct {
		memories int
		target   float64
	}{{l.small, 5}, {l.large, 8}} {
		ours, err := l.timeHybrid(size.memories, queries)
		if err != nil {
			return err
		}
		fmt.Printf("%d memories\n  memweir: %s\n", size.memories, ours)
		peer, err := l.timePeerSearch("ONNX Runtime + sqlite-vec + FTS5", "search_sqlite.py", size.memories, queries)
		if err != nil {
			return err
		}
		v.atLeast(fmt.Sprintf("times faster at %d", size.memories), peer.over(ours), size.target)
	}
	if !l.long {
		return v.missed
	}
	fmt.Printf("%d memories, other peers\n", l.small)
	_, chromaErr := l.timePeerSearch("ONNX Runtime + Chroma, by vector alone", "search_chroma.py", l.small, queries)
	_, memoraErr := l.timePeerSearch("ONNX Runtime + memora-mcp", "search_memora.py", l.small, queries[:warmUps+10]) // it is slow
	return errors.Join(v.missed, chromaErr, memoraErr)
}

func (l *lab) timeHybrid(memories int, queries []passage) (timings, error) {
	server, err := l.serveStock(stock{memories: memories})
	if err != nil {
		return nil, err
	}
	took, err := timeSearches(server, queries)
	return took, errors.Join(err, server.Stop())
}

func (l *lab) timePeerSearch(name, script string, memories int, queries []passage) (timings, error) {
	passages, err := l.corpus(memories)
	if err != nil {
		return nil, err
	}
	took, err := l.runPeer(script, peerJob{Threads: runtime.NumCPU(), Passages: passages, Queries: queries})
	if err != nil {
		return nil, err
	}
	fmt.Printf("  %s: %s\n", name, took[warmUps:])
	return took[warmUps:], nil
}
