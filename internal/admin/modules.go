package admin

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/commit"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// maxModules bounds the modules that run in one store, since each sees every pair.
const maxModules = 16

// try compiles the candidate and calls each of its hooks once.
func try(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, candidate api.Candidate) (memory.Deployment, error) {
	given := candidate.Config
	if deployed, found := snapshot.Module(candidate.Name); given == nil && found && !deployed.Removed {
		given = deployed.Current().Config
	} else if given == nil {
		given = json.RawMessage("{}")
	}
	var config bytes.Buffer
	switch {
	case len(given) > memory.MaxConfigBytes:
		return memory.Deployment{}, memory.Invalid("config", "has %d bytes; the limit is %d", len(given), memory.MaxConfigBytes)
	case json.Compact(&config, bytes.ToValidUTF8(given, []byte("\uFFFD"))) != nil:
		return memory.Deployment{}, memory.Invalid("config", "is not valid JSON")
	}
	hooks, err := c.Modules.Check(ctx, candidate.Code, config.Bytes())
	if ctx.Err() != nil {
		return memory.Deployment{}, ctx.Err()
	} else if err != nil {
		return memory.Deployment{}, memory.Invalid("module", "%v", err)
	}
	return memory.Deployment{
		SHA256: fmt.Sprintf("%x", sha256.Sum256(candidate.Code)), Size: len(candidate.Code), Hooks: hooks, Config: config.Bytes(),
		MayApprove: candidate.MayApprove, Shadow: candidate.Shadow, At: memory.Timestamp(time.Now()), By: c.Caller.Name(),
	}, nil
}

// deployModule tries the module, stages its code, and activates it in one commit.
// Every worker uses it from its next commit on. On an error the previous version goes on serving.
func deployModule(ctx context.Context, c host.Call, r api.DeployRequest) (memory.Module, error) {
	w, end, err := c.BeginWrite(r.Key, "deploy", []any{r, sha256.Sum256(r.Code)})
	if err != nil {
		return memory.Module{}, err
	}
	defer end()
	snapshot, err := c.Snapshot(ctx)
	if err != nil {
		return memory.Module{}, err
	}
	deployment, err := try(ctx, c, snapshot, r.Candidate)
	if err != nil {
		return memory.Module{}, err
	}
	staging, err := c.DB.BeginImport(ctx, store.Deploy, c.ImportLease)
	if err != nil {
		return memory.Module{}, err
	}
	defer record(ctx, c, w, "module_deployed", "%s, sha256 %.12s, shadow %t, may_approve %t", r.Name, deployment.SHA256, r.Shadow, r.MayApprove)
	defer func() { _ = staging.End(ctx) }() // failing that, the lease expires by itself
	if err := stageCode(ctx, c, staging, memory.ChunksOf(deployment.SHA256, r.Code)); err != nil {
		return memory.Module{}, err
	}
	return commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, memory.Module, error) {
		module, _ := snapshot.Module(r.Name)
		module.Name = r.Name
		module = module.With(deployment)
		return store.Change{Records: memory.Records{Modules: []memory.Module{module}}, Publish: staging}, module, checkRoom(snapshot, r.Name)
	})
}

func stageCode(ctx context.Context, c host.Call, staging *store.Import, chunks []memory.Chunk) error {
	// A dead deploy of the same code would hold the keys of its chunks. Under our lease, every other import is dead.
	if _, err := c.DB.Sweep(ctx, 0, store.UndoWindow); err != nil {
		return err
	}
	if err := staging.Stage(ctx, memory.Records{Chunks: chunks}); err != nil {
		return err
	}
	return staging.Flush(ctx)
}

func checkRoom(snapshot *corpus.Snapshot, name string) error {
	if module, found := snapshot.Module(name); (!found || module.Removed) && len(snapshot.Modules("")) >= maxModules {
		return fmt.Errorf("%w: a store runs at most %d modules; remove one first", api.ErrConflict, maxModules)
	}
	return nil
}

func listModules(_ context.Context, _ host.Call, snapshot *corpus.Snapshot, _ api.None) (api.Modules, error) {
	return api.Modules{Modules: api.OrEmpty(snapshot.Modules(""))}, nil
}

// removeModule stops a module from running. A rollback brings it back.
func removeModule(ctx context.Context, c host.Call, r api.ModuleRequest) (memory.Module, error) {
	return changeModule(ctx, c, "remove module", "module_removed", r, func(_ *corpus.Snapshot, module *memory.Module) error {
		if module.Removed {
			return noModule(r.Name)
		}
		module.Removed = true
		return nil
	})
}

// rollbackModule undoes a module's removal, or else its last deployment.
func rollbackModule(ctx context.Context, c host.Call, r api.ModuleRequest) (memory.Module, error) {
	return changeModule(ctx, c, "roll back module", "module_rolled_back", r, func(snapshot *corpus.Snapshot, module *memory.Module) error {
		switch {
		case module.Removed:
			module.Removed = false
		case len(module.Versions) == 1:
			return fmt.Errorf("%w: module %s has no earlier version; remove it instead", api.ErrConflict, r.Name)
		default:
			module.Versions = module.Versions[:len(module.Versions)-1]
		}
		return checkRoom(snapshot, r.Name)
	})
}

func noModule(name string) error { return fmt.Errorf("module %.64q: %w", name, api.ErrNotFound) }

func changeModule(ctx context.Context, c host.Call, operation, action string, r api.ModuleRequest, alter func(*corpus.Snapshot, *memory.Module) error) (memory.Module, error) {
	w, end, err := c.BeginWrite(r.Key, operation, r.Name)
	if err != nil {
		return memory.Module{}, err
	}
	defer end()
	defer record(ctx, c, w, action, "%s", r.Name)
	return commit.Do(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, memory.Module, error) {
		module, found := snapshot.Module(r.Name)
		if !found {
			return store.Change{}, module, noModule(r.Name)
		}
		err := alter(snapshot, &module)
		return store.Change{Records: memory.Records{Modules: []memory.Module{module}}}, module, err
	})
}
