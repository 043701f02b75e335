package cli

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
)

// These bound each kind of catching up. Judging starts with loading its model.
const (
	fillTime    = 3 * time.Second
	recheckTime = 10 * time.Second
)

// catchUp does a little of a server's upkeep after an absorb. It never fails the command, whose facts are stored by now.
func (in *invocation) catchUp(ctx context.Context, w *app.Workspace, stored bool) {
	in.fetchJudgeLater(w)
	if in.hasStoresModel(ctx, w, stored) {
		bounded, cancel := context.WithTimeout(ctx, fillTime)
		defer cancel()
		in.fillVectors(bounded, w)
		in.recheck(ctx, w)
	}
}

// hasStoresModel says what became of the memories just stored if it is false.
func (in *invocation) hasStoresModel(ctx context.Context, w *app.Workspace, stored bool) bool {
	err := w.Service.CheckModel(ctx, w.Store.Name)
	mismatch := api.CodeOf(err) == api.StoreDegraded
	if mismatch && stored {
		in.note("memweir: stored without vectors: %v; %s", err, mismatchAdvice)
	}
	return !mismatch
}

// fillVectors goes on until none is missing, or the context ends.
func (in *invocation) fillVectors(ctx context.Context, w *app.Workspace) {
	filled, err := w.Service.FillVectors(ctx, w.Store.Name)
	if filled > 0 {
		in.note("Filled in the vectors of %s.", memories(filled))
	}
	if ctx.Err() != nil && err != nil {
		in.note("Some memories still lack vectors; `memweir serve` or the next absorb goes on with them.")
	} else if err != nil {
		in.note("memweir: could not fill in missing vectors: %v", err)
	}
}

// fetchJudgeLater leaves the download to a process of its own, so that a command does not wait for it.
func (in *invocation) fetchJudgeLater(w *app.Workspace) {
	if w.Judge == nil || w.Judge.Fetched() || w.Judge.Fetching() || in.detach == nil {
		return
	}
	args := []string{"fetch-judge", "--store", w.Store.Name}
	if in.DataDir != "" {
		args = append(args, "--data-dir", in.DataDir)
	}
	if err := in.detach(args); err != nil {
		in.note("memweir: could not start the download of the judge's model: %v", err)
	}
}

// recheck judges, for a few seconds, the facts that waited for the model.
func (in *invocation) recheck(ctx context.Context, w *app.Workspace) {
	ctx, cancel := context.WithTimeout(ctx, recheckTime)
	defer cancel()
	reviewed, err := w.Service.Recheck(ctx, w.Store.Name)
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
	b, err := in.localSettings(config.Flags{})
	if err != nil {
		return err
	}
	return in.inWorkspace(ctx, b.Config, app.Needs{Judges: true}, func(w *app.Workspace) error {
		if w.Judge == nil {
			return errors.New("no model is to judge")
		}
		if err := w.Judge.Load(ctx); err != nil {
			return err
		}
		_, err := w.Service.Recheck(ctx, w.Store.Name)
		return err
	})
}
