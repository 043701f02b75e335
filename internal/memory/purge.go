package memory

import (
	"slices"
	"strings"
	"time"
)

// A Purge destroys memories. Each becomes a purged stub, so that other workers notice and links to it still lead somewhere.
type Purge struct {
	IDs []int64
	At  time.Time
	By  string
	// Subject, unless "", is being erased: no agent, caller or project that is left may have that name in it.
	Subject string
	// Unfinished leaves the stubs about Subject, so that an erasure which is cut short finds them again.
	Unfinished bool
}

// Of returns the records, all of which must be about the purged memories, with every text that could quote one taken out.
func (p Purge) Of(r Records) Records {
	run := purge{Purge: p, ids: make(map[int64]bool, len(p.IDs)), sharers: map[int64]*Memory{}}
	for _, id := range p.IDs {
		run.ids[id] = true
	}
	for _, m := range r.Memories {
		if !run.ids[m.ID] && len(m.Images)+len(m.Uploads) > 0 {
			run.sharers[m.ID] = m
		}
	}
	for _, k := range kinds {
		k.purgeAll(&r, &run)
	}
	return run.Records
}

// Purge is Purge.Of for one memory.
func (r Records) Purge(id int64, at time.Time, by string) Records {
	return Purge{IDs: []int64{id}, At: at, By: by}.Of(r)
}

// A purge collects the records that overwrite those about its memories.
type purge struct {
	Records
	Purge   Purge
	ids     map[int64]bool
	sharers map[int64]*Memory // the others that may keep one of their images
}

// unnamedAgent replaces an agent that is named after an erased subject. Without an owner, a stub would be open to all.
const unnamedAgent = "-"

// unnamed returns "" for a text that has the erased subject's name.
func (p *purge) unnamed(text string) string {
	if Mentions(text, p.Purge.Subject) {
		return ""
	}
	return text
}

// stub keeps who may see that the memory was there, and not whom it was about.
func (p *purge) stub(m *Memory) *Memory {
	agent := func(name string) string {
		if p.unnamed(name) != name {
			return unnamedAgent
		}
		return name
	}
	agents := func(names []string) (unnamed []string) {
		for _, name := range names {
			unnamed = append(unnamed, agent(name))
		}
		slices.Sort(unnamed)
		return slices.Compact(unnamed)
	}
	access := Access{Owner: agent(m.Owner), Readers: agents(m.Readers), Writers: agents(m.Writers)}
	if p.Purge.Unfinished {
		access.Subjects = []string{p.Purge.Subject}
	}
	return &Memory{ID: m.ID, Project: p.unnamed(m.Project), CreatedAt: m.CreatedAt, Revision: m.Revision, Access: access}
}

// retirements returns those of a memory's stub.
func (p *purge) retirements(m *Memory) Retirements {
	all := m.withoutReasons()
	if m.State() != Purged {
		all = all.With(Retirement{State: Purged, At: p.Purge.At, By: p.Purge.By})
	}
	for i, r := range all {
		all[i].By, all[i].UndoneBy = p.unnamed(r.By), p.unnamed(r.UndoneBy)
	}
	return all
}

func (p *purge) verdicts(verdicts []GateVerdict) []GateVerdict {
	verdicts = slices.Clone(verdicts)
	for i, v := range verdicts {
		verdicts[i].Reason, verdicts[i].Log = "", ""
		if project, named := strings.CutPrefix(v.Verdict, "project "); named && p.unnamed(project) == "" {
			verdicts[i].Verdict = "pass"
		}
	}
	return verdicts
}

// CallTimes returns the times of the calls that had one of the memories as a fact. All decisions of a call bear its time.
func (r Records) CallTimes(ids ...int64) (times []time.Time) {
	for _, m := range r.Memories {
		if slices.Contains(ids, m.ID) {
			times = append(times, m.CreatedAt)
		}
	}
	for _, d := range r.Decisions {
		if d.Context != "" && slices.Contains(ids, d.New) {
			times = append(times, d.At)
		}
	}
	slices.SortFunc(times, time.Time.Compare)
	return slices.CompactFunc(times, time.Time.Equal)
}

// WithoutContext returns the decision without its call's context, the reasons that quote it, and the modules' logs.
func (d Decision) WithoutContext() Decision {
	unlessQuoting := func(reason string) string {
		if d.Context != "" && strings.Contains(reason, d.Context) {
			return ""
		}
		return reason
	}
	d.Gates = slices.Clone(d.Gates)
	for i, gate := range d.Gates {
		d.Gates[i].Reason, d.Gates[i].Log = unlessQuoting(gate.Reason), ""
	}
	d.Reason = unlessQuoting(d.Reason)
	d.Context = ""
	return d
}

func (r Retirements) withoutReasons() Retirements {
	r = slices.Clone(r)
	for i := range r {
		r[i].Reason = ""
	}
	return r
}
