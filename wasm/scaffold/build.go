package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const rustTarget = "wasm32-unknown-unknown"

type language struct {
	name    string
	markers []string // a project has at least one of these files
	install string   // how to get the toolchain
	build   func(builder, context.Context) error
}

var languages = []language{
	{"rust", []string{"Cargo.toml"}, "install Rust from rustup.rs, then run `rustup target add " + rustTarget + "`", builder.rust},
	{"as", []string{"asconfig.json"}, "install Node 20 or later, with npm, from nodejs.org", builder.assemblyScript},
	{"go", []string{"go.mod", "main.go"}, "install Go 1.24 or later from go.dev", builder.golang},
}

// Build compiles the project in dir to a .wasm file there, named after the directory, and returns its path.
// What the toolchain prints goes to log.
func Build(ctx context.Context, dir string, log io.Writer) (wasmPath string, err error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	b := builder{dir: abs, out: output(abs), log: log}
	i := slices.IndexFunc(languages, func(l language) bool { return slices.ContainsFunc(l.markers, b.has) })
	if i < 0 {
		return "", fmt.Errorf("%s has no go.mod, Cargo.toml or asconfig.json: start a module with `memweir module init`", abs)
	}
	err = languages[i].build(b, ctx)
	if errors.Is(err, exec.ErrNotFound) {
		err = fmt.Errorf("%w: %s", err, languages[i].install)
	}
	if err != nil {
		return "", fmt.Errorf("build %s: %w", abs, err)
	}
	return filepath.Join(dir, filepath.Base(b.out)), nil
}

func output(dir string) string { return filepath.Join(dir, filepath.Base(dir)+".wasm") }

type builder struct {
	dir, out string
	log      io.Writer
}

func (b builder) golang(ctx context.Context) error {
	cmd := b.command(ctx, "go", "build", "-buildmode=c-shared", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", b.out, ".")
	cmd.Env = append(cmd.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0", "GOWORK=off")
	return run(ctx, cmd)
}

func (b builder) assemblyScript(ctx context.Context) error {
	const compiler = "node_modules/assemblyscript/bin/asc.js"
	if !b.has(compiler) || b.changedSinceInstall() {
		if err := run(ctx, b.command(ctx, "npm", "install", "--include=dev", "--no-audit", "--no-fund")); err != nil {
			return err
		}
	}
	return run(ctx, b.command(ctx, "node", compiler, "--outFile", b.out))
}

func (b builder) changedSinceInstall() bool {
	wanted, err1 := os.Stat(filepath.Join(b.dir, "package.json"))
	installed, err2 := os.Stat(filepath.Join(b.dir, "node_modules", ".package-lock.json"))
	return err1 == nil && err2 == nil && wanted.ModTime().After(installed.ModTime())
}

func (b builder) rust(ctx context.Context) error {
	libdir, err := b.capture(ctx, "rustc", "--print", "target-libdir", "--target", rustTarget)
	if err != nil {
		return err
	}
	if _, err := os.Stat(string(bytes.TrimSpace(libdir))); err != nil {
		return fmt.Errorf("this Rust cannot build WebAssembly: run `rustup target add %[1]s`, or install conda-forge's rust-std-%[1]s", rustTarget)
	}
	messages, err := b.capture(ctx, "cargo", "build", "--release", "--target", rustTarget, "--message-format=json-render-diagnostics")
	if err != nil {
		return err
	}
	built := lastArtifact(messages)
	if built == "" {
		return errors.New(`cargo made no .wasm file: set crate-type = ["cdylib"] under [lib] in Cargo.toml`)
	}
	module, err := os.ReadFile(built)
	if err != nil {
		return err
	}
	return os.WriteFile(b.out, module, 0o644)
}

// lastArtifact finds the project's own .wasm file in cargo's messages, where it follows its dependencies.
func lastArtifact(messages []byte) (path string) {
	for line := range bytes.Lines(messages) {
		var artifact struct{ Filenames []string }
		if json.Unmarshal(line, &artifact) != nil {
			continue // a macro may print anything
		}
		for _, name := range artifact.Filenames {
			if strings.HasSuffix(name, ".wasm") {
				path = name
			}
		}
	}
	return path
}

func (b builder) has(name string) bool {
	_, err := os.Stat(filepath.Join(b.dir, name))
	return err == nil
}

func (b builder) command(ctx context.Context, tool string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = b.dir, b.log, b.log
	cmd.WaitDelay = 5 * time.Second // a cancelled tool's children may hold its output open
	return cmd
}

func (b builder) capture(ctx context.Context, tool string, args ...string) ([]byte, error) {
	var stdout bytes.Buffer
	cmd := b.command(ctx, tool, args...)
	cmd.Stdout = &stdout
	err := run(ctx, cmd)
	return stdout.Bytes(), err
}

func run(ctx context.Context, cmd *exec.Cmd) error {
	err := cmd.Run()
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%s: %w", cmd.Args[0], err)
}
