package connect

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonc is JSON that may hold comments and trailing commas.
type jsonc struct{}

var (
	firstIndent = regexp.MustCompile(`(?m)^([ \t]+)"`)
	// badLiteral is the part of an error that quotes the file, where a secret may stand.
	badLiteral = regexp.MustCompile(`(?s)invalid literal: .*`)
)

// parseJSONC takes a text of only comments and space for an empty object.
func parseJSONC(text string) (hujson.Value, error) {
	if root, err := hujson.Parse([]byte(text + "{}\n")); err == nil && root.StartOffset == len(text) {
		return root, nil
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "hujson: ")
		return root, errors.New(badLiteral.ReplaceAllString(cause, "invalid value; check its quotes and backslashes"))
	}
	if root.Value.Kind() != '{' {
		return root, errors.New("line 1: the file must hold one JSON object")
	}
	return root, nil
}

func (jsonc) decode(text string) (values map[string]any, err error) {
	root, err := parseJSONC(text)
	if err != nil {
		return nil, err
	}
	root.Standardize()
	err = decodeJSON(root.String(), &values)
	return values, err
}

// An item is a member of an object, or an element of a list, whose name is then its value.
type item struct{ name, value *hujson.Value }

// items also returns what stands before the closing bracket.
func items(v *hujson.Value) (all []item, tail *hujson.Extra) {
	switch container := v.Value.(type) {
	case *hujson.Object:
		for i := range container.Members {
			all = append(all, item{&container.Members[i].Name, &container.Members[i].Value})
		}
		tail = &container.AfterExtra
	case *hujson.Array:
		for i := range container.Elements {
			all = append(all, item{&container.Elements[i], &container.Elements[i]})
		}
		tail = &container.AfterExtra
	}
	return all, tail
}

// position finds a key, or returns -1. Of two with one name, the last counts.
func position(all []item, key string) int {
	for i, it := range slices.Backward(all) {
		if it.name == it.value && strconv.Itoa(i) == key || it.name != it.value && it.name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

// descend follows a path as far as it exists.
func descend(v *hujson.Value, path []string) (last *hujson.Value, rest []string) {
	for ; len(path) > 0; path = path[1:] {
		all, _ := items(v)
		i := position(all, path[0])
		if i < 0 {
			break
		}
		v = all[i].value
	}
	return v, path
}

func (jsonc) set(text string, path []string, value any) (string, error) {
	root, err := parseJSONC(text)
	if err != nil {
		return "", err
	}
	step := "  "
	if found := firstIndent.FindStringSubmatch(text); found != nil {
		step = found[1]
	}
	v, rest := descend(&root, path)
	margin := marginAt(root.String(), v.StartOffset)
	if _, tail := items(v); len(rest) == 0 || tail == nil {
		v.Value = hujson.Literal(indentedJSON(nested(rest, value), margin, step))
	} else {
		appendItem(v, rest[0], nested(rest[1:], value), margin, step)
	}
	return root.String(), nil
}

// marginAt returns the indentation of the line that holds an offset.
func marginAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// splitSpace cuts the space from the end of comments. A line comment's own line feed goes with the space.
func splitSpace(extra hujson.Extra) (comments, space string) {
	comments = strings.TrimRight(string(extra), " \t\r\n")
	return comments, string(extra[len(comments):])
}

// appendItem puts the item on a line of its own, after any closing comments.
func appendItem(v *hujson.Value, key string, value any, margin, step string) {
	all, tail := items(v)
	comments, space := splitSpace(*tail)
	if len(all) == 0 && !strings.Contains(space, "\n") {
		space = "\n" + margin
	}
	*tail = hujson.Extra(space)
	lead := hujson.Extra(comments + "\n" + margin + step)
	added := hujson.Value{Value: hujson.Literal(indentedJSON(value, margin+step, step))}
	if len(all) > 0 && all[len(all)-1].value.AfterExtra != nil {
		added.AfterExtra = hujson.Extra{} // a trailing comma
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		added.BeforeExtra = hujson.Extra(" ")
		name := hujson.Value{BeforeExtra: lead, Value: hujson.String(key)}
		container.Members = append(container.Members, hujson.ObjectMember{Name: name, Value: added})
	case *hujson.Array:
		added.BeforeExtra = lead
		container.Elements = append(container.Elements, added)
	}
}

func (jsonc) remove(text string, path []string) (string, error) {
	root, err := parseJSONC(text)
	if err != nil {
		return "", err
	}
	parent, _ := descend(&root, path[:len(path)-1])
	all, tail := items(parent)
	i := position(all, path[len(path)-1])
	next := tail
	if i+1 < len(all) {
		next = &all[i+1].name.BeforeExtra
	} else if i > 0 && all[i].value.AfterExtra == nil { // There was no trailing comma, so none may be left.
		all[i].name.BeforeExtra = slices.Concat(all[i-1].value.AfterExtra, all[i].name.BeforeExtra)
		all[i-1].value.AfterExtra = nil
	} else if i > 0 {
		all[i-1].value.AfterExtra = append(hujson.Extra{}, all[i-1].value.AfterExtra...)
	}
	*next = keepComments(all[i].name.BeforeExtra, *next)
	if len(all) == 1 && strings.TrimSpace(string(*tail)) == "" {
		*tail = nil
	}
	switch container := parent.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
	return root.String(), nil
}

// keepComments hands the comments before a removed item, which may be about its neighbour, to what follows.
func keepComments(before, after hujson.Extra) hujson.Extra {
	comments, space := splitSpace(before)
	if comments != "" && !strings.HasPrefix(string(after), "\n") {
		comments += space
	}
	return append(hujson.Extra(comments), after...)
}
