// Package admin holds the operations on a whole store: import, export, purge, erasure, sweep, reembed, modules, tokens and the audit trail.
package admin

import (
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
)

// Handlers are this package's operations.
var Handlers = []host.Handler{
	host.Handle(api.Import, importFile),
	host.Handle(api.UndoImport, undoReplace),
	host.Handle(api.Export, export),
	host.Handle(api.ExportSubject, exportSubject),
	host.Handle(api.Purge, purge),
	host.Handle(api.EraseSubject, eraseSubject),
	host.Handle(api.Sweep, sweep),
	host.Handle(api.CreateToken, createToken),
	host.Handle(api.ListTokens, listTokens),
	host.Handle(api.RevokeToken, revokeToken),
	host.Handle(api.GetAudit, auditTrail),
	host.HandleRead(api.ListModules, listModules),
	host.Handle(api.DeployModule, deployModule),
	host.Handle(api.RemoveModule, removeModule),
	host.Handle(api.RollbackModule, rollbackModule),
	host.HandleRead(api.ReplayModule, replayModule),
	host.HandleRead(api.GetModuleLogs, moduleLogs),
	host.HandleRead(api.GetAllModuleLogs, allModuleLogs),
}
