package secrets

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/lazy"
)

// A label is a name that has one of these. The groups are a password's, a key's and a token's.
const labelPattern = `(?i)(?:(pass(?:word|wd|phrase)|(?:\b|_)pwd|[_.-]pass(?:word|wd|phrase)?)|` +
	`((?:api|access|secret|private|auth|signing|encryption|master|license)[_ .-]?key|(?:[_-]|(?:client|app|api) ?)secret(?:[_ .-]?key)?)|(token|secret))`

var (
	labelKinds = []string{"password", "api_key", "token"}
	labelClues = []string{"pass", "pwd", "key", "secret", "token"}

	labelInText = lazy.Regexp(labelPattern)
	labelAsName = lazy.Regexp(labelPattern + `s?$`)
	// harmlessToken ends the text before a "token" that marks a place or a request.
	harmlessToken = lazy.Regexp(`(?i)(?:page|next|continuation|cursor|sync|resume|idempotency|cancel|cancellation)[_ -]?$`)
	pairStart     = lazy.Regexp(`^[A-Za-z_]{2,32}=`)

	// identityFields say which memories belong together, so two of their values must never become one.
	identityFields = []string{"user_id", "claim_key", "thread", "message_id"}
)

// A setting is how surely the words around a value make it the label's own.
type setting int

const (
	nearby   setting = iota // "password_prod=x", where the name may be that of something about the password
	inProse                 // "password: x" or "password is x", where x may be the next word of a sentence
	assigned                // "password=x", a quoted value, or a field's
)

// RedactField is Redact for the value of a named field, such as one of a JSON object.
// A redacted identity, such as a user_id, ends in # and a hash of what it was.
func RedactField(name, value string) (clean string, kinds []string) {
	if clean, kinds = redactValue(name, value); len(kinds) > 0 && slices.Contains(identityFields, name) {
		sum := sha256.Sum256([]byte(value))
		clean = fmt.Sprintf("%s#%x", clean, sum[:8])
	}
	return clean, kinds
}

func redactValue(name, value string) (clean string, kinds []string) {
	if clean, kinds = Redact(value); len(kinds) > 0 {
		return clean, kinds
	}
	// Some shapes include their name.
	if joined, kinds := Redact(name + ": " + value); len(kinds) > 0 && strings.HasPrefix(joined, name+": ") && !strings.Contains(value, " ") {
		return joined[len(name)+2:], kinds
	}
	if match := labelAsName().FindStringSubmatchIndex(name); match != nil {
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
	for _, match := range labelInText().FindAllStringSubmatchIndex(text, -1) {
		kind := labelKind(text, match)
		if match[0] < copied || kind == "" {
			continue
		}
		for _, f := range labelForms {
			if start, end, found := f.secretAfter(kind, text, match[1]); found {
				out.WriteString(text[copied:start] + marker(kind))
				copied, kinds = end, append(kinds, kind)
				break
			}
		}
	}
	return out.String() + text[copied:], kinds
}

// labelKind returns the kind of secret that a match of labelPattern announces, or "".
func labelKind(text string, match []int) string {
	const longestPrefix = 16
	for i, kind := range labelKinds {
		if at := match[2+2*i]; at >= 0 && (kind != "token" || !harmlessToken().MatchString(text[max(0, at-longestPrefix):at])) {
			return kind
		}
	}
	return ""
}

// valueAt finds the value that starts there, without its quotes or the punctuation after it. It is empty if there is none.
func valueAt(text string, at int) (start, end int, quoted bool) {
	const longestValue = 2048 // so that a text of nothing but labels costs linear time
	rest := text[at:min(len(text), at+longestValue)]
	for _, quote := range []string{`"`, `'`, "`", `\"`} {
		inner, opened := strings.CutPrefix(rest, quote)
		if opened && closesQuotation(text[max(0, at-labelReach):at], quote, inner) {
			return at, at, false
		}
		if value, _, closed := strings.Cut(inner, quote); opened && closed && !strings.Contains(value, "\n") {
			return at + len(quote), at + len(quote) + len(value), true
		}
	}
	return at, at + len(strings.TrimRight(rest[:bareLength(rest)], `.,;:?)]}'`)), false
}

// closesQuotation reports whether a quote ends a quotation of the label itself, as in: search for "password=" first.
// Then no word starts after it, and one starts after the quote before it.
func closesQuotation(before, quote, after string) bool {
	opening := strings.LastIndex(before, quote)
	if opening < 0 || startsWord(after) {
		return false
	}
	inWord := opening > 0 && startsWord(before[opening-1:])
	return !inWord && startsWord(strings.TrimLeft(before[opening+len(quote):], "-_.?&$"))
}

func startsWord(text string) bool { return text != "" && classOf(rune(text[0])) != noClass }

// bareLength ends an unquoted value at white space, a quote, a closing tag, the next pair of a query or
// connection string, or an ideograph, as a sentence may go on without a space.
func bareLength(text string) int {
	for i, r := range text {
		nextPair := strings.ContainsRune(";&,", r) && pairStart().MatchString(text[i+1:])
		if nextPair || strings.HasPrefix(text[i:], "</") || unicode.IsSpace(r) || r == '"' || r == '`' || r > unicode.MaxLatin1 && !unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek) {
			return i
		}
	}
	return len(text)
}
