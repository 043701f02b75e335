package auth

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
)

const (
	credentialList = "credential"
	maxCredentials = 100_000
	pageEntries    = 1000

	// freshFor is how long a poll's result is used without asking again.
	freshFor = time.Second
	// pollWait is how long known tokens wait for a poll. A store that takes longer counts as down.
	pollWait = 2 * time.Second
	// pollSpacing and pollBurst bound the queries that any number of unknown tokens cause.
	pollSpacing = 400 * time.Millisecond
	pollBurst   = 10
	// OutageGrace is how long after the last good poll known tokens go on working.
	OutageGrace = time.Minute
	// tombstoneLife is longer than reloadAfter, so a worker that would have missed a tombstone reads everything again.
	tombstoneLife = 24 * time.Hour
	reloadAfter   = time.Hour
)

// Shared is the credentials of the auth store, in RAM. It asks the store for changes only while requests
// come, and all requests share each query. Only polls change the copy in RAM, one at a time, so no write
// races with them. It is safe for concurrent use.
type Shared struct {
	db   *store.Store
	log  *slog.Logger
	pace *rate.Limiter // of polls

	open  context.Context // of the work in the background; Close ends it
	close context.CancelFunc
	work  sync.WaitGroup

	mu       sync.Mutex            // guards the fields below, and the start of work
	byHash   map[string]Credential // with tombstones
	byAccess map[string]string     // a sign-in's Hash, by those of its access tokens
	noted    map[string]time.Time  // when this worker last recorded each token's use
	last     store.Entry           // the last that a poll has seen
	loaded   time.Time             // when all was last read
	checked  time.Time             // when the last good poll began
	failed   time.Time             // when the last poll ended, if it failed
	running  *poll                 // nil if none is under way
	due      *poll                 // the next, which has not begun; nil if nobody has asked for one
}

// A poll is one reading of the changes.
type poll struct {
	deadline time.Time     // until when known tokens wait for it
	done     chan struct{} // closed once err is set
	err      error
}

// NewShared owns the store, and does not contact it.
func NewShared(db *store.Store, log *slog.Logger) *Shared {
	s := &Shared{db: db, log: log, pace: rate.NewLimiter(rate.Every(pollSpacing), pollBurst), noted: map[string]time.Time{}}
	s.open, s.close = context.WithCancel(context.Background())
	return s
}

// Close stops the work in the background, and closes the store.
func (s *Shared) Close() error {
	s.mu.Lock()
	s.close()
	s.mu.Unlock()
	s.work.Wait()
	return s.db.Close()
}

// Unavailable is the error of a request that needs the auth store while that does not answer.
func Unavailable(cause error) error {
	return &api.Error{
		Code: api.StoreUnavailable, Message: "the auth store cannot be used; the server's log has the cause",
		Status: api.StatusDown, Reason: "probe_error", Cause: fmt.Errorf("the auth store: %w", cause),
	}
}

// refresh returns once a poll that began after the call has been applied.
func (s *Shared) refresh(ctx context.Context) error {
	s.mu.Lock()
	p := s.nextPoll()
	s.mu.Unlock()
	return p.wait(ctx)
}

// ensureRecent returns nil if known credentials may be trusted: they are fresh, or the store has not been silent for long.
func (s *Shared) ensureRecent(ctx context.Context) error {
	s.mu.Lock()
	age, p := time.Since(s.checked), s.running
	if age > freshFor && p == nil {
		p = s.nextPoll()
	}
	s.mu.Unlock()
	switch {
	case age > OutageGrace:
		return p.wait(ctx)
	case age > freshFor:
		ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), p.deadline) // A caller must not get in by hanging up.
		defer cancel()
		_ = p.wait(ctx) // within the grace, a failure changes nothing
	}
	return nil
}

func (p *poll) wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return Unavailable(ctx.Err())
	case <-p.done:
	}
	if p.err != nil {
		return Unavailable(p.err)
	}
	return nil
}

// nextPoll returns the poll that is due, which it schedules if need be. s.mu must be held.
func (s *Shared) nextPoll() *poll {
	if s.due != nil {
		return s.due
	}
	p, previous := &poll{done: make(chan struct{})}, s.running
	if p.err = s.open.Err(); p.err != nil {
		close(p.done)
		return p
	}
	if time.Since(s.failed) > freshFor { // Known tokens do not wait for a store that has just failed.
		p.deadline = time.Now().Add(pollWait)
	}
	s.due = p
	s.work.Go(func() {
		if previous != nil {
			<-previous.done
		}
		_ = s.pace.Wait(s.open) // after Close, the read fails at once
		s.run(p)
	})
	return p
}

func (s *Shared) run(p *poll) {
	defer close(p.done)
	s.mu.Lock()
	s.due, s.running = nil, p
	began, last := time.Now(), s.last
	whole := began.Sub(s.loaded) > reloadAfter
	s.mu.Unlock()

	var entries []store.Entry
	if !whole {
		entries, p.err = s.read(last.Seq)
		whole = p.err == nil && !continues(entries, last)
	}
	if whole {
		entries, p.err = s.read(0)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.running = nil
	if p.err != nil {
		if s.failed.IsZero() && !s.checked.IsZero() && s.open.Err() == nil {
			s.log.Warn("the auth store does not answer; known tokens work for a short time more", "grace", OutageGrace.String(), "error", p.err)
		}
		s.failed = time.Now()
		return
	}
	s.checked, s.failed = began, time.Time{}
	if whole {
		s.byHash, s.byAccess, s.last, s.loaded = map[string]Credential{}, map[string]string{}, store.Entry{}, began
	}
	for _, e := range entries {
		s.keep(e)
	}
}

// read returns the entries whose Seq is at least from.
func (s *Shared) read(from int64) (all []store.Entry, _ error) {
	for {
		page, err := s.db.EntriesFrom(s.open, credentialList, from, pageEntries)
		if all = append(all, page...); err != nil || len(page) < pageEntries {
			return all, err
		}
		from = page[len(page)-1].Seq + 1
	}
}

// continues reports whether the entries from last's Seq on hold last, as it was or rewritten.
// If not, the database may have been restored, and then its Seqs are used a second time.
func continues(entries []store.Entry, last store.Entry) bool {
	if len(entries) > 0 && entries[0].Seq == last.Seq {
		return entries[0].ID == last.ID && entries[0].Body == last.Body
	}
	return last.Seq == 0 || slices.ContainsFunc(entries, func(e store.Entry) bool { return e.ID == last.ID })
}

// keep puts a credential in the place of its earlier version. s.mu must be held.
func (s *Shared) keep(e store.Entry) {
	if e.Seq == s.last.Seq {
		return
	}
	c := Credential{Hash: e.ID, seq: e.Seq}
	if json.Unmarshal([]byte(e.Body), &c) != nil || len(c.Stores) == 0 || checkGrant(c.Grant) != nil {
		s.log.Warn("a credential in the auth store is unreadable, and counts as revoked", "id", c.ID())
		c.RevokedAt = time.Now()
	}
	for _, access := range s.byHash[c.Hash].SignIn.Access {
		delete(s.byAccess, access.Hash)
	}
	for _, access := range c.SignIn.Access {
		if access.Hash != "" {
			s.byAccess[access.Hash] = c.Hash
		}
	}
	s.byHash[c.Hash], s.last = c, e
}

// cached returns the credential that a bearer token with that hash belongs to.
func (s *Shared) cached(hash string) (Credential, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id, isAccess := s.byAccess[hash]; isAccess {
		return s.byHash[id], true
	}
	c, found := s.byHash[hash]
	return c, found && !c.IsSignIn()
}

// Latest returns the credential with that Hash as the store has it now. Its Hash is "" if there is none.
func (s *Shared) Latest(ctx context.Context, hash string) (Credential, error) {
	if err := s.refresh(ctx); err != nil {
		return Credential{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byHash[hash], nil
}

// unrevoked returns the credentials as the store has them now, oldest first.
func (s *Shared) unrevoked(ctx context.Context) ([]Credential, error) {
	if err := s.refresh(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	all := slices.SortedFunc(maps.Values(s.byHash), func(a, b Credential) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Hash, b.Hash))
	})
	return slices.DeleteFunc(all, func(c Credential) bool { return !c.RevokedAt.IsZero() }), nil
}
