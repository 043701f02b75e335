package secrets

import (
	"regexp"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/lazy"
)

// labelReach is how many bytes on each side of a label can bear on its meaning.
const labelReach = 160

// A form is one way to tie a value to what announces it.
type form struct {
	// lead matches up to the value. If it has a group, the value starts there.
	lead func() *regexp.Regexp
	// before, if set, must match the text that ends with the label, and unless must not match the lead.
	before, unless func() *regexp.Regexp
	bare, quoted   setting
}

const (
	closingMarks = `\\?["'*` + "`" + `]{0,2}`
	assignment   = closingMarks + `[ \t]*(?:=>|:=|=|:(?:\*\*)?)[ \t]*`
	copula       = `[ \t]+is:?[ \t]+`
	qualifier    = `(?i)^ (?:for|of|to|on)(?: [\pL\d"'’@/_` + "`" + `-]+(?:\.[\pL\d-]+)*){1,6}?`
)

// labelForms are tried in order on what follows a label.
var labelForms = []form{
	// password=x
	{lead: lazy.Regexp(`^=([^>=\s])`), bare: assigned, quoted: assigned},
	// password: x, password = x, password is x
	{lead: lazy.Regexp(`(?i)^(?:` + assignment + `|` + copula + `)`), bare: inProse, quoted: assigned},
	// --password x, ENV PASSWORD x, WITH PASSWORD 'x'
	{lead: lazy.Regexp(`^[ \t]+`), before: lazy.Regexp(`(?:--[\pL-]+|\b(?:ENV|setenv|setx) +\w+|(?i:\b(?:with|encrypted|login) password))$`),
		bare: inProse, quoted: assigned},
	// the password "x"
	{lead: lazy.Regexp(`^ (["'])`), bare: nearby, quoted: inProse},
	// <password>x</password>
	{lead: lazy.Regexp(`^(?: [^<>]*)?>\s*([^<\s]+)\s*</`), before: lazy.Regexp(`<[\w:.-]+$`), bare: assigned, quoted: assigned},
	// {"name": "password", "value": "x"}
	{lead: lazy.Regexp(`(?i)^` + closingMarks + `[,\s]+\\?["']?\w*value` + assignment), bare: inProse, quoted: assigned},
	// the password for staging is x
	{lead: lazy.Regexp(qualifier + `(?:` + copula + `|\*{0,2}:\*{0,2}[ \t]+| = )`), bare: inProse, quoted: inProse},
	// PASSWORD_PROD=x
	{lead: lazy.Regexp(`(?i)^(?:_[a-z\d]+){1,3}` + assignment), bare: nearby, quoted: nearby,
		unless: lazy.Regexp(`(?i)_(?:hash|digest|sha\d*|fingerprint|ids?|name|type|prefix|file|path|address|version|algorithm)(?:\b|_)`)},
}

// secretAfter finds the secret that this form ties to the label that ends there.
func (f form) secretAfter(kind, text string, labelEnd int) (start, end int, found bool) {
	after := text[labelEnd:min(len(text), labelEnd+labelReach)]
	lead := f.lead().FindStringSubmatchIndex(after)
	if lead == nil || f.before != nil && !f.before().MatchString(text[max(0, labelEnd-labelReach):labelEnd]) ||
		f.unless != nil && f.unless().MatchString(after[:lead[1]]) {
		return 0, 0, false
	}
	return f.secretAt(kind, text, labelEnd+valueStart(lead))
}

func valueStart(lead []int) int {
	if len(lead) > 2 {
		return lead[2]
	}
	return lead[1]
}

func (f form) secretAt(kind, text string, at int) (start, end int, found bool) {
	start, end, quoted := valueAt(text, at)
	how := f.bare
	if quoted {
		how = f.quoted
	}
	return start, end, isSecret(kind, text[start:end], how)
}

// A command takes a password with no label. Its clues are as a shape's.
type command struct {
	clues []string
	form
}

func newCommand(clues, lead string, bare setting) command {
	return command{strings.Fields(clues), form{lead: lazy.Regexp(lead), bare: bare, quoted: assigned}}
}

// arguments runs on through one command line, which a backslash continues, to the start of an argument.
const arguments = `(?:\\\r?\n|[^\n|])*?\s`

var commands = []command{
	newCommand("curl", `\bcurl\b`+arguments+`(?:-[a-zA-Z]*u ?|--(?:proxy-)?user[ =])["']?[^\s:"']*:`, assigned),
	newCommand("mysql mariadb", `\b(?:mysql|mariadb)\w*`+arguments+`-p`, inProse),
	newCommand("sshpass", `\bsshpass +-p *`, inProse),
	newCommand("redis-cli", `\bredis-cli`+arguments+`-a +`, inProse),
	newCommand("IDENTIFIED identified", `(?:\bIDENTIFIED|(?i:\b(?:create|alter) (?:user|role) \S+ identified))(?i:(?: with \w+)? by) +`, inProse),
}

func redactCommands(text string) (clean string, kinds []string) {
	const kind = "password"
	for _, c := range commands {
		if !slices.ContainsFunc(c.clues, func(clue string) bool { return strings.Contains(text, clue) }) {
			continue
		}
		var values [][]int
		copied := 0
		for _, lead := range c.lead().FindAllStringIndex(text, -1) {
			if start, end, found := c.secretAt(kind, text, lead[1]); found && start >= copied {
				values, copied = append(values, []int{start, end}), end
			}
		}
		if len(values) > 0 {
			text, kinds = replace(text, values, marker(kind)), []string{kind}
		}
	}
	return text, kinds
}
