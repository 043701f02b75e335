package service

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/activity"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/store"
)

// An observing is a request to add to a session, which has passed every check that needs no snapshot.
type observing struct {
	host.Call
	request      api.ObserveRequest
	access       memory.Access
	observations []memory.Observation // oldest first
	redactor     secrets.Redactor
	now          time.Time
}

// observe stores the observations that the session lacks, in one commit and with no model. It then removes what is overdue.
func observe(ctx context.Context, c host.Call, r api.ObserveRequest) (api.Observed, error) {
	w, end, err := c.BeginTransientWrite()
	if err != nil {
		return api.Observed{}, err
	}
	defer end()
	o, err := newObserving(c, r)
	if err != nil {
		return api.Observed{}, err
	}
	result, err := commit.Do(ctx, w, o.plan)
	if err == nil {
		c.RemoveOverdue(ctx)
	}
	return result, err
}

func newObserving(c host.Call, r api.ObserveRequest) (o *observing, err error) {
	if memory.Blank(r.Session) {
		return nil, memory.Invalid("session", "must not be blank")
	}
	if err := checkFiling(c, r.Project, r.Sharing); err != nil {
		return nil, err
	}
	o = &observing{Call: c, request: r, now: memory.Timestamp(time.Now())}
	if o.access, err = newAccess(c.Caller, r.Sharing); err != nil {
		return nil, err
	}
	o.request.Session, o.request.Agent = o.redactor.Text(r.Session), o.redactor.Text(r.Agent)
	for i, sent := range r.Observations {
		cleaned, err := activity.Clean(o.request.Session, sent, o.now, &o.redactor)
		if err != nil {
			return nil, fmt.Errorf("observations[%d].%w", i, err)
		}
		o.observations = append(o.observations, cleaned)
	}
	slices.SortStableFunc(o.observations, activity.OldestFirst)
	return o, nil
}

func (o *observing) plan(snapshot *corpus.Snapshot) (change store.Change, result api.Observed, err error) {
	record, err := o.record(snapshot)
	if err != nil {
		return change, result, err
	}
	head, session := *record.head, record.head.Session()
	stored := api.Each(record.observations, (*memory.Memory).Observation)
	session.Overflow = record.overflow(o.now)
	nextID := snapshot.Head().NextID
	if head.ID == 0 {
		head.ID, nextID = nextID, nextID+1
	}
	result = api.Observed{Project: api.NullString(head.Project), Redacted: api.OrEmpty(o.redactor.Kinds)}
	for _, sent := range o.observations {
		expiry := sent.At.Add(memory.ActivityRetention)
		switch {
		case sent.Text == "" || !expiry.After(o.now) || activity.Repeats(slices.Concat(stored, session.Overflow), sent):
			result.Skipped++
			continue
		case len(stored) >= memory.MaxSessionObservations:
			session.Overflow, session.CappedAt = activity.Overflow(stored, session.Overflow, sent), later(session.CappedAt, sent.At.Truncate(time.Minute))
			result.OverCap++
		default:
			m := &memory.Memory{ID: nextID, Content: sent.Text, Project: head.Project, Source: head.Source, Author: o.Caller.Name(),
				CreatedAt: o.now, ExpiresAt: expiry, Structured: true, Access: head.Access}
			if m.Metadata, err = sent.Metadata(session.ID); err != nil {
				return change, result, err
			}
			change.Memories, stored, nextID = append(change.Memories, m), append(stored, sent), nextID+1
			result.Stored++
		}
		// Whole hours spare most commits a new copy of the session.
		head.ExpiresAt = later(head.ExpiresAt, expiry.Truncate(time.Hour).Add(time.Hour))
		if sent.At.After(session.EndedAt) {
			session.EndedAt = time.Time{}
		}
	}
	if nextID > memory.MaxID {
		return change, result, memory.Invalid("observations", "the store has used up its ids")
	}
	if ended := o.request.EndedAt; !ended.IsZero() {
		session.EndedAt = later(session.EndedAt, memory.Timestamp(slices.MinFunc([]time.Time{ended, o.now}, time.Time.Compare)))
	}
	head.Metadata, err = session.Metadata()
	// A session in which nothing has happened has no expiry, and is not stored.
	if !head.ExpiresAt.IsZero() && (!head.ExpiresAt.Equal(record.head.ExpiresAt) || !head.SameLabels(record.head.Labels)) {
		change.Memories = append(change.Memories, &head)
	}
	return change, result, err
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// record returns the session with its observations in any state. The head of a new one has no id.
func (o *observing) record(snapshot *corpus.Snapshot) (record sessionRecord, err error) {
	r := o.request
	for m := range snapshot.ActivityOf(r.Session) {
		if m.Owner == o.access.Owner && m.SameSubjects(o.access) && !m.Overdue(o.now) {
			record.add(m)
		}
	}
	if record.head != nil {
		return record, nil
	}
	head := &memory.Memory{Content: strings.TrimSpace(r.Agent + " session " + r.Session), Project: r.Project, Source: "session",
		Author: o.Caller.Name(), CreatedAt: o.now, Structured: true, Access: o.access}
	if head.Metadata, err = (memory.Session{ID: r.Session, Agent: r.Agent}).Metadata(); err == nil && head.Project == "" {
		head.Project, _, err = o.Policy(snapshot).File(head, r.Origin, o.now)
	}
	record.head = head
	return record, err
}
