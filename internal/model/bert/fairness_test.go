package bert

import (
	"runtime"
	"testing"
	"testing/synctest"

	"github.com/memweir/memweir/internal/fair"
)

func TestShortCallToAnyModelGoesBeforeAnotherCallersBacklog(t *testing.T) {
	dir := newFixture(64, 2, 96).write(t, "F32", nil)
	embedder, judge := load(t, dir), load(t, dir)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	synctest.Test(t, func(t *testing.T) {
		heavy, light := fair.WithCaller(t.Context(), "heavy"), fair.WithCaller(t.Context(), "light")
		release, done := make(chan struct{}), make(chan string, 2)
		for range 2 { // one holds the core, and the other is next of that caller
			go func() { _ = cores.Do(heavy, func() { <-release }) }()
			synctest.Wait()
		}
		go func() { _, _ = embedder.Encode(heavy, randomSequences(50, 150, 150), Mean); done <- "heavy" }()
		go func() { _, _ = judge.Encode(light, randomSequences(50, 5), Mean); done <- "light" }()
		if synctest.Wait(); len(done) != 0 {
			t.Error("a model ran without a core")
		}
		release <- struct{}{}
		if synctest.Wait(); len(done) != 1 || <-done != "light" {
			t.Error("the short call did not get the first free core")
		}
		close(release)
	})
}
