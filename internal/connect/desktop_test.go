package connect

import (
	"path/filepath"
	"testing"
)

func TestAnMSIXInstallsFolderIsPreferred(t *testing.T) {
	local := filepath.Join(t.TempDir(), "[local]")
	m, r := machine(t, "windows", map[string]string{"LOCALAPPDATA": local}), Request{Agent: "claude-desktop", Binary: "/m"}
	write(t, filepath.Join(local, "Packages/Other_1/LocalCache/Roaming/Claude/file"), "")
	usual := filepath.Join(m.Home, "AppData/Roaming/Claude/claude_desktop_config.json")
	packaged := filepath.Join(local, "Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json")
	for _, want := range []string{usual, packaged} {
		if got := apply(t, m, r)[0].Path; got != want {
			t.Errorf("wrote %s, want %s", got, want)
		}
		write(t, filepath.Join(filepath.Dir(packaged), "Preferences"), "")
	}
	r.Remove = true
	if changes := apply(t, m, r); len(changes) != 2 || changes[1].Path != usual || !changes[0].Needed() {
		t.Errorf("got %+v", changes)
	}
}

func TestGeminisHomeCanBeMoved(t *testing.T) {
	home := t.TempDir()
	m := machine(t, "linux", map[string]string{"GEMINI_CLI_HOME": home})
	if got := apply(t, m, Request{Agent: "gemini", Binary: "/m"})[0].Path; got != filepath.Join(home, ".gemini", "settings.json") {
		t.Errorf("wrote %s", got)
	}
}
