package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/memweir/memweir/internal/model/hub"
)

// source is a model and the folder that holds, or will hold, its files.
type source struct {
	profile
	dir        string
	cacheDir   string // for converted files and the notes of checksums; "" if there is none
	fromHub    bool
	weightsSum string // of a user's folder, when it was named
	float32    bool
	progress   io.Writer
}

var hubName = regexp.MustCompile(`^(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}$`)

// DefaultDir is memweir/models in the user's cache directory, or "" if the
// user has none.
func DefaultDir() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "memweir", "models")
}

// locate decides between a folder and a name on the hub. A known model's name
// means that model, whatever the working directory holds.
func locate(model string, o LocalOptions) (source, error) {
	if info, err := os.Stat(model); err == nil && info.IsDir() && profileByName(model).hashes == nil {
		return inFolder(model, o)
	}
	// The hub forbids "--", which therefore can stand for the slash on disk.
	if !hubName.MatchString(model) || strings.Contains(model, "--") || strings.Contains(model, "..") {
		return source{}, fmt.Errorf("%q is neither a folder nor a model's name, as in OWNER/NAME", model)
	}
	s := onHub(model, cmp.Or(o.Dir, DefaultDir()))
	s.cacheDir, s.progress, s.float32 = s.dir, o.Progress, o.Float32
	return s, nil
}

func (s source) fetch(ctx context.Context, repo hub.Repo) error {
	if !s.fromHub {
		return nil
	}
	if s.dir == "" {
		return errors.New("this user has no cache directory; set MEMWEIR_MODEL_DIR")
	}
	return hub.Fetch(ctx, s.dir, repo, s.progress)
}

func onHub(name, modelsDir string) source {
	if !strings.Contains(name, "/") {
		name = "sentence-transformers/" + name // as that library reads a bare name
	}
	s := source{profile: profileByName(name), fromHub: true}
	if modelsDir != "" {
		s.dir = filepath.Join(modelsDir, strings.ReplaceAll(name, "/", "--"))
	}
	return s
}

func inFolder(dir string, o LocalOptions) (source, error) {
	for _, file := range []string{configFile, weightsFile} {
		if _, err := os.Stat(filepath.Join(dir, file)); err != nil {
			return source{}, fmt.Errorf("folder %q is not a model, which needs %s: %w", dir, file, err)
		}
	}
	cacheDir := folderCache(dir, cmp.Or(o.Dir, DefaultDir()))
	sum, err := hub.SHA256(filepath.Join(dir, weightsFile), cacheDir)
	if err != nil {
		return source{}, fmt.Errorf("read the model: %w", err)
	}
	return source{profile: profileByWeights(sum), dir: dir, cacheDir: cacheDir, weightsSum: sum, float32: o.Float32}, nil
}

// checkFolder refuses weights other than those that gave the model its name.
func (s source) checkFolder() error {
	if s.fromHub {
		return nil
	}
	path := filepath.Join(s.dir, weightsFile)
	sum, err := hub.SHA256(path, s.cacheDir)
	if err == nil && sum != s.weightsSum {
		err = fmt.Errorf("%s has changed since this process started; restart it to use the new model", path)
	}
	return err
}
