package hints

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/memory"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, output)
	}
}

func TestHereInRepositoriesThatGitMade(t *testing.T) {
	top := t.TempDir()
	main, worktree := filepath.Join(top, "My Shop"), filepath.Join(top, "feature")
	want := func(dir, remote, project string) {
		t.Helper()
		if got := Here(dir); got != (Place{Cwd: dir, GitRemote: remote, Project: project}) {
			t.Errorf("%s is %+v, want %q and %q", dir, got, remote, project)
		}
	}
	git(t, top, "init", main)
	git(t, main, "commit", "--allow-empty", "-m", "Start")
	git(t, main, "worktree", "add", worktree)
	want(top, "", "")
	want(worktree, "", "my-shop")

	git(t, main, "remote", "add", "fork", "git@example.com:me/fork.git")
	want(main, "git@example.com:me/fork.git", "fork")
	git(t, main, "remote", "add", "origin", "https://me:hun#ter;2@example.com/acme/Shop.Web.git")
	for _, dir := range []string{main, worktree, filepath.Join(worktree, "src", "deep")} {
		want(dir, "https://example.com/acme/Shop.Web.git", "shop-web")
	}
}

func TestCredentialsAreDropped(t *testing.T) {
	for remote, want := range map[string]string{
		"https://token@example.com/a.git":        "https://example.com/a.git",
		"https://git:p@ss/w@example.com/a":       "https://example.com/a",
		"https://example.com/a?token=secret":     "https://example.com/a",
		"https://example.com/a?user=me@x&key=k":  "",
		"ssh://git@example.com:2222/a.git":       "ssh://git@example.com:2222/a.git",
		"me@example.com:a.git":                   "example.com:a.git",
		"/srv/me@work/a.git":                     "/srv/me@work/a.git",
		"ext::sshpass -p secret ssh example.com": "",
	} {
		if got := withoutCredentials(remote); got != want {
			t.Errorf("%s became %q, want %q", remote, got, want)
		}
	}
}

func TestNoPasswordSurvives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.StringOf(rapid.RuneFrom([]rune(`@:/?#%a `)))
		remote := "https://me:" + noise.Draw(t, "before") + "SECRET" + noise.Draw(t, "after") + "@example.com/a.git"
		if got := withoutCredentials(remote); strings.Contains(got, "SECRET") {
			t.Fatalf("%s became %s", remote, got)
		}
	})
}

func TestHintsThatAWriteWouldRefuseAreLeftOut(t *testing.T) {
	if hints := (Place{Cwd: "/caf\xe9", GitRemote: "example.com:a"}).Hints(); len(hints) != 1 || hints["git_remote"] != "example.com:a" {
		t.Errorf("got %q", hints)
	}
}

func FuzzConfig(f *testing.F) {
	f.Add("[remote \"origin\"] URL = \"git@example.com:a/\\\"b.git\" ; old\r\n")
	f.Add("[remote \"x\"]\nurl=/" + strings.Repeat("é.a", 80))
	f.Fuzz(func(t *testing.T, config string) {
		if name := projectName(withoutCredentials(remoteURL(config))); name != "" && !memory.ValidName(name) {
			t.Errorf("%q is no project name", name)
		}
	})
}
