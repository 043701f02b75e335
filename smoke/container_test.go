//go:build linux

package smoke

import (
	"debug/elf"
	"encoding/json"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/memweir/memweir/smoke/rig"
	"github.com/memweir/memweir/store/storetest"
)

// An image is the Dockerfile carried out without an engine, with a folder for each stage's root.
type image struct {
	t                       *testing.T
	build, root             string
	env                     []string
	user                    *syscall.Credential // nil unless the test runs as root
	entrypoint, cmd, health []string
}

// openDir returns a new folder that another user can enter.
func openDir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	check(t, os.Chmod(filepath.Dir(dir), 0o755))
	check(t, os.Chmod(dir, 0o755))
	t.Cleanup(func() { _ = exec.Command("chmod", "-R", "u+w", dir).Run() }) // or it could not be removed
	return dir
}

func buildImage(t *testing.T) *image {
	machine := newMachine(t)
	hub := useOwnHub(t, machine)
	defer hub.down.Store(true)
	buildEnv := slices.Concat(os.Environ(), slices.DeleteFunc(machine.Command("sh").Env, func(variable string) bool {
		return !strings.HasPrefix(variable, "HF_")
	}), []string{"MEMWEIR_DATABASES=", "MEMWEIR_DATA_DIR=" + machine.Home})

	im := &image{t: t, build: openDir(t), root: openDir(t)}
	for line := range strings.Lines(strings.ReplaceAll(readText(t, "../Dockerfile"), "\\\n", "")) {
		switch instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " "); instruction {
		case "", "#", "FROM", "WORKDIR", "VOLUME", "EXPOSE":
		case "RUN":
			step := exec.Command("sh", "-c", strings.ReplaceAll(rest, "/out/", im.build+"/out/"))
			step.Dir, step.Env = "..", buildEnv
			im.run(step)
		case "COPY":
			im.copy(strings.Fields(rest))
		case "ENV":
			im.env = append(im.env, strings.Fields(strings.ReplaceAll(rest, "=/", "="+im.root+"/"))...)
		case "USER":
			im.setUser(rest)
		case "HEALTHCHECK":
			im.health = im.execForm(rest)
		case "ENTRYPOINT":
			im.entrypoint = im.execForm(rest)
		case "CMD":
			im.cmd = im.execForm(rest)
		default:
			t.Fatalf("this test does not know the instruction %s", instruction)
		}
	}
	return im
}

func (im *image) run(cmd *exec.Cmd) string {
	im.t.Helper()
	output, err := cmd.CombinedOutput()
	if err != nil {
		im.t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// copy leaves out the context, for which the checkout stands, and the base image's files.
func (im *image) copy(words []string) {
	from, to := words[len(words)-2], im.root+words[len(words)-1]
	if !strings.HasPrefix(from, "/out/") {
		return
	}
	im.run(exec.Command("install", "-d", "-m", "755", filepath.Dir(to)))
	im.run(exec.Command("cp", "-a", im.build+from, to))
	for _, word := range words {
		if owner, found := strings.CutPrefix(word, "--chown="); found && os.Geteuid() == 0 {
			im.run(exec.Command("chown", "-R", owner, to))
		}
	}
}

func (im *image) setUser(ids string) {
	var user syscall.Credential
	if _, err := fmt.Sscanf(ids, "%d:%d", &user.Uid, &user.Gid); err != nil || user.Uid == 0 {
		im.t.Fatalf("want a numeric user other than root, got %q", ids)
	}
	if os.Geteuid() == 0 {
		im.user = &user
	}
}

func (im *image) execForm(text string) (words []string) {
	im.t.Helper()
	_, list, _ := strings.Cut(text, "[")
	check(im.t, json.Unmarshal([]byte("["+strings.ReplaceAll(list, `"/`, `"`+im.root+"/")), &words))
	return words
}

// command has the image's environment and user, and nothing of the test's.
func (im *image) command(words []string, env ...string) *exec.Cmd {
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = im.root, slices.Concat(im.env, env)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: im.user}
	return cmd
}

// start runs the image on a free loopback port, and checks its health before, while and after it serves.
func (im *image) start(t *testing.T, env ...string) *rig.Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, listener.Close())
	env = append(slices.Clone(env), "MEMWEIR_ADDR="+listener.Addr().String())
	wantUnhealthy := func() {
		probe := im.command(im.health, env...)
		if output, _ := probe.CombinedOutput(); probe.ProcessState.ExitCode() != 1 {
			t.Errorf("without a server, the health check gave %v: %s", probe.ProcessState, output)
		}
	}
	wantUnhealthy()
	process, err := rig.Start(im.command(slices.Concat(im.entrypoint, im.cmd), env...))
	check(t, err)
	t.Cleanup(func() {
		check(t, process.Stop())
		wantUnhealthy()
	})
	check(t, process.AwaitOutput("is serving"))
	wantContains(t, process.Output(), "by meaning and keyword")
	im.run(im.command(im.health, env...))
	token := strings.TrimSpace(readText(t, im.root+"/data/admin.token"))
	return &rig.Server{Process: process, URL: "http://" + listener.Addr().String(), Token: token}
}

func TestTheDockerfilesSteps(t *testing.T) {
	im := buildImage(t)
	t.Run("a static binary and a read-only model", im.testContents)
	t.Run("one node", func(t *testing.T) {
		server := im.start(t)
		absorb(t, server, "first", backupFact)
		scrape := exec.Command("curl", "--silent", "--noproxy", "*", "--header", "@-", server.URL+"/metrics")
		scrape.Stdin = strings.NewReader("Authorization: Bearer " + server.Token)
		wantContains(t, im.run(scrape), `memweir_absorbed_facts_total{action="created",store="default"} 1`)
	})
	t.Run("the same volume after a restart", func(t *testing.T) {
		wantFirst(t, im.start(t), "where do backups go", backupFact)
	})
	t.Run("two workers on libSQL", im.testTwoWorkers)
}

func (im *image) testContents(t *testing.T) {
	executable, err := elf.Open(im.entrypoint[0])
	check(t, err)
	defer executable.Close()
	if executable.Section(".interp") != nil || executable.Section(".dynamic") != nil {
		t.Error("the binary needs a dynamic loader")
	}
	check(t, filepath.Walk(im.root+"/models", func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o222 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func (im *image) testTwoWorkers(t *testing.T) {
	compose := readText(t, "../docker/compose.libsql.yaml")
	value := func(pattern string) string {
		found := regexp.MustCompile(pattern).FindStringSubmatch(compose)
		if found == nil {
			t.Fatalf("the compose file has no %s", pattern)
		}
		return found[1]
	}
	databases := strings.Replace(value(`MEMWEIR_DATABASES: '(.*)'`), "libsql+http://libsql:8080", storetest.Database(t, "libsql"), 1)
	env := []string{"MEMWEIR_DATABASES=" + databases, "MEMWEIR_LIBSQL_TOKEN=" + storetest.Token}
	im.run(exec.Command("find", im.root+"/data", "-mindepth", "1", "-delete"))
	setUp := slices.Concat(im.entrypoint, im.execForm(value(`command: (.*)`)))
	wantContains(t, im.run(im.command(setUp, env...)), "Created the store default")
	token := readText(t, im.root+"/data/admin.token")
	wantContains(t, im.run(im.command(setUp, env...)), "up to date")
	check(t, os.Chmod(im.root+"/data", 0o555)) // the workers mount it read-only

	first, second := im.start(t, env...), im.start(t, env...)
	wantContains(t, token, second.Token)
	absorb(t, first, "first", backupFact)
	wantFirst(t, second, "where do backups go", backupFact)
}
