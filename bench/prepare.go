package main

import "fmt"

// prepare fills the cache with the stores and peers of the timed suites, which otherwise do so on first use. It times nothing.
func prepare(l *lab) error {
	if _, err := l.queries(); err != nil {
		return err
	}
	stocks := []stock{{memories: 1}}
	for _, noModel := range []bool{true, false} {
		stocks = append(stocks, stock{smallestStore, noModel, 0}, stock{l.small, noModel, 0}, stock{l.large, noModel, 0}, stock{l.large, noModel, projectCount})
	}
	if l.long {
		stocks = append(stocks, stock{memories: longFactor * l.large})
	}
	for _, s := range stocks {
		if _, err := l.stockFile(s); err != nil {
			return err
		}
	}
	if _, err := peerPython(); err != nil {
		return err
	}
	trial, err := l.newVectorTrial()
	if err != nil {
		return err
	}
	if _, err := trial.preparePeers(); err != nil {
		return err
	}
	fmt.Printf("%d stores, the peers and usearch's graph are in the cache\n", len(stocks))
	return nil
}
