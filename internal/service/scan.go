package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const (
	scanBookmark = "scan"
	// scanBatch memories share a commit, and with an LLM a survey.
	scanBatch = 40
)

// A ScanRequest looks over a whole store for conflicts and near-duplicates that absorb missed.
type ScanRequest struct {
	// Auto supersedes where absorb would have. Otherwise pairs are only flagged.
	Auto bool
	// Restart ignores where an interrupted scan stopped.
	Restart  bool
	Progress func(done, total int)
}

// A ScanResult says what this run of a scan did.
type ScanResult struct {
	Scanned int `json:"scanned"`
	// Resumed counts the memories that an interrupted scan had already looked at.
	Resumed int `json:"resumed"`
	absorb.Reviewed
}

// A scanPlace is the last memory that a scan has looked at. It goes project by project, so that a batch is about one.
type scanPlace struct {
	Project string `json:"project"`
	ID      int64  `json:"id"`
	Auto    bool   `json:"auto"`
}

func (p scanPlace) compare(m *memory.Memory) int {
	return cmp.Or(cmp.Compare(p.Project, m.Project), cmp.Compare(p.ID, m.ID))
}

// Scan commits batch by batch, each with its bookmark, so that the next scan goes on where this one stops.
func (s *Service) Scan(ctx context.Context, caller memory.Caller, storeName string, request ScanRequest) (result ScanResult, err error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return result, err
	}
	if s.judges.none() {
		return result, memory.Invalid("MEMWEIR_JUDGE", "is none, and a scan needs a judge")
	}
	todo, resumed, err := s.scanList(ctx, st, request)
	result.Resumed = resumed
	for total := resumed + len(todo); err == nil && len(todo) > 0; {
		n := 1
		for n < min(len(todo), scanBatch) && todo[n].Project == todo[0].Project {
			n++
		}
		if err = s.scanBatch(ctx, st, caller, request, todo[:n], n == len(todo), &result); err == nil && request.Progress != nil {
			request.Progress(resumed+result.Scanned, total)
		}
		todo = todo[n:]
	}
	return result, err
}

// scanList returns the active memories that are left to look at, and how many are not.
func (s *Service) scanList(ctx context.Context, st *openStore, request ScanRequest) (todo []*memory.Memory, resumed int, err error) {
	snapshot, err := s.snapshot(ctx, st)
	if err != nil {
		return nil, 0, err
	}
	bookmark, err := st.store.Bookmark(ctx, snapshot.Head(), scanBookmark)
	if err != nil {
		return nil, 0, unavailable(ctx, st, err)
	}
	var place scanPlace
	if json.Unmarshal([]byte(bookmark), &place) != nil || request.Restart || place.Auto != request.Auto {
		place = scanPlace{}
	}
	for m := range snapshot.All() {
		if m.State() == memory.Active && place.compare(m) < 0 {
			todo = append(todo, m)
		} else if m.State() == memory.Active {
			resumed++
		}
	}
	slices.SortStableFunc(todo, func(a, b *memory.Memory) int { return cmp.Compare(a.Project, b.Project) })
	if len(todo) == 0 && resumed > 0 {
		request.Restart = true
		return s.scanList(ctx, st, request)
	}
	return todo, resumed, nil
}

func (s *Service) scanBatch(ctx context.Context, st *openStore, caller memory.Caller, request ScanRequest,
	batch []*memory.Memory, last bool, result *ScanResult,
) error {
	review := absorb.Review{Supersede: request.Auto, Duplicates: true}
	var items []judge.Item
	for _, m := range batch {
		review.IDs, items = append(review.IDs, m.ID), append(items, judge.Item{ID: m.ID, Text: m.Content})
	}
	if s.judges.Remote != nil && len(items) > 1 {
		var err error
		if review.Findings, err = s.judges.Remote.Survey(ctx, items); err != nil {
			return fmt.Errorf("the judge failed; run the scan again to go on from here: %w", err)
		}
	}
	var place scanPlace // the start, once the scan is complete
	if m := batch[len(batch)-1]; !last {
		place = scanPlace{Project: m.Project, ID: m.ID, Auto: request.Auto}
	}
	bookmark, _ := json.Marshal(place) // plain fields always encode
	reviewed, err := s.commitReview(ctx, st, caller, review, map[string]string{scanBookmark: string(bookmark)})
	if err == nil {
		result.Scanned += len(batch)
		result.Add(reviewed)
	}
	return err
}

func (s *Service) commitReview(ctx context.Context, st *openStore, caller memory.Caller, review absorb.Review, bookmarks map[string]string) (absorb.Reviewed, error) {
	w, err := newWrite(st, store.Receipt{})
	if err != nil {
		return absorb.Reviewed{}, err
	}
	defer w.end()
	h := s.newHearing(st, nil)
	h.unhurried = true
	return commitJudged(ctx, w, h, func(snapshot *corpus.Snapshot, ask func(judge.Pair) judge.Answer) (store.Change, absorb.Reviewed, error) {
		review.Call = s.callOn(st, snapshot, absorb.Call{Caller: caller, Judge: ask})
		records, reviewed := absorb.PlanReview(snapshot, review)
		return store.Change{Records: records, Bookmarks: bookmarks}, reviewed, nil
	})
}
