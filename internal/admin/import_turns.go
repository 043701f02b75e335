package admin

import (
	"context"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/importer"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
)

// planTurns makes the plan for a file of conversations.
func (j *importJob) planTurns(policy *host.Policy, now time.Time) {
	turns := importer.NewTurns(j.file, importer.TurnOptions{
		Subjects: j.request.Subjects, Project: j.request.Project, Now: now, Revive: j.strategy == store.Append, Redact: new(secrets.Redactor),
		File: func(m transfer.Message) (string, error) { return j.fileThread(m, policy, now) },
	})
	j.plan = turns
	j.choose = func(ctx context.Context, snapshot *corpus.Snapshot) (int64, error) {
		stored := turns.NewStored()
		if err := j.readStored(ctx, snapshot, stored); err != nil {
			return 0, err
		}
		return turns.Select(ctx, stored)
	}
}

// fileThread shows the project rules the thread's name, as /conversations does. A coding agent's session comes from its own directory.
func (j *importJob) fileThread(m transfer.Message, policy *host.Policy, now time.Time) (string, error) {
	metadata, err := memory.NewMetadata(map[string]any{"type": memory.TypeTurn, "thread": m.Thread})
	if err != nil {
		return "", err
	}
	origin := j.request.Origin
	if m.Dir != "" {
		origin.Hints = map[string]string{"cwd": m.Dir}
		origin.DefaultProjects = append(append([]string{}, origin.DefaultProjects...), m.DirProject())
	}
	project, _, err := policy.File(&memory.Memory{Content: m.Thread, Source: m.Source, CreatedAt: now, Labels: memory.Labels{Metadata: metadata}}, origin, now)
	return project, err
}

// readStored passes on the memories that are to stay in the store: the snapshot's, or the database's in pages.
func (j *importJob) readStored(ctx context.Context, snapshot *corpus.Snapshot, into *importer.StoredTurns) error {
	switch {
	case j.strategy == store.Replace:
	case j.Source.Sampled():
		_, err := j.DB.Load(ctx, store.LoadRequest{NoVectors: true}, into)
		return j.Unavailable(ctx, err)
	default:
		for m := range snapshot.All() {
			into.AddMemory(m)
		}
	}
	return nil
}
