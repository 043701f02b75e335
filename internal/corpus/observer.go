package corpus

// A Fetch is what it took to get a fresh snapshot.
type Fetch string

// The kinds of fetch, cheapest first.
const (
	FetchTrusted   Fetch = "trusted"   // within the staleness bound, so the store was not asked
	FetchUnchanged Fetch = "unchanged" // the store had no new commit
	FetchUpdated   Fetch = "updated"   // another process's commits were loaded
	FetchCold      Fetch = "cold"      // there was no snapshot in RAM, so the file or the store was read
)

// An Observer hears of one store's snapshots. Its methods must not block, or call the cache.
type Observer interface {
	Fetched(how Fetch)
	// Held reports the size of the snapshot that is now in RAM.
	Held(bytes int64)
	Evicted()
}

// Observe makes the source report to o. Call it before the source is used.
func (s *Source) Observe(o Observer) { s.observer = o }

func fetchOf(base, next *Snapshot) Fetch {
	switch {
	case base == nil:
		return FetchCold
	case base.head.Seq == next.head.Seq:
		return FetchUnchanged
	}
	return FetchUpdated
}

type unobserved struct{}

func (unobserved) Fetched(Fetch) {}
func (unobserved) Held(int64)    {}
func (unobserved) Evicted()      {}
