package model

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/memweir/memweir/internal/flat"
	"github.com/memweir/memweir/internal/model/codec"
	"github.com/memweir/memweir/internal/model/hub"
)

// convertedFormat must rise with every change to what a Transfer method writes, or to how that is computed.
const convertedFormat = 1

var (
	tokenizerInputs = []string{tokenizerFile, "vocab.txt", "tokenizer_config.json"}
	networkInputs   = []string{configFile, weightsFile}
)

// openFiles is what one loaded model reads from, and keeps mapped.
type openFiles struct {
	source
	mapped  []*flat.File
	changed atomic.Bool // the model's own file
}

// intact reports whether nothing is known to have written to the files since the model was loaded.
func (f *openFiles) intact() bool {
	return !f.changed.Load() && !slices.ContainsFunc(f.mapped, func(file *flat.File) bool { return !file.Intact() })
}

// weightsChanged makes the next load hash the model's file, whatever its times say.
func (f *openFiles) weightsChanged(cause error) error {
	f.changed.Store(true)
	hub.Forget(filepath.Join(f.dir, weightsFile), f.cacheDir)
	return fmt.Errorf("%w: %w", ErrUnavailable, cause)
}

// A part is a tokenizer or a network.
type part[T any] interface {
	*T
	Transfer(*codec.Codec)
}

// converted maps the part that an earlier call kept under name, if it was made from the same inputs and recipe.
// Otherwise it calls convert, and keeps the result if it can.
func converted[T any, P part[T]](f *openFiles, name string, inputs []string, recipe string, convert func() (P, error)) (P, error) {
	if f.cacheDir == "" || f.float32 {
		return convert()
	}
	path, key := filepath.Join(f.cacheDir, name), f.key(inputs, recipe)
	if kept := P(new(T)); f.read(path, key, kept.Transfer) {
		return kept, nil
	}
	made, err := convert()
	if err != nil {
		return nil, err
	}
	err = flat.Write(path, func(w *flat.Writer) error {
		if f.key(inputs, recipe) != key {
			return fmt.Errorf("%s changed while it was read", f.dir)
		}
		flat.Put(w, []byte(key))
		made.Transfer(codec.Writing(w))
		return nil
	})
	if err == nil && f.fromHub {
		_ = os.Chmod(path, hub.FileMode) // else another user converts in RAM
	}
	if kept := P(new(T)); err == nil && f.read(path, key, kept.Transfer) {
		return kept, nil
	}
	return made, nil
}

// key names all that a converted file depends on.
func (f *openFiles) key(inputs []string, recipe string) string {
	key := fmt.Sprintln(convertedFormat, runtime.GOARCH, recipe)
	for _, file := range inputs {
		sum, _ := hub.SHA256(filepath.Join(f.dir, file), f.cacheDir) // the conversion reports a file that it lacks
		key += sum + "\n"
	}
	return key
}

func (f *openFiles) read(path, key string, transfer func(*codec.Codec)) bool {
	file, err := flat.Open(path)
	if err != nil {
		return false
	}
	r := file.Reader()
	if string(flat.Next[byte](r)) != key {
		return false
	}
	transfer(codec.Reading(r))
	f.mapped = append(f.mapped, file)
	return true
}

type network[T any] interface {
	part[T]
	Attach(dir string, onChange func(error) error) error
}

// convertedNetwork is converted, for the weights.
func convertedNetwork[T any, P network[T]](f *openFiles, name, recipe string, convert func() (P, error)) (P, error) {
	if err := f.checkFolder(); err != nil {
		return nil, err
	}
	loaded, err := converted(f, name, networkInputs, recipe, convert)
	if err != nil {
		return nil, err
	}
	return loaded, loaded.Attach(f.dir, f.weightsChanged)
}
