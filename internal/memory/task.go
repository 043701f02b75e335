package memory

import (
	"fmt"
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
	key    string
	values []string
}

var taskFields = map[string][]taskField{
	"todo":  {{"status", TaskStatuses}, {"priority", TodoPriorities}},
	"issue": {{"status", TaskStatuses}, {"severity", IssueSeverities}},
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
