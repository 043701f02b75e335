package service

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/activity"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

var sessionHandlers = []host.Handler{
	host.Handle(api.Observe, observe),
	host.HandleRead(api.ListSessions, listSessions),
	host.HandleRead(api.GetTimeline, timeline),
	host.HandleRead(api.GetFileHistory, fileHistory),
	host.HandleRead(api.GetHandoff, handoff),
}

// A sessionRecord is a session's memory and its observations.
type sessionRecord struct {
	head         *memory.Memory
	observations []*memory.Memory
	lastAt       time.Time
}

func (s *sessionRecord) add(m *memory.Memory) {
	if m.Is(memory.TypeSession) {
		s.head, s.lastAt = m, later(s.lastAt, m.Session().CappedAt)
	} else {
		s.observations, s.lastAt = append(s.observations, m), later(s.lastAt, m.OccurredAt())
	}
}

func (s *sessionRecord) id() string { return s.head.Metadata.SessionID() }

// overflow returns what the session has kept of the observations past its cap, unless their time is up.
func (s *sessionRecord) overflow(now time.Time) []memory.Observation {
	return slices.DeleteFunc(s.head.Session().Overflow, func(o memory.Observation) bool { return now.Sub(o.At) >= memory.ActivityRetention })
}

// entries returns the observations with the overflow, oldest first.
func (s *sessionRecord) entries() []api.Observation {
	all := api.Each(s.observations, showObservation)
	for _, o := range s.overflow(time.Now()) {
		all = append(all, api.Observation{Session: s.id(), Observation: o})
	}
	slices.SortStableFunc(all, func(a, b api.Observation) int { return a.At.Compare(b.At) })
	return all
}

func showObservation(m *memory.Memory) api.Observation {
	return api.Observation{ID: m.ID, Session: m.Metadata.SessionID(), Observation: m.Observation()}
}

func (s *sessionRecord) show() api.Session {
	held, entries := s.head.Session(), s.entries()
	shown := api.Session{
		ID: held.ID, MemoryID: s.head.ID, Agent: held.Agent, Owner: s.head.Owner, Project: api.NullString(s.head.Project), Status: "active",
		StartedAt: s.head.CreatedAt, LastAt: s.head.CreatedAt, EndedAt: held.EndedAt, Observations: len(s.observations), Capped: !held.CappedAt.IsZero(),
	}
	if !held.EndedAt.IsZero() {
		shown.Status = "ended"
	}
	if len(entries) > 0 {
		shown.StartedAt, shown.LastAt = entries[0].At, later(s.lastAt, entries[len(entries)-1].At)
	}
	if i := slices.IndexFunc(entries, func(o api.Observation) bool { return o.Kind == memory.KindPrompt }); i >= 0 {
		shown.FirstPrompt = entries[i].Text
	}
	return shown
}

// sessionsAmong returns the live sessions that the caller may read, from the one that was last active. The project may be "".
func sessionsAmong(c host.Call, memories iter.Seq[*memory.Memory], project string) (sessions []*sessionRecord) {
	byName, now := map[[3]string]*sessionRecord{}, c.Source.Now()
	for m := range memories {
		if m.State() != memory.Active || m.Overdue(now) || !c.Caller.MayRead(m) || project != "" && m.Project != project {
			continue
		}
		name := [3]string{m.Metadata.SessionID(), m.Owner, strings.Join(m.Subjects, "\x00")}
		if byName[name] == nil {
			byName[name] = new(sessionRecord)
			sessions = append(sessions, byName[name])
		}
		byName[name].add(m)
	}
	sessions = slices.DeleteFunc(sessions, func(s *sessionRecord) bool { return s.head == nil || s.lastAt.IsZero() })
	slices.SortFunc(sessions, func(a, b *sessionRecord) int {
		return cmp.Or(b.lastAt.Compare(a.lastAt), cmp.Compare(b.head.ID, a.head.ID))
	})
	return sessions
}

// findSession takes an id or the start of one. Among sessions of one id it takes the caller's own, or else the last active.
func findSession(c host.Call, snapshot *corpus.Snapshot, id string) (*sessionRecord, error) {
	found := sessionsAmong(c, snapshot.ActivityOf(id), "")
	if start := strings.TrimSpace(id); len(found) == 0 && start != "" {
		found = slices.DeleteFunc(sessionsAmong(c, snapshot.Activity(), ""), func(s *sessionRecord) bool { return !strings.HasPrefix(s.id(), start) })
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("session %.64q: %w", id, api.ErrNotFound)
	}
	if other := slices.IndexFunc(found, func(s *sessionRecord) bool { return s.id() != found[0].id() }); other >= 0 {
		return nil, memory.Invalid("session", "several start so, such as %q and %q; give more of the id", found[0].id(), found[other].id())
	}
	return found[max(0, slices.IndexFunc(found, func(s *sessionRecord) bool { return s.head.Owner == c.Caller.Agent }))], nil
}

// findObservation makes any other memory look like none at all.
func findObservation(c host.Call, snapshot *corpus.Snapshot, id int64) (*memory.Memory, error) {
	m, err := c.Find(withActivity(c, snapshot), id)
	if err != nil || !m.Is(memory.TypeObservation) || m.State() != memory.Active {
		return nil, fmt.Errorf("observation %d: %w", id, api.ErrNotFound)
	}
	return m, nil
}

// withActivity is the view for an operation that takes the id of a session or an observation like any other.
func withActivity(c host.Call, snapshot *corpus.Snapshot) *corpus.Snapshot {
	return snapshot.WithActivity(c.Source.Now())
}

// forFilter is the view for a search, a pack or a list. It has sessions or observations only if the filter asks for that type.
func forFilter(c host.Call, snapshot *corpus.Snapshot, f api.Filter) *corpus.Snapshot {
	if !memory.IsActivityType(f.Type) {
		return snapshot
	}
	now := c.Source.Now()
	snapshot = snapshot.IndexingActivity(func(m *memory.Memory) bool {
		return m.Type() == f.Type && !m.Overdue(now) && c.Caller.MayRead(m) && (f.Project == "" || m.Project == f.Project)
	})
	if c.Caller.Subject != "" {
		return snapshot.ScoredFor(c.Caller)
	}
	return snapshot
}

func listSessions(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.SessionsRequest) (api.Sessions, error) {
	if err := checkFilter(c, api.Filter{Project: r.Project}); err != nil {
		return api.Sessions{}, err
	}
	all := sessionsAmong(c, snapshot.Activity(), r.Project)
	return api.Sessions{Sessions: api.Each(pageOf(all, r.Offset, r.Limit), (*sessionRecord).show), Total: len(all)}, nil
}

func timeline(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.TimelineRequest) (api.Timeline, error) {
	const usualNeighbours = 5
	if r.Anchor == 0 {
		if r.Session == "" || r.Before != nil || r.After != nil {
			return api.Timeline{}, memory.Invalid("session", "give it alone, or an anchor with before and after")
		}
		session, err := findSession(c, snapshot, r.Session)
		if err != nil {
			return api.Timeline{}, err
		}
		return api.Timeline{Session: session.show(), Observations: session.entries()}, nil
	}
	anchor := withActivity(c, snapshot).Get(r.Anchor)
	if anchor == nil || !anchor.Is(memory.TypeSession) || !c.Caller.MayRead(anchor) {
		var err error
		if anchor, err = findObservation(c, snapshot, r.Anchor); err != nil {
			return api.Timeline{}, err
		}
	}
	for _, session := range sessionsAmong(c, snapshot.ActivityOf(anchor.Metadata.SessionID()), "") {
		entries := session.entries()
		if session.head != nil && session.head.ID == anchor.ID && strings.HasPrefix(session.id(), r.Session) {
			return api.Timeline{Session: session.show(), Observations: entries}, nil
		}
		if at := slices.IndexFunc(entries, func(o api.Observation) bool { return o.ID == anchor.ID }); at >= 0 && strings.HasPrefix(session.id(), r.Session) {
			from, to := at-*cmp.Or(r.Before, new(usualNeighbours)), at+1+*cmp.Or(r.After, new(usualNeighbours))
			return api.Timeline{Session: session.show(), Observations: entries[max(from, 0):min(to, len(entries))]}, nil
		}
	}
	return api.Timeline{}, fmt.Errorf("observation %d in that session: %w", r.Anchor, api.ErrNotFound)
}

func fileHistory(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.FileHistoryRequest) (api.FileHistory, error) {
	if err := checkFilter(c, api.Filter{Project: r.Project}); err != nil {
		return api.FileHistory{}, err
	}
	var found []api.Observation
	recorded := map[string]bool{}
	for _, session := range sessionsAmong(c, snapshot.Activity(), r.Project) {
		for _, o := range slices.Backward(session.entries()) {
			for _, file := range o.Files {
				recorded[file] = true
			}
			if len(o.Files) > 0 {
				found = append(found, o)
			}
		}
	}
	paths := api.Each(r.Paths, func(given string) string { return recordedPath(recorded, activity.CleanPath(given)) })
	wanted := func(file string) bool {
		return slices.ContainsFunc(paths, func(p string) bool {
			return file == p || strings.HasPrefix(file, p+"/") || p == "." && !path.IsAbs(file)
		})
	}
	found = slices.DeleteFunc(found, func(o api.Observation) bool { return !slices.ContainsFunc(o.Files, wanted) })
	slices.SortStableFunc(found, func(a, b api.Observation) int { return b.At.Compare(a.At) })
	return api.FileHistory{Observations: api.OrEmpty(pageOf(found, r.Offset, r.Limit)), Total: len(found)}, nil
}

// recordedPath returns the longest end of an absolute path that is recorded, since the server does not know where the repository is.
func recordedPath(recorded map[string]bool, given string) string {
	if absolute := path.IsAbs(given) || strings.Index(given, ":/") == 1; !absolute {
		return given
	}
	for end, more := given, true; more; _, end, more = strings.Cut(end, "/") {
		if recorded[end] {
			return end
		}
	}
	return given
}

// handoff passes over the sessions that have nothing to hand off, unless one is named.
func handoff(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.HandoffRequest) (api.Handoff, error) {
	if err := checkFilter(c, api.Filter{Project: r.Project}); err != nil {
		return api.Handoff{}, err
	}
	if r.Session != "" {
		session, err := findSession(c, snapshot, r.Session)
		if err != nil {
			return api.Handoff{}, err
		}
		return handoffOf(c, snapshot, session, r.BudgetTokens), nil
	}
	const mostPassedOver = 5 // sessions of nothing but talk
	last, passed := activity.Handoff(nil), 0
	for _, session := range sessionsAmong(c, snapshot.Activity(), r.Project) {
		if session.id() == r.Except || passed == mostPassedOver {
			continue
		}
		switch h := handoffOf(c, snapshot, session, r.BudgetTokens); {
		case h.Text == "":
		case len(h.Files)+len(h.Failures)+len(h.Todos) > 0:
			return h, nil
		case passed == 0:
			last, passed = h, 1
		default:
			passed++
		}
	}
	return last, nil
}

func handoffOf(c host.Call, snapshot *corpus.Snapshot, session *sessionRecord, tokens int) api.Handoff {
	const mostTodos, todoChars = 20, 400
	h := activity.Handoff(api.Each(session.entries(), func(o api.Observation) memory.Observation { return o.Observation }))
	h.Session = new(session.show())
	for _, hit := range snapshot.Where(memory.FacetTodo).Where(memory.ProjectFacet(session.head.Project)).Newest(mostTodos, func(m *memory.Memory) bool {
		return !m.CreatedAt.Before(h.Session.StartedAt) && m.TaskType() == memory.TypeTodo && m.Project == session.head.Project &&
			m.SameSubjects(session.head.Access) && m.State() == memory.Active && c.Caller.MayRead(m) && m.Status() != memory.StatusClosed
	}) {
		h.Todos = append(h.Todos, fmt.Sprintf("%s (#%d)", memory.Excerpt(hit.Memory.Content, memory.Span{}, todoChars), hit.Memory.ID))
	}
	h.Text = activity.Text(h, tokens)
	return h
}
