package service

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/store"
)

// maxModules bounds the modules that run in one store, since each sees every pair.
const maxModules = 16

// A Candidate is a module that is to be deployed or replayed.
type Candidate struct {
	Name string `json:"name"`
	Code []byte `json:"-"`
	// Config is a JSON value. If nil, that of the deployed module of this name is kept, or else it is {}.
	Config     json.RawMessage `json:"config,omitempty"`
	MayApprove bool            `json:"may_approve,omitempty"`
	Shadow     bool            `json:"shadow,omitempty"`
}

// try compiles the candidate and calls each of its hooks once.
func (s *Service) try(ctx context.Context, snapshot *corpus.Snapshot, caller memory.Caller, c Candidate) (memory.Deployment, error) {
	var config bytes.Buffer
	if deployed, found := snapshot.Module(c.Name); c.Config == nil && found && !deployed.Removed {
		c.Config = deployed.Current().Config
	} else if c.Config == nil {
		c.Config = json.RawMessage("{}")
	}
	switch {
	case !memory.ValidName(c.Name):
		return memory.Deployment{}, memory.Invalid("name", "must be 1 to 64 of a-z, 0-9, _ and -")
	case len(c.Config) > memory.MaxConfigBytes:
		return memory.Deployment{}, memory.Invalid("config", "has %d bytes; the limit is %d", len(c.Config), memory.MaxConfigBytes)
	case json.Compact(&config, bytes.ToValidUTF8(c.Config, []byte("\uFFFD"))) != nil:
		return memory.Deployment{}, memory.Invalid("config", "is not valid JSON")
	}
	hooks, err := s.sandbox.Check(ctx, c.Code, config.Bytes())
	if err != nil {
		return memory.Deployment{}, cmp.Or(ctx.Err(), memory.Invalid("module", "%v", err))
	}
	return memory.Deployment{SHA256: fmt.Sprintf("%x", sha256.Sum256(c.Code)), Size: len(c.Code), Hooks: hooks, Config: config.Bytes(),
		MayApprove: c.MayApprove, Shadow: c.Shadow, At: memory.Timestamp(time.Now()), By: caller.Name()}, nil
}

// DeployModule tries the module, stages its code, and activates it in one commit.
// Every worker uses it from its next commit on. On an error the previous version goes on serving.
func (s *Service) DeployModule(ctx context.Context, caller memory.Caller, storeName, key string, c Candidate) (memory.Module, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return memory.Module{}, err
	}
	w, err := s.beginWrite(st, caller, key, "deploy", []any{c, sha256.Sum256(c.Code)})
	if err != nil {
		return memory.Module{}, err
	}
	defer w.end()
	snapshot, err := s.snapshot(ctx, st)
	if err != nil {
		return memory.Module{}, err
	}
	deployment, err := s.try(ctx, snapshot, caller, c)
	if err != nil {
		return memory.Module{}, err
	}
	staging, err := st.store.BeginImport(ctx, store.Deploy, s.importLease)
	if err != nil {
		return memory.Module{}, writeFailure(st, err)
	}
	defer func() { _ = staging.End(ctx) }() // failing that, the lease expires by itself
	// A dead deploy of the same code would hold the keys of its chunks. Under our lease, every other import is dead.
	if _, err = st.store.Sweep(ctx, 0, store.UndoWindow); err == nil {
		err = staging.Stage(ctx, memory.Records{Chunks: memory.ChunksOf(deployment.SHA256, c.Code)})
	}
	if err == nil {
		err = staging.Flush(ctx)
	}
	if err != nil {
		return memory.Module{}, writeFailure(st, err)
	}
	return commit(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, memory.Module, error) {
		module, _ := snapshot.Module(c.Name)
		module.Name = c.Name
		module = module.With(deployment)
		return store.Change{Records: memory.Records{Modules: []memory.Module{module}}, Publish: staging}, module, checkRoom(snapshot, c.Name)
	})
}

func checkRoom(snapshot *corpus.Snapshot, name string) error {
	if module, found := snapshot.Module(name); (!found || module.Removed) && len(snapshot.Modules("")) >= maxModules {
		return fmt.Errorf("%w: a store runs at most %d modules; remove one first", ErrConflict, maxModules)
	}
	return nil
}

// Modules returns the store's modules in the order in which they run.
func (s *Service) Modules(ctx context.Context, caller memory.Caller, storeName string) ([]memory.Module, error) {
	if err := s.Authorize(caller, storeName, memory.RoleAdmin); err != nil {
		return nil, err
	}
	return read(ctx, s, caller, storeName, nil, func(_ *openStore, snapshot *corpus.Snapshot) ([]memory.Module, error) {
		return snapshot.Modules(""), nil
	})
}

// RemoveModule stops a module from running. RollbackModule brings it back.
func (s *Service) RemoveModule(ctx context.Context, caller memory.Caller, storeName, key, name string) (memory.Module, error) {
	return s.changeModule(ctx, caller, storeName, key, "remove module", name, func(_ *corpus.Snapshot, module *memory.Module) error {
		if module.Removed {
			return errNoModule
		}
		module.Removed = true
		return nil
	})
}

// RollbackModule undoes a module's removal, or else its last deployment.
func (s *Service) RollbackModule(ctx context.Context, caller memory.Caller, storeName, key, name string) (memory.Module, error) {
	return s.changeModule(ctx, caller, storeName, key, "roll back module", name, func(snapshot *corpus.Snapshot, module *memory.Module) error {
		switch {
		case module.Removed:
			module.Removed = false
		case len(module.Versions) == 1:
			return fmt.Errorf("%w: module %s has no earlier version; remove it instead", ErrConflict, name)
		default:
			module.Versions = module.Versions[:len(module.Versions)-1]
		}
		return checkRoom(snapshot, name)
	})
}

var errNoModule = errors.New("no such module")

func (s *Service) changeModule(ctx context.Context, caller memory.Caller, storeName, key, operation, name string,
	alter func(*corpus.Snapshot, *memory.Module) error,
) (memory.Module, error) {
	st, err := s.open(caller, storeName, memory.RoleAdmin)
	if err != nil {
		return memory.Module{}, err
	}
	w, err := s.beginWrite(st, caller, key, operation, name)
	if err != nil {
		return memory.Module{}, err
	}
	defer w.end()
	return commit(ctx, w, func(snapshot *corpus.Snapshot) (store.Change, memory.Module, error) {
		module, found := snapshot.Module(name)
		err := errNoModule
		if found {
			err = alter(snapshot, &module)
		}
		if errors.Is(err, errNoModule) {
			err = fmt.Errorf("module %.64q: %w", name, ErrNotFound)
		}
		return store.Change{Records: memory.Records{Modules: []memory.Module{module}}}, module, err
	})
}
