package memory

import (
	"fmt"
	"unicode/utf8"
)

// An InvalidError is input that its sender can correct. Its text is safe to return to them.
type InvalidError struct {
	Field   string
	Message string // names the field
}

// Error returns the message.
func (e *InvalidError) Error() string { return e.Message }

// Invalid returns an InvalidError that reads "field: problem".
func Invalid(field, problem string, args ...any) error {
	return &InvalidError{Field: field, Message: field + ": " + fmt.Sprintf(problem, args...)}
}

// CheckText refuses text that is not UTF-8, or whose length in code points is outside the bounds.
func CheckText(field, text string, least, most int) error {
	if !utf8.ValidString(text) {
		return Invalid(field, "is not valid UTF-8")
	}
	if n := utf8.RuneCountInString(text); n < least || n > most {
		return Invalid(field, "must have %d to %d characters, not %d", least, most, n)
	}
	return nil
}

// CheckContent refuses text that cannot be a memory's.
func CheckContent(field, text string) error {
	err := CheckText(field, text, 1, MaxContentChars)
	if err == nil && Blank(text) {
		return Invalid(field, "must not be blank")
	}
	return err
}

// Limits that hold on every route. The v1 API has tighter ones of its own.
const (
	MaxContentChars  = 50_000
	MaxSourceChars   = 64
	MaxContextChars  = 2_000
	MaxTags          = 100
	MaxTagChars      = 100
	MaxMetadataBytes = 256 << 10 // what any v1 body can become once U+FFFD stands for each stray byte
	MaxMetadataDepth = 64
	MaxNamedTargets  = 100
)
