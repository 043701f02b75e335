package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
)

// An invocation is what every command is given: its streams and the global flags.
type invocation struct {
	process
	globals
}

// settings reads the configuration, under the command's own flags and the global ones.
func (in *invocation) settings(flags config.Flags) (config.Config, error) {
	flags.DataDir = in.DataDir
	return config.Load(in.getenv, flags)
}

// oneStore returns the store that --store names, or the only one.
func (in *invocation) oneStore(cfg config.Config) (config.Store, error) {
	name, err := in.storeName()
	if err != nil {
		return config.Store{}, err
	}
	return cfg.Store(name)
}

// storeName is "" without --store.
func (in *invocation) storeName() (string, error) {
	if len(in.Store) > 1 {
		return "", usageError{errors.New("--store: this command works on one store")}
	}
	return strings.Join(in.Store, ""), nil
}

// storeOnServer is for a store that this process has no settings of.
func (in *invocation) storeOnServer() (string, error) {
	name, err := in.storeName()
	return cmp.Or(name, config.DefaultStore), err
}

// storeSettings is settings and oneStore together.
func (in *invocation) storeSettings(flags config.Flags) (cfg config.Config, settings config.Store, err error) {
	if cfg, err = in.settings(flags); err == nil {
		settings, err = in.oneStore(cfg)
	}
	return cfg, settings, err
}

// someStores returns the stores that --store names, or all of them.
func (in *invocation) someStores(cfg config.Config) ([]config.Store, error) {
	if len(in.Store) == 0 {
		return cfg.Stores, nil
	}
	var stores []config.Store
	for _, name := range slices.Compact(slices.Sorted(slices.Values(in.Store))) {
		store, err := cfg.Store(name)
		if err != nil {
			return nil, err
		}
		stores = append(stores, store)
	}
	return stores, nil
}

// print writes a command's result: the value under --json, and otherwise what text writes.
func (in *invocation) print(value any, text func(w io.Writer)) error {
	out := &stickyWriter{w: in.stdout}
	if !in.JSON {
		text(out)
		return out.err
	}
	data, err := memory.EncodeJSON(value)
	if err != nil {
		return err
	}
	fmt.Fprintln(out, safeJSON(string(data)))
	return out.err
}

// A stickyWriter keeps its first error. It has no buffer, so that results and notes stay in order on a terminal.
type stickyWriter struct {
	w   io.Writer
	err error
}

func (s *stickyWriter) Write(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.w.Write(p)
	}
	return n, s.err
}

// note tells the user something that is not the result.
func (in *invocation) note(format string, args ...any) {
	fmt.Fprintln(in.stderr, safeText(fmt.Sprintf(format, args...)))
}

// command spells out another command for the user to run on the same store.
func (in *invocation) command(format string, args ...any) string {
	line := "memweir " + fmt.Sprintf(format, args...)
	for _, name := range in.Store {
		line += " --store " + name
	}
	if in.DataDir != "" {
		line += " --data-dir " + shellQuote(runtime.GOOS, in.DataDir)
	}
	return safeText(line)
}

// noteReview points to the command that settles the conflicts just shown.
func (in *invocation) noteReview() {
	in.note("Both sides of a conflict stay live until `%s` settles it.", in.command("review"))
}

func (in *invocation) logger(cfg config.Log) *slog.Logger {
	options := &slog.HandlerOptions{Level: cfg.Level}
	if cfg.JSON {
		return slog.New(slog.NewJSONHandler(in.stderr, options))
	}
	return slog.New(slog.NewTextHandler(in.stderr, options))
}
