package service

import (
	"context"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// A changeReceipt is what the store keeps of a write about particular memories. It quotes nothing, as a purge leaves it.
type changeReceipt struct {
	ID         int64             `json:"id"`
	Unchanged  bool              `json:"unchanged,omitempty"`
	Redacted   []string          `json:"redacted,omitempty"`
	Warnings   []string          `json:"warnings,omitempty"`
	Unlinked   []memory.LinkType `json:"unlinked,omitempty"`
	Moved      *api.Moved        `json:"moved,omitempty"`
	Settlement *api.Settlement   `json:"settlement,omitempty"`
}

// A change is one write about particular memories. Its operation and request are what its receipt hashes.
type change struct {
	operation string
	key       string
	request   any
	// prepare, which may be nil, does the slow work once the write is admitted.
	prepare func() error
	plan    func(snapshot *corpus.Snapshot, now time.Time) (memory.Records, changeReceipt, error)
	// stores says that the receipt names a memory whose text this write gave, which is to be enriched.
	stores bool
}

// commit lands the change, and returns the memory that it names.
func (ch change) commit(ctx context.Context, c host.Call) (api.Change, error) {
	w, end, err := c.BeginWrite(ch.key, ch.operation, ch.request)
	if err != nil {
		return api.Change{}, err
	}
	defer end()
	if ch.prepare != nil {
		if err := ch.prepare(); err != nil {
			return api.Change{}, err
		}
	}
	receipt, err := commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, changeReceipt, error) {
		records, receipt, err := ch.plan(snapshot, memory.Timestamp(time.Now()))
		return store.Change{Records: records}, receipt, err
	})
	if err != nil {
		recordRefusal(ctx, c, err)
		return api.Change{}, err
	}
	if ch.stores && !receipt.Unchanged && len(enrichWritten(ctx, c, w, receipt.ID)) > 0 {
		receipt.Warnings = append(receipt.Warnings, notEnrichedWarning)
	}
	m, err := showWritten(ctx, c, receipt.ID)
	return api.Change{
		Memory: m, Changed: !receipt.Unchanged, Redacted: api.OrEmpty(receipt.Redacted), Warnings: receipt.Warnings, Unlinked: receipt.Unlinked, Moved: receipt.Moved,
		Settlement: receipt.Settlement,
	}, err
}

// findWritable is Find for a memory that is to be changed.
func findWritable(c host.Call, snapshot *corpus.Snapshot, id int64) (*memory.Memory, error) {
	m, err := c.Find(snapshot, id)
	switch {
	case err != nil:
		return nil, err
	case !c.Caller.MayWrite(m):
		return nil, notWriter(c.Caller, m, fmt.Sprintf("memory %d", id))
	case m.State() == memory.Purged:
		return nil, fmt.Errorf("%w: memory %d was purged", api.ErrConflict, id)
	}
	return m, nil
}

// checkForce keeps the overruling of modules to admins.
func checkForce(c host.Call, force bool) error {
	if force && c.Caller.Role != memory.RoleAdmin {
		return fmt.Errorf("%w: force needs the role admin", api.ErrForbidden)
	}
	return nil
}
