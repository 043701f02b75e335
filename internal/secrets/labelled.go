package secrets

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A label is a name that ends in one of these. The groups are a password's, a key's and a token's.
const labelPattern = `(?i)(?:(pass(?:word|wd|phrase)|(?:\b|_)pwd|[_.-]pass)|` +
	`((?:api|access|secret|private|auth|signing|encryption|master|license)[_ .-]?key|[_-]secret|(?:client|app|api) ?secret)|(token|secret))`

var (
	labelKinds = []string{"password", "api_key", "token"}
	labelClues = []string{"pass", "pwd", "key", "secret", "token"}

	labelInText = regexp.MustCompile(labelPattern + `(\\?["'*` + "`" + `]{0,2}[ \t]*(?:=>|:=|=|:(?:\*\*)?)[ \t]*|[ \t]+is:?[ \t]+|[ \t]+)`)
	labelAsName = regexp.MustCompile(labelPattern + `s?$`)
	// harmlessToken ends the text before a "token" that marks a place or a request.
	harmlessToken = regexp.MustCompile(`(?i)(?:page|next|continuation|cursor|sync|resume|idempotency|cancel|cancellation)[_ -]?$`)
	pairStart     = regexp.MustCompile(`^[A-Za-z_]{2,32}=`)
)

// A setting is how surely the words around a value make it the label's own.
type setting int

const (
	inProse  setting = iota // "password: x" or "password is x", where x may be the next word of a sentence
	assigned                // "password=x", a quoted value, or a field's
)

// RedactField is Redact for the value of a named field, such as one of a JSON object.
func RedactField(name, value string) (clean string, kinds []string) {
	if clean, kinds = Redact(value); len(kinds) > 0 {
		return clean, kinds
	}
	// Some shapes include their name.
	if joined, kinds := Redact(name + ": " + value); len(kinds) > 0 && strings.HasPrefix(joined, name+": ") && !strings.Contains(value, " ") {
		return joined[len(name)+2:], kinds
	}
	if match := labelAsName.FindStringSubmatchIndex(name); match != nil {
		if kind := labelKind(name, match); isSecret(kind, value, assigned) {
			return marker(kind), []string{kind}
		}
	}
	return value, nil
}

func redactLabelled(text string) (clean string, kinds []string) {
	lower := strings.ToLower(text)
	if !slices.ContainsFunc(labelClues, func(clue string) bool { return strings.Contains(lower, clue) }) {
		return text, nil
	}
	var out strings.Builder
	copied := 0
	for _, match := range labelInText.FindAllStringSubmatchIndex(text, -1) {
		separator := text[match[8]:match[9]]
		if match[0] < copied || strings.TrimSpace(separator) == "" && !isFlag(text[:match[8]]) {
			continue
		}
		start, end, how := valueAt(text, match[1])
		if separator == "=" {
			how = assigned
		}
		if kind := labelKind(text, match); isSecret(kind, text[start:end], how) {
			out.WriteString(text[copied:start] + marker(kind))
			copied, kinds = end, append(kinds, kind)
		}
	}
	return out.String() + text[copied:], kinds
}

// isFlag reports whether the text ends in a flag such as --db-password, which a space parts from its value.
func isFlag(text string) bool {
	word := text[len(strings.TrimRightFunc(text, func(r rune) bool { return r == '-' || unicode.IsLetter(r) })):]
	return strings.HasPrefix(word, "--")
}

// labelKind returns the kind of secret that a match of labelPattern announces, or "".
func labelKind(text string, match []int) string {
	const longestPrefix = 16
	for i, kind := range labelKinds {
		if at := match[2+2*i]; at >= 0 && (kind != "token" || !harmlessToken.MatchString(text[max(0, at-longestPrefix):at])) {
			return kind
		}
	}
	return ""
}

// valueAt finds the value that starts there, without its quotes or the punctuation after it.
func valueAt(text string, at int) (start, end int, how setting) {
	const longestValue = 2048 // so that a text of nothing but labels costs linear time
	rest := text[at:min(len(text), at+longestValue)]
	for _, quote := range []string{`"`, `'`, "`", `\"`} {
		inner, opened := strings.CutPrefix(rest, quote)
		if value, _, closed := strings.Cut(inner, quote); opened && closed && !strings.Contains(value, "\n") {
			return at + len(quote), at + len(quote) + len(value), assigned
		}
	}
	return at, at + len(strings.TrimRight(rest[:bareLength(rest)], `.,;:?)]}'`)), inProse
}

// bareLength ends an unquoted value at white space, a quote, the next pair of a query or
// connection string, or an ideograph, as a sentence may go on without a space.
func bareLength(text string) int {
	for i, r := range text {
		nextPair := strings.ContainsRune(";&,", r) && pairStart.MatchString(text[i+1:])
		if nextPair || unicode.IsSpace(r) || r == '"' || r == '`' || r > unicode.MaxLatin1 && !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek) {
			return i
		}
	}
	return len(text)
}
