//go:build linux

package smoke

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// sh runs a script in a folder, with the test's own environment and its arguments as $1 and on.
func sh(t *testing.T, dir, script string, args ...string) {
	t.Helper()
	cmd := exec.Command("bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func TestTheLinuxArchiveWorksOutsideTheCheckout(t *testing.T) {
	dist, unpacked := t.TempDir(), t.TempDir()
	sh(t, "..", `scripts/release -o "$1" "$2"`, dist, "linux/"+runtime.GOARCH)
	sh(t, dist, `sha256sum --check SHA256SUMS && tar -xzf memweir-*.tar.gz --strip-components 1 -C "$1"`, unpacked)
	program, err := elf.Open(filepath.Join(unpacked, "memweir"))
	check(t, err)
	defer program.Close()
	if program.Section(".interp") != nil {
		t.Error("the binary is not static")
	}
	wantWorkingInstall(t, filepath.Join(unpacked, "memweir"))
}

// The origin is a commit of the working tree, so it lacks what git ignores. -trimpath only shares the build cache.
func TestGoInstallWorksFromAClone(t *testing.T) {
	work := t.TempDir()
	sh(t, "..", `
		mkdir "$1/origin"
		git ls-files -z --cached --others --exclude-standard | tar --create --null --ignore-failed-read --files-from - | tar -x -C "$1/origin"
		cd "$1"
		git -C origin init --quiet
		git -C origin add --all
		git -C origin -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet --message test
		git clone --quiet "file://$1/origin" clone
		GOBIN=$1/bin CGO_ENABLED=0 go -C clone install -trimpath
		rm -rf origin clone`, work)
	wantWorkingInstall(t, filepath.Join(work, "bin", "memweir"))
}

// wantWorkingInstall uses each part that the binary has to carry within itself.
func wantWorkingInstall(t *testing.T, binary string) {
	machine := newMachine(t)
	machine.Binary = binary
	server := serve(t, machine)
	absorb(t, server, "first", append([]string{backupFact}, unrelatedFacts...)...)
	wantFirst(t, server, "where do backups go", backupFact)

	tab := openBrowser(t, server.URL)
	tab.signIn(server.Token)
	tab.see("main", backupFact)

	useGoWithoutNetwork(t, machine)
	run(t, machine, "module", "init", "mine")
	run(t, machine, "module", "build", "mine")
	wantContains(t, run(t, machine, "module", "test", "mine/mine.wasm", "mine/cases.json"), " passed, 0 failed")
	run(t, machine, "contract", "validate")
}

func TestTheSnippetForAUsersCI(t *testing.T) {
	_, snippet, _ := strings.Cut(readText(t, "../docs/contract.md"), "  run: |\n")
	snippet, _, _ = strings.Cut(snippet, "```")
	machine := newMachine(t)
	run(t, machine, "init", "--first-token")
	reader := strings.TrimSpace(run(t, machine, "token", "create", "--role", "read"))
	server := serve(t, machine)
	machine.Setenv("PATH", filepath.Dir(machine.Binary)+":"+os.Getenv("PATH"))
	machine.Setenv("RUNNER_TEMP", t.TempDir())
	machine.Setenv("SERVER", server.URL)
	for token, passes := range map[string]bool{reader: true, "wrong": false} {
		machine.Setenv("TOKEN", token)
		if output, err := machine.Shell("set -e\n" + snippet); (err == nil) != passes || passes && !strings.Contains(output, "invariants") {
			t.Errorf("with a good token %v: %v\n%s", passes, err, output)
		}
	}
}
