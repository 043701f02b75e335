package absorb

import (
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// prolong has a duplicate live for as long as this call asks, and never shortens its life.
// It returns the memory as it leaves it, and what the caller should be told.
func (p *planner) prolong(m *memory.Memory, outcome *Outcome) (_ *memory.Memory, reasons []string) {
	until := p.call.ExpiresAt
	if until.Equal(m.ExpiresAt) {
		return m, nil
	}
	if m.ExpiresAt.IsZero() || !until.IsZero() && until.Before(m.ExpiresAt) {
		return m, []string{"a repeat never shortens a lifetime, so it " + memory.DescribeExpiry(m.ExpiresAt)}
	}
	records := m.Prolong(until, p.call.Now, p.call.Caller.Name())
	p.write(records)
	outcome.Lifetime = &memory.LifetimeChange{From: m.ExpiresAt, To: until}
	return records.Memories[0], []string{outcome.Lifetime.String()}
}

// refresh is prolong for metadata.stale_after.
func (p *planner) refresh(m *memory.Memory) (_ *memory.Memory, reasons []string) {
	given, was := p.call.Labels.Metadata, m.Metadata.StaleAfter()
	if was.IsZero() || !given.StaleAfter().After(was) {
		return m, nil
	}
	return p.moveTime(m, "stale_after", given.Text("stale_after"))
}

// confirm records that the duplicate still held at the repeat's time, so that no fact from before then retires it.
func (p *planner) confirm(m *memory.Memory) (_ *memory.Memory, reasons []string) {
	at, later := m.ConfirmedBy(p.draft(Fact{}))
	if !later || m.Document != "" || !p.call.Caller.MayWrite(m) {
		return m, nil
	}
	return p.moveTime(m, memory.LastOccurredAt, at.UTC().Format(time.RFC3339))
}

func (p *planner) moveTime(m *memory.Memory, key, to string) (_ *memory.Memory, reasons []string) {
	fields := m.Metadata.Fields()
	fields[key] = to
	metadata, err := memory.NewMetadata(fields)
	if err != nil { // it was at the size limit
		return m, nil
	}
	records := m.Relabel(memory.Labels{Tags: m.Tags, Metadata: metadata}, m.Access, p.call.Now, p.call.Caller.Name())
	p.write(records)
	return records.Memories[0], []string{"its metadata." + key + " moved to " + to}
}
