package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestACallThatOnePlatformLacksFailsThere(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":  "module example\n",
		"main.go": "package main\nimport \"syscall\"\nfunc main() { _ = syscall.Flock(0, 0) }\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := check(dir, "darwin/arm64"); err != nil {
		t.Error(err)
	}
	if err := check(dir, "windows/amd64"); err == nil || !strings.Contains(err.Error(), "syscall.Flock") {
		t.Errorf("got %v", err)
	}
}
