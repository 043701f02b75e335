package doctor

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/memweir/memweir/internal/backup"
	"github.com/memweir/memweir/internal/transfer"
)

const (
	smallArchive   = 1024
	previousSuffix = ".prev"
	fileFix        = "restore it, or correct its path in the config"
	rearchiveFix   = "run again with --rearchive"
)

// AgentOptions are the choices of one run.
type AgentOptions struct {
	Rearchive bool
	State     string // the file that holds the time of the last run
	Workspace string
}

// CheckAgent adds the results for an agent's own files.
func (r *Report) CheckAgent(ctx context.Context, cfg Config, o AgentOptions) {
	memory, found := r.checkMemoryFile(cfg)
	for _, f := range cfg.identity {
		r.checkExists("identity_file", f)
	}
	for _, f := range cfg.rules {
		r.checkExists("rules_file", f)
	}
	if o.Rearchive {
		r.rearchive(cfg, memory, found)
	}
	r.checkArchive(cfg)
	for _, known := range cfg.hashes {
		r.checkHash(known)
	}
	if cfg.session != nil {
		r.checkSession(ctx, *cfg.session)
	}
	r.checkWorkspace(cfg.workspaceDir, o.Workspace)
	r.checkLastRun(cfg.stalenessDays, o.State)
}

// Allows reports an option that the config gives nothing to work on.
func (cfg Config) Allows(o AgentOptions) error {
	switch {
	case o.Rearchive && (cfg.memory.path == "" || cfg.archive.path == ""):
		return errors.New("--rearchive needs memory_file and archive in the config")
	case o.Workspace != "" && cfg.workspaceDir == "":
		return errors.New("--workspace needs workspace_memory_dir in the config")
	}
	return nil
}

func (r *Report) checkExists(name string, f file) {
	if err := regularFile(f.path); err != nil {
		r.check(name, f.label).fail(fileFix, "%v", err)
	} else {
		r.check(name, f.label).ok("%s exists", f.path)
	}
}

func (r *Report) checkMemoryFile(cfg Config) (data []byte, found bool) {
	if cfg.memory.path == "" {
		return nil, false
	}
	c := r.check("memory_file", cfg.memory.label)
	data, err := readFile(cfg.memory.path)
	if err != nil {
		c.fail(fileFix, "%v", err)
		return nil, false
	}
	c.ok("%s exists", cfg.memory.path)
	r.checkMarkers("marker", cfg.markers, cfg.memory, data, "put it back from the archive, or take it out of the config")
	r.checkLength(cfg, utf8.RuneCountInString(transfer.PlainText(data)))
	return data, true
}

func (r *Report) checkMarkers(name string, markers []marker, f file, data []byte, fix string) {
	for _, m := range markers {
		if c := r.check(name, m.label); m.in(data) {
			c.ok("is in %s", f.label)
		} else {
			c.fail(fix, "is missing from %s", f.path)
		}
	}
}

func (m marker) in(data []byte) bool {
	return m.pattern.MatchString(norm.NFC.String(transfer.PlainText(data)))
}

func (r *Report) checkLength(cfg Config, chars int) {
	switch c := r.check("char_limit", cfg.memory.label); {
	case cfg.charLimit == 0:
	case chars > cfg.charLimit:
		r.AuditRequired = true
		c.warn("audit the file and shorten it, or raise char_limit", "%d characters, over the limit of %d", chars, cfg.charLimit)
	default:
		c.ok("%d of %d characters", chars, cfg.charLimit)
	}
}

func (r *Report) checkArchive(cfg Config) {
	if cfg.archive.path == "" {
		return
	}
	data, err := readFile(cfg.archive.path)
	switch c := r.check("archive", cfg.archive.label); {
	case err != nil:
		c.fail(rearchiveFix, "%v", err)
		return
	case len(data) < smallArchive:
		c.warn("see that it is whole; --rearchive refreshes it", "%s has only %d bytes", cfg.archive.path, len(data))
	default:
		c.ok("%s has %d bytes", cfg.archive.path, len(data))
	}
	r.checkMarkers("archive_marker", cfg.markers, cfg.archive, data, "once the memory file has it, "+rearchiveFix)
}

// rearchive copies the very bytes that were checked.
func (r *Report) rearchive(cfg Config, memory []byte, found bool) {
	const fix = "repair the memory file first"
	c := r.check("rearchive", cfg.archive.label)
	if !found || strings.TrimSpace(transfer.PlainText(memory)) == "" {
		c.fail(fix, "refused: the memory file is missing or empty")
		return
	}
	for _, m := range cfg.markers {
		if !m.in(memory) {
			c.fail(fix, "refused: the memory file has lost the marker %s", m.label)
			return
		}
	}
	if done, err := refresh(cfg.archive.path, memory); err != nil {
		c.fail("make the archive and its directory writable", "%v", err)
	} else {
		c.ok("%s", done)
	}
}

// refresh leaves an archive that is up to date alone, so that a repeat does not cost the previous one.
func refresh(path string, data []byte) (done string, _ error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "created", backup.Replace(path, data)
	}
	old, err := readFile(path)
	if err != nil || bytes.Equal(old, data) {
		return "already up to date", err
	}
	if err := backup.Replace(path+previousSuffix, old); err != nil {
		return "", err
	}
	return "refreshed; the one before is " + path + previousSuffix, backup.Replace(path, data)
}

func (r *Report) checkHash(known knownHash) {
	c := r.check("known_hash", filepath.Base(known.path))
	data, err := readFile(known.path)
	switch sum := fmt.Sprintf("%x", sha256.Sum256(data)); {
	case err != nil:
		c.fail(fileFix, "%v", err)
	case sum != known.sha256:
		c.fail("restore it, or if the change is yours put the new hash in known_hashes", "%s has changed; its SHA-256 is now %s", known.path, sum)
	default:
		c.ok("%s is unchanged", known.path)
	}
}

func (r *Report) checkWorkspace(dir, workspace string) {
	c := r.check("workspace", "")
	switch {
	case dir == "":
		return
	case filepath.IsAbs(dir):
	case workspace == "":
		c.warn("give --workspace DIR", "workspace_memory_dir was not checked")
		return
	default:
		dir = filepath.Join(workspace, dir)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		c.fail("create it, or correct --workspace or workspace_memory_dir", "there is no directory %s", dir)
	} else {
		c.ok("%s exists", dir)
	}
}

type runState struct {
	LastRun time.Time `json:"last_run"`
}

// checkLastRun also records this run.
func (r *Report) checkLastRun(days float64, statePath string) {
	c := r.check("staleness", "")
	if statePath == "" {
		if days > 0 {
			c.warn("give --state FILE", "staleness_days was not checked")
		}
		return
	}
	switch last, err := swapLastRun(statePath, r.now); {
	case err != nil:
		c.fail("give --state a writable file of its own", "%v", err)
	case last.IsZero():
		c.ok("this is the first run")
	case r.inFuture(last):
		c.warn("check the clock", "the last run is dated in the future")
	case days > 0 && r.now.Sub(last).Hours() > 24*days:
		c.warn("run doctor on a schedule, or at the agent's start", "the last run was %s, and staleness_days is %g", r.ago(last), days)
	default:
		c.ok("the last run was %s", r.ago(last))
	}
}

// swapLastRun overwrites no file that holds anything but a state.
func swapLastRun(path string, now time.Time) (time.Time, error) {
	var state runState
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		data, err := readFile(path)
		if err != nil {
			return time.Time{}, err
		}
		decoder := json.NewDecoder(strings.NewReader(transfer.PlainText(data)))
		decoder.DisallowUnknownFields()
		if len(data) > 0 && (decoder.Decode(&state) != nil || decoder.More()) {
			return time.Time{}, fmt.Errorf("%s is not a state file of doctor's, so it was left alone", path)
		}
	}
	return state.LastRun, backup.Replace(path, fmt.Appendf(nil, "{\"last_run\": %q}\n", now.UTC().Format(time.RFC3339)))
}
