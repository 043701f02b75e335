package service

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

var workHandlers = []host.Handler{
	host.HandleRead(api.Digest, digestTopic),
	host.HandleRead(api.GetHierarchy, hierarchy),
	host.Handle(api.CreateSection, createSection),
	host.Handle(api.CreateBatch, createBatch),
	host.Handle(api.Boost, boostMemory),
	host.Handle(api.Close, closeTask),
}

// boostMemory adds to a live memory's boost, and records what it was.
func boostMemory(ctx context.Context, c host.Call, r api.BoostRequest) (api.Change, error) {
	return change{
		operation: "boost", key: r.Key, request: r,
		plan: func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
			m, err := findEditable(c, snapshot, r.ID)
			if err != nil {
				return memory.Records{}, changeReceipt{}, err
			}
			boost, bounded := memory.AddBoost(m.Boost, *cmp.Or(r.Amount, new(api.UsualBoost)))
			receipt := changeReceipt{ID: m.ID, Unchanged: boost == m.Boost}
			if bounded {
				receipt.Warnings = []string{fmt.Sprintf("a boost stays between 0 and %d, so it is %g", memory.MaxBoost, boost)}
			}
			if m.IsRoot() && boost > 0 {
				receipt.Warnings = append(receipt.Warnings, "lists and packs have a document's fragments and not its root, so boost those")
			}
			if receipt.Unchanged {
				return memory.Records{}, receipt, nil
			}
			return m.Reboost(boost, now, c.Caller.Name()), receipt, nil
		},
	}.commit(ctx, c)
}

// closeTask patches the status of a todo or an issue in place, and records what it was.
func closeTask(ctx context.Context, c host.Call, r api.CloseRequest) (api.Change, error) {
	if r.Reopen && r.Reason != "" {
		return api.Change{}, memory.Invalid("reason", "is for closing, and cannot be given with reopen")
	}
	return change{
		operation: "close", key: r.Key, request: r,
		plan: func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error) {
			m, err := findTask(c, snapshot, r.ID)
			if err != nil {
				return memory.Records{}, changeReceipt{}, err
			}
			reason, redacted := secrets.Redact(r.Reason)
			labels, err := m.Closed(reason)
			if r.Reopen {
				labels, err = m.Reopened()
			}
			if err != nil || m.SameLabels(labels) {
				return memory.Records{}, changeReceipt{ID: m.ID, Unchanged: true}, err
			}
			return m.Relabel(labels, m.Access, now, c.Caller.Name()), changeReceipt{ID: m.ID, Redacted: redacted}, nil
		},
	}.commit(ctx, c)
}

// findTask is findEditable for a todo or an issue.
func findTask(c host.Call, snapshot *corpus.Snapshot, id int64) (*memory.Memory, error) {
	m, err := findEditable(c, snapshot, id)
	if err == nil && m.TaskType() == "" {
		return nil, memory.Invalid("id", "memory %d is no todo or issue, by its metadata.type; set that to todo or issue first", id)
	}
	return m, err
}
