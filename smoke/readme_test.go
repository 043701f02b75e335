package smoke

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
)

// What the README shows in place of the test's own home directory and port.
const (
	readmeHome = "/home/you"
	readmeURL  = "http://127.0.0.1:8920"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	commandEnd   = regexp.MustCompile(`[^\\]\n`)
	servingOn    = regexp.MustCompile(`serving on (\S+)`)
	curlLine     = regexp.MustCompile(`curl .*`)
	tokenLine    = regexp.MustCompile(`token +(\S+)`)
	// Times differ between runs, and a score's last digits between CPUs.
	varying = regexp.MustCompile(`("took_ms":)\d+|("created_at":)"[^"]*"|(\d\.\d{3})\d+`)
	// A cosine, in a reply or in a table of hits, depends on the CPU's int8 kernels, and so does the fused score.
	cosine = regexp.MustCompile(`(?m)("cosine":|"fused":|^\d+ +)(0\.\d+)`)
)

type step struct{ command, output string }

// transcript returns each command of a Markdown file's console blocks, with what it should print.
func transcript(t *testing.T, path string) (all []step) {
	for _, block := range consoleBlock.FindAllStringSubmatch(readText(t, path), -1) {
		all = append(all, steps(block[1])...)
	}
	return all
}

func steps(block string) (all []step) {
	for _, text := range prompt.Split(block, -1)[1:] {
		end := commandEnd.FindStringIndex(text)[1]
		all = append(all, step{command: strings.TrimSpace(text[:end]), output: text[end:]})
	}
	return all
}

func TestReadmeTranscript(t *testing.T) {
	steps := transcript(t, "../README.md")
	if len(steps) < 3 || steps[0] != (step{command: "go build"}) {
		t.Fatalf("want `go build` and more, got %q", steps)
	}
	machine := newMachine(t) // which stands for the first step
	check(t, os.Symlink(machine.Binary, filepath.Join(machine.Home, "memweir")))
	machine.Setenv("no_proxy", "127.0.0.1")
	useOwnHub(t, machine)

	var server *rig.Process
	localize := strings.NewReplacer(readmeHome, machine.Home).Replace
	for _, step := range steps[1:] {
		if step.command != "./memweir serve" {
			output, err := machine.Shell(localize(step.command))
			check(t, err)
			wantTranscript(t, step.command, output, localize(step.output))
			continue
		}
		var err error
		server, err = rig.Start(machine.Command("sh", "-c", "exec "+step.command))
		check(t, err)
		t.Cleanup(server.Kill)
		check(t, server.AwaitOutput("/health\n"))
		localize = strings.NewReplacer(readmeHome, machine.Home, readmeURL, servingOn.FindStringSubmatch(server.Output())[1]).Replace
		wantTranscript(t, step.command, server.Output(), localize(step.output))
		checkFirstRun(t, machine, server)
	}
	check(t, server.Stop())
}

func checkFirstRun(t *testing.T, machine *rig.Machine, server *rig.Process) {
	token, err := os.Stat(tokenLine.FindStringSubmatch(server.Output())[1])
	check(t, err)
	if token.Mode() != 0o600 {
		t.Errorf("the token file has mode %v, want 0600", token.Mode())
	}
	health, err := machine.Shell(curlLine.FindString(server.Output()))
	check(t, err)
	wantContains(t, health, `"status":"ok"`)
}

// withNearCosines returns got with each of want's cosines in the place of one that is about a hundredth from it at most.
func withNearCosines(got, want string) string {
	wanted := cosine.FindAllStringSubmatch(want, -1)
	return cosine.ReplaceAllStringFunc(got, func(found string) string {
		if len(wanted) == 0 {
			return found
		}
		ours, theirs := cosine.FindStringSubmatch(found), wanted[0]
		wanted = wanted[1:]
		a, _ := strconv.ParseFloat(ours[2], 64) // both are digits
		b, _ := strconv.ParseFloat(theirs[2], 64)
		if math.Abs(a-b) > 0.011 || ours[1] == `"fused":` && math.Abs(a-b) > 0.0004 {
			return found
		}
		return ours[1] + theirs[2]
	})
}

func wantTranscript(t *testing.T, command, got, want string) {
	t.Helper()
	steady := func(output string) string { return varying.ReplaceAllString(strings.TrimSpace(output), "$1$2$3") }
	if steady(withNearCosines(got, want)) != steady(want) {
		t.Fatalf("$ %s\n%s\nbut the document shows\n%s", command, got, want)
	}
}
