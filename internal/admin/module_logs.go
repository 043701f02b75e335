package admin

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

func allModuleLogs(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.LogsRequest) (api.ModuleCalls, error) {
	return moduleLogs(ctx, c, snapshot, api.ModuleLogsRequest{LogsRequest: r})
}

// moduleLogs returns the last recorded calls of the named module, or of all if the name is "", oldest first.
func moduleLogs(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ModuleLogsRequest) (api.ModuleCalls, error) {
	if _, found := snapshot.Module(r.Name); !found && r.Name != "" {
		return api.ModuleCalls{}, noModule(r.Name)
	}
	cursor, err := parseLogCursor(r.Cursor)
	if err != nil {
		return api.ModuleCalls{}, err
	}
	wanted := store.VerdictQuery{Module: r.Name, Verdict: r.Verdict, Until: cursor.at, Count: cursor.shown + r.Limit + 1}
	records, err := c.DB.ModuleVerdicts(ctx, snapshot.Head(), wanted)
	if err != nil {
		return api.ModuleCalls{}, c.Unavailable(ctx, err)
	}
	calls := slices.DeleteFunc(moduleCalls(records), func(call api.ModuleCall) bool {
		return call.Module == "" || r.Name != "" && call.Module != r.Name || r.Verdict != "" && call.Verdict != r.Verdict
	})
	slices.SortStableFunc(calls, func(a, b api.ModuleCall) int { return a.At.Compare(b.At) })
	end := max(0, len(calls)-cursor.shown)
	start := max(0, end-r.Limit)
	page := api.ModuleCalls{Calls: calls[start:end]}
	if start > 0 {
		page.NextCursor = cursorBefore(calls[start:]).String()
	}
	return page, nil
}

// A logCursor says that the pages so far had all the calls after a time, and the last few of those at that very time.
type logCursor struct {
	at    time.Time
	shown int
}

// cursorBefore takes calls that have been shown, oldest first, with all those that share the first one's time.
func cursorBefore(shown []api.ModuleCall) logCursor {
	cursor := logCursor{at: shown[0].At}
	for cursor.shown < len(shown) && shown[cursor.shown].At.Equal(cursor.at) {
		cursor.shown++
	}
	return cursor
}

func (c logCursor) String() string { return fmt.Sprintf("%d_%d", c.at.UnixMicro(), c.shown) }

// parseLogCursor takes "" for the cursor before the first page.
func parseLogCursor(text string) (logCursor, error) {
	if text == "" {
		return logCursor{}, nil
	}
	first, second, _ := strings.Cut(text, "_")
	micro, timeErr := strconv.ParseInt(first, 10, 64)
	shown, countErr := strconv.ParseUint(second, 10, 24)
	if timeErr != nil || countErr != nil {
		return logCursor{}, memory.Invalid("cursor", "is not one that a log returned")
	}
	return logCursor{time.UnixMicro(micro), int(shown)}, nil
}

func moduleCalls(records memory.Records) []api.ModuleCall {
	calls := []api.ModuleCall{}
	for _, f := range records.Filings {
		for _, verdict := range f.Rules {
			calls = append(calls, api.ModuleCall{At: f.At, Hook: memory.HookProject, New: f.ID, GateVerdict: verdict})
		}
	}
	for _, d := range records.Decisions {
		for _, verdict := range d.Gates {
			calls = append(calls, api.ModuleCall{At: d.At, Hook: memory.HookGate, New: d.New, Old: d.Old, GateVerdict: verdict})
		}
	}
	return calls
}
