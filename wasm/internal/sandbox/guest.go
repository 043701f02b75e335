package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/sys"
)

var errLogFlood = fmt.Errorf("wrote more than %d MiB to its log", maxWrittenBytes>>20)

// A guest is a compiled module, and the instance for its next call.
type guest struct {
	runtime  wazero.Runtime
	module   wazero.CompiledModule
	hooks    []string
	replies  io.Writer
	instance api.Module // nil until a call has shown that the module starts in time
	failure  error      // of making the instance
	free     func()     // releases the instance's memory
}

// instantiate relies on wazero's defaults: no files, sockets, arguments, environment
// or sleep, and a clock and a random source that start the same in every instance.
func (g *guest) instantiate() {
	log := &logWriter{replies: g.replies}
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions(initExport).WithStdout(log).WithStderr(log)
	var ctx context.Context
	ctx, g.free = withLinearMemory(context.Background())
	g.instance, g.failure = g.runtime.InstantiateModule(ctx, g.module, config)
	if g.failure != nil {
		g.instance = nil
		g.free()
	}
}

// renew replaces a used instance ahead of the next call. That needs no deadline of its own:
// starting is deterministic, and has ended in time before.
func (g *guest) renew() {
	if g.instance != nil {
		g.instance.Close(context.Background())
		g.free()
		g.instantiate()
	}
}

// call returns the hook's output, which is valid until renew.
func (g *guest) call(hook string, input []byte) ([]byte, error) {
	if g.instance == nil {
		g.instantiate()
	}
	switch {
	case g.failure != nil:
		return nil, explain(g.failure, "while starting")
	case !slices.Contains(g.hooks, hook):
		return nil, fmt.Errorf("the module has no %s hook: export %s", hook, hookExports[hook])
	}
	at, err := g.place(input)
	if err != nil {
		return nil, err
	}
	results, err := g.instance.ExportedFunction(hookExports[hook]).Call(context.Background(), uint64(at), uint64(len(input)))
	if err != nil {
		return nil, explain(err, "in "+hookExports[hook])
	}
	return g.read(uint32(results[0]>>32), uint32(results[0]))
}

func (g *guest) place(input []byte) (uint32, error) {
	results, err := g.instance.ExportedFunction(allocExport).Call(context.Background(), uint64(len(input)))
	if err != nil {
		return 0, explain(err, "in "+allocExport)
	}
	at := uint32(results[0])
	if !g.instance.Memory().Write(at, input) {
		return 0, fmt.Errorf("the module's %s returned %#x for %d bytes, which is outside its memory", allocExport, at, len(input))
	}
	return at, nil
}

func (g *guest) read(at, size uint32) ([]byte, error) {
	output, inside := g.instance.Memory().Read(at, size)
	switch {
	case !inside:
		return nil, fmt.Errorf("the module's result, %d bytes at %#x, is outside its memory: return ptr << 32 | len", size, at)
	case size > maxOutputBytes:
		return nil, fmt.Errorf("the module's output has %d bytes, over the limit of %d KiB", size, maxOutputBytes>>10)
	}
	return output, nil
}

func explain(err error, where string) error {
	if exit, ok := errors.AsType[*sys.ExitError](err); ok {
		return fmt.Errorf("the module exited with status %d %s", exit.ExitCode(), where)
	}
	if errors.Is(err, errLogFlood) {
		return fmt.Errorf("the module %w %s", errLogFlood, where)
	}
	if _, trap, found := strings.Cut(err.Error(), "wasm error: "); found {
		return fmt.Errorf("the module trapped %s: %s", where, trap)
	}
	return fmt.Errorf("the module failed %s: %w", where, err)
}

// A logWriter passes the start of an instance's log to the parent at once, so that a killed call keeps it.
type logWriter struct {
	replies io.Writer
	written int
}

func (w *logWriter) Write(data []byte) (int, error) {
	kept := data[:min(len(data), max(0, maxLogBytes-w.written))]
	if len(kept) > 0 {
		if err := writeFrame(w.replies, logFrame, kept); err != nil {
			return 0, err
		}
	}
	if w.written += len(data); w.written > maxWrittenBytes {
		panic(errLogFlood) // wazero makes this the call's error; the guest could ignore a returned one
	}
	return len(data), nil
}
