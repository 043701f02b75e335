package memory

import "strings"

// UserID returns metadata.user_id as text, so that 7 and "7" are one user. It is "" if there is none.
// Absorb asks this of every candidate, so the usual forms are read without decoding the object.
func (m Metadata) UserID() string {
	before, rest, found := strings.Cut(m.text, `"user_id":`)
	if !found {
		return ""
	}
	if topLevel := strings.LastIndexByte(before, '{') == 0 && (before == "{" || strings.HasSuffix(before, ",")); topLevel {
		if id, plain := plainScalar(rest); plain {
			return id
		}
	}
	return asText(m.Fields()["user_id"])
}

// plainScalar returns the value that the JSON starts with, if that is a number or a string without escapes.
func plainScalar(json string) (text string, plain bool) {
	if quoted, isString := strings.CutPrefix(json, `"`); isString {
		text, _, _ = strings.Cut(quoted, `"`)
		return text, !strings.Contains(text, `\`)
	}
	text = strings.TrimSuffix(json, strings.TrimLeft(json, "0123456789+-.eE"))
	return text, text != ""
}

// SameUser reports whether both have the same metadata.user_id, or neither has one.
func SameUser(a, b *Memory) bool { return a.Metadata.UserID() == b.Metadata.UserID() }
