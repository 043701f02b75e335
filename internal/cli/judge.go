package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/judge/llm"
	"github.com/memweir/memweir/internal/judge/local"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/internal/service"
)

// newJudgeModel returns nil if no model is to judge. It is not yet loaded.
func (in *invocation) newJudgeModel(cfg config.Config) (*model.Judge, error) {
	if cfg.Judge.Model == config.NoJudgeModel {
		return nil, nil
	}
	judge, err := model.NewJudge(in.modelOptions(cfg, cfg.Judge.Model))
	if err != nil {
		return nil, &config.Error{Name: "MEMWEIR_JUDGE_MODEL", Err: err}
	}
	return judge, nil
}

// newJudges contacts nothing. Beside an LLM, the rules flag what that one fails on. learned may be nil.
func newJudges(settings config.Judge, learned *model.Judge) (service.Judges, error) {
	switch {
	case settings.Kind == config.JudgeNone:
		return service.Judges{}, nil
	case settings.Kind == config.JudgeLLM:
		remote, err := llm.New(llm.Options{Fast: llm.Endpoint(settings.Fast), Strong: llm.Endpoint(settings.Strong)})
		if err != nil {
			return service.Judges{}, &config.Error{Name: "MEMWEIR_LLM_BASE_URL or MEMWEIR_LLM_STRONG_BASE_URL", Err: err}
		}
		return service.Judges{Local: local.Rules, Remote: remote}, nil
	case learned != nil:
		return service.Judges{Learned: local.Learned{Model: learned}}, nil
	}
	return service.Judges{Local: local.Rules}, nil
}

// fetchJudge has a server download the judge's model, for as long as that takes. It is loaded at its first use.
func (d *daemon) fetchJudge(ctx context.Context) {
	for wait := firstModelRetry; d.judge != nil && !d.judge.Fetched(); wait = min(2*wait, slowestModelRetry) {
		d.log.Info("downloading the judge's model; until it is here, changed facts are only flagged", "model", d.judge.Name())
		err := d.judge.Fetch(ctx)
		if err == nil || ctx.Err() != nil {
			return
		}
		d.log.Warn("could not download the judge's model", "error", err, "retry_in", wait.String())
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// fetchJudgeLater leaves the download to a process of its own, so that a command does not wait for it.
func (in *invocation) fetchJudgeLater(w workspace) {
	if w.judge == nil || w.judge.Fetched() || w.judge.Fetching() || in.detach == nil {
		return
	}
	args := []string{"fetch-judge", "--store", w.store}
	if in.DataDir != "" {
		args = append(args, "--data-dir", in.DataDir)
	}
	if err := in.detach(args); err != nil {
		in.note("memweir: could not start the download of the judge's model: %v", err)
	}
}

// recheck judges, for a few seconds, the facts that waited for the model. It never fails the command.
func (in *invocation) recheck(ctx context.Context, w workspace) {
	ctx, cancel := context.WithTimeout(ctx, fillTime)
	defer cancel()
	reviewed, err := w.Recheck(ctx, w.caller, w.store)
	if reviewed.Superseded+reviewed.Flagged > 0 {
		in.note("Judged earlier facts again: %d superseded, %s flagged.", reviewed.Superseded, counted(reviewed.Flagged, "pair"))
	}
	if err != nil && ctx.Err() == nil {
		in.note("memweir: could not judge earlier facts again: %v", err)
	}
}

// detach starts this program again, with no streams, to outlive this process.
func detach(args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, args...)
	child.SysProcAttr = ownSession()
	if err := child.Start(); err != nil {
		return err
	}
	return child.Process.Release()
}

// fetchJudgeCmd is what fetchJudgeLater starts.
type fetchJudgeCmd struct{}

func (fetchJudgeCmd) Run(ctx context.Context, in *invocation) error {
	return in.inStore(ctx, needs{judges: true}, func(w workspace) error {
		if w.judge == nil {
			return errors.New("no model is to judge")
		}
		if err := w.judge.Load(ctx); err != nil {
			return err
		}
		_, err := w.Recheck(ctx, w.caller, w.store)
		return err
	})
}
