package filesync

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func (d *desk) walked(name string) (names []string) {
	s, err := resolve(d.path(name))
	check(d.t, err)
	s.locate(nil)
	for _, path := range s.walk(nil).files {
		names = append(names, s.keyOf(path))
	}
	slices.Sort(names)
	return names
}

func TestWhatIsIgnoredIsWhatGitIgnores(t *testing.T) {
	d := &desk{t: t, dir: t.TempDir()}
	for _, dir := range []string{"", "docs/", "docs/a/", "docs/a/b/", "docs/b/", "docs/b/docs/"} {
		d.write(files{dir + "x.md": "", dir + "y z.md": "", dir + "#.md": ""})
	}
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = d.path("docs"), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "XDG_CONFIG_HOME="+d.dir)
		output, err := cmd.Output()
		check(t, err)
		return string(output)
	}
	git("init", "..")
	part := rapid.SampledFrom([]string{"a", "b", "x.md", "y z.md", "*.md", "*", "**", "[ab]", "[!a]", "?.md", `\#.md`, "#.md", "docs", "{a,b}"})
	line := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"", "", "/", "!", "!/"}).Draw(t, "start") + strings.Join(rapid.SliceOfN(part, 1, 3).Draw(t, "parts"), "/") +
			rapid.SampledFrom([]string{"", "", "/", " ", "\r"}).Draw(t, "end")
	})
	rapid.Check(t, func(t *rapid.T) {
		for _, file := range []string{".git/info/exclude", ".gitignore", "docs/.gitignore", "docs/a/.gitignore"} {
			d.write(files{file: strings.Join(rapid.SliceOfN(line, 0, 3).Draw(t, file), "\n") + "\n"})
		}
		s, _ := resolve(d.path("docs"))
		if _, named, _ := rulesAbove(s.path, true); named { // Here git and sync differ on purpose.
			return
		}
		want := strings.FieldsFunc(git("ls-files", "-z", "--others", "--exclude-standard", "*.md"), func(r rune) bool { return r == 0 })
		if slices.Sort(want); !slices.Equal(d.walked("docs"), want) {
			t.Fatalf("found %q, and git %q", d.walked("docs"), want)
		}
	})
}

func TestWhereIgnoreFilesHold(t *testing.T) {
	d := &desk{t: t, dir: t.TempDir()}
	d.write(files{
		".gitignore": "*.md", "plain/a.md": "", "plain/b.md": "", "plain/.gitignore": "\ufeffb.md\r\n",
		"repo/.gitignore": "a.md\nbuild/", "repo/a.md": "", "repo/build/a.md": "", "repo/inner/a.md": "",
	})
	d.clone("repo", "")
	d.clone("repo/inner", "")
	for folder, want := range map[string]string{"plain": "a.md", "repo": "inner/a.md", "repo/build": "a.md", "repo/a.md": "a.md"} {
		if got := strings.Join(d.walked(folder), " "); got != want {
			t.Errorf("found %q in %s, want %q", got, folder, want)
		}
	}
}
