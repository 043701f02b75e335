// Package service runs every operation in this process: it authorizes the caller, validates
// the request once, and calls the logic. The operations on memories are here, and the others in admin.
package service

import (
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/admin"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

var handlers = slices.Concat(admin.Handlers, documentHandlers, conversationHandlers, sessionHandlers, experimentHandlers, workHandlers, imageHandlers, refileHandlers, []host.Handler{
	host.Handle(api.ListStores, listStores),
	host.Handle(api.GetHealth, health),
	host.HandleRead(api.GetStats, stats),
	host.Handle(api.Search, search),
	host.HandleRead(api.GetContext, contextPack),
	host.HandleRead(api.List, list),
	host.HandleRead(api.Get, get),
	host.HandleRead(api.GetHistory, history),
	host.HandleRead(api.ListLinks, listLinks),
	host.HandleRead(api.ListConflicts, listConflicts),
	host.HandleRead(api.FindDuplicates, findDuplicates),
	host.HandleRead(api.ListSubjects, listSubjects),
	host.HandleRead(api.ListEntities, listEntities),
	host.HandleRead(api.GetGraph, graph),
	host.Handle(api.Absorb, absorbFacts),
	host.Handle(api.Create, create),
	host.Handle(api.Update, updateMemory),
	host.Handle(api.Delete, deleteMemory),
	host.Handle(api.Restore, restore),
	host.Handle(api.Link, addLink),
	host.Handle(api.Unlink, removeLink),
	host.Handle(api.Resolve, resolve),
	host.Handle(api.Reopen, reopen),
	host.Handle(api.Merge, mergeMemories),
	host.HandleRead(api.Consolidate, proposeMerges),
	host.Handle(api.ApplyMerge, applyMerge),
	host.Handle(api.UndoMerge, undoMerge),
	host.Handle(api.Enrich, enrichStored),
	host.Handle(api.Scan, scan),
})

// A Service runs operations on its stores. It is safe for concurrent use.
type Service struct{ *host.Host }

// New returns a service that owns the stores. It contacts none of them.
func New(options host.Options) *Service { return &Service{host.New(options)} }

// As returns the client through which a caller uses a store.
func (s *Service) As(caller memory.Caller, store string) api.Client {
	return session{s.Host, caller, store}
}

type session struct {
	host   *host.Host
	caller memory.Caller
	store  string
}

// Do implements api.Client.
func (s session) Do(ctx context.Context, op *api.Operation, request, reply any) (err error) {
	call := host.Call{Host: s.host, Caller: s.caller}
	if op.InStore() {
		call, err = s.host.Authorize(s.caller, s.store, op.Role)
	} else {
		err = host.CheckRole(s.caller, op.Role)
	}
	if err != nil {
		return err
	}
	if err := op.Validate(request); err != nil {
		return err
	}
	i := slices.IndexFunc(handlers, func(h host.Handler) bool { return h.Operation == op })
	if i < 0 {
		return fmt.Errorf("the operation %s has no handler", op.Name)
	}
	return call.Explain(handlers[i].Run(ctx, call, request, reply))
}

func listStores(_ context.Context, c host.Call, _ api.None) (api.Stores, error) {
	return api.Stores{Stores: api.OrEmpty(c.StoresOf(c.Caller)), Role: c.Caller.Role, Agent: c.Caller.Agent, Subject: c.Caller.Subject, Shared: c.Caller.Shared}, nil
}

func health(ctx context.Context, c host.Call, _ api.None) (api.Health, error) {
	return c.Health(ctx), nil
}
