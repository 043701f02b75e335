package secrets

import (
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/lazy"
)

var (
	// standIn matches what people write where a secret would be: a placeholder, a reference, code, or a hash.
	standIn = lazy.Regexp(`^(?:` + strings.Join([]string{
		`\$[A-Za-z_][\w:]*$`, `\$[{(]`, `\$\w+\$`, `%[\w(]+[%)]`, `[<{\[(=]`, `[*•xX._#-]+$`, `.*(?:\*\*\*|\.\.\.|…)`,
		`(?i:your|example|placeholder|change[_-]?me|redacted|dummy)`, `.*(?i:[_-]here$|xxxx)`,
		`[A-Z]+(?:_[A-Z]+\d*)+$`, `[A-Za-z_][\w.]*[(\[]`, `[A-Za-z_]+(?:\.[A-Za-z_]+)+$`, `(?i:[a-z_]*(?:_password|_token|_key|_secret))$`,
		`[~.]{0,2}/[\w.-]+(?:/[\w.-]+)*$`, `[A-Z]:\\`, `[a-z][a-z0-9+]*://`, `arn:`, `\d{4}-\d\d-\d\dT`, `0x[0-9a-fA-F]{40}$`,
		`(?i:sha-?\d|md5|argon2|[bs]crypt|pbkdf2|aes-?\d|base64|utf-?8|oauth2|1password|ed25519|rsa-?\d)`, `\d+\+?-?(?:char|bit|byte|digit|day|month|year)[a-z-]*$`,
	}, "|") + `)`)
	// remark matches a value that speaks of the secret.
	remark = lazy.Regexp(`(?i)^(?:true|false|null|none|nil|undefined|required|optional|string|text|unset|unknown|empty|hidden|` +
		`missing|enabled|disabled|rotated|expired|hashed|encrypted|reset|todo|pass|passwd|password|secret|token|value)$|` +
		`(?:^| )(?:a|an|the|in|is|of|to|on|at|by|for|from|see|ask|not|must|same|with|every)(?: |$)`)
	// wordy matches a name such as prod-db-credentials-v2.
	wordy = lazy.Regexp(`^[a-z]+\d{0,4}(?:[-_./](?:[a-z]+\d{0,4}|\d{1,4}))*$`)
	// camelCase matches a short name such as Int64Value.
	camelCase = lazy.Regexp(`^(?:[A-Z]?[a-z]{2,}\d{0,3})+$`)
	// adjective matches a technical term that is joined to a word, such as RS256-signed.
	adjective = lazy.Regexp(`^(?:[A-Za-z]+\d*[-/.]|\d+[-.])+[a-z]{2,}(?:ed|ble|ant|ent|ic|ly|like|style|safe)$`)
)

// isSecret judges the value after a label of that kind. The less the label and the setting say, the more the value must.
func isSecret(kind, value string, how setting) bool {
	if kind == "" || len(value) < 4 || strings.Contains(value, markerStart) {
		return false
	}
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
	marked := strings.ContainsAny(value[1:len(value)-1], "!@#$%^&")
	var plausible bool
	switch {
	case how != assigned && adjective().MatchString(value):
		plausible = looksRandom(value)
	case kind == "token" || how == nearby || kind == "api_key" && how == inProse:
		isName := wordy().MatchString(value) || len(value) < 12 && camelCase().MatchString(value)
		isPattern := !mixed && strings.ContainsAny(value, "([%")
		plausible = len(value) >= 8 && (mixed || marked) && !strings.Contains(value, " ") && !isName && !isPattern || looksRandom(value)
	case kind == "api_key":
		plausible = len(value) >= 8
	case how == inProse:
		plausible = len(value) >= 6 && (mixed || marked || strings.Trim(value, "0123456789") == "")
	default:
		plausible = true
	}
	return plausible && !standIn().MatchString(value) && !remark().MatchString(value)
}

// looksRandom reports whether a text is long, and changes between digits, small letters and capitals far more often than words do.
func looksRandom(text string) bool {
	const leastLength, leastChanges = 20, 8
	changes, last := 0, noClass
	for _, r := range text {
		class := classOf(r)
		if class != noClass && last != noClass && class != last && (last != capital || class != small) {
			changes++
		}
		last = class
	}
	return len(text) >= leastLength && changes >= leastChanges
}

type runeClass int

const (
	noClass runeClass = iota
	digit
	small
	capital
)

func classOf(r rune) runeClass {
	switch {
	case '0' <= r && r <= '9':
		return digit
	case 'a' <= r && r <= 'z':
		return small
	case 'A' <= r && r <= 'Z':
		return capital
	}
	return noClass
}
