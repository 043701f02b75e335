package memory

import (
	"slices"
	"strings"
	"time"
)

// Purge returns the records, all of which must be about the memory id, with every
// text that could quote it taken out. The memory itself becomes a purged stub, so
// that other workers notice and links to it still lead somewhere.
func (r Records) Purge(id int64, at time.Time, by string) Records {
	p := purge{about: r.Memories, id: id, at: at, by: by}
	for _, k := range kinds {
		k.purgeAll(&r, &p)
	}
	return p.Records
}

// A purge collects the records that overwrite those about one memory.
type purge struct {
	Records
	about []*Memory // it, those that it superseded, and those that share its images
	id    int64
	at    time.Time
	by    string
}

// stub keeps who may see that the memory was there, and not whom it was about.
func (m *Memory) stub() *Memory {
	access := Access{Owner: m.Owner, Readers: m.Readers, Writers: m.Writers}
	return &Memory{ID: m.ID, Project: m.Project, CreatedAt: m.CreatedAt, Revision: m.Revision, Access: access}
}

// CallTimes returns the times of the calls that had the memory as a fact. All decisions of a call bear its time.
func (r Records) CallTimes(id int64) (times []time.Time) {
	for _, m := range r.Memories {
		if m.ID == id {
			times = append(times, m.CreatedAt)
		}
	}
	for _, d := range r.Decisions {
		if d.New == id && d.Context != "" {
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

func withoutProse(verdicts []GateVerdict) []GateVerdict {
	verdicts = slices.Clone(verdicts)
	for i := range verdicts {
		verdicts[i].Reason, verdicts[i].Log = "", ""
	}
	return verdicts
}
