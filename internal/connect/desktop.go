package connect

import (
	"os"
	"path/filepath"
	"strings"
)

const (
	claudeDesktop = "claude-desktop"
	desktopConfig = "claude_desktop_config.json"
)

// desktopFile prefers the folder of an MSIX install, to which Windows redirects that application's %APPDATA%.
func desktopFile(m Machine) string {
	if m.OS != "windows" {
		return unpackagedDesktopFile(m)
	}
	packages := filepath.Join(m.dir("LOCALAPPDATA", "AppData/Local"), "Packages")
	installed, _ := os.ReadDir(packages) // without the folder there is no such install
	for _, entry := range installed {
		if !strings.HasPrefix(entry.Name(), "Claude_") {
			continue
		}
		dir := filepath.Join(packages, entry.Name(), "LocalCache", "Roaming", "Claude")
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			return filepath.Join(dir, desktopConfig)
		}
	}
	return unpackagedDesktopFile(m)
}

func unpackagedDesktopFile(m Machine) string {
	return filepath.Join(m.configDir(), "Claude", desktopConfig)
}
