package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
)

const (
	embedQueries = 200
	embedTexts   = 500
	embedTarget  = 0.5
)

// embed compares whole operations of memweir with bare embedding by ONNX Runtime:
// a search of one memory over HTTP, and an import from start to exit.
func embed(l *lab) error {
	all, err := corpusTexts()
	if err != nil {
		return err
	}
	texts, queries := all[:embedTexts], all[corpusSize:][:warmUps+embedQueries]
	var v verdict
	for _, threads := range slices.Compact([]int{1, runtime.NumCPU()}) {
		query, bulk, err := l.timeEmbedding(threads, texts, queries)
		if err != nil {
			return err
		}
		peer, err := l.runPeer("embed.py", peerJob{Threads: threads, Passages: texts, Queries: queries})
		if err != nil {
			return err
		}
		floats, bytes := peer[:len(peer)/2], peer[len(peer)/2:]
		peerQuery, peerBulk := floats[warmUps:len(queries)], floats[len(queries):]
		fmt.Printf("threads: %d\n  one query: memweir %s; ONNX Runtime %s; its int8 %s\n", threads, query, peerQuery, bytes[warmUps:len(queries)])
		fmt.Printf("  %d texts: memweir %.2f s; ONNX Runtime %.2f s; its int8 %.2f s\n",
			len(texts), bulk[0].Seconds(), peerBulk[0].Seconds(), bytes[len(queries)].Seconds())
		v.atMost("one query, times the peer's", query.over(peerQuery), embedTarget)
		v.atMost("bulk, times the peer's", bulk.over(peerBulk), embedTarget)
	}
	return v.missed
}

func (l *lab) timeEmbedding(threads int, texts, queries []passage) (query, bulk timings, err error) {
	machine, err := l.stocked(1)
	if err != nil {
		return nil, nil, err
	}
	machine.Setenv("GOMAXPROCS", strconv.Itoa(threads))
	server, err := machine.Serve()
	if err != nil {
		return nil, nil, err
	}
	query, err = timeSearches(server, queries)
	if err = errors.Join(err, server.Stop()); err != nil {
		return nil, nil, err
	}
	took, err := importPassages(machine, texts)
	return query, timings{took}, err
}
