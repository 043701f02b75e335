package cli

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
	"github.com/memweir/memweir/wasm"
	"github.com/memweir/memweir/wasm/cases"
	"github.com/memweir/memweir/wasm/scaffold"
)

const maxCasesBytes = 64 << 20

type moduleInitCmd struct {
	Name string `arg:"" help:"The module's name, and that of its new directory. A path puts it elsewhere."`
	Lang string `enum:"go,rust,as" default:"go" help:"The language: go, rust or as (AssemblyScript)."`
}

func (*moduleInitCmd) Help() string {
	return `It writes a working gate, its test cases and a copy of the SDK.

Examples:

	memweir module init keep-pinned --lang go
	memweir module init policies/versions --lang rust`
}

func (c *moduleInitCmd) Run(in *invocation) error {
	dir, err := filepath.Abs(c.Name)
	if err != nil {
		return err
	}
	name := filepath.Base(dir)
	if err := scaffold.Init(dir, name, c.Lang); err != nil {
		return usageError{err}
	}
	return in.print(map[string]string{"name": name, "lang": c.Lang, "dir": dir}, func(w io.Writer) {
		fmt.Fprintf(w, "Started the module %s. Next:\n", name)
		for _, step := range []string{"build", "test", "deploy"} {
			fmt.Fprintf(w, "  %s\n", in.command("module %s %s", step, terminal.ShellQuote(runtime.GOOS, c.Name)))
		}
	})
}

type moduleBuildCmd struct {
	Dir string `arg:"" optional:"" default:"." help:"The module's directory."`
}

func (*moduleBuildCmd) Help() string {
	return `It runs the language's own toolchain, and prints the path of the .wasm file.

Examples:

	memweir module build
	memweir module build keep-pinned`
}

func (c *moduleBuildCmd) Run(ctx context.Context, in *invocation) error {
	log := &noteWriter{in: in}
	file, err := scaffold.Build(ctx, c.Dir, log)
	log.flush()
	if err != nil {
		return err
	}
	return in.print(map[string]string{"file": file}, func(w io.Writer) { fmt.Fprintln(w, terminal.Text(file)) })
}

// A noteWriter passes on another program's output as notes, by whole lines so that no character is cut in two.
type noteWriter struct {
	in      *invocation
	pending []byte
}

func (w *noteWriter) Write(p []byte) (int, error) {
	w.pending = append(w.pending, p...)
	if end := bytes.LastIndexByte(w.pending, '\n'); end >= 0 {
		w.in.note("%s", bytes.TrimRight(w.pending[:end], "\r"))
		w.pending = w.pending[end+1:]
	}
	return len(p), nil
}

func (w *noteWriter) flush() {
	if len(w.pending) > 0 {
		w.in.note("%s", w.pending)
	}
}

type moduleTestCmd struct {
	moduleFile
	Cases string `arg:"" optional:"" help:"A JSON list or JSON Lines; by default, cases.json beside the .wasm file."`
}

func (*moduleTestCmd) Help() string {
	return `It needs no store, and exits 1 if a case fails. A case's own input.config outranks --config.

Examples:

	memweir module test keep-pinned
	memweir module test keep-pinned.wasm cases.json --config @config.json`
}

type testReport struct {
	Passed int            `json:"passed"`
	Failed int            `json:"failed"`
	Cases  []cases.Result `json:"cases"`
}

func (c *moduleTestCmd) Run(ctx context.Context, in *invocation) error {
	path := cmp.Or(c.Cases, filepath.Join(filepath.Dir(c.path()), "cases.json"))
	file, err := readFile(path, maxCasesBytes)
	if err != nil {
		return err
	}
	all, err := cases.Parse(file)
	if err != nil {
		return memory.Invalid(path, "%v", err)
	}
	report, err := c.test(ctx, in, all)
	if err != nil {
		return err
	}
	return printVerdict(in, report, report.text(), report.Failed == 0, "the module did not pass its cases")
}

func (c *moduleTestCmd) test(ctx context.Context, in *invocation, all []cases.Case) (report testReport, err error) {
	candidate, err := c.candidate()
	if err != nil {
		return report, err
	}
	pool := wasm.NewPool(wasm.Options{CacheDir: config.CompileCacheDir(runtime.GOOS, in.getenv)})
	defer pool.Close()
	module := wasm.Module{
		SHA256: fmt.Sprintf("%x", sha256.Sum256(candidate.Code)),
		Code:   func(context.Context) ([]byte, error) { return candidate.Code, nil },
	}
	for _, one := range all {
		result := one.Run(ctx, pool, module, candidate.Config)
		if report.Cases = append(report.Cases, result); result.Passed {
			report.Passed++
		} else {
			report.Failed++
		}
	}
	return report, ctx.Err()
}

func (r testReport) text() string {
	w := &strings.Builder{}
	for _, result := range r.Cases {
		status, answer := "ok", withReason(testAnswer(result.Hook, result.Got), result.Reason)
		if result.Error != "" {
			answer = "a failure: " + result.Error
		}
		if !result.Passed {
			status, answer = "FAIL", fmt.Sprintf("want %s, got %s", testAnswer(result.Hook, result.Want), answer)
		}
		fmt.Fprintf(w, "%-4s  %s  (%s)\n      %s\n", status, terminal.Line(result.Name), milliseconds(result.Microseconds), terminal.Line(answer))
		showLog(w, "      ", result.Log)
	}
	fmt.Fprintf(w, "%d passed, %d failed", r.Passed, r.Failed)
	return w.String()
}

func testAnswer(hook, answer string) string {
	switch {
	case hook == cases.Gate:
		return answer
	case answer == "":
		return "no project"
	}
	return "project " + answer
}
