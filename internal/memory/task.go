package memory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// TypeDeadEnd is the type of a memory about an approach that was tried and failed.
const TypeDeadEnd = "dead_end"

// The types of work to be done, and their statuses.
const (
	TypeTodo  = "todo"
	TypeIssue = "issue"

	StatusOpen   = "open"
	StatusClosed = "closed"
)

// The values that the fields of todos and issues are meant to have.
var (
	TaskStatuses    = []string{StatusOpen, StatusClosed}
	TodoPriorities  = []string{"low", "medium", "high"}
	IssueSeverities = []string{"minor", "major", "critical"}
)

type taskField struct {
	key, usual string
	values     []string
}

var taskFields = map[string][]taskField{
	TypeTodo:  {{"status", StatusOpen, TaskStatuses}, {"priority", "medium", TodoPriorities}},
	TypeIssue: {{"status", StatusOpen, TaskStatuses}, {"severity", "minor", IssueSeverities}},
}

// IsTaskType reports whether the type is that of todos or of issues.
func IsTaskType(typ string) bool { return typ == TypeTodo || typ == TypeIssue }

// TaskType returns TypeTodo or TypeIssue, by the type or, without one, by a typed tag. It is "" for any other memory.
func (l Labels) TaskType() string {
	if typ := l.Metadata.Type(); IsTaskType(typ) {
		return typ
	} else if typ != "" {
		return ""
	}
	for _, tag := range l.Tags {
		switch kindOf(tag) {
		case kindTodos:
			return TypeTodo
		case kindIssues:
			return TypeIssue
		}
	}
	return ""
}

// Status returns that of a todo or an issue, which is open if it has none. It is "" for any other memory.
func (l Labels) Status() string {
	if l.TaskType() == "" {
		return ""
	}
	return cmp.Or(asText(l.Metadata.Fields()["status"]), StatusOpen)
}

// Closed returns the labels of a todo or an issue once it is closed. Without a reason, any that it has stays.
func (l Labels) Closed(reason string) (_ Labels, err error) {
	fields := map[string]any{"status": StatusClosed}
	if reason != "" {
		fields["closed_reason"] = reason
	}
	l.Metadata, err = l.Metadata.With(fields)
	return l, err
}

// Reopened undoes Closed.
func (l Labels) Reopened() (_ Labels, err error) {
	if l.Status() != StatusOpen {
		l.Metadata, err = l.Metadata.Patched(StoredMetadata(`{"closed_reason":null,"status":"open"}`))
	}
	return l, err
}

// AsTask returns the fields of a new todo or issue: the named ones, over the metadata's, over the usual values.
func (m Metadata) AsTask(typ string, named map[string]any) map[string]any {
	fields := map[string]any{}
	for _, field := range taskFields[typ] {
		fields[field.key] = field.usual
	}
	maps.Copy(fields, m.Fields())
	maps.Copy(fields, named)
	fields["type"] = typ
	return fields
}

// TaskWarnings names the fields of a todo or an issue that have an unknown value. Programs
// rely on storing any, so it is no refusal. A warning does not quote the value.
func (m Metadata) TaskWarnings() (warnings []string) {
	for _, field := range taskFields[m.Type()] {
		if value := m.Fields()[field.key]; value != nil && !slices.Contains(field.values, asText(value)) {
			warnings = append(warnings, fmt.Sprintf("metadata.%s of this %s is none of %s; it is kept as plain metadata, and a filter on those values misses it",
				field.key, m.Type(), strings.Join(field.values, ", ")))
		}
	}
	return warnings
}
