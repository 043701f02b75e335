package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// renamePage is the most families that one request examines, which bounds its receipt and what an undo reads.
const renamePage = 2000

// A rename is one request, with its projects in the direction of the move.
type rename struct {
	from, to string
	after    int64
	// until is the last head whose moves an undo has read.
	until int64
}

// renameProject moves one commit's worth of a project. What is done has left that project, so starting over is safe.
func renameProject(ctx context.Context, c host.Call, r api.RenameRequest) (api.Renamed, error) {
	after, err := parseNumberCursor[int64](r.Cursor)
	if err != nil {
		return api.Renamed{}, err
	}
	if r.From == r.To {
		return api.Renamed{}, memory.Invalid("to", "must be another project than from")
	}
	job, target := &rename{from: r.From, to: r.To, after: after, until: memory.MaxID}, "to"
	if r.Undo {
		job.from, job.to, target = r.To, r.From, "from"
	}
	if err := c.Projects.Check(target, job.to); err != nil {
		return api.Renamed{}, err
	}
	return bulkMove[api.Renamed]{
		operation: "rename", key: r.Key, request: api.Hashed(r), cause: causeOf(memory.MovedByRename, r.Undo), dryRun: r.DryRun,
		undone: job.undone, plan: job.plan,
	}.run(ctx, c)
}

func (r *rename) undone(fs families) (all []*memory.Memory) {
	r.until = r.after
	for _, head := range fs.heads(r.from, r.after) {
		if len(all) >= renamePage {
			break
		}
		all, r.until = append(all, fs.of(head).all()...), head.ID
	}
	return all
}

func (r *rename) plan(mv *mover) api.Renamed {
	heads, last := mv.heads(r.from, r.after), r.after
	reply := api.Renamed{NotMoved: []api.NotMoved{}}
	var moved []family
	for _, head := range heads {
		if head.ID > r.until || reply.Examined == renamePage || len(reply.NotMoved) >= renamePage {
			break
		}
		f := mv.of(head)
		wanted, err := r.wants(mv, f)
		if wanted {
			var done bool
			if done, err = mv.take(f, r.to); done {
				moved, reply.NotMoved = append(moved, f), append(reply.NotMoved, barredVersions(f)...)
			} else if err == nil {
				break
			}
		}
		if err != nil {
			reply.NotMoved = append(reply.NotMoved, api.NotMoved{ID: head.ID, Reason: err.Error()})
		}
		reply.Examined, last = reply.Examined+1, head.ID
	}
	if reply.Remaining = len(heads) - reply.Examined; reply.Remaining > 0 {
		reply.NextCursor = numberCursor(last)
	}
	if r.after == 0 {
		reply.Note = projectNote(mv.call, mv.snapshot, r.from, len(heads))
	}
	reply.RenameCounts = countMoves(mv, moved)
	return reply
}

// wants reports whether the family is to move. An undo takes those that the rename brought, with their later versions.
func (r *rename) wants(mv *mover, f family) (bool, error) {
	if mv.cause != memory.MovedByUndo {
		return true, nil
	}
	brought := func(m *memory.Memory) bool {
		last := mv.lastMoves[m.ID]
		return last.Move == memory.MovedByRename && last.Project == r.to && last.NewProject == r.from
	}
	members := f.all()
	first := slices.IndexFunc(members, brought)
	if first < 0 {
		return false, nil
	}
	for _, m := range members {
		if !brought(m) && !m.IsFragment() && m.CreatedAt.Before(mv.lastMoves[members[first].ID].At) {
			return false, fmt.Errorf("%w: memory %d has versions from the rename, but memory %d did not come by it", api.ErrConflict, f.head.ID, m.ID)
		}
	}
	return true, nil
}

func barredVersions(f family) []api.NotMoved {
	return api.Each(pageOf(f.barred, 0, renamePage), func(m *memory.Memory) api.NotMoved {
		return api.NotMoved{ID: m.ID, Reason: fmt.Sprintf("it is an earlier version of memory %d, and this agent is not among its writers", f.head.ID)}
	})
}

func countMoves(mv *mover, moved []family) api.RenameCounts {
	counts := api.RenameCounts{Moved: len(mv.records.Memories)}
	one := func(counted bool) int {
		if counted {
			return 1
		}
		return 0
	}
	arrivals := mv.arrivals()
	for _, f := range moved {
		met := arrivals.of(f.head.ID, f.head.Project)
		counts.Add(api.RenameCounts{
			Documents: one(f.isLiveDocument()), Conflicts: one(met.rival != 0), Duplicates: one(met.duplicate != 0), Tagged: one(met.tagged),
		})
	}
	return counts
}
