package connect

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed skills/*.md
var skills embed.FS

// sealStart begins a skill's last line, whose digest of the rest shows whether the user has changed it.
const sealStart = "\n<!-- Installed by `memweir connect`, which updates and removes it unless it is changed: "

func sealed(text string) string {
	return fmt.Sprintf("%s%s%.8x -->\n", text, sealStart, sha256.Sum256([]byte(text)))
}

func isUntouched(file string) bool {
	file = strings.ReplaceAll(file, "\r\n", "\n") // as git may check it out
	text, _, _ := strings.Cut(file, sealStart)
	return file == sealed(text)
}

// planSkills adds them with the start hook, and otherwise only updates or removes those that are there.
func (r Request) planSkills(folder string) (changes []Change, _ error) {
	files, _ := skills.ReadDir("skills") // they are embedded
	for _, file := range files {
		text, _ := skills.ReadFile("skills/" + file.Name())
		c := Change{Path: filepath.Join(folder, "skills", strings.TrimSuffix(file.Name(), ".md"), "SKILL.md"), whole: true}
		before, err := readFile(c.Path)
		switch c.before = before; {
		case before == "" && !r.Hooks[SessionStart]:
			continue
		case err != nil:
			return nil, err
		case before != "" && !isUntouched(before):
			c.Text, c.Kept = before, true
		case !r.Remove:
			c.Text = sealed(string(text))
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// removeSkill also removes its folder and the folder of skills, where they are then empty.
func removeSkill(path string) error {
	if err := os.Remove(path); err != nil {
		return err
	}
	for _, dir := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() { // not a link of the user's
			_ = os.Remove(dir)
		}
	}
	return nil
}
