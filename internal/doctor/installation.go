package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/auth"
	"github.com/memweir/memweir/internal/backup"
	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/model"
	"github.com/memweir/memweir/store"
)

const (
	endpointWait = 15 * time.Second
	offlineFlag  = "HF_HUB_OFFLINE"
)

// An Installation is settings that have been read, with what they name.
type Installation struct {
	Config   config.Config
	Stores   []Store
	Embedder host.Embedder // nil if there is none; not yet loaded
	Judge    *model.Judge  // likewise
	// Multilingual, unless nil, serves the stores that have its vectors.
	Multilingual *model.Local
	Shared       *auth.Shared // nil if there is no auth store
	// BackupDir is where backups are looked for. Without it, the notes in the data directory count.
	BackupDir    string
	BackupMaxAge time.Duration // 0 is no check
}

// A Store is a configured store that has not been used. Its check closes it.
type Store struct {
	Settings config.Store
	Store    *store.Store

	inspection *store.Store
}

// CheckInstallation adds the results for an installation.
func (r *Report) CheckInstallation(ctx context.Context, in Installation) {
	cfg := in.Config
	for i, st := range in.Stores {
		in.Stores[i].inspection = st.Store.Inspection()
	}
	r.check("settings", "").ok("valid: stores %s; embedder %s; judge %s", strings.Join(config.StoreNames(cfg.Stores), ", "), cfg.Embedder.Kind, cfg.Judge.Kind)
	r.checkTokens(cfg)
	r.checkExpiringTokens(ctx, cfg, in.Shared)
	r.checkCertificate(cfg.Team)
	r.checkPublicURL(ctx, cfg.Team)
	for _, embedder := range in.embeddersInUse(ctx) {
		r.checkEmbedder(ctx, embedder)
	}
	r.checkJudge(ctx, in.Judge)
	r.checkLLMs(ctx, cfg.Judge)
	for _, st := range in.Stores {
		r.checkStore(ctx, in, st)
	}
}

func (r *Report) checkTokens(cfg config.Config) {
	c := r.check("tokens", "")
	entries, err := auth.List(cfg.TokensFile)
	uncovered := slices.DeleteFunc(config.StoreNames(cfg.Stores), func(name string) bool {
		return slices.ContainsFunc(entries, func(e auth.Entry) bool { return slices.Contains(e.Stores, name) })
	})
	switch {
	case cfg.TokensFile == "":
		c.warn("set MEMWEIR_DATA_DIR or MEMWEIR_API_TOKENS_FILE", "a server would have no place for its tokens")
	case errors.Is(err, fs.ErrNotExist):
		c.ok("no file yet at %s; `memweir serve` makes it", cfg.TokensFile)
	case err != nil:
		c.fail("correct the file, or move it away and let `memweir serve` make a new one", "%v", err)
	case len(uncovered) > 0 && cfg.Team.AuthStore == "":
		c.warn("memweir token create --store "+strings.Join(uncovered, " --store "), "no token opens %s", strings.Join(uncovered, ", "))
	default:
		c.ok("%d in %s", len(entries), cfg.TokensFile)
	}
}

func (r *Report) checkEmbedder(ctx context.Context, embedder host.Embedder) {
	c := r.check("model", "")
	if embedder == nil {
		c.ok("none is configured, so search goes by keyword")
		return
	}
	fix := "check the endpoint, MEMWEIR_EMBEDDING_BASE_URL, MEMWEIR_EMBEDDING_MODEL and the API key"
	if local, ok := embedder.(*model.Local); ok {
		fix = "set MEMWEIR_EMBEDDING_MODEL to a supported model, and MEMWEIR_MODEL_DIR to a folder that can be read"
		if err := loadOffline(ctx, local); err != nil && strings.Contains(err.Error(), offlineFlag) {
			c.warn("`memweir serve` or the first `memweir absorb` downloads it, unless "+offlineFlag+" is set",
				"%s is not downloaded, or its files are damaged", local.Name())
			return
		}
	}
	ctx, cancel := context.WithTimeout(ctx, endpointWait)
	defer cancel()
	if vector, err := embedder.EmbedQuery(ctx, "memweir doctor"); err != nil {
		c.fail(fix, "%v", err)
	} else {
		c.ok("%s answers with %d dimensions", embedder.Name(), len(vector))
	}
}

func (r *Report) checkJudge(ctx context.Context, judge *model.Judge) {
	if judge == nil {
		return
	}
	switch c, err := r.check("judge", ""), loadOffline(ctx, judge); {
	case err == nil:
		c.ok("%s is ready", judge.Name())
	case strings.Contains(err.Error(), offlineFlag):
		c.warn("run `memweir init --fetch-model`", "%s is not downloaded, or its files are damaged, so changed facts are only flagged", judge.Name())
	default:
		c.fail("set MEMWEIR_JUDGE_MODEL to a whole copy of the model, or unset it", "%v", err)
	}
}

// loadOffline loads a model only if all its files are there and intact.
func loadOffline(ctx context.Context, local interface{ Load(context.Context) error }) (err error) {
	before := os.Getenv(offlineFlag)
	if err := os.Setenv(offlineFlag, "1"); err != nil {
		return err
	}
	return errors.Join(local.Load(ctx), os.Setenv(offlineFlag, before))
}

func (in Installation) lastBackup(name string) (backup.Backup, error) {
	if in.BackupDir != "" {
		return backup.Newest(in.BackupDir, name)
	}
	return backup.Noted(in.Config.DataDir, name)
}

func (r *Report) checkBackup(in Installation, name string) {
	if in.BackupMaxAge == 0 {
		return
	}
	const fix = "run `memweir backup DIR` daily; if that is done elsewhere, give --backup-dir DIR"
	c := r.check("backup", name)
	last, err := in.lastBackup(name)
	switch {
	case errors.Is(err, backup.ErrNone):
		c.warn(fix, "there is none")
	case err != nil:
		c.warn(fix, "%v", err)
	case r.inFuture(last.At):
		c.warn("check the clock, and remove that file", "%s is dated in the future", last.Path)
	case r.now.Sub(last.At) > in.BackupMaxAge:
		c.warn(fix, "the last was %s: %s", r.ago(last.At), last.Path)
	case regularFile(last.Path) != nil:
		c.warn(fix, "the last was %s, but %v", r.ago(last.At), regularFile(last.Path))
	case isEmptyFile(last.Path):
		c.warn("remove that file, and run `memweir backup DIR`", "the last was %s, but %s is empty (0 bytes)", r.ago(last.At), last.Path)
	default:
		c.ok("%s: %s", r.ago(last.At), last.Path)
	}
}
