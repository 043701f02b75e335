package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/connect"
	"github.com/memweir/memweir/internal/terminal"
)

type connectCmd struct {
	Application string `arg:"" name:"agent" help:"claude-code, claude-desktop, codex, cursor, gemini, opencode or vscode."`

	Print       bool `xor:"print" help:"Show the entry, and change nothing."`
	Remove      bool `xor:"print,hooks,capture,recall,observe" help:"Take the entry, the hooks and the skills out again."`
	ProjectFile bool `help:"Use this repository's file instead of the user's."`
	WithHooks   bool `xor:"hooks" help:"Start each conversation with the project's memories, and add skills."`
	Recall      bool `xor:"recall" help:"Also add the memories that bear on each prompt."`
	NoRecall    bool `xor:"recall" help:"Take that hook out again."`
	Observe     bool `xor:"observe" help:"Also record prompts, edits, commands and failures."`
	NoObserve   bool `xor:"observe" help:"Take those hooks out again."`
	Capture     bool `xor:"capture" help:"Now and then, ask it to save what it has learned."`
	agentFlag

	tokenHasAgent bool // as the server has said
}

func (*connectCmd) Help() string {
	return `It keeps the rest of the agent's file as it is, and backs it up. The MEMWEIR_ settings in effect go into the
entry, but no secret does: give those as _FILE variables. With --server, the agent works through that server.
Hooks are for claude-code and codex, and stay until they are taken out.

Examples:

	memweir connect claude-code --with-hooks --capture
	memweir connect codex --with-hooks --recall --observe
	memweir connect cursor --project-file --store team
	memweir connect claude-code --server https://memory.example.com --token-file laptop.token
	memweir connect codex --print
	memweir connect codex --remove`
}

type connectedFile struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	Backup  string `json:"backup,omitempty"`
	Snippet string `json:"snippet,omitempty"`
}

func (c *connectCmd) Run(ctx context.Context, in *invocation) error {
	request, err := c.request(ctx, in)
	if err != nil {
		return err
	}
	plan := connect.Plan
	if c.Print {
		plan = connect.Snippets
	}
	changes, err := plan(in.machine(), request)
	if err != nil {
		return err
	}
	if before, _ := os.ReadFile(changes[0].Path); !c.Print && !c.Remove && c.Agent == "" && !c.tokenHasAgent &&
		strings.Contains(string(before), `"--agent=`) && !strings.Contains(changes[0].Text, `"--agent=`) {
		return usageError{errors.New("the entry is bound to an agent, and without --agent its memories would be open to all; " +
			"give --agent again, or for a server an agent's token, or --remove the entry first")}
	}
	if leftover := changes[0].Leftover; len(leftover) > 0 {
		in.note("memweir: the entry still sets %s, which is not in effect here; to drop it, --remove the entry and connect again",
			strings.Join(leftover, " and "))
	}
	var files []connectedFile
	for _, change := range changes {
		if change.Kept {
			in.note("%s has been changed by hand, and stays as it is.", change.Path)
			continue
		}
		file := connectedFile{Path: change.Path}
		if c.Print {
			file.Snippet = change.Text
		} else if file.Backup, err = change.Apply(); err != nil {
			c.show(in.stderr, in, files)
			return err
		}
		file.Changed = !c.Print && change.Needed()
		files = append(files, file)
	}
	for _, note := range request.TrustNotes(changes) {
		in.note("%s", note)
	}
	return in.print(map[string]any{"files": files}, func(w io.Writer) { c.show(w, in, files) })
}

func (c *connectCmd) show(w io.Writer, in *invocation, files []connectedFile) {
	changed := false
	for _, file := range files {
		switch path := terminal.Text(file.Path); {
		case c.Print:
			in.note("For %s:", path)
			fmt.Fprint(w, terminal.Text(file.Snippet))
		case file.Changed && c.Remove:
			fmt.Fprintf(w, "Removed memweir from %s\n", path)
		case file.Changed:
			fmt.Fprintf(w, "Set up memweir in %s\n", path)
		case c.Remove:
			fmt.Fprintf(w, "memweir is not in %s\n", path)
		default:
			fmt.Fprintf(w, "Already set up in %s\n", path)
		}
		if changed = changed || file.Changed; file.Backup != "" {
			fmt.Fprintf(w, "  backup  %s\n", terminal.Text(file.Backup))
		}
	}
	if changed {
		in.note("Restart %s for this to take effect.", c.Application)
	}
}

func (in *invocation) machine() connect.Machine {
	home := in.getenv("HOME")
	if runtime.GOOS == "windows" {
		home = in.getenv("USERPROFILE")
	}
	return connect.Machine{OS: runtime.GOOS, Home: home, Getenv: in.getenv}
}

func (c *connectCmd) request(ctx context.Context, in *invocation) (r connect.Request, err error) {
	r = connect.Request{Agent: c.Application, Remove: c.Remove, Hooks: map[connect.Hook]bool{}}
	for hook, wanted := range map[connect.Hook]bool{
		connect.SessionStart: c.WithHooks || c.Recall || c.Observe, connect.Recall: c.Recall, connect.Observe: c.Observe, connect.Stop: c.Capture,
	} {
		if wanted || hook == connect.Recall && c.NoRecall || hook == connect.Observe && c.NoObserve {
			r.Hooks[hook] = wanted
		}
	}
	dir, err := os.Getwd()
	if err != nil {
		return r, err
	}
	if c.ProjectFile {
		r.ProjectDir = connect.ProjectDir(dir)
	}
	if c.Remove {
		return r, nil
	}
	if r.Flags, r.Env, err = c.carriedSettings(ctx, in, dir); err != nil {
		return r, err
	}
	if c.Agent != "" {
		r.Flags = append(r.Flags, "--agent="+c.Agent)
	}
	if r.Binary, err = ownPath(); strings.Contains(r.Binary, string(filepath.Separator)+"go-build") {
		in.note("memweir: %s is a temporary file of `go run`; install memweir and connect again, or the agent will not find it", r.Binary)
	}
	return r, err
}

// carriedSettings returns what makes another process use this one's server, or its store and models.
func (c *connectCmd) carriedSettings(ctx context.Context, in *invocation, dir string) (flags []string, env map[string]string, err error) {
	inEffect := map[string]string{}
	recorder := *in
	recorder.getenv = func(name string) string {
		inEffect[name] = in.getenv(name)
		return inEffect[name]
	}
	cfg, err := recorder.settings(config.Flags{})
	if err != nil {
		return nil, nil, err
	}
	if _, err := c.caller(cfg); err != nil {
		return nil, nil, err
	}
	if cfg.Server.URL == "" {
		_, err = in.oneStore(cfg)
	} else {
		// Flags outrank a token that the agent inherits, and the next connect replaces them, where variables would stay.
		inEffect["MEMWEIR_SERVER"], inEffect["MEMWEIR_TOKEN"], inEffect["MEMWEIR_TOKEN_FILE"] = "", "", ""
		inEffect["SSL_CERT_FILE"] = in.getenv("SSL_CERT_FILE") // for a server with a private CA
		flags, err = c.serverFlags(ctx, in, cfg)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, name := range in.Store {
		flags = append(flags, "--store="+name)
	}
	if in.DataDir != "" || filepath.IsAbs(in.getenv("XDG_DATA_HOME")) { // Some agents pass on hardly any of their environment.
		inEffect["MEMWEIR_DATA_DIR"] = cfg.DataDir
	}
	env, withheld, err := connect.Carry(inEffect, dir)
	for _, name := range withheld {
		in.note("memweir: %[1]s is a secret and is not copied; put it in a file, set %[1]s_FILE instead, and connect again", name)
	}
	return flags, env, err
}

// serverFlags only warns of a server that does not answer, which may be down just now.
func (c *connectCmd) serverFlags(ctx context.Context, in *invocation, cfg config.Config) ([]string, error) {
	server, err := in.dial(cfg.Server)
	if err != nil {
		return nil, err
	}
	if !c.Print {
		if err := c.tryServer(ctx, server); err != nil {
			in.note("memweir: warning: the agent will have no memory while this lasts: %v", err)
		}
	}
	tokenFile, err := c.tokenFile(in, cfg)
	return []string{"--server=" + cfg.Server.URL, "--token-file=" + tokenFile}, err
}

func (c *connectCmd) tryServer(ctx context.Context, server api.Client) error {
	ctx, cancel := context.WithTimeout(ctx, livenessWait)
	defer cancel()
	if _, err := api.GetHealth.Call(ctx, server, api.None{}); err != nil {
		return err
	}
	granted, err := api.ListStores.Call(ctx, server, api.None{})
	c.tokenHasAgent = granted.Agent != ""
	return err
}

// tokenFile returns the user's own file if it is private and will still be there, and otherwise saves the token in one.
func (c *connectCmd) tokenFile(in *invocation, cfg config.Config) (tokenFile string, _ error) {
	if given := cfg.Server.TokenFile; isPrivateFile(given) && !strings.HasPrefix(given, "/dev/") && !strings.HasPrefix(given, "/proc/") {
		return filepath.Abs(given)
	}
	if cfg.DataDir == "" {
		return "", config.ErrNoDataDir
	}
	// Each agent may have a token of its own, so the name goes by the token.
	tokenFile = filepath.Join(cfg.DataDir, fmt.Sprintf("client-%.6x.token", sha256.Sum256([]byte(cfg.Server.Token))))
	if c.Print {
		in.note("Without --print, the token is saved in %s.", tokenFile)
		return tokenFile, nil
	}
	in.note("The token is saved in %s.", tokenFile)
	if err := os.MkdirAll(cfg.DataDir, 0o700); err != nil {
		return "", err
	}
	return tokenFile, writeAtomically(tokenFile, func(to io.Writer) error {
		_, err := fmt.Fprintln(to, cfg.Server.Token)
		return err
	})
}

func isPrivateFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (runtime.GOOS == "windows" || info.Mode().Perm()&0o077 == 0)
}

// ownPath prefers the name that was run, since a package manager's link outlasts the version it points to.
func ownPath() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	named, _ := exec.LookPath(os.Args[0])
	a, errA := os.Stat(named)
	b, errB := os.Stat(binary)
	if errA == nil && errB == nil && os.SameFile(a, b) {
		binary = named
	}
	return filepath.Abs(binary)
}
