package admin

import (
	"context"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

func allModuleLogs(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.LogsRequest) (api.ModuleCalls, error) {
	return moduleLogs(ctx, c, snapshot, api.ModuleLogsRequest{LogsRequest: r})
}

// moduleLogs returns the last recorded calls of the named module, or of all if the name is "", oldest first.
func moduleLogs(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.ModuleLogsRequest) (api.ModuleCalls, error) {
	if _, found := snapshot.Module(r.Name); !found && r.Name != "" {
		return api.ModuleCalls{}, noModule(r.Name)
	}
	records, err := c.DB.ModuleVerdicts(ctx, snapshot.Head(), r.Name, r.Limit)
	if err != nil {
		return api.ModuleCalls{}, c.Unavailable(ctx, err)
	}
	calls := slices.DeleteFunc(moduleCalls(records), func(call api.ModuleCall) bool { return call.Module == "" || r.Name != "" && call.Module != r.Name })
	slices.SortStableFunc(calls, func(a, b api.ModuleCall) int { return a.At.Compare(b.At) })
	return api.ModuleCalls{Calls: calls[max(0, len(calls)-r.Limit):]}, nil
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
