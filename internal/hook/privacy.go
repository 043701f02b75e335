package hook

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/hints"
	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
)

const (
	// textChars is what the store keeps of a text.
	textChars = 400

	valueMarker = "[REDACTED:env]"
	withheld    = "(output withheld: it may hold secrets)"

	maxEnvFileBytes = 64 << 10
	// A value that is shorter than these would be found in innocent text. A word has only small letters.
	leastValueChars, leastWordChars = 6, 12
)

const variableName, variableValue = `([A-Z][A-Z0-9_]+=)`, `(?:"[^"\n]*"|'[^'\n]*'|\S+)`

var (
	// These match NAME=value: in a sentence, on a line of its own, and with all the rest of its line.
	variable       = lazy.Regexp(`\b` + variableName + variableValue)
	variableLine   = lazy.Regexp(`(?m)^([ \t]*(?:export )?[A-Z][A-Z0-9_]+=)` + variableValue + `[ \t\r]*$`)
	variableOnward = lazy.Regexp(`\b` + variableName + `[^\n]+`)
	// dumpsEnvironment matches a command that prints variables.
	dumpsEnvironment = lazy.Regexp(`(?m)\bprintenv\b|(^|[\s;&|(/'"])(env|set|export|declare|typeset)(\s+-[0px]+)?\s*($|[;&|)>'"])|\b(echo|printf)\b[^;&|\n]*\$\{?[A-Z]|(?i:\benv:)`)
	// takesSecret matches a command whose arguments or input hold a secret that no label announces.
	takesSecret    = lazy.Regexp(`--(password|token|secret)-stdin|--with-token|\bsecrets? (set|create|put|add)\b|\blogin\b[^;&|\n]* -p|\bcurl\b[^;&|\n]* (-b|--cookie)\b`)
	urlPassword    = lazy.Regexp(`://[^\s:/@]*:([^\s/]+)@`)
	version        = lazy.Regexp(`^v?\d+(\.\d+)+$`)
	secretVariable = lazy.Regexp(`(?i)key|token|secret|passw|credential`)
	programName    = lazy.Regexp(`^[\w./-]{1,40}$`)
)

// A scrubber makes texts fit for the disk. Beside what secrets finds by its shape, it takes out the values that
// the tree's .env files and the environment's secret variables hold, wherever they turn up.
type scrubber struct {
	tree   hints.Tree
	values *strings.Replacer
}

func newScrubber(tree hints.Tree) scrubber {
	var values []string
	for _, dir := range slices.Compact([]string{tree.Top, tree.Cwd}) {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if isEnvFile(file.Name()) {
				values = append(values, valuesIn(filepath.Join(dir, file.Name()))...)
			}
		}
	}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); secretVariable().MatchString(name) && !filepath.IsAbs(value) {
			values = append(values, value)
		}
	}
	for _, value := range values {
		if match := urlPassword().FindStringSubmatch(value); match != nil {
			values = append(values, match[1])
		}
	}
	values = slices.DeleteFunc(values, func(value string) bool { return isCommonplace(value) || isPathIn(tree, value) })
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) }) // One may start with another.
	var pairs []string
	for _, value := range values {
		pairs = append(pairs, value, valueMarker)
	}
	return scrubber{tree, strings.NewReplacer(pairs...)}
}

func isEnvFile(name string) bool {
	return (strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || name == ".dev.vars") &&
		!slices.Contains([]string{".example", ".sample", ".template", ".dist"}, path.Ext(name))
}

func valuesIn(path string) (values []string) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxEnvFileBytes {
		return nil
	}
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		_, value, _ := strings.Cut(line, "=")
		value, _, _ = strings.Cut(value, " #")
		values = append(values, strings.Trim(strings.TrimSpace(value), `"'`))
	}
	return values
}

func isCommonplace(value string) bool {
	isWord := !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsLower(r) })
	return len(value) < leastValueChars || isWord && len(value) < leastWordChars || version().MatchString(value) // or an address
}

func isPathIn(tree hints.Tree, value string) bool {
	_, err := os.Lstat(filepath.Join(tree.Top, value))
	return filepath.IsLocal(value) && err == nil
}

func (s scrubber) window(text string) string { return redact(s.values.Replace(text)) }

// text returns the start of any text. All is redacted before anything is cut.
func (s scrubber) text(text string) string {
	return firstChars(s.window(head(memory.WithoutPrivate(text), windowBytes)), textChars)
}

// prompt also drops what looks like the lines of an .env file.
func (s scrubber) prompt(text string) string {
	text, assignments := s.window(head(memory.WithoutPrivate(text), windowBytes)), variableLine()
	if len(secretFilesIn(text)) > 0 {
		assignments = variable()
	}
	return firstChars(assignments.ReplaceAllString(text, "${1}"+valueMarker), textChars)
}

// command returns a command line without its here-document. Of one that takes a secret, or names a file of them whose
// content may be among its arguments, it returns only the program and those files. private says that its output may hold secrets.
func (s scrubber) command(line string) (text string, private bool) {
	const longest = 4 * windowBytes // of those that are searched; a longer one may name such a file anywhere
	unsafe := len(line) > longest || len(secretFilesIn(line)) > 0 || takesSecret().MatchString(line)
	private = unsafe || dumpsEnvironment().MatchString(line)
	if line = strings.TrimSpace(memory.WithoutPrivate(line)); unsafe {
		program, _, _ := strings.Cut(line, " ")
		if !programName().MatchString(program) {
			program = ""
		}
		files := s.certainFilesIn(head(line, longest))
		// Two bytes of a hash tell such commands apart, and are too few to confirm a guess.
		return s.text(fmt.Sprintf("%s …%.2x %s", program, sha256.Sum256([]byte(line)), strings.Join(files, " "))), true
	}
	if at := strings.Index(line, "<<"); at >= 0 {
		if end := strings.IndexByte(line[at:], '\n'); end >= 0 {
			line = line[:at+end] + " …"
		}
	}
	return s.text(line), private
}

// output returns the two ends of what a failure printed, since the cause may be at either.
func (s scrubber) output(text string, chars int) string {
	text = memory.WithoutPrivate(text)
	first, last := head(text, windowBytes), tail(text, windowBytes)
	if len(s.certainFilesIn(first+" "+last)) > 0 {
		return withheld
	}
	clean := func(part string) string { return variableOnward().ReplaceAllString(s.window(part), "${1}"+valueMarker) }
	if first = clean(first); len(text) > windowBytes {
		last = clean(last)
	} else if last = first; len([]rune(first)) <= chars {
		return first
	}
	return firstChars(first, chars/3) + "\n" + strings.TrimPrefix(lastChars(last, chars-chars/3-1), "…")
}

// certainFilesIn is secretFilesIn without the words that may be code or a value, such as row.key.
func (s scrubber) certainFilesIn(text string) []string {
	return slices.DeleteFunc(secretFilesIn(text), func(word string) bool {
		if strings.HasPrefix(path.Base(word), ".e") {
			return false
		}
		if !filepath.IsAbs(word) {
			word = filepath.Join(s.tree.Cwd, word)
		}
		_, err := os.Lstat(word)
		return err != nil
	})
}

// secretFilesIn returns the files of secrets that a text names, also by a pattern such as .e*
func secretFilesIn(text string) (files []string) {
	for _, word := range words(text) {
		if !strings.ContainsAny(word, "./_") || slices.Contains(files, word) {
			continue
		}
		name := path.Base(word)
		byPattern, _ := path.Match(name, ".env")
		if byPattern && strings.HasPrefix(name, ".") || secrets.IsSecretFile(cmp.Or(strings.TrimRight(word, "*"), word)) {
			files = append(files, word)
		}
	}
	return files
}
