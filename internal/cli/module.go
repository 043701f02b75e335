package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type moduleCmd struct {
	Init  moduleInitCmd  `cmd:"" help:"Start a module in Go, Rust or AssemblyScript."`
	Build moduleBuildCmd `cmd:"" help:"Compile a module to a .wasm file."`
	Test  moduleTestCmd  `cmd:"" help:"Run a module on test cases, in the server's sandbox."`

	Replay   moduleReplayCmd   `cmd:"" help:"Show which recorded decisions a gate would have changed."`
	Deploy   moduleDeployCmd   `cmd:"" help:"Put a module to work on every worker, with no restart."`
	List     moduleListCmd     `cmd:"" help:"List the store's modules, in the order they run."`
	Logs     moduleLogsCmd     `cmd:"" help:"Show what modules answered and printed."`
	Rollback moduleRollbackCmd `cmd:"" help:"Undo a module's last deployment, or its removal."`
	Remove   moduleRemoveCmd   `cmd:"" help:"Stop a module from running."`
}

// moduleFile is a module's code and config, as a command line gives them.
type moduleFile struct {
	File   string `arg:"" name:"module" help:"The .wasm file, or the module's directory once it is built."`
	Config string `placeholder:"JSON|@FILE" help:"The module's config, a JSON object."`
}

func (f moduleFile) candidate() (c api.Candidate, err error) {
	if c.Config, err = f.config(); err != nil {
		return c, err
	}
	if _, err := os.Stat(f.path()); errors.Is(err, fs.ErrNotExist) && isDir(f.File) {
		return c, usageError{fmt.Errorf("there is no %s; `memweir module build %s` makes it", f.path(), terminal.ShellQuote(runtime.GOOS, f.File))}
	}
	c.Code, err = readFile(f.path(), memory.MaxModuleBytes)
	return c, err
}

// path is the .wasm file, which a build names after its directory.
func (f moduleFile) path() string {
	if dir, err := filepath.Abs(f.File); err == nil && isDir(f.File) {
		return filepath.Join(f.File, filepath.Base(dir)+".wasm")
	}
	return f.File
}

// config returns nil if none was given.
func (f moduleFile) config() (json.RawMessage, error) {
	if f.Config == "" {
		return nil, nil
	}
	config := []byte(f.Config)
	if path, isFile := strings.CutPrefix(f.Config, "@"); isFile {
		file, err := readFile(path, 4*memory.MaxConfigBytes)
		if err != nil {
			return nil, err
		}
		if config, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), file); err != nil {
			return nil, usageError{err}
		}
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(config, &fields); is[*json.SyntaxError](err) {
		return nil, memory.Invalid("--config", "is not JSON (%v); give an object, or @FILE to read one", err)
	} else if fields == nil {
		return nil, memory.Invalid("--config", `must be a JSON object, such as {"key": "value"}`)
	}
	return config, nil
}
