// Package audit keeps the trail of what admins and signed-in clients did, as entries of a store.
package audit

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// retention is how long an event is kept.
const retention = 400 * 24 * time.Hour

// eventID matches an event's time in microseconds and its random part.
var eventID = regexp.MustCompile(`^\d{20}-\w{8}$`)

// ErrBadCursor is the error of a cursor that no page gave.
var ErrBadCursor = memory.Invalid("cursor", "must be the next_cursor of an earlier page")

// A Trail is the events of one kind in one store.
type Trail struct {
	db   *store.Store
	list string
}

// OfStore is the trail of what was done to a store's memories and modules.
func OfStore(db *store.Store) Trail { return Trail{db, "event"} }

// OfTokens is the trail of tokens and sign-ins, in the auth store.
func OfTokens(db *store.Store) Trail { return Trail{db, "token_event"} }

// Record adds an event that has happened, and logs it. A failure is only logged, since the deed is done.
func (t Trail) Record(ctx context.Context, log *slog.Logger, event api.Event) {
	event.At = memory.Timestamp(time.Now())
	body, _ := memory.EncodeJSON(event) // plain fields always encode
	id := fmt.Sprintf("%020d-%.8s", event.At.UnixMicro(), rand.Text())
	log = log.With("action", event.Action, "by", event.By, "stores", event.Stores, "detail", event.Detail)
	if _, err := t.db.AddEntry(context.WithoutCancel(ctx), t.list, store.Entry{ID: id, ExpiresAt: event.At.Add(retention), Body: string(body)}, 0); err != nil {
		log.ErrorContext(ctx, "could not add to the audit trail", "error", err)
		return
	}
	log.InfoContext(ctx, "audit")
}

// Redact lets redact change each event, and stores those that it has changed.
func (t Trail) Redact(ctx context.Context, redact func(*api.Event)) error {
	const pageEvents = 1000
	for before := "~"; ; {
		entries, err := t.db.EntriesBefore(ctx, t.list, before, pageEvents)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			var event api.Event
			if before = entry.ID; json.Unmarshal([]byte(entry.Body), &event) != nil {
				continue
			}
			was := event
			if redact(&event); event.By == was.By && event.Detail == was.Detail {
				continue
			}
			body, _ := memory.EncodeJSON(event) // plain fields always encode
			entry.Body = string(body)
			if _, err := t.db.ReplaceEntry(ctx, t.list, entry); err != nil {
				return err
			}
		}
		if len(entries) < pageEvents {
			return nil
		}
	}
}

// Sweep removes the events that are past their retention.
func (t Trail) Sweep(ctx context.Context) error { return t.db.SweepEntries(ctx, t.list, time.Now()) }

// Page merges the trails, and keeps the events that concern a store of the caller's. So a page may be short, and not be the last.
func Page(ctx context.Context, trails []Trail, caller memory.Caller, r api.AuditRequest) (api.Audit, error) {
	if r.Cursor != "" && !eventID.MatchString(r.Cursor) {
		return api.Audit{}, ErrBadCursor
	}
	hidden := func(name string) bool {
		return !caller.Granted(name) || len(r.Stores) > 0 && !slices.Contains(r.Stores, name)
	}
	var entries []store.Entry
	for _, t := range trails {
		found, err := t.db.EntriesBefore(ctx, t.list, cmp.Or(r.Cursor, "~"), r.Limit+1)
		if err != nil {
			return api.Audit{}, err
		}
		entries = append(entries, found...)
	}
	slices.SortFunc(entries, func(a, b store.Entry) int { return strings.Compare(b.ID, a.ID) })
	page := api.Audit{Events: []api.Event{}}
	if len(entries) > r.Limit {
		entries, page.NextCursor = entries[:r.Limit], api.NullString(entries[r.Limit-1].ID)
	}
	for _, entry := range entries {
		var event api.Event
		if err := json.Unmarshal([]byte(entry.Body), &event); err != nil {
			return api.Audit{}, fmt.Errorf("%w: the event %s is unreadable: %w", store.ErrDamaged, entry.ID, err)
		}
		if event.Stores = slices.DeleteFunc(event.Stores, hidden); len(event.Stores) > 0 {
			page.Events = append(page.Events, event)
		}
	}
	return page, nil
}
