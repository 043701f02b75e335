package view_test

import (
	"testing"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

func TestADryRunShowsAConflictAsItWouldBeStored(t *testing.T) {
	request := service.AbsorbRequest{DryRun: true, Facts: []string{"Use pg://app:hunter2@db"}}
	result := service.AbsorbResult{Outcomes: []absorb.Outcome{{MemoryID: 2, Stored: true, Conflicts: []int64{1}}}}
	got := view.NewAbsorbed(request, result, func(int64) string { return "Use SQLite" }).Decisions[0].Conflicts[0]
	if want := (view.FactConflict{NewID: 2, NewContent: "Use pg://app:[REDACTED:url_password]@db", OldID: 1, OldContent: "Use SQLite"}); got != want {
		t.Errorf("got %+v", got)
	}
}
