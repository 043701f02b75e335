package hook

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/lazy"
	"github.com/memweir/memweir/internal/secrets"
)

// windowBytes is how much of each end of a long text is redacted. It is far more than is then kept.
const windowBytes = 4 << 10

var (
	colours = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`)
	// openKey is a private key whose end has been cut off, and keyEnd one whose start has.
	openKey = lazy.Regexp(`(?s)-----BEGIN [A-Z0-9 ]*PRIVATE KEY.*`)
	keyEnd  = lazy.Regexp(`(?s).*-----END [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-*`)
)

// redact takes a text of about windowBytes.
func redact(text string) string {
	text, _ = secrets.Redact(colours().ReplaceAllString(text, ""))
	if strings.Contains(text, "PRIVATE KEY") {
		text = keyEnd().ReplaceAllString(openKey().ReplaceAllString(text, "[REDACTED:private_key]"), "[REDACTED:private_key]")
	}
	return strings.TrimSpace(text)
}

// endsToken reports whether no key or token goes on past the character.
func endsToken(r rune) bool { return unicode.IsSpace(r) || r >= utf8.RuneSelf && r != utf8.RuneError }

// head returns at most so many bytes, and no part of a token, which could not be told for a secret.
func head(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return text[:max(0, strings.LastIndexFunc(text[:bytes], endsToken))]
}

// tail is head for the end of a text.
func tail(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	text = text[len(text)-bytes:]
	if start := strings.IndexFunc(text, endsToken); start >= 0 {
		return text[start:]
	}
	return ""
}

func firstChars(text string, chars int) string {
	if runes := []rune(text); len(runes) > chars {
		return string(runes[:chars-1]) + "…"
	}
	return text
}

func lastChars(text string, chars int) string {
	if runes := []rune(text); len(runes) > chars {
		return "…" + string(runes[len(runes)-chars+1:])
	}
	return text
}

// words splits a command or a sentence into what may be paths.
func words(text string) []string {
	found := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`;|&<>()[]{}=,:@", r) })
	for i, word := range found {
		found[i] = strings.TrimRight(word, `.!?\`)
	}
	return found
}
