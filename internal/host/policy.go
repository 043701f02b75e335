package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/api"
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

// A Policy runs the modules of one snapshot for one plan. So no write lands that an outdated set has judged.
type Policy struct {
	call     Call
	snapshot *corpus.Snapshot
	timeOuts map[string]int
	logged   int
}

// Policy returns the policy for one plan on that snapshot.
func (c Call) Policy(snapshot *corpus.Snapshot) *Policy {
	return &Policy{call: c, snapshot: snapshot, timeOuts: map[string]int{}}
}

// Gates returns nil if no module has a gate.
func (p *Policy) Gates() absorb.Modules {
	modules := p.snapshot.Modules(memory.HookGate)
	if len(modules) == 0 {
		return nil
	}
	return func(d memory.Decision, newer, older *memory.Memory) (verdicts []memory.GateVerdict) {
		for _, module := range modules {
			verdict := p.Gate(module, p.stored(module), d, newer, older)
			p.observe(memory.HookGate, verdict)
			verdicts = append(verdicts, verdict)
		}
		return verdicts
	}
}

// observe is apart from run, so that trying a candidate on past decisions raises no alarm.
func (p *Policy) observe(hook string, v memory.GateVerdict) {
	if v.Verdict == absorb.VerdictFailed {
		p.call.Events.ModuleFailed(hook)
	}
}

func (p *Policy) stored(module memory.Module) wasm.Module {
	return wasm.Module{SHA256: module.Current().SHA256, Code: func(ctx context.Context) ([]byte, error) {
		return p.call.DB.Code(ctx, p.snapshot.Head(), module.Current())
	}}
}

// Gate asks one module about a pair. It builds its input from the decision and the two memories alone, so that a replay gets the same.
func (p *Policy) Gate(module memory.Module, code wasm.Module, d memory.Decision, newer, older *memory.Memory) memory.GateVerdict {
	input := wasm.GateInput{Now: d.At, Store: p.call.Name, Config: module.Current().Config, Caller: d.Caller, Context: d.Context,
		Cosine: d.Cosine, Judge: wasm.Judgement{Verdict: "none"}, Old: guestView(older), New: guestView(newer)}
	if i := slices.IndexFunc(d.Gates, func(g memory.GateVerdict) bool { return g.Gate == "judge" }); i >= 0 {
		input.Judge = wasm.Judgement{Verdict: d.Gates[i].Verdict, Reason: d.Gates[i].Reason}
	}
	if input.Judge.Verdict == string(judge.Restates) { // the ABI has one word for both ways of saying the same
		input.Judge.Verdict = string(judge.Duplicate)
	}
	verdict := p.run(module, memory.HookGate, func(ctx context.Context) wasm.Run { return p.call.Modules.Gate(ctx, code, input) })
	if verdict.Verdict == absorb.VerdictApprove && !verdict.MayApprove {
		verdict.Verdict, verdict.Reason = "pass", "it may not approve, and said: "+verdict.Reason
	}
	return verdict
}

func (p *Policy) run(module memory.Module, hook string, call func(context.Context) wasm.Run) memory.GateVerdict {
	run := wasm.Run{Err: fmt.Errorf("not called, after %d time-outs in this write", timeOutsPerPlan)}
	if p.timeOuts[module.Name] < timeOutsPerPlan {
		run = call(p.call.Life)
	}
	if errors.Is(run.Err, wasm.ErrTimeout) {
		p.timeOuts[module.Name]++
	}
	d := module.Current()
	v := memory.GateVerdict{Gate: "module", Module: module.Name, SHA256: d.SHA256[:12], Shadow: d.Shadow, MayApprove: d.MayApprove,
		Verdict: run.Answer, Reason: run.Reason, Microseconds: run.Took.Microseconds()}
	if run.Err != nil {
		v.Verdict, v.Reason = absorb.VerdictFailed, run.Err.Error()
		p.call.Log.Warn("a module failed", "store", p.call.Name, "module", module.Name, "hook", hook)
	}
	v.Reason, v.Log = memory.Clip(v.Reason, maxReasonBytes), memory.Clip(run.Log, max(0, proseBudget-p.logged))
	quoted, _ := json.Marshal(v.Log) // a string always encodes
	p.logged += len(quoted)
	return v
}

// File returns the project of a memory that names none: the first that a rule names, else the one
// that its tags, its origin or the process give. A rule that fails refuses the write, so nothing is filed under a guess.
func (p *Policy) File(m *memory.Memory, origin api.Origin, now time.Time) (project string, rules []memory.GateVerdict, err error) {
	project, by, rules := p.Rules(m, origin.Hints, now)
	if by.Verdict == absorb.VerdictFailed {
		return "", nil, ruleFailure(p.call.Caller, by)
	}
	if project == "" {
		project = p.call.Projects.Infer(m.Tags, append(slices.Clip(origin.DefaultProjects), p.call.DefaultProject)...)
	}
	return project, rules, nil
}

// Rules runs the project rules. It returns the first project that one names, with that rule's verdict,
// or else "" with the verdict of the rule that failed, if any. The list has the verdicts of all that ran.
func (p *Policy) Rules(m *memory.Memory, hints map[string]string, now time.Time) (project string, by memory.GateVerdict, rules []memory.GateVerdict) {
	for _, module := range p.snapshot.Modules(memory.HookProject) {
		if project != "" && !module.Current().Shadow {
			continue
		}
		input := wasm.ProjectInput{Now: now, Store: p.call.Name, Config: module.Current().Config, Caller: p.call.Caller.Name(),
			Projects: p.call.Projects, Memory: guestView(m), Hints: hints}
		v := p.run(module, memory.HookProject, func(ctx context.Context) wasm.Run {
			run := p.call.Modules.Project(ctx, p.stored(module), input)
			if run.Err == nil && run.Answer != "" {
				run.Err = p.call.Projects.Check(fmt.Sprintf("its answer %.64q", run.Answer), run.Answer)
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
			return "", v, rules
		case named != "":
			project, by = named, v
		}
	}
	return project, by, rules
}

// ruleFailure carries the rule's log to an admin, since a refused write records nothing.
func ruleFailure(caller memory.Caller, v memory.GateVerdict) error {
	err := fmt.Errorf("%w: %s: %s; name a project to write without it", api.ErrRuleFailed, v.Module, v.Reason)
	if v.Log != "" && caller.Role == memory.RoleAdmin {
		err = fmt.Errorf("%w; its log: %q", err, memory.Clip(v.Log, 2000))
	}
	return err
}

func guestView(m *memory.Memory) wasm.Memory {
	return wasm.Memory{Content: m.Content, Project: m.Project, Type: m.Type(), Tags: m.Tags,
		Metadata: json.RawMessage(m.Metadata.String()), Source: m.Source, CreatedAt: m.CreatedAt}
}
