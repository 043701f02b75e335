package auth

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// An Erasure takes a store from one subject's tokens and sign-ins.
type Erasure struct {
	Admin          memory.Caller
	Store, Subject string
	DryRun         bool
}

func (e Erasure) covers(g Grant) bool {
	return g.Subject == e.Subject && slices.Contains(g.Stores, e.Store)
}

// remainder returns the stores that a token keeps: none, unless it has one that is not the admin's to take.
func (e Erasure) remainder(g Grant) []string {
	if !slices.ContainsFunc(g.Stores, func(name string) bool { return !e.Admin.Granted(name) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.Stores), func(name string) bool { return name == e.Store })
}

// EraseFromFile removes the subject's tokens from the tokens file. It returns their ids, also if the file cannot be changed.
func (d Directory) EraseFromFile(e Erasure) (ids []string, _ error) {
	for _, entry := range d.File.inForce() {
		if e.covers(entry.Grant) {
			ids = append(ids, entry.ShortHash())
		}
	}
	if e.DryRun || ids == nil {
		return ids, nil
	}
	defer d.File.inForce() // This worker acts on it at once.
	return ids, locked(d.File.path, func() error {
		records, err := load(d.File.path)
		if err != nil {
			return err
		}
		var kept []record
		for _, r := range records {
			if e.covers(r.Grant) {
				if r.Stores = e.remainder(r.Grant); len(r.Stores) == 0 {
					continue
				}
				raw, _ := memory.EncodeJSON(r.Grant) // plain fields always encode
				r = record{r.Entry, raw}
			}
			kept = append(kept, r)
		}
		return save(d.File.path, kept)
	})
}

// Erase revokes the subject's tokens and sign-ins, and returns the ids of those that were not revoked yet. It takes the
// subject, and all else that may name the person, from their tombstones and their events. It is safe to interrupt and repeat.
func (s *Shared) Erase(ctx context.Context, e Erasure) (ids []string, _ error) {
	all, err := s.coveredBy(ctx, e)
	if errors.Is(err, store.ErrMissing) || errors.Is(err, store.ErrNoSchema) {
		return nil, nil // The auth store is yet to be made.
	} else if err != nil {
		return nil, err
	}
	for _, c := range all {
		if c.RevokedAt.IsZero() {
			ids = append(ids, c.ID())
		}
	}
	if e.DryRun {
		return ids, nil
	}
	// The events come first, as the credentials say which they are.
	if err := s.Trail().Redact(ctx, e.redactor(all)); err != nil {
		return nil, Unavailable(err)
	}
	for len(all) > 0 {
		for _, c := range all {
			if err := s.erase(ctx, e, c); err != nil && !errors.Is(err, store.ErrEntryChanged) {
				return nil, err
			}
		}
		if all, err = s.coveredBy(ctx, e); err != nil {
			return nil, err
		}
	}
	return ids, nil
}

// coveredBy returns the credentials as the store has them now, with tombstones, by hash.
func (s *Shared) coveredBy(ctx context.Context, e Erasure) (covered []Credential, _ error) {
	if err := s.refresh(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.byHash {
		if e.covers(c.Grant) {
			covered = append(covered, c)
		}
	}
	slices.SortFunc(covered, func(a, b Credential) int { return strings.Compare(a.Hash, b.Hash) })
	return covered, nil
}

// erase spares Put's poll for each credential, since a subject may have thousands.
func (s *Shared) erase(ctx context.Context, e Erasure, c Credential) error {
	erased := Credential{Hash: c.Hash, Grant: Grant{Stores: c.Stores, Role: c.Role}, CreatedAt: c.CreatedAt, RevokedAt: memory.Timestamp(time.Now()), seq: c.seq}
	event := erased
	if rest := e.remainder(c.Grant); len(rest) > 0 && c.RevokedAt.IsZero() {
		erased = c
		erased.Stores, event.Stores = rest, []string{e.Store}
	}
	if _, err := s.db.ReplaceEntry(ctx, credentialList, erased.entry()); err != nil {
		return Unavailable(err)
	}
	if c.RevokedAt.IsZero() {
		s.Record(ctx, event, "token_revoked", e.Admin.Name())
	}
	return nil
}

// quotedText matches what Record quotes: an agent, a label, or a client's name or host.
var quotedText = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// redactor blanks the quoted texts in the events of those credentials, and in the store's other events where they have the name:
// a token's event outlasts its tombstone. It never hides which admin made or revoked a token.
func (e Erasure) redactor(credentials []Credential) func(*api.Event) {
	own := map[string]bool{}
	for _, c := range credentials {
		own["id "+c.ID()] = true
	}
	return func(event *api.Event) {
		if !slices.Contains(event.Stores, e.Store) {
			return
		}
		id, _, _ := strings.Cut(event.Detail, ",")
		event.Detail = quotedText.ReplaceAllStringFunc(event.Detail, func(text string) string {
			if own[id] || memory.Mentions(text, e.Subject) {
				return `""`
			}
			return text
		})
		if !strings.HasPrefix(event.Action, "token_") && (own[id] || memory.Mentions(event.By, e.Subject)) {
			event.By = ""
		}
	}
}
