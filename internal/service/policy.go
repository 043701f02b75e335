package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/wasm"
)

const (
	// timeOutsPerPlan bounds how long one hanging module holds up a store's writes.
	timeOutsPerPlan = 3
	// proseBudget bounds the modules' logs in one plan, so that it fits a commit.
	proseBudget    = 256 << 10
	maxReasonBytes = 500
)

// Hints tell project rules where a write comes from, such as cwd and git_remote.
type Hints map[string]string

func (h Hints) check() error {
	if len(h) > 16 {
		return memory.Invalid("hints", "has %d entries; the limit is 16", len(h))
	}
	for key, value := range h {
		if err := errors.Join(memory.CheckText("hints", key, 1, 64), memory.CheckText("hints", value, 0, 4096)); err != nil {
			return err
		}
	}
	return nil
}

// A policy runs the modules of one snapshot for one plan. So no write lands that an outdated set has judged.
type policy struct {
	service  *Service
	store    *openStore
	snapshot *corpus.Snapshot
	timeOuts map[string]int
	logged   int
}

func (s *Service) policy(st *openStore, snapshot *corpus.Snapshot) *policy {
	return &policy{service: s, store: st, snapshot: snapshot, timeOuts: map[string]int{}}
}

// gates returns nil if no module has a gate.
func (p *policy) gates() absorb.Modules {
	modules := p.snapshot.Modules(memory.HookGate)
	if len(modules) == 0 {
		return nil
	}
	return func(d memory.Decision, newer, older *memory.Memory) (verdicts []memory.GateVerdict) {
		for _, module := range modules {
			verdict := p.gate(module, p.stored(module), d, newer, older)
			p.observe(memory.HookGate, verdict)
			verdicts = append(verdicts, verdict)
		}
		return verdicts
	}
}

// observe is apart from run, so that trying a candidate on past decisions raises no alarm.
func (p *policy) observe(hook string, v memory.GateVerdict) {
	if v.Verdict == absorb.VerdictFailed {
		p.store.observer.ModuleFailed(hook)
	}
}

func (p *policy) stored(module memory.Module) wasm.Module {
	return wasm.Module{SHA256: module.Current().SHA256, Code: func(ctx context.Context) ([]byte, error) {
		return p.store.store.Code(ctx, p.snapshot.Head(), module.Current())
	}}
}

// gate builds its input from the decision and the two memories alone, so that a replay gets the same.
func (p *policy) gate(module memory.Module, code wasm.Module, d memory.Decision, newer, older *memory.Memory) memory.GateVerdict {
	input := wasm.GateInput{Now: d.At, Store: p.store.name, Config: module.Current().Config, Caller: d.Caller, Context: d.Context,
		Cosine: d.Cosine, Judge: wasm.Judgement{Verdict: "none"}, Old: guestView(older), New: guestView(newer)}
	if i := slices.IndexFunc(d.Gates, func(g memory.GateVerdict) bool { return g.Gate == "judge" }); i >= 0 {
		input.Judge = wasm.Judgement{Verdict: d.Gates[i].Verdict, Reason: d.Gates[i].Reason}
	}
	if input.Judge.Verdict == string(judge.Restates) { // the ABI has one word for both ways of saying the same
		input.Judge.Verdict = string(judge.Duplicate)
	}
	verdict := p.run(module, memory.HookGate, func(ctx context.Context) wasm.Run { return p.service.sandbox.Gate(ctx, code, input) })
	if verdict.Verdict == absorb.VerdictApprove && !verdict.MayApprove {
		verdict.Verdict, verdict.Reason = "pass", "it may not approve, and said: "+verdict.Reason
	}
	return verdict
}

func (p *policy) run(module memory.Module, hook string, call func(context.Context) wasm.Run) memory.GateVerdict {
	run := wasm.Run{Err: fmt.Errorf("not called, after %d time-outs in this write", timeOutsPerPlan)}
	if p.timeOuts[module.Name] < timeOutsPerPlan {
		run = call(p.service.life)
	}
	if errors.Is(run.Err, wasm.ErrTimeout) {
		p.timeOuts[module.Name]++
	}
	d := module.Current()
	v := memory.GateVerdict{Gate: "module", Module: module.Name, SHA256: d.SHA256[:12], Shadow: d.Shadow, MayApprove: d.MayApprove,
		Verdict: run.Answer, Reason: run.Reason, Microseconds: run.Took.Microseconds()}
	if run.Err != nil {
		v.Verdict, v.Reason = absorb.VerdictFailed, run.Err.Error()
		p.service.log.Warn("a module failed", "store", p.store.name, "module", module.Name, "hook", hook)
	}
	v.Reason, v.Log = memory.Clip(v.Reason, maxReasonBytes), memory.Clip(run.Log, max(0, proseBudget-p.logged))
	quoted, _ := json.Marshal(v.Log) // a string always encodes
	p.logged += len(quoted)
	return v
}

// file returns the project of a memory that names none: the first that a rule names, else the one
// that its tags or the process give. A rule that fails refuses the write, so nothing is filed under a guess.
func (p *policy) file(caller memory.Caller, m *memory.Memory, hints Hints, now time.Time) (project string, rules []memory.GateVerdict, err error) {
	for _, module := range p.snapshot.Modules(memory.HookProject) {
		if project != "" && !module.Current().Shadow {
			continue
		}
		input := wasm.ProjectInput{Now: now, Store: p.store.name, Config: module.Current().Config, Caller: caller.Name(),
			Projects: p.store.projects, Memory: guestView(m), Hints: hints}
		v := p.run(module, memory.HookProject, func(ctx context.Context) wasm.Run {
			run := p.service.sandbox.Project(ctx, p.stored(module), input)
			if run.Err == nil && run.Answer != "" {
				run.Err = p.store.projects.Check(fmt.Sprintf("its answer %.64q", run.Answer), run.Answer)
			}
			run.Answer = "project " + run.Answer
			return run
		})
		p.observe(memory.HookProject, v)
		named := v.Verdict[min(len("project "), len(v.Verdict)):]
		if v.Verdict == "project " {
			v.Verdict = "pass"
		}
		switch rules = append(rules, v); {
		case v.Shadow:
		case v.Verdict == absorb.VerdictFailed:
			return "", nil, ruleFailure(caller, v)
		default:
			project = named
		}
	}
	if project == "" {
		project = p.store.projects.Infer(m.Tags, p.service.defaultProject)
	}
	return project, rules, nil
}

// ruleFailure carries the rule's log to an admin, since a refused write records nothing.
func ruleFailure(caller memory.Caller, v memory.GateVerdict) error {
	err := fmt.Errorf("%w: %s: %s; name a project to write without it", ErrRuleFailed, v.Module, v.Reason)
	if v.Log != "" && caller.Role == memory.RoleAdmin {
		err = fmt.Errorf("%w; its log: %q", err, memory.Clip(v.Log, 2000))
	}
	return err
}

// fileFacts gives each fact of a call that names no project its own.
func (p *policy) fileFacts(call absorb.Call, hints Hints) (err error) {
	for i := 0; i < len(call.Facts) && call.Project == "" && err == nil; i++ {
		fact := &call.Facts[i]
		m := &memory.Memory{Content: fact.Text, Source: call.Source, CreatedAt: call.Now, Labels: call.Labels}
		fact.Project, fact.Rules, err = p.file(call.Caller, m, hints, call.Now)
	}
	return err
}

func guestView(m *memory.Memory) wasm.Memory {
	return wasm.Memory{Content: m.Content, Project: m.Project, Type: m.Type(), Tags: m.Tags,
		Metadata: json.RawMessage(m.Metadata.String()), Source: m.Source, CreatedAt: m.CreatedAt}
}
