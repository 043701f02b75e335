package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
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

func TestMemoriesMayNotBeComparedByPointer(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{
		"go.mod":                    {Data: []byte("module example\ngo 1.26\n")},
		"internal/memory/memory.go": {Data: []byte("package memory\ntype Memory struct{ ID int }\n")},
		"main.go": {Data: []byte(`package main
import "example/internal/memory"
func has[T comparable](T) {}
func main() {
	var a, b *memory.Memory
	_ = a != nil && a.ID == b.ID
	_ = a == b
	_ = map[[2]*memory.Memory]bool{}
	has(a)
}`)},
	}); err != nil {
		t.Fatal(err)
	}
	err := check(dir, "linux/amd64")
	if lines := regexp.MustCompile(`main.go:\d+`).FindAllString(fmt.Sprint(err), -1); fmt.Sprint(lines) != "[main.go:7 main.go:8 main.go:9]" {
		t.Errorf("got %v", err)
	}
}
