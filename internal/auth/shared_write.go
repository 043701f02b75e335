package auth

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/audit"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// Put stores a new credential, or a changed one unless another write has changed it since it was read: that gives
// store.ErrEntryChanged. This worker acts on it at once, unless the store then stops answering.
func (s *Shared) Put(ctx context.Context, c Credential) (err error) {
	ctx = context.WithoutCancel(ctx) // A caller that hangs up must not leave a write that the audit trail lacks.
	if c.seq == 0 {
		_, err = s.db.AddEntry(ctx, credentialList, c.entry(), maxCredentials)
	} else {
		_, err = s.db.ReplaceEntry(ctx, credentialList, c.entry())
	}
	switch {
	case errors.Is(err, store.ErrEntryChanged):
		return err
	case errors.Is(err, store.ErrListFull):
		return fmt.Errorf("%w: the auth store holds %d tokens and sign-ins already; revoke some", api.ErrConflict, maxCredentials)
	case errors.Is(err, store.ErrReadOnly):
		return api.ErrReadOnly
	case err != nil:
		return Unavailable(err)
	case c.seq != 0: // A new one is unknown here, so its first use causes a poll.
		ctx, cancel := context.WithTimeout(ctx, pollWait)
		defer cancel()
		_ = s.refresh(ctx) // the write has landed
	}
	return nil
}

// Revoke ends a credential whatever other writes race with it, and records that as the action of by.
func (s *Shared) Revoke(ctx context.Context, c Credential, action, by string) (err error) {
	for c.Hash != "" && c.RevokedAt.IsZero() {
		c.RevokedAt = memory.Timestamp(time.Now())
		if err = s.Put(ctx, c); err == nil {
			s.Record(ctx, c, action, by)
		}
		if !errors.Is(err, store.ErrEntryChanged) {
			return err
		}
		if c, err = s.Latest(ctx, c.Hash); err != nil {
			return err
		}
	}
	return nil
}

// Record adds what was done to a credential to the audit trail.
func (s *Shared) Record(ctx context.Context, c Credential, action, by string) {
	detail := fmt.Sprintf("id %s, role %s", c.ID(), c.Role)
	if c.Agent != "" {
		detail += fmt.Sprintf(", agent %q", c.Agent)
	}
	if c.Label != "" {
		detail += fmt.Sprintf(", label %q", c.Label)
	}
	if t := c.token(); c.IsSignIn() {
		detail += fmt.Sprintf(", client %q at %q, allowed by %s", t.Client, t.ClientHost, t.Parent)
	}
	s.Trail().Record(ctx, s.log, api.Event{Action: action, By: by, Stores: c.Stores, Detail: detail})
}

// Trail is the audit trail of tokens and sign-ins.
func (s *Shared) Trail() audit.Trail { return audit.OfTokens(s.db) }

// noteUse records a token's use in the background, if the last one on record is over an hour ago.
func (s *Shared) noteUse(hash string) {
	now := memory.Timestamp(time.Now())
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.byHash[hash]
	if s.open.Err() != nil || c.Hash == "" || !c.Live(now) || now.Sub(c.LastUsedAt) < time.Hour || now.Sub(s.noted[hash]) < time.Hour {
		return
	}
	c.LastUsedAt, s.noted[hash] = now, now
	// If another worker's note, or a revocation, comes first, this write changes nothing.
	s.work.Go(func() { _, _ = s.db.ReplaceEntry(s.open, credentialList, c.entry()) })
}

// Sweep removes the tombstones and events that are past their time.
func (s *Shared) Sweep(ctx context.Context) error {
	s.mu.Lock()
	maps.DeleteFunc(s.noted, func(_ string, at time.Time) bool { return time.Since(at) > time.Hour })
	s.mu.Unlock()
	if err := s.db.SweepEntries(ctx, credentialList, time.Now()); err != nil {
		return err
	}
	return s.Trail().Sweep(ctx)
}

// DB returns the auth store, for the other entries that it keeps.
func (s *Shared) DB() *store.Store { return s.db }
