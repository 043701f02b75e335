package smoke

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

// The test plays GitHub's runner: it fills in the step's env, and runs its script.
func TestTheDoctorActionFailsWhenACheckDoes(t *testing.T) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	check(t, yaml.Unmarshal([]byte(readText(t, "../action.yml")), &action))
	step := action.Runs.Steps[0]
	if strings.Contains(step.Run, "${{") || len(step.Env) != len(action.Inputs) {
		t.Fatalf("each input must go through env: %+v", step)
	}
	host, runner := newMachine(t), newMachine(t)
	host.Setenv("MEMWEIR_EMBEDDER", "none")
	server, err := host.Serve()
	check(t, err)
	t.Cleanup(server.Kill)
	checkout, err := filepath.Abs("..")
	check(t, err)
	temp := t.TempDir()
	runner.Setenv("MEMWEIR_EMBEDDER", "none")
	runner.Setenv("GITHUB_ACTION_PATH", checkout)
	runner.Setenv("RUNNER_TEMP", temp)
	runner.Setenv("PATH", filepath.Dir(runner.Binary)+":"+os.Getenv("PATH"))
	check(t, os.WriteFile(filepath.Join(runner.Home, "my $(doctor).json"), []byte(`{"memory_file": "MEMORY.md"}`), 0o600))

	for _, c := range []struct {
		with   map[string]string
		passes bool
		want   string
	}{
		{nil, true, "0 failures"},
		{map[string]string{"server": server.URL, "token": server.Token}, true, "OK    server"},
		{map[string]string{"server": server.URL, "token": "mw_wrong"}, false, "FAIL  server"},
		{map[string]string{"server": server.URL}, false, "needs the input token"},
		{map[string]string{"config": "my $(doctor).json"}, false, "MEMORY.md"},
	} {
		cmd := runner.Command("bash", "-c", step.Run)
		for variable, expression := range step.Env {
			name := strings.TrimSuffix(strings.TrimPrefix(expression, "${{ inputs."), " }}")
			value, given := c.with[name]
			if !given {
				value = action.Inputs[name].Default
			}
			cmd.Env = append(cmd.Env, variable+"="+value)
		}
		output, err := cmd.CombinedOutput()
		left, _ := os.ReadDir(temp)
		if wantContains(t, string(output), c.want); (err == nil) != c.passes || len(left) > 0 || strings.Contains(string(output), server.Token) {
			t.Errorf("%v, and %d files left:\n%s", err, len(left), output)
		}
	}
}
