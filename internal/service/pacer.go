package service

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/memweir/memweir/store"
)

// A pacer spaces out a writer's rounds, so that workers take turns and a sick database gets air.
type pacer struct {
	losses   int // races lost in a row
	failures int // other failed rounds in a row
	// wary counts down the wins after which this worker still yields to others.
	wary int
}

// pause returns how long to wait after a round that took so long and ended with err.
func (p *pacer) pause(err error, took time.Duration) time.Duration {
	const waryWins, firstBackoff, longestPause = 4, 20 * time.Millisecond, time.Second
	took = min(took, longestPause)
	switch {
	case err == nil || errors.Is(err, store.ErrRefused):
		p.losses, p.failures = 0, 0
		if p.wary == 0 {
			return 0
		}
		p.wary-- // going on at once, the winner would win every race
		return took + rand.N(took+1)
	case errors.Is(err, store.ErrStaleHead):
		p.losses, p.failures, p.wary = p.losses+1, 0, waryWins
		return rand.N(2*took/time.Duration(p.losses) + 1) // the longer it has waited, the sooner it tries
	}
	p.failures++
	backoff := min(firstBackoff<<min(p.failures-1, 8), longestPause)
	return backoff/2 + rand.N(backoff/2)
}
