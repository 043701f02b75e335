package memory

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The values that the fields of todos and issues are meant to have.
var (
	TaskStatuses    = []string{"open", "closed"}
	TodoPriorities  = []string{"low", "medium", "high"}
	IssueSeverities = []string{"minor", "major", "critical"}
)

type taskField struct {
	key, usual string
	values     []string
}

var taskFields = map[string][]taskField{
	"todo":  {{"status", "open", TaskStatuses}, {"priority", "medium", TodoPriorities}},
	"issue": {{"status", "open", TaskStatuses}, {"severity", "minor", IssueSeverities}},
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
