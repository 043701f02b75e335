package entity

import (
	"slices"
	"strings"
	"unicode"

	"github.com/memweir/memweir/internal/lazy"
)

var (
	ticketForm   = lazy.Regexp(`^([A-Z][A-Z0-9]{1,9}-\d+(-\d+)?|([\w.-]+(/[\w.-]+)?)?#\d+)$`)
	positionForm = lazy.Regexp(`(:\d+([:-]\d+)?|#[\w-]+|::\w+)$`)
	rootedForm   = lazy.Regexp(`^(\.{0,2}/|\.{1,2}\\|~\w*/|\$\w+/|[A-Za-z]:[\\/]|\\\\)`)
	versionForm  = lazy.Regexp(`^([vV]\d+(\.\w+)*|[QH][1-4]|FY\d+|x\d)$`)
)

// literal returns the mention that a word is by its form, or zero. code says that the text marks it as code.
func literal(text string, code bool) Mention {
	if !code && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLower(r) }) {
		return Mention{}
	}
	file := text
	if strings.ContainsAny(text, ":#") {
		file = positionForm().ReplaceAllString(text, "")
	}
	switch {
	case isAddress(text):
		return Mention{Text: text, Kind: URL}
	case isTicket(text):
		return Mention{Text: text, Kind: Ticket}
	case !strings.ContainsFunc(text, unicode.IsLetter) && !isNumericAddress(text), libraries[text]:
	case isPath(file, code):
		return Mention{Text: file, Kind: Path}
	case code && len(text) > 1 && !keywords[text], isIdentifier(text):
		return Mention{Text: text, Kind: Identifier}
	}
	return Mention{}
}

// isAddress reports whether a word is a URL without its scheme.
func isAddress(text string) bool {
	host, _, _ := strings.Cut(text, "/")
	host, _, _ = strings.Cut(host, ":")
	dot := strings.LastIndexByte(host, '.')
	return dot > 0 && !strings.ContainsAny(host, `@_\`) && (domains[host[dot+1:]] || strings.HasPrefix(host, "www."))
}

// isNumericAddress reports whether a word has the form of an IPv4 address.
func isNumericAddress(text string) bool {
	return strings.Count(text, ".") == 3 && slices.ContainsFunc(strings.Split(text, "."), func(part string) bool { return len(part) < 3 })
}

func isTicket(text string) bool {
	prefix, _, _ := strings.Cut(text, "-")
	return strings.ContainsAny(text, "-#") && isDigit(text[len(text)-1]) && !standards[prefix] && ticketForm().MatchString(text)
}

func isPath(text string, code bool) bool {
	slash := strings.LastIndexAny(text, `/\`)
	if slash < 0 {
		return isFileName(text)
	}
	folder, _, _ := strings.Cut(text, "/")
	switch {
	case rootedForm().MatchString(text):
		return code || slash > 0 || len(text) > len("/mo") // not the unit of a rate
	case strings.Contains(folder, "@"):
		return false
	}
	last := text[slash+1:]
	nested := strings.Count(text, "/") > 1 && !isDigit(text[0]) && strings.ContainsAny(text, "_.[{")
	return code || nested || folders[folder] || strings.HasPrefix(folder, ".") || last == "" && !startsUpper(text) ||
		isFileName(last) && (!isFileName(folder) || folder == text)
}

func isFileName(text string) bool {
	dot := strings.LastIndexByte(text, '.')
	switch {
	case dot < 0:
		return files[text]
	case text[0] == '.':
		return len(text) > 2 && unicode.IsLower(rune(text[1]))
	}
	extension := text[dot+1:]
	return !strings.Contains(text, "@") && extensions[strings.ToLower(extension)] && (dot > 1 || len(extension) > 1) && !isCapitalised(extension) || files[text[:dot]]
}

func isIdentifier(text string) bool {
	first, digits := rune(text[0]), strings.ContainsAny(text, "0123456789")
	switch {
	case strings.Contains(text, "/"):
		return first == '@' // a scoped package
	case strings.Contains(strings.Trim(text, "_"), "_"), strings.Contains(text, "::"), isHash(text), isNumericAddress(text) && isDigit(text[0]):
		return true
	case strings.HasPrefix(text, "--"), first == '$', first == '@', first == '#':
		name := strings.TrimLeft(text, "-$@#")
		return len(name) > 1 && unicode.IsLetter(rune(name[0]))
	case strings.Contains(text, "@"):
		return strings.Contains(text, ".")
	case isDigit(text[0]), first == '-', first == '~', digits && versionForm().MatchString(text):
		return false
	case strings.Contains(text, "."):
		return digits || isDotted(text)
	case strings.Contains(text, "-"):
		return isHyphenated(text)
	case startsUpper(text): // the rest are names, such as GitHub and S3
		return isTypeName(text)
	}
	return digits || strings.ContainsFunc(text, unicode.IsUpper) && !isBrand(text) && !units[text]
}

// isHash reports whether a word is a hash, the start of one, or a UUID.
func isHash(text string) bool {
	const shortest, uuid = 7, 36
	if len(text) == uuid {
		text = strings.ReplaceAll(text, "-", "")
	}
	text = strings.TrimPrefix(text, "0x")
	return len(text) >= shortest && strings.Trim(text, "0123456789abcdefABCDEF") == "" && strings.ContainsFunc(text, unicode.IsLetter) && strings.ContainsAny(text, "0123456789")
}

// isDotted tells "http.Client" from "e.g" and from two sentences with no space between.
func isDotted(text string) bool {
	parts := strings.Split(text, ".")
	last := parts[len(parts)-1]
	return slices.ContainsFunc(parts, func(part string) bool { return len(part) > 2 }) && (!isCapitalised(last) || !functionWords[strings.ToLower(last)])
}

// isHyphenated tells "us-east-1" and "billing-api" from "dairy-free" and "mid-2024".
func isHyphenated(text string) bool {
	parts := strings.Split(text, "-")
	if startsUpper(text) || prefixes[parts[0]] {
		return false
	}
	return slices.ContainsFunc(parts, func(part string) bool { return components[part] || strings.ContainsAny(part, "0123456789") })
}

// isTypeName tells "PaymentService" and "HTTPClient" from "GitHub" and "McDonald".
func isTypeName(text string) bool {
	last := strings.LastIndexFunc(text, unicode.IsUpper)
	return last > 0 && (components[strings.ToLower(text[last:])] || typeWords[text[last:]]) && last < len(text)-1
}

// isBrand reports whether a word that starts in lower case is a name, as iPhone and macOS are.
func isBrand(text string) bool {
	upper := strings.IndexFunc(text, unicode.IsUpper)
	return upper == 1 && strings.Contains("ieg", text[:1]) || upper > 0 && text[upper:] == "OS"
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
