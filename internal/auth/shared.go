package auth

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/store"
)

const (
	credentialList = "credential"
	maxCredentials = 100_000
	pageEntries    = 1000

	// freshFor and pollWait together bound the time in which a revocation reaches a worker whose store answers.
	freshFor = time.Second
	pollWait = 900 * time.Millisecond
	// pollSpacing bounds the queries that any number of unknown tokens cause.
	pollSpacing = 400 * time.Millisecond
	pollTimeout = 10 * time.Second
	// OutageGrace is how long known tokens go on working while the auth store does not answer.
	OutageGrace = time.Minute
	// tombstoneLife is longer than reloadAfter, so a worker that would have missed a tombstone reads everything again.
	tombstoneLife = 24 * time.Hour
	reloadAfter   = time.Hour
)

// Shared is the credentials of the auth store, in RAM. It asks the store for changes only
// while requests come, and all requests share each query. It is safe for concurrent use.
type Shared struct {
	db   *store.Store
	log  *slog.Logger
	work sync.WaitGroup

	mu       sync.Mutex            // guards the fields below
	byHash   map[string]Credential // with tombstones
	byAccess map[string]string     // a sign-in's Hash, by those of its access tokens
	noted    map[string]time.Time  // when this worker last recorded each token's use
	cursor   int64                 // the last seq that a poll has seen
	loaded   time.Time             // when all was last read
	checked  time.Time             // when the last good poll began
	polled   time.Time             // when the last poll began
	failure  error                 // of that poll
	next     chan struct{}         // closed when the poll that is due or under way ends; nil if there is none
}

// NewShared owns the store, and does not contact it.
func NewShared(db *store.Store, log *slog.Logger) *Shared {
	return &Shared{db: db, log: log, noted: map[string]time.Time{}}
}

// Close waits for the work in the background, and closes the store.
func (s *Shared) Close() error {
	s.work.Wait()
	return s.db.Close()
}

// awaitPoll returns once the credentials are as the store had them at since, or later.
func (s *Shared) awaitPoll(ctx context.Context, since time.Time) error {
	for {
		s.mu.Lock()
		fresh, failure := !s.checked.Before(since), s.failure
		failed := failure != nil && !s.polled.Before(since) && s.next == nil
		if !fresh && !failed && s.next == nil {
			s.next = make(chan struct{})
			s.work.Go(s.poll)
		}
		next := s.next
		s.mu.Unlock()
		switch {
		case fresh:
			return nil
		case failed:
			return Unavailable(failure)
		}
		select {
		case <-next:
		case <-ctx.Done():
			return Unavailable(ctx.Err())
		}
	}
}

// Unavailable is the error of a request that needs the auth store while that does not answer.
func Unavailable(cause error) error {
	return &api.Error{
		Code: api.StoreUnavailable, Message: "the auth store cannot be used; the server's log has the cause",
		Status: api.StatusDown, Reason: "probe_error", Cause: fmt.Errorf("the auth store: %w", cause),
	}
}

// ensureRecent returns nil if known credentials may be trusted: they are fresh, or the store has not been silent for long.
func (s *Shared) ensureRecent(ctx context.Context) error {
	now := time.Now()
	s.mu.Lock()
	age, stalled := now.Sub(s.checked), s.next != nil && (s.failure != nil || now.Sub(s.polled) > pollWait && s.polled.After(s.checked))
	s.mu.Unlock()
	switch {
	case age > OutageGrace:
		return s.awaitPoll(ctx, now.Add(-freshFor))
	case age > freshFor && !stalled:
		ctx, cancel := context.WithTimeout(ctx, pollWait)
		defer cancel()
		_ = s.awaitPoll(ctx, now.Add(-freshFor)) // within the grace, a failure changes nothing
	}
	return nil
}

func (s *Shared) poll() {
	s.mu.Lock()
	pause := time.Until(s.polled.Add(pollSpacing))
	s.mu.Unlock()
	time.Sleep(pause)

	s.mu.Lock()
	began, from := time.Now(), s.cursor
	if s.polled = began; began.Sub(s.loaded) > reloadAfter {
		from = 0
	}
	s.mu.Unlock()
	changed, err := s.read(from)
	if err == nil && from > 0 && len(changed) == 0 { // The last row that was seen is gone, so the database was restored.
		from = 0
		changed, err = s.read(from)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil && s.failure == nil {
		s.log.Warn("the auth store does not answer; known tokens work for a short time more", "grace", OutageGrace.String(), "error", err)
	}
	if s.failure = err; err == nil {
		s.take(changed, from == 0, began)
	}
	close(s.next)
	s.next = nil
}

// read returns the credentials whose seq is at least from.
func (s *Shared) read(from int64) (all []Credential, _ error) {
	for {
		ctx, cancel := context.WithTimeout(context.Background(), pollTimeout)
		entries, err := s.db.EntriesFrom(ctx, credentialList, from, pageEntries)
		cancel()
		for _, e := range entries {
			c := Credential{Hash: e.ID, seq: e.Seq}
			if json.Unmarshal([]byte(e.Body), &c) != nil || checkGrant(c.Grant) != nil {
				s.log.Warn("a credential in the auth store is unreadable, and counts as revoked", "id", c.ID())
				c.RevokedAt = time.Now()
			}
			all, from = append(all, c), e.Seq+1
		}
		if len(entries) < pageEntries {
			return all, err
		}
	}
}

// take applies a poll's result. s.mu must be held.
func (s *Shared) take(changed []Credential, whole bool, began time.Time) {
	if s.checked = began; whole {
		s.byHash, s.byAccess, s.cursor, s.loaded = nil, nil, 0, began
	}
	for _, c := range changed {
		s.keep(c)
		s.cursor = c.seq
	}
}

// keep puts a credential in the place of an older version. s.mu must be held.
func (s *Shared) keep(c Credential) {
	if s.byHash == nil {
		s.byHash, s.byAccess = map[string]Credential{}, map[string]string{}
	}
	old := s.byHash[c.Hash]
	if old.seq > c.seq {
		return
	}
	for _, access := range old.SignIn.Access {
		delete(s.byAccess, access.Hash)
	}
	for _, access := range c.SignIn.Access {
		if access.Hash != "" {
			s.byAccess[access.Hash] = c.Hash
		}
	}
	s.byHash[c.Hash] = c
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
	if err := s.awaitPoll(ctx, time.Now()); err != nil {
		return Credential{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byHash[hash], nil
}

// unrevoked returns the credentials as the store has them now, oldest first.
func (s *Shared) unrevoked(ctx context.Context) ([]Credential, error) {
	if err := s.awaitPoll(ctx, time.Now()); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	all := slices.SortedFunc(maps.Values(s.byHash), func(a, b Credential) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return slices.DeleteFunc(all, func(c Credential) bool { return !c.RevokedAt.IsZero() }), nil
}
