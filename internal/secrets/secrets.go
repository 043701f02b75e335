// Package secrets finds keys and tokens by their well-known shapes, or by the label or command before them.
// Randomness alone is no evidence, so hashes, UUIDs and passwords without a label are left alone.
package secrets

import (
	"regexp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
)

// A shape is one kind of secret. If its pattern has a group, only that is the secret.
type shape struct {
	kind    string
	clues   []string // one of them is in every match; a text without any skips the pattern
	pattern func() *regexp.Regexp
	// confirm, if set, must accept the secret. It is for a pattern that words could match.
	confirm func(secret string) bool
}

func newShape(kind, clues, pattern string) shape {
	return shape{kind: kind, clues: strings.Fields(clues), pattern: lazy.Regexp(pattern)}
}

func (s shape) ifRandom() shape {
	s.confirm = looksRandom
	return s
}

// keyPrefixes start the keys of services that give them no fixed length or alphabet.
const keyPrefixes = "sk- sk_ csk- gsk_ pcsk_ xai- pplx- tvly- nvapi- r8_ m0- lsv2_ lin_api_ ntn_ sbp_ sb_secret_ shpat_ dckr_pat_ tskey- glsa_ hvs."

var shapes = []shape{
	newShape("private_key", "PRIVATE", `(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:.*?-----END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----|(?:(?:\s|\\n)*[A-Za-z0-9+/=]{16,})+)`),
	newShape("aws_access_key", "AKIA ASIA", `(?:AKIA|ASIA)[A-Z0-9]{16}\b`),
	newShape("aws_secret_key", "ecret ECRET", `(?i)(?:aws[_ -]?secret(?:[_ -]?access)?(?:[_ -]?key)?|secret[_ -]?access[_ -]?key)(?:\s+is)?["'\s:=]+([A-Za-z0-9/+]{40})`),
	newShape("azure_key", "Key=", `(?:AccountKey|SharedAccessKey)=([A-Za-z0-9/+]{40,}=*)`),
	newShape("google_key", "AIza ya29. GOCSPX-", `(?:AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{24,})`),
	newShape("github_token", "gh github_pat_", `(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})`),
	newShape("gitlab_token", "glpat-", `glpat-[\w-]{20,}`),
	newShape("slack_token", "xox xapp-", `(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{10,}`),
	newShape("slack_webhook", "hooks.slack.com", `hooks\.slack\.com/services/([A-Za-z0-9/]{20,})`),
	newShape("stripe_key", "_live_ _test_ whsec_", `(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{16,}`),
	newShape("api_key", keyPrefixes, `(?:\b|_|\\n)((?:`+strings.ReplaceAll(regexp.QuoteMeta(keyPrefixes), " ", "|")+`)[\w-]+(?:\.[\w-]+)*)`).ifRandom(),
	newShape("api_key", "sk-", `(?:\b|_|\\n)(sk-(?:(?:ant|proj|svcacct|admin|or)-[\w-]{24,}|[A-Za-z0-9]{32,})(?:\.?[\w-]+)*)`),
	newShape("memweir_token", "mw_", `(?:\b|_|\\n)(mw_[a-z2-7]{26,})`),
	newShape("package_token", "npm_ pypi- hf_", `(?:npm_[A-Za-z0-9]{36}|pypi-AgE[\w-]{40,}|hf_[A-Za-z0-9]{34,})`),
	newShape("sendgrid_key", "SG.", `\bSG\.[\w-]{20,}\.[\w-]{40,}`),
	newShape("digitalocean_token", "_v1_", `do[opr]_v1_[a-f0-9]{64}`),
	newShape("jwt", "eyJ", `\beyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}`),
	newShape("bearer_token", "earer EARER", `(?i)authorization["']?\s*[:=]\s*["']?bearer\s+([\w.~+/-]{20,}=*)`),
	newShape("bearer_token", "earer EARER", `(?i)\bbearer\s+([\w~+/-]+(?:\.[\w~+/-]+)*=*)`).ifRandom(),
	newShape("basic_auth", "asic ASIC", `(?i)authorization["']?\s*[:=]\s*["']?basic\s+([A-Za-z0-9+/]{16,}=*)`),
	newShape("url_password", "://", `\b[a-z][a-z0-9+.-]*://[^\s:/@]*:([^\s/@$<{\[*][^\s/]*)@`),
}

// Redact returns the text with each secret replaced by [REDACTED:kind], and the kinds that it found, sorted.
func Redact(text string) (clean string, kinds []string) {
	for _, s := range shapes {
		if !slices.ContainsFunc(s.clues, func(clue string) bool { return strings.Contains(text, clue) }) {
			continue
		}
		if matches := s.find(text); len(matches) > 0 {
			text, kinds = replace(text, matches, marker(s.kind)), append(kinds, s.kind)
		}
	}
	text, inCommands := redactCommands(text)
	text, labelled := redactLabelled(text)
	kinds = slices.Concat(kinds, inCommands, labelled)
	slices.Sort(kinds)
	return text, slices.Compact(kinds)
}

func (s shape) find(text string) [][]int {
	return slices.DeleteFunc(s.pattern().FindAllStringSubmatchIndex(text, -1), func(match []int) bool {
		return s.confirm != nil && !s.confirm(text[match[len(match)-2]:match[len(match)-1]])
	})
}

const markerStart = "[REDACTED:"

func marker(kind string) string { return markerStart + kind + "]" }

func replace(text string, matches [][]int, marker string) string {
	var out strings.Builder
	copied := 0
	for _, match := range matches {
		start, end := match[len(match)-2], match[len(match)-1]
		out.WriteString(text[copied:start])
		out.WriteString(marker)
		copied = end
	}
	out.WriteString(text[copied:])
	return out.String()
}
