package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/backup"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/terminal"
)

const (
	pingVariable     = "MEMWEIR_BACKUP_PING_URL"
	pingFileVariable = pingVariable + "_FILE"
)

type backupCmd struct {
	Dir         string `arg:"" help:"The directory for the backups; it is created if need be."`
	Keep        int    `placeholder:"N" default:"7" help:"How many backups of each store to keep; 0 keeps all (7)."`
	AllowEmpty  bool   `help:"Back up an empty store even if its last backup is not empty."`
	PingURLFile string `name:"ping-url-file" placeholder:"FILE" help:"A file with a dead-man URL, to GET once all have succeeded ($$MEMWEIR_BACKUP_PING_URL_FILE)."`
}

func (*backupCmd) Help() string {
	return `It writes a compressed export with vectors of each store, or of those that --store names, and reads it back.
Import restores one.

Examples:

	memweir backup /var/backups/memweir
	memweir backup /var/backups/memweir --keep 30 --ping-url-file ping.url
	memweir import /var/backups/memweir/FILE --strategy replace`
}

type backupResult struct {
	Store string `json:"store"`
	backup.Backup
	api.Exported
	Removed []string `json:"removed"`
}

func (c *backupCmd) Run(ctx context.Context, in *invocation) error {
	if c.Dir == "" || c.Keep < 0 {
		return usageError{errors.New("the directory must be named, and --keep must be 0 or more")}
	}
	cfg, err := in.localSettings(config.Flags{})
	if err != nil {
		return err
	}
	stores, storesErr := in.someStores(cfg.Config)
	monitor, err := c.monitor(in)
	if err = errors.Join(storesErr, err); err != nil {
		return err
	}
	results, err := c.backUpAll(ctx, in, cfg, stores)
	if err == nil && monitor != nil {
		if err = monitor.Ping(ctx); err != nil {
			err = fmt.Errorf("the backups are good, but %w", err)
		}
	}
	if err != nil && in.JSON {
		return err
	}
	pinged := err == nil && monitor != nil
	return errors.Join(err, in.print(map[string]any{"backups": results, "pinged": pinged}, func(w io.Writer) { showBackups(w, results, pinged) }))
}

// monitor is nil if no URL is given. Its errors do not repeat the file's name, which may be the URL itself.
func (c *backupCmd) monitor(in *invocation) (*backup.Monitor, error) {
	name, text := pingVariable, strings.TrimSpace(in.getenv(pingVariable))
	fileSetting, file := pingFileVariable, strings.TrimSpace(in.getenv(pingFileVariable))
	if c.PingURLFile != "" {
		fileSetting, file = "--ping-url-file", c.PingURLFile
	} else if text != "" && file != "" {
		return nil, &config.Error{Name: name, Err: fmt.Errorf("is set together with %s; unset one", fileSetting)}
	}
	if file != "" {
		data, err := os.ReadFile(file)
		name, text = fileSetting, string(data)
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, &config.Error{Name: name, Err: fmt.Errorf("must name a file that can be read: %w", failure.Err)}
		}
	} else if text == "" {
		return nil, nil
	}
	monitor, err := backup.NewMonitor(text)
	if err != nil {
		return nil, &config.Error{Name: name, Err: err}
	}
	return monitor, nil
}

// backUpAll goes on after a failure, so that one bad store does not cost the others their backups.
func (c *backupCmd) backUpAll(ctx context.Context, in *invocation, cfg app.Builder, stores []config.Store) (results []backupResult, failures error) {
	for _, settings := range stores {
		result, err := c.take(ctx, cfg, settings)
		if err == nil {
			in.noteBackup(cfg.DataDir, result)
			result.Removed, err = backup.Prune(result.Backup, settings.Name, c.Keep)
			result.Removed = api.OrEmpty(result.Removed)
			results = append(results, result)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("back up the store %s: %w", settings.Name, err))
		}
	}
	return results, failures
}

func (c *backupCmd) take(ctx context.Context, cfg app.Builder, settings config.Store) (result backupResult, err error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return result, err
	}
	result.Store = settings.Name
	err = cfg.InWorkspace(ctx, settings, app.Needs{}, nil, func(w *app.Workspace) (err error) {
		result.Backup, err = backup.Take(dir, settings.Name, time.Now(), func(to io.Writer) (_ int, err error) {
			result.Exported, err = api.Export.Call(ctx, w, api.ExportRequest{To: api.WriteTo{Writer: to}, Vectors: true})
			if err == nil && result.Memories == 0 {
				err = c.checkEmpty(dir, settings.Name)
			}
			return result.Memories, err
		})
		return err
	})
	return result, err
}

func (c *backupCmd) checkEmpty(dir, store string) error {
	if c.AllowEmpty {
		return nil
	}
	if err := backup.CheckEmpty(dir, store); err != nil {
		return fmt.Errorf("%w; nothing was written or removed. Restore it with `memweir import FILE --strategy replace`, or give --allow-empty if it is meant to be empty", err)
	}
	return nil
}

// noteBackup only warns, since the backup is good without its note.
func (in *invocation) noteBackup(dataDir string, result backupResult) {
	err := config.ErrNoDataDir
	if dataDir != "" {
		err = backup.Note(dataDir, result.Store, result.Backup)
	}
	if err != nil {
		in.note("memweir: doctor will need --backup-dir to find this backup: %v", err)
	}
}

func showBackups(w io.Writer, results []backupResult, pinged bool) {
	for _, result := range results {
		fmt.Fprintf(w, "Backed up and verified %s (%s, %s): %s\n", result.Store, memories(result.Memories), counted(result.Vectors, "vector"), terminal.Text(result.Path))
		for _, path := range result.Removed {
			fmt.Fprintf(w, "  removed %s\n", filepath.Base(path))
		}
	}
	if pinged {
		fmt.Fprintln(w, "Pinged the dead-man URL.")
	}
}
