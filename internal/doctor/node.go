package doctor

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A node is a value in the config file, with the key that leads to it. One of the
// wrong type records a problem and reads as zero, so that all problems are told at once.
type node struct {
	key      string
	value    hujson.ValueTrimmed // nil if absent or null
	problems *[]error
}

func (n node) child(key string, value hujson.ValueTrimmed) node {
	if literal, ok := value.(hujson.Literal); ok && literal.Kind() == 'n' {
		value = nil
	}
	return node{strings.TrimPrefix(key, "."), value, n.problems}
}

func (n node) given() bool { return n.value != nil }

func (n node) reject(format string, args ...any) {
	*n.problems = append(*n.problems, errors.New(n.key+": "+fmt.Sprintf(format, args...)))
}

// is reports whether the node is of one of the kinds, and rejects any other that is given.
func (n node) is(kinds, want string) bool {
	if n.given() && !strings.ContainsRune(kinds, rune(n.value.Kind())) {
		n.reject("must be %s", want)
		return false
	}
	return n.given()
}

func (n node) required() node {
	if !n.given() {
		n.reject("is needed")
	}
	return n
}

// members leaves out the keys that are comments.
func (n node) members() iter.Seq2[string, node] {
	return func(yield func(string, node) bool) {
		if !n.is("{", "an object") {
			return
		}
		seen := map[string]bool{}
		for _, member := range n.value.(*hujson.Object).Members {
			name := member.Name.Value.(hujson.Literal).String()
			switch child := n.child(n.key+"."+name, member.Value.Value); {
			case strings.HasPrefix(name, "_"):
			case seen[name]:
				child.reject("is given twice")
			case !yield(name, child):
				return
			}
			seen[name] = true
		}
	}
}

// fields returns a node for each of the known keys, and rejects the others.
func (n node) fields(known ...string) map[string]node {
	fields := map[string]node{}
	for _, name := range known {
		fields[name] = n.child(n.key+"."+name, nil)
	}
	for name, child := range n.members() {
		if fields[name] = child; !slices.Contains(known, name) {
			child.reject("is not a known key (they are %s; one that starts with _ is a comment)", strings.Join(known, ", "))
		}
	}
	return fields
}

func (n node) items() (items []node) {
	if n.is("[", "a list") {
		for i, item := range n.value.(*hujson.Array).Elements {
			items = append(items, n.child(fmt.Sprintf("%s[%d]", n.key, i), item.Value).required())
		}
	}
	return items
}

func (n node) text() string {
	if !n.is(`"`, "a string") {
		return ""
	}
	return n.value.(hujson.Literal).String()
}

// name is a text that says something.
func (n node) name() string {
	text := n.text()
	if n.given() && n.value.Kind() == '"' && (strings.TrimSpace(text) == "" || strings.Contains(text, "\x00")) {
		n.reject("must not be blank, or hold a NUL")
	}
	return text
}

func (n node) flag(otherwise bool) bool {
	if !n.is("tf", "true or false") {
		return otherwise
	}
	return n.value.Kind() == 't'
}

func (n node) number() float64 {
	if !n.is("0", "a number, without quotes") {
		return 0
	}
	number := n.value.(hujson.Literal).Float()
	if number < 0 {
		n.reject("must not be negative")
	}
	return number
}

func (n node) wholeNumber() int {
	number := n.number()
	if number != math.Trunc(number) || number > math.MaxInt32 {
		n.reject("must be a whole number up to %d", math.MaxInt32)
	}
	return int(number)
}
