package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/store"
)

const (
	// stuckAfter is how long an import may hold its lease without a warning.
	stuckAfter = time.Hour
	// recentFailure is how long a module's failure is reported.
	recentFailure = 24 * time.Hour
	recentCalls   = 1000

	restoreFix = "restore the last backup into a new database: `memweir init`, then `memweir import FILE --strategy replace`"
	reachFix   = "check the store's URL in MEMWEIR_DATABASES, its token or file permissions, and what else holds it locked"
)

// A storeCheck is the checks of one store.
type storeCheck struct {
	*Report
	name   string
	store  *store.Store
	client api.Client
}

// checkStore leaves out the checks that an earlier failure makes pointless.
func (r *Report) checkStore(ctx context.Context, in Installation, st Store) {
	s := storeCheck{Report: r, name: st.Settings.Name, store: st.inspection}
	svc := service.New(host.Options{Stores: []host.StoreOptions{{Name: s.name, Store: s.store, MaxStaleness: time.Hour}}})
	defer svc.Close()
	s.client = svc.As(memory.Admin(), s.name)
	head, err := s.store.Head(ctx)
	if errors.Is(err, store.ErrMissing) && st.Settings.BuiltIn {
		s.notYetCreated(in, st.Settings)
		return
	}
	if s.reachable(err) && s.intact(ctx) && s.hasSchema(ctx, err) && s.keepsInvariants(ctx) {
		s.checkContents(ctx, in.embedderFor(head.Model))
		s.checkLanguage(ctx, svc, in, head.Model)
		s.checkModules(ctx)
	}
	if head.OlderFormat != 0 {
		s.check("format", s.name).warn("upgrade every memweir that uses it, and then run `memweir init --store "+s.name+"`",
			"it has format %d, and takes no documents, images, boosts, moves, sessions or experiments", head.OlderFormat)
	}
	if fault := st.Store.CheckDisk(); fault != nil && err == nil {
		s.check("store", s.name).fail("mend its disk; until then it serves only reads", "%v", fault)
	}
	r.checkBackup(in, s.name)
}

func (s storeCheck) notYetCreated(in Installation, settings config.Store) {
	c := s.check("store", s.name)
	if last, err := in.lastBackup(s.name); err == nil {
		c.warn("check the settings, or "+restoreFix, "there is none at %s, yet it has a backup: %s", settings.URL, last.Path)
	} else {
		c.ok("none yet at %s; the first write creates it", settings.URL)
	}
}

// reachable takes the error of reading the head.
func (s storeCheck) reachable(err error) bool {
	c := s.check("store", s.name)
	switch {
	case err == nil, errors.Is(err, store.ErrNoSchema), errors.Is(err, store.ErrNewerSchema), errors.Is(err, store.ErrOlderSchema):
		c.ok("reachable")
		return true
	case errors.Is(err, store.ErrMissing):
		c.fail("check its URL in MEMWEIR_DATABASES, or create it with `memweir init --store "+s.name+"`", "%v", err)
	case errors.Is(err, store.ErrDamaged):
		c.fail(restoreFix, "%v", err)
	default:
		c.fail(reachFix, "%v", err)
	}
	return false
}

func (s storeCheck) intact(ctx context.Context) bool {
	file, ok := s.store.File()
	if !ok {
		return true
	}
	problems, err := file.Integrity(ctx)
	return s.sound("integrity", "SQLite finds no damage", problems, err)
}

func (s storeCheck) hasSchema(ctx context.Context, headErr error) bool {
	switch c := s.check("schema", s.name); {
	case errors.Is(headErr, store.ErrNoSchema):
		c.fail("check its URL, or if it is new run `memweir init --store "+s.name+"`", "%v", headErr)
		return false
	case errors.Is(headErr, store.ErrOlderSchema):
		c.fail("run `memweir init --store "+s.name+"`", "%v", headErr)
		return false
	case headErr != nil:
		c.fail("install the newer memweir", "%v", headErr)
		return false
	}
	missing, err := s.store.MissingSchema(ctx)
	for i := range missing {
		missing[i] += " is missing"
	}
	return s.sound("schema", "every table, index and trigger is there", missing, err)
}

func (s storeCheck) keepsInvariants(ctx context.Context) bool {
	problems, err := s.store.Check(ctx)
	return s.sound("invariants", "all hold", problems, err)
}

func (s storeCheck) sound(name, good string, problems []string, err error) bool {
	switch c := s.check(name, s.name); {
	case errors.Is(err, store.ErrDamaged):
		c.fail(restoreFix, "%v", err)
	case err != nil:
		c.fail(reachFix, "%v", err)
	case len(problems) > 0:
		c.fail(restoreFix, "%s", firstFew(problems))
	default:
		c.ok("%s", good)
		return true
	}
	return false
}

func (s storeCheck) checkContents(ctx context.Context, embedder host.Embedder) {
	stats, err := api.GetStats.Call(ctx, s.client, api.None{})
	if err != nil {
		s.check("vectors", s.name).fail(reachFix, "%v", err)
		return
	}
	s.checkVectors(stats, embedder)
	s.checkMarkers(stats.Imports)
	s.checkLease(stats.Imports)
}

func (s storeCheck) checkVectors(stats api.Stats, embedder host.Embedder) {
	switch c := s.check("vectors", s.name); {
	case embedder == nil && stats.Model == "":
		c.ok("none are wanted")
	case embedder != nil && stats.Model != "" && stats.Model != embedder.Name():
		c.fail("set MEMWEIR_EMBEDDER and MEMWEIR_EMBEDDING_MODEL to the store's, or run `memweir reembed --store "+s.name+"`",
			"they are from %s, and the configured model is %s", stats.Model, embedder.Name())
	case stats.Unscored > 0:
		c.warn("a server with the store's model fills them in, as does `memweir reembed --store "+s.name+"`",
			"unscored, and so found only by keyword: %d of %d active memories", stats.Unscored, stats.Active)
	default:
		c.ok("unscored: 0 of %d active memories", stats.Active)
	}
}

func (s storeCheck) checkMarkers(imports []api.ImportStatus) {
	dead := 0
	for _, im := range imports {
		if im.State == "stalled" || im.State == "killed" {
			dead++
		}
	}
	if c := s.check("import_markers", s.name); dead > 0 {
		c.warn("memweir sweep --older-than 0 --store "+s.name, "dead imports whose staged rows are not yet swept: %d", dead)
	} else {
		c.ok("no dead import has left rows")
	}
}

func (s storeCheck) checkLease(imports []api.ImportStatus) {
	c := s.check("import_lease", s.name)
	for _, im := range imports {
		if im.State != "running" {
			continue
		}
		if s.now.Sub(im.StartedAt) > stuckAfter {
			c.warn("stop that import's process if it hangs; its lease then expires", "an import (%s) took it %s, and still holds it", im.Strategy, s.ago(im.StartedAt))
		} else {
			c.ok("an import (%s) is running", im.Strategy)
		}
		return
	}
	c.ok("free")
}

func (s storeCheck) checkModules(ctx context.Context) {
	deployed, err := api.ListModules.Call(ctx, s.client, api.None{})
	modules := deployed.Modules
	var logs api.ModuleCalls
	if err == nil && len(modules) > 0 {
		logs, err = api.GetAllModuleLogs.Call(ctx, s.client, api.LogsRequest{Limit: recentCalls})
	}
	if c := s.check("modules", s.name); err != nil {
		c.fail(reachFix, "%v", err)
		return
	} else if len(modules) == 0 {
		c.ok("none is deployed")
	}
	for _, module := range modules {
		s.checkModule(module, logs.Calls)
	}
}

// checkModule counts only the failures of the code that now runs.
func (s storeCheck) checkModule(module memory.Module, calls []api.ModuleCall) {
	var reasons []string
	for _, call := range calls {
		if call.Module == module.Name && call.Verdict == absorb.VerdictFailed &&
			strings.HasPrefix(module.Current().SHA256, call.SHA256) && s.now.Sub(call.At) < recentFailure {
			reasons = append(reasons, call.Reason)
		}
	}
	c := s.check("modules", s.name)
	if len(reasons) == 0 {
		c.ok("%s has no recorded failure in 24 hours", module.Name)
		return
	}
	c.warn(fmt.Sprintf("see `memweir module logs %s --store %s`, then deploy a fix, roll it back or remove it", module.Name, s.name),
		"failures of %s in 24 hours: %d, the last: %s", module.Name, len(reasons), reasons[len(reasons)-1])
}
