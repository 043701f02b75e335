package server

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/judge/local"
	"github.com/memweir/memweir/internal/service/servicetest"
	"github.com/memweir/memweir/store/storetest"
)

// scripts/setup installs schemathesis for a long run. Every default check runs on every operation, and
// the hooks list the answers that are right though a check refuses them.
func TestSchemathesisFindsNothing(t *testing.T) {
	if !storetest.Long {
		t.Skip("scripts/test --long runs it")
	}
	w := start(t, servicetest.New(t, host.Options{AllowTTL: true, Judges: judge.Judges{Local: local.Rules}}))
	u := w.user("admin")
	u.expect("POST /absorb", fmt.Sprintf(`{"facts":[%q,%q,"Tulips bloom in spring"]}`, oldPort, newPort), 200)
	u.expect("PUT /modules/rule", gateSaying("pass"), 200)

	run := exec.CommandContext(t.Context(), "schemathesis", "--no-color", "run", "http://"+w.addr+"/api/v2/openapi.json",
		"--header", "Authorization: Bearer "+w.tokens["admin"], "--continue-on-failure", "--max-examples", "50")
	hooks := must(filepath.Abs(filepath.Join("testdata", "schemathesis_hooks.py")))
	run.Dir, run.Env = t.TempDir(), append(os.Environ(), "SCHEMATHESIS_HOOKS="+hooks, "PYTHONDONTWRITEBYTECODE=1")
	report, err := run.CombinedOutput()
	if t.Logf("%s", report); err != nil {
		t.Error(err)
	}
}
