package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

// An invocation is what every command is given: its streams and the global flags.
type invocation struct {
	process
	globals
}

// settings reads the configuration, under the command's own flags and the global ones.
func (in *invocation) settings(flags config.Flags) (config.Config, error) {
	flags.DataDir, flags.Server, flags.TokenFile = in.DataDir, in.Server, in.TokenFile
	cfg, err := config.Load(in.getenv, flags)
	if err != nil && in.Server+in.TokenFile != "" {
		err = usageError{err}
	}
	return cfg, err
}

// localSettings is settings for a command that cannot work through a server.
func (in *invocation) localSettings(flags config.Flags) (app.Builder, error) {
	if in.Server != "" || strings.TrimSpace(in.getenv("MEMWEIR_SERVER")) != "" {
		return app.Builder{}, usageError{errors.New("this command needs the store itself, and cannot work through a server; " +
			"run it where the store is, without --server or MEMWEIR_SERVER")}
	}
	cfg, err := in.settings(flags)
	return in.builder(cfg), err
}

func (in *invocation) builder(cfg config.Config) app.Builder {
	return app.Builder{Config: cfg, Stderr: in.stderr}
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
	fmt.Fprintln(out, terminal.JSON(string(data)))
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
	fmt.Fprintln(in.stderr, terminal.Text(fmt.Sprintf(format, args...)))
}

// command spells out another command for the user to run on the same store.
func (in *invocation) command(format string, args ...any) string {
	line := "memweir " + fmt.Sprintf(format, args...)
	for _, name := range in.Store {
		line += " --store " + name
	}
	for _, flag := range [][2]string{{"--data-dir", in.DataDir}, {"--server", in.Server}, {"--token-file", in.TokenFile}} {
		if flag[1] != "" {
			line += " " + flag[0] + " " + terminal.ShellQuote(runtime.GOOS, flag[1])
		}
	}
	return terminal.Text(line)
}

// noteReview points to the command that settles the conflicts just shown.
func (in *invocation) noteReview() {
	in.note("Both sides of a conflict stay live until `%s` settles it.", in.command("review"))
}

// printVerdict prints a report, and fails the command unless it is ok.
func printVerdict(in *invocation, report any, text string, ok bool, failure string) error {
	if err := in.print(report, func(w io.Writer) { fmt.Fprintln(w, text) }); err != nil || ok {
		return err
	}
	in.JSON = false // the report is the one JSON result, so the failure goes to stderr
	return errors.New(failure)
}

// confirm asks before what cannot be undone. It gives up when ctx ends, which a read from a terminal would not notice.
func (in *invocation) confirm(ctx context.Context, question, done string) error {
	fmt.Fprintf(in.stderr, "%s This cannot be undone. [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(in.stdin).ReadString('\n') // no answer is a no
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return usageError{errors.New("not confirmed, so nothing was " + done)}
		}
		return nil
	}
}
