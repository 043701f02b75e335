package wasm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/memweir/memweir/wasm/internal/sandbox"
)

// Check compiles and inspects a module, calls each of its hooks once on a sample with the config,
// and returns the hooks: "gate", "project" or both. An error says how to fix the module.
func (p *Pool) Check(ctx context.Context, code []byte, config json.RawMessage) (hooks []string, err error) {
	if config = orEmptyObject(config); !json.Valid(config) || config[0] != '{' {
		return nil, errors.New(`the config must be a JSON object, such as {"key": "value"}`)
	}
	m := Module{SHA256: hash(code), Code: func(context.Context) ([]byte, error) { return slices.Clone(code), nil }}
	hooks, err = withHelper(ctx, p, m, noStore, func(h *helper) []string { return slices.Clone(h.hooks) })
	if err != nil {
		return nil, err
	}
	for _, hook := range hooks {
		if run := p.ask(ctx, m, noStore, hook, sample(hook, config)); run.Err != nil {
			return nil, failedTrial(hook, run)
		}
	}
	return hooks, nil
}

func failedTrial(hook string, run Run) error {
	logged := ""
	if run.Log != "" {
		logged = fmt.Sprintf(" (it logged %.200q)", run.Log)
	}
	return fmt.Errorf("the %s hook failed on a sample input: %w%s; correct the module or its config, and try it with `memweir module test`", hook, run.Err, logged)
}

func sample(hook string, config json.RawMessage) any {
	now, cosine := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC), 0.9
	older := Memory{Content: "The API listens on port 8080.", Project: "sample", Tags: []string{"api"}, Source: "sample", CreatedAt: now.AddDate(0, 0, -1)}
	newer := Memory{Content: "The API now listens on port 9090.", Project: "sample", Source: "sample", CreatedAt: now}
	if hook == sandbox.Gate {
		judge := Judgement{Verdict: "replaces", Reason: "The port changed."}
		return GateInput{Now: now, Store: "sample", Config: config, Caller: "sample", Cosine: &cosine, Judge: judge, Old: older, New: newer}.onWire()
	}
	newer.Project = ""
	hints := map[string]string{"cwd": "/src/sample", "git_remote": "https://example.com/team/sample.git"}
	return ProjectInput{Now: now, Store: "sample", Config: config, Caller: "sample", Projects: []string{"sample"}, Memory: newer, Hints: hints}.onWire()
}
