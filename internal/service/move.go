package service

import (
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// moveBytes is what the moves of one commit may weigh. It leaves room for the links and the receipt that go with them.
const moveBytes = 1_000_000

// A mover plans one commit's moves between projects. A move keeps a memory's id, vector, links, state and
// filing. It names its project, so no project rule runs.
type mover struct {
	families
	now    time.Time
	cause  memory.MoveCause
	dryRun bool
	// lastMoves are what an undo takes back, by memory.
	lastMoves map[int64]memory.Edit

	records memory.Records
	bytes   int
	targets map[int64]string // of the heads whose moves are planned
}

func newMover(c host.Call, snapshot *corpus.Snapshot, cause memory.MoveCause) *mover {
	return &mover{families: families{c, snapshot}, now: memory.Timestamp(time.Now()), cause: cause, targets: map[int64]string{}}
}

// take plans a family's move. If that is not done, the commit is full, and the family must be taken again for the next.
// One that is too large for a commit sends its earliest versions ahead, so what is served moves last, and at once.
func (mv *mover) take(f family, to string) (done bool, _ error) {
	if err := mv.check(f, to); err != nil {
		return false, err
	}
	present, err := mv.movePresent(f, to)
	if err != nil {
		return false, err
	}
	var earlier memory.Records
	bytes, alone := mv.bytes, mv.bytes == 0
	for _, m := range slices.Backward(f.earlier) {
		records := mv.move(m, to)
		anyway := alone && (mv.dryRun || earlier.Len() == 0)
		if bytes += weight(records); bytes > moveBytes && !anyway {
			break
		}
		earlier.Add(records)
	}
	bytes += weight(present)
	done = bytes <= moveBytes || alone && (mv.dryRun || len(f.earlier) == 0)
	if done || alone {
		mv.records.Add(earlier)
		mv.bytes = bytes
	}
	if done {
		mv.records.Add(present)
		mv.targets[f.head.ID] = to
	}
	return done, nil
}

func (mv *mover) took(head *memory.Memory) bool {
	_, planned := mv.targets[head.ID]
	return planned
}

func (mv *mover) check(f family, to string) error {
	if to != "" {
		if err := mv.call.Projects.Check("project", to); err != nil {
			return err
		}
	}
	for _, m := range f.present {
		if !mv.call.Caller.MayWrite(m) {
			return notWriter(mv.call.Caller, m, fmt.Sprintf("memory %d", m.ID))
		}
	}
	if f.isLiveDocument() {
		return mv.checkKeyFree(f.head, to)
	}
	return nil
}

// checkKeyFree refuses to put a document beside a live one with its key, unless they have different subjects,
// or are different agents' and not for the same readers.
func (mv *mover) checkKeyFree(root *memory.Memory, to string) error {
	for _, other := range mv.snapshot.RootsOf(root.Document) {
		project, moves := mv.targets[other.ID]
		there := moves && project == to && other.Project != root.Project || !moves && other.Project == to
		if there && servedIn(mv.call, other, "") && other.SameSubjects(root.Access) && (other.Owner == root.Owner || other.SameAudience(root.Access)) {
			return fmt.Errorf("%w: the document #%d has the key of #%d in %s; delete one of the two first", api.ErrConflict, other.ID, root.ID, memory.DescribeProject(to))
		}
	}
	return nil
}

// movePresent returns the records that must land together. Where a document's would not fit, only its root gets an edit.
func (mv *mover) movePresent(f family, to string) (records memory.Records, _ error) {
	for _, m := range f.present {
		records.Add(mv.move(m, to))
	}
	if len(f.present) > 1 && !mv.fitsACommit(records) {
		records.Edits = records.Edits[:1]
		if !mv.fitsACommit(records) {
			return records, fmt.Errorf("%w: the document of memory %d is too large to move in one commit; store it again in the other project", api.ErrConflict, f.head.ID)
		}
	}
	return records, nil
}

func (mv *mover) fitsACommit(records memory.Records) bool {
	room, err := store.Room(mv.snapshot.Head(), records)
	return err == nil && room >= receiptRoom
}

func (mv *mover) move(m *memory.Memory, to string) memory.Records {
	labels := m.Refiled(m.Project, to)
	if last, undone := mv.lastMoves[m.ID]; undone && last.Project == to && last.NewProject == m.Project {
		labels = m.Unmoved(last)
	}
	return m.Move(to, labels, mv.cause, mv.now, mv.call.Caller.Name())
}

// weight is at least what the records take in a commit.
func weight(records memory.Records) (bytes int) {
	const rowOverhead = 80
	rows, _ := records.Rows() // what cannot be encoded fails the commit
	for _, row := range rows {
		quoted, _ := memory.EncodeJSON([]string{row.Common, row.Body})
		bytes += len(quoted) + rowOverhead
	}
	return bytes
}
