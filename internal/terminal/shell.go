package terminal

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w/.:-]+$`)

// ShellQuote makes one word for a POSIX shell, or on Windows for PowerShell.
func ShellQuote(goos, word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	quotedQuote := `'\''`
	if goos == "windows" {
		quotedQuote = "''"
	}
	return "'" + strings.ReplaceAll(word, "'", quotedQuote) + "'"
}
