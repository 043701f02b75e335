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
	if want := (view.FactConflict{New: view.Side{ID: 2, Content: "Use pg://app:[REDACTED:url_password]@db"}, Old: view.Side{ID: 1, Content: "Use SQLite"}}); got != want {
		t.Errorf("got %+v", got)
	}
}
