package filesync

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
)

// A source is one of a sync's paths, with the folder that it belongs to.
type source struct {
	given string // as the user spelled it
	path  string // absolute, with no link but perhaps a file's own
	isDir bool

	root   string  // keys are the paths below it
	folder string  // what its documents record
	places []place // those that hold the folder
}

// resolve finds a path on disk.
func resolve(given string) (s source, err error) {
	info, err := os.Stat(given)
	if err != nil {
		return s, err
	}
	s = source{given: given, isDir: info.IsDir()}
	if !s.isDir && !isMarkdown(given) {
		return s, errors.New("it is not Markdown: its name must end in .md or .markdown")
	}
	dir, name := given, ""
	if !s.isDir {
		dir, name = filepath.Split(given)
	}
	if dir, err = realPath(dir); err != nil {
		return s, err
	}
	s.path = filepath.Join(dir, name)
	return s, nil
}

// realPath resolves links before it cleans, so that ".." leads where the system takes it.
func realPath(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil || filepath.IsAbs(path) {
		return path, err
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	here, err = filepath.EvalSymlinks(here)
	return filepath.Join(here, path), err
}

// distinct leaves out the sources that another covers.
func distinct(all []source) (kept []source) {
	dirs := slices.DeleteFunc(slices.Clone(all), func(s source) bool { return !s.isDir })
	seen := map[string]bool{}
	for _, s := range all {
		covers := func(dir source) bool { return dir.path != s.path && reaches(dir.path, s.path, s.isDir) }
		if !seen[s.path] && !slices.ContainsFunc(dirs, covers) {
			kept = append(kept, s)
		}
		seen[s.path] = true
	}
	return kept
}

// locate makes the source a part of the outermost synced folder that reaches it, or else a folder of its own.
func (s *source) locate(synced map[string]bool) {
	s.places = placesOf(s.path, s.isDir)
	s.root, s.folder = s.path, s.places[0].nameOf(s.path, s.isDir)
	if !s.isDir {
		s.root = filepath.Dir(s.path)
	}
	places := s.places
	for inner, dir := s.path, filepath.Dir(s.path); dir != inner; inner, dir = dir, filepath.Dir(dir) {
		wasSynced := slices.ContainsFunc(places, func(p place) bool { return synced[p.nameOf(dir, true)] })
		if wasSynced && reaches(dir, s.path, s.isDir) {
			s.places = placesOf(dir, true)
			s.root, s.folder = dir, s.places[0].nameOf(dir, true)
		}
	}
}

// walk finds the source's files.
func (s *source) walk(visit func(dir string)) tree {
	t := tree{unread: map[string]error{}, visit: visit}
	if !s.isDir {
		t.files = []string{s.path}
	} else if above, _, err := descend(s.root, s.path, true); err != nil {
		t.unread[s.path] = err
	} else {
		t.walk(s.path, above)
	}
	return t
}

// documents returns those that came from the source's files, by the file's path. They include the documents
// of the files and subfolders that were synced on their own before.
func (s *source) documents(byFolder map[string][]api.Document) map[string][]api.Document {
	own := map[string][]api.Document{}
	for folder, documents := range byFolder {
		origin, known := pathOf(s.places, folder)
		isDir := strings.HasSuffix(folder, "/")
		if !known || !s.overlaps(origin, isDir) {
			continue
		}
		for _, d := range documents {
			path := origin
			if isDir {
				path = filepath.Join(origin, d.Key)
			}
			if _, inside := below(s.path, path); inside {
				own[path] = append(own[path], d)
			}
		}
	}
	return own
}

// overlaps reports whether a file or folder has files of the source, and is part of the source's folder.
func (s *source) overlaps(path string, isDir bool) bool {
	if path == s.path {
		return isDir == s.isDir
	}
	_, around := below(path, s.path)
	_, within := below(s.path, path)
	standsAlone := !strings.HasSuffix(s.folder, "/")
	return (around || within) && !standsAlone && reaches(s.root, path, isDir)
}

// isGone reports whether a folder lay in one of the source's places, and is there no more.
func (s *source) isGone(folder string) bool {
	path, known := pathOf(s.places, folder)
	if !known {
		return false
	}
	_, err := os.Lstat(path)
	return errors.Is(err, os.ErrNotExist)
}

// keyOf returns the key of one of the source's files.
func (s *source) keyOf(path string) string {
	key, _ := below(s.root, path)
	return key
}

// spell returns a path within the source as the user would write it.
func (s *source) spell(path string) string {
	rest, _ := below(s.path, path)
	return filepath.Join(s.given, rest)
}
