package service

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

const (
	scanBookmark = "scan"
	// scanBatch memories share a commit, and with an LLM a survey.
	scanBatch = 40
	// scanTime is how long one request goes on to further batches.
	scanTime = 2 * time.Second
)

// adapterTypes are those of the items that the Python library keeps for a framework. They are no facts, and only it may retire one.
var adapterTypes = []string{"langgraph_item", "agent_session_item"}

// A scanPlace is the last memory that a scan has looked at. It goes project by project, so that a batch is about one.
type scanPlace struct {
	Project string `json:"project"`
	ID      int64  `json:"id"`
	Auto    bool   `json:"auto"`
}

func (p scanPlace) compare(m *memory.Memory) int {
	return cmp.Or(cmp.Compare(p.Project, m.Project), cmp.Compare(p.ID, m.ID))
}

// scan commits batch by batch, each with its bookmark, so that the next request goes on where this one stops.
func scan(ctx context.Context, c host.Call, request api.ScanRequest) (api.Scanned, error) {
	if c.Judges.None() {
		return api.Scanned{}, memory.Invalid("MEMWEIR_JUDGE", "is none, and a scan needs a judge")
	}
	todo, resumed, err := scanList(ctx, c, request)
	if err != nil {
		return api.Scanned{}, err
	}
	result := api.Scanned{Resumed: resumed}
	for began := time.Now(); len(todo) > 0 && time.Since(began) < scanTime; {
		n := 1
		for n < min(len(todo), scanBatch) && todo[n].Project == todo[0].Project {
			n++
		}
		reviewed, err := scanOneBatch(ctx, c, request, todo[:n], n == len(todo))
		if err != nil && result.Scanned == 0 {
			return api.Scanned{}, err
		} else if err != nil {
			break // What has landed is reported, and the next request meets the error.
		}
		result.Add(reviewed)
		todo, result.Scanned, result.Remaining = todo[n:], result.Scanned+n, len(todo)-n
	}
	return result, nil
}

// scanList returns the active memories that are left to look at, and how many are not.
func scanList(ctx context.Context, c host.Call, request api.ScanRequest) (todo []*memory.Memory, resumed int, err error) {
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return nil, 0, err
	}
	bookmark, err := c.DB.Bookmark(ctx, snapshot.Head(), scanBookmark)
	if err != nil {
		return nil, 0, c.Unavailable(ctx, err)
	}
	var place scanPlace
	if json.Unmarshal([]byte(bookmark), &place) != nil || request.Restart || place.Auto != request.Auto {
		place = scanPlace{}
	}
	for m := range snapshot.All() {
		switch {
		case m.State() != memory.Active || m.IsRoot() || m.IsRecord() || slices.Contains(adapterTypes, m.Type()):
		case place.compare(m) < 0:
			todo = append(todo, m)
		default:
			resumed++
		}
	}
	slices.SortStableFunc(todo, func(a, b *memory.Memory) int { return cmp.Compare(a.Project, b.Project) })
	if len(todo) == 0 && resumed > 0 {
		request.Restart = true
		return scanList(ctx, c, request)
	}
	return todo, resumed, nil
}

func scanOneBatch(ctx context.Context, c host.Call, request api.ScanRequest, batch []*memory.Memory, last bool) (api.Reviewed, error) {
	review := absorb.Review{Supersede: request.Auto, Duplicates: true}
	var items []judge.Item
	for _, m := range batch {
		review.IDs, items = append(review.IDs, m.ID), append(items, judge.Item{ID: m.ID, Text: m.Passage()})
	}
	if c.Judges.Remote != nil && len(items) > 1 {
		var err error
		if review.Findings, err = c.Judges.Remote.Survey(ctx, items); err != nil {
			return api.Reviewed{}, fmt.Errorf("the judge failed; run the scan again to go on from here: %w", err)
		}
	}
	var place scanPlace // the start, once the scan is complete
	if m := batch[len(batch)-1]; !last {
		place = scanPlace{Project: m.Project, ID: m.ID, Auto: request.Auto}
	}
	bookmark, _ := json.Marshal(place) // plain fields always encode
	return commitReview(ctx, c, review, map[string]string{scanBookmark: string(bookmark)})
}

func commitReview(ctx context.Context, c host.Call, review absorb.Review, bookmarks map[string]string) (api.Reviewed, error) {
	w, err := c.Queue.Begin(store.Receipt{})
	if err != nil {
		return api.Reviewed{}, err
	}
	defer w.End()
	j := newJudging(c, nil)
	j.noDeadline = true
	return commitJudged(ctx, w, j, func(snapshot *corpus.Snapshot, ask func(judge.Pair) judge.Answer) (store.Change, api.Reviewed, error) {
		review.Call = callOn(c, snapshot, absorb.Call{Judge: ask})
		records, reviewed := absorb.PlanReview(snapshot, review)
		return store.Change{Records: records, Bookmarks: bookmarks}, reviewed, nil
	})
}
