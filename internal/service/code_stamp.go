package service

import (
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

// stampFor returns the state of those of the request's files that the text names.
func stampFor(code api.CodeState, text string) memory.CodeStamp {
	var redactor secrets.Redactor
	stamp := memory.CodeStamp{Commit: redactor.Text(code.Commit), Repository: redactor.Text(code.Repository), Files: map[string]string{}}
	for _, file := range code.Files {
		if len(stamp.Files) < memory.MaxStampedFiles && (memory.NamesFile(text, file.Path) || memory.NamesFile(text, file.Named)) {
			stamp.Files[redactor.Text(file.Path)] = redactor.Text(file.Digest)
		}
	}
	return stamp
}

// restamped returns the metadata of a memory whose text has just been said, as it is or anew. A writer that sees the stamp's
// repository renews it. Otherwise the stamp keeps the files that the text still names.
func restamped(metadata memory.Metadata, code api.CodeState, text string) memory.Metadata {
	stamp := stampFor(code, text)
	old, stamped := metadata.CodeStamp()
	switch seen := code.Commit+code.Repository != "" && stamp.Repository == old.Repository; {
	case stamped && !seen && len(stamp.Files) == 0:
		stamp = old
		maps.DeleteFunc(stamp.Files, func(file, _ string) bool { return !strings.Contains(text, path.Base(file)) })
	case stamped && seen && maps.Equal(stamp.Files, old.Files): // Another commit alone is not worth an edit.
		return metadata
	}
	return metadata.WithCodeStamp(stamp)
}

// stamp ties the memories of planned facts to the files that they name, and renews the stamps of those that the facts repeat.
// It comes after the plan, so no duplicate, judge or gate sees a stamp.
func (a *absorption) stamp(snapshot *corpus.Snapshot, records *memory.Records, outcomes []absorb.Outcome, now time.Time) {
	code := a.request.CodeState
	if code.Commit+code.Repository == "" && len(code.Files) == 0 {
		return
	}
	for i, outcome := range outcomes {
		m, planned := snapshot.Get(outcome.MemoryID), false
		for _, written := range records.Memories {
			if written.ID == outcome.MemoryID {
				m, planned = written, true
			}
		}
		if m == nil || !outcome.Stored && !a.renews(m, a.facts[i]) {
			continue
		}
		switch metadata := restamped(m.Metadata, code, m.Content+"\n"+a.facts[i]); {
		case planned:
			m.Metadata = metadata
		case !metadata.Equal(m.Metadata):
			records.Add(m.Relabel(memory.Labels{Tags: m.Tags, Metadata: metadata}, m.Access, now, a.Caller.Name()))
		}
	}
}

// renews reports whether a fact that was skipped for m vouches for m's files: it has m's words, or names a file itself.
// It cannot vouch for files that have all gone.
func (a *absorption) renews(m *memory.Memory, fact string) bool {
	return m.State() == memory.Active && m.Document == "" && !m.IsRecord() && a.Caller.MayWrite(m) &&
		len(stampFor(a.request.CodeState, m.Content+"\n"+fact).Files) > 0 &&
		(memory.Wording(fact) == memory.Wording(m.Content) || len(stampFor(a.request.CodeState, fact).Files) > 0)
}

// stampedIn returns the live memories of a pack that are tied to code.
func stampedIn(snapshot *corpus.Snapshot, pack api.Pack) (stamped []api.StampedMemory) {
	ids := slices.Clone(pack.IDs)
	for _, tier := range pack.Tiers() {
		ids = append(ids, api.Each(tier.Items, func(item api.PackItem) int64 { return item.ID })...)
	}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if stamp, found := snapshot.Get(id).Metadata.CodeStamp(); found && snapshot.Get(id).State() == memory.Active {
			stamped = append(stamped, api.StampedMemory{ID: id, Stamp: stamp})
		}
	}
	return stamped
}
