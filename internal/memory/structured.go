package memory

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The types of structured memories. Without Memory.Structured they are plain metadata.
const (
	TypeSession     = "session"
	TypeObservation = "observation"
	TypeExperiment  = "experiment"
	TypeArtifact    = "artifact"
	TypeEvidence    = "evidence"
)

// The statuses of an experiment that have a meaning here.
const (
	ExperimentPlanned = "planned"
	ExperimentFailed  = "failed"
)

// A structuredType says what the metadata of one type holds.
type structuredType struct {
	// activity is the record of a coding session: it is kept apart from other memories, and removed when it expires.
	activity bool
	// required are the keys that must hold text, and choices the only values of some.
	required []string
	choices  map[string][]string
	// searched are the keys by which a keyword finds the memory, besides its content.
	searched []string
}

var structuredTypes = map[string]structuredType{
	TypeSession: {activity: true, required: []string{"session"}},
	TypeObservation: {
		activity: true, required: []string{"session", "key", "kind", "occurred_at"}, searched: []string{"kind", "error", "files"},
		choices: map[string][]string{"kind": {KindPrompt, KindEdit, KindRead, KindCommand, KindFailure, KindTodos, KindTool}},
	},
	TypeExperiment: {
		required: []string{"objective", "status"}, searched: []string{"result", "conclusion", "follow_up", "commands", "environment"},
		choices: map[string][]string{"status": {ExperimentPlanned, "running", "completed", ExperimentFailed, "cancelled"}},
	},
	TypeArtifact: {required: []string{"name"}, searched: []string{"kind", "digest"}},
	TypeEvidence: {required: []string{"kind"}, searched: []string{"kind", "locator"}},
}

// ProvenanceChannels are the values of metadata.provenance.channel.
var ProvenanceChannels = []string{"user", "agent", "tool", "import", "shared"}

// CheckStructured holds the metadata of a structured memory to its type.
func (m Metadata) CheckStructured() error {
	t, known := structuredTypes[m.Type()]
	if !known {
		return Invalid("type", "must be one of %s", strings.Join(slices.Sorted(maps.Keys(structuredTypes)), ", "))
	}
	fields := m.Fields()
	for _, key := range t.required {
		text, _ := fields[key].(string)
		if Blank(text) {
			return Invalid(key, "must not be blank")
		}
		if choices := t.choices[key]; choices != nil && !slices.Contains(choices, text) {
			return Invalid(key, "must be one of %s", strings.Join(choices, ", "))
		}
	}
	if provenance, _ := fields["provenance"].(map[string]any); len(provenance) > 0 && !slices.Contains(ProvenanceChannels, asText(provenance["channel"])) {
		return Invalid("provenance", "needs a channel, which is one of %s", strings.Join(ProvenanceChannels, ", "))
	}
	if digest := asText(fields["digest"]); digest != "" {
		_, err := ParseDigest(digest)
		return err
	}
	return nil
}

// StructuredWarnings tells a caller who gives a memory one of those types that this does not make it one.
func (m Metadata) StructuredWarnings() []string {
	if _, known := structuredTypes[m.Type()]; !known {
		return nil
	}
	return []string{"this metadata.type is kept as plain data; sessions, observations, experiments, artifacts and evidence have operations of their own"}
}

// Is reports whether the memory is a structured one of that type.
func (m *Memory) Is(typ string) bool { return m.Structured && m.Type() == typ }

// IsActivityType reports whether the type is that of sessions or of observations.
func IsActivityType(typ string) bool { return structuredTypes[typ].activity }

// IsActivity reports whether the memory is a session or an observation.
func (m *Memory) IsActivity() bool { return m.Structured && IsActivityType(m.Type()) }

// IsRecord reports whether the memory records what was said or done: a turn, or a structured memory.
// It is never judged, merged or enriched, and repeats no other.
func (m *Memory) IsRecord() bool { return m.Structured || m.IsTurn() }

// IsDeadEnd reports whether the memory is about an approach that failed: by its type, or as a failed experiment.
func (m *Memory) IsDeadEnd() bool {
	return m.Type() == TypeDeadEnd || m.Is(TypeExperiment) && m.Metadata.Text("status") == ExperimentFailed
}

// Finding returns an experiment's conclusion, or else its result, or "".
func (m Metadata) Finding() string { return cmp.Or(m.Text("conclusion"), m.Text("result")) }

// structuredText is what the keyword index holds of a structured memory, besides its passage.
func (m *Memory) structuredText() string {
	if !m.Structured {
		return ""
	}
	var text strings.Builder
	if m.IsActivity() {
		text.WriteString(m.Content)
	}
	for _, key := range structuredTypes[m.Type()].searched {
		for _, value := range m.Metadata.Texts(key) {
			text.WriteString("\n" + value)
		}
	}
	return text.String()
}

// Texts returns the field if it is a string, or else the strings that it lists.
func (m Metadata) Texts(key string) (texts []string) {
	if !m.mayHave(key) {
		return nil
	}
	value := m.Fields()[key]
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	for _, value := range values {
		if text, isText := value.(string); isText {
			texts = append(texts, text)
		}
	}
	return texts
}

// digestDigits is the length of each algorithm's digests in hexadecimal.
var digestDigits = map[string]int{"md5": 32, "sha1": 40, "sha256": 64, "sha384": 96, "sha512": 128, "blake3": 64}

// DigestPattern returns a regular expression, without anchors or flags, for the usual spellings that ParseDigest takes.
func DigestPattern() string {
	forms := []string{fmt.Sprintf("[0-9A-Fa-f]{%d}", digestDigits["sha256"])}
	for _, algorithm := range slices.Sorted(maps.Keys(digestDigits)) {
		name := strings.Replace(algorithm, "sha", "sha-?", 1)
		forms = append(forms, fmt.Sprintf("(%s|%s):[0-9A-Fa-f]{%d}", name, strings.ToUpper(name), digestDigits[algorithm]))
	}
	return strings.Join(forms, "|")
}

// ParseDigest returns a digest as "algorithm:hex" in lower case. One without an algorithm is a SHA-256.
func ParseDigest(text string) (string, error) {
	algorithm, digits, named := strings.Cut(strings.ToLower(strings.TrimSpace(text)), ":")
	if !named {
		algorithm, digits = "sha256", algorithm
	}
	algorithm = strings.ReplaceAll(algorithm, "-", "")
	length, known := digestDigits[algorithm]
	if !known {
		return "", Invalid("digest", "must start with one of %s, and a colon", strings.Join(slices.Sorted(maps.Keys(digestDigits)), ", "))
	}
	if _, err := hex.DecodeString(digits); err != nil || len(digits) != length {
		return "", Invalid("digest", "must be %s: and %d hexadecimal digits", algorithm, length)
	}
	return algorithm + ":" + digits, nil
}
