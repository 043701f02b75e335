package memory

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const codeStampKey = "code_stamp"

// A CodeStamp is the state of the files that a memory names, as of when it was saved.
type CodeStamp struct {
	Commit     string            `json:"commit"`
	Repository string            `json:"repository"`
	Files      map[string]string `json:"files" doc:"The digest of each path from the repository's root."`
}

// A FileChange is a stamped file that is no longer as it was.
type FileChange struct {
	Path string
	Gone bool
}

// CodeStamp returns metadata.code_stamp, if that has the shape of one.
func (m Metadata) CodeStamp() (stamp CodeStamp, found bool) {
	if !m.mayHave(codeStampKey) {
		return stamp, false
	}
	fields, _ := m.Fields()[codeStampKey].(map[string]any)
	stamp = CodeStamp{Commit: asText(fields["commit"]), Repository: asText(fields["repository"]), Files: map[string]string{}}
	files, _ := fields["files"].([]any)
	for _, entry := range files[:min(len(files), MaxStampedFiles)] {
		if file, _ := entry.(map[string]any); asText(file["path"]) != "" && asText(file["digest"]) != "" {
			stamp.Files[asText(file["path"])] = asText(file["digest"])
		}
	}
	return stamp, len(stamp.Files) > 0
}

// MaxStampedFiles is the most files in one stamp.
const MaxStampedFiles = 20

// WithCodeStamp returns the metadata with that stamp, or with none if it has no files.
// A caller's own value under the key stays, as does metadata that has no room.
func (m Metadata) WithCodeStamp(stamp CodeStamp) Metadata {
	const mostBytes = 8 << 10 // A stamp keeps the facts of a call from sharing their metadata in a commit.
	_, stamped := m.CodeStamp()
	if !stamped && (len(stamp.Files) == 0 || len(m.text) > mostBytes || m.Fields()[codeStampKey] != nil) {
		return m
	}
	// The paths are no keys, since the redaction of secrets goes by a value's key.
	var files []any
	for _, path := range slices.Sorted(maps.Keys(stamp.Files)) {
		files = append(files, map[string]any{"path": path, "digest": stamp.Files[path]})
	}
	fields := m.Fields()
	if delete(fields, codeStampKey); files != nil {
		fields[codeStampKey] = map[string]any{"commit": stamp.Commit, "repository": stamp.Repository, "files": files}
	}
	if with, err := NewMetadata(fields); err == nil {
		return with
	}
	return m
}

// Unstamped returns the labels without a stamp.
func (l Labels) Unstamped() Labels {
	l.Metadata = l.Metadata.WithCodeStamp(CodeStamp{})
	return l
}

// Warning says what has changed, or is "" if nothing has.
func (s CodeStamp) Warning(changes []FileChange) string {
	const mostNamed, pathChars = 3, 120
	if len(changes) == 0 {
		return ""
	}
	changes = slices.SortedFunc(slices.Values(changes), func(a, b FileChange) int { return strings.Compare(a.Path, b.Path) })
	var parts []string
	for _, change := range changes[:min(len(changes), mostNamed)] {
		what := " has changed"
		if change.Gone {
			what = " is gone"
		}
		parts = append(parts, Excerpt(change.Path, Span{}, pathChars)+what)
	}
	if more := len(changes) - mostNamed; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	since := "it was saved"
	if s.Commit != "" {
		since += fmt.Sprintf(" at commit %.7s", s.Commit)
	}
	return fmt.Sprintf("possibly stale: %s since %s; %s", strings.Join(parts, ", "), since, CheckAdvice)
}

// CheckAdvice ends a warning.
const CheckAdvice = "check that it still holds"

// JoinWarnings makes one of two warnings, either of which may be "".
func JoinWarnings(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return strings.TrimSuffix(first, "; "+CheckAdvice) + "; " + second
}

// NamesFile reports whether the text has the path, and not as a part of a longer one.
func NamesFile(text, path string) bool {
	inName := func(r rune, _ int) bool {
		return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(`_-/\`, r))
	}
	for from := 0; path != ""; from++ {
		at := strings.Index(text[from:], path)
		if at < 0 {
			break
		}
		from += at
		before, after := strings.TrimSuffix(text[:from], "./"), strings.TrimPrefix(text[from+len(path):], ".")
		if !inName(utf8.DecodeLastRuneInString(strings.TrimSuffix(before, "."))) && !inName(utf8.DecodeRuneInString(after)) {
			return true
		}
	}
	return false
}
