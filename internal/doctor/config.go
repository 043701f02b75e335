package doctor

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/unicode/norm"

	"github.com/memweir/memweir/internal/config"
	"github.com/memweir/memweir/internal/transfer"
)

//go:embed example.json
var example []byte

// A Config says which of an agent's files to guard. Its paths are absolute, but for workspaceDir.
type Config struct {
	memory, archive file // without a path if not given
	identity, rules []file
	markers         []marker
	charLimit       int
	hashes          []knownHash
	stalenessDays   float64
	session         *sessionDB
	workspaceDir    string
}

type file struct{ path, label string }

type marker struct {
	label   string
	pattern *regexp.Regexp
}

type knownHash struct{ path, sha256 string }

type sessionDB struct {
	path          string
	tables        []string
	integrity     bool
	table, column string // "" for no check of freshness
	maxStaleHours float64
}

// WriteExample writes a config to start from. It overwrites nothing.
func WriteExample(path string) error {
	out, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		err = errors.New("exists already; edit it, or name another with --config")
	}
	if err != nil {
		return &config.Error{Name: path, Err: err}
	}
	_, err = out.Write(example)
	return errors.Join(err, out.Close())
}

// LoadConfig reads a config file, in which ~ is home. Its error is a *config.Error that names each bad key.
func LoadConfig(path, home string) (cfg Config, err error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	var data []byte
	if err == nil {
		data, err = os.ReadFile(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = errors.New("does not exist; `memweir doctor --init` writes one")
	}
	if err == nil {
		cfg, err = configReader{dir, home}.parse(transfer.PlainText(data))
	}
	if err != nil {
		return Config{}, &config.Error{Name: path, Err: err}
	}
	return cfg, nil
}

type configReader struct{ dir, home string }

func (r configReader) parse(text string) (Config, error) {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return Config{}, errors.New("is neither UTF-8 nor UTF-16; save it as UTF-8")
	}
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return Config{}, fmt.Errorf(`is not JSON (quotes must be straight, and a backslash doubled): %s`, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return Config{}, errors.New("must hold one JSON object")
	}
	var problems []error
	cfg := r.config(node{value: root.Value, problems: &problems})
	return cfg, errors.Join(problems...)
}

func (r configReader) config(root node) Config {
	f := root.fields("memory_file", "identity_files", "rules_files", "markers", "char_limit", "archive",
		"known_hashes", "staleness_days", "session_db", "workspace_memory_dir")
	cfg := Config{
		memory: r.file(f["memory_file"]), identity: r.files(f["identity_files"]), rules: r.files(f["rules_files"]),
		markers: markers(f["markers"]), charLimit: f["char_limit"].wholeNumber(), archive: r.file(f["archive"]),
		hashes: r.hashes(f["known_hashes"]), stalenessDays: f["staleness_days"].number(),
		session: r.session(f["session_db"]), workspaceDir: r.expand(f["workspace_memory_dir"], f["workspace_memory_dir"].name()),
	}
	if !f["memory_file"].given() && (len(cfg.markers) > 0 || cfg.charLimit > 0) {
		f["memory_file"].reject("is needed for markers and char_limit")
	}
	if sameFile(cfg.archive.path, cfg.memory.path) || sameFile(cfg.archive.path+previousSuffix, cfg.memory.path) {
		f["archive"].reject("must be another file than memory_file, as must its %s", previousSuffix)
	}
	return cfg
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return a != "" && a == b || firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// expand resolves ~ in the path that n gives.
func (r configReader) expand(n node, path string) string {
	if strings.ContainsFunc(path, unicode.IsControl) {
		n.reject(`holds a control character; in JSON a backslash is written \\`)
	}
	if rest, found := strings.CutPrefix(path, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
		if r.home == "" {
			n.reject("starts with ~, but this user has no home directory")
		}
		return filepath.Join(r.home, rest)
	}
	return path
}

func (r configReader) resolve(n node, path string) string {
	if path = r.expand(n, path); path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.dir, path)
}

// file reads a path, [path, label] or {path, label}.
func (r configReader) file(n node) file {
	if !n.is(`"[{`, "a path, [path, label] or {path, label}") {
		return file{}
	}
	path, label := n, ""
	switch n.value.Kind() {
	case '{':
		f := n.fields("path", "label")
		path, label = f["path"].required(), f["label"].text()
	case '[':
		pair := n.items()
		if len(pair) != 2 {
			n.reject("must be [path, label]")
			return file{}
		}
		path, label = pair[0], pair[1].text()
	}
	name := path.name()
	return file{r.resolve(path, name), cmp.Or(label, filepath.Base(name))}
}

func (r configReader) files(n node) (files []file) {
	for _, item := range n.items() {
		files = append(files, r.file(item))
	}
	return files
}

// lineEnds spells a pattern's line breaks as those of the text that it is held against.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func markers(n node) (markers []marker) {
	for _, item := range n.items() {
		if !item.is("{", "{pattern, label, regex}") {
			continue
		}
		f := item.fields("pattern", "label", "regex")
		text := f["pattern"].required().name()
		source := norm.NFC.String(lineEnds.Replace(text))
		if !f["regex"].flag(false) {
			source = regexp.QuoteMeta(source)
		}
		pattern, err := regexp.Compile("(?m)" + source)
		if err != nil {
			f["pattern"].reject("is not a regular expression in RE2's syntax: %v", err)
		}
		markers = append(markers, marker{cmp.Or(f["label"].text(), text), pattern})
	}
	return markers
}

var sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)

func hashText(n node) string { return strings.ToLower(strings.TrimSpace(n.text())) }

func isHash(n node) bool {
	return n.given() && n.value.Kind() == '"' && sha256Hex.MatchString(hashText(n))
}

func (r configReader) hashes(n node) (hashes []knownHash) {
	for path, value := range n.membersKeeping(isHash) {
		sum := hashText(value)
		if !sha256Hex.MatchString(sum) {
			value.reject("must be a SHA-256, as 64 hexadecimal digits")
		}
		hashes = append(hashes, knownHash{r.resolve(value, path), sum})
	}
	return hashes
}

func (r configReader) session(n node) *sessionDB {
	if !n.is("{", "an object") {
		return nil
	}
	f := n.fields("path", "tables_required", "integrity", "freshness")
	db := &sessionDB{path: r.resolve(f["path"], f["path"].required().name()), integrity: f["integrity"].flag(true)}
	for _, table := range f["tables_required"].items() {
		db.tables = append(db.tables, table.name())
	}
	if f["freshness"].is("{", "an object") {
		f = f["freshness"].fields("table", "column", "max_stale_hours")
		db.table, db.column, db.maxStaleHours = f["table"].required().name(), f["column"].required().name(), f["max_stale_hours"].required().number()
	}
	return db
}
