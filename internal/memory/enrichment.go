package memory

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

const enrichmentKey = "enrichment"

// An Enrichment is what a model added to a memory, as metadata.enrichment holds it.
type Enrichment struct {
	Keywords []string `json:"keywords"`
	Context  string   `json:"context,omitempty"`
	// Tags are those of the memory's tags that the model gave.
	Tags []string `json:"tags,omitempty"`
	// TextDigest ties it to one text, and tells it from a caller's own value under the same key.
	TextDigest string `json:"text_digest"`
}

func textDigest(content string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(content))) }

// enrichment returns the zero value if there is none. taken says that the key holds anything at all.
func (m Metadata) enrichment() (e Enrichment, taken bool) {
	var fields map[string]json.RawMessage
	if !m.mayHave(enrichmentKey) || json.Unmarshal([]byte(m.text), &fields) != nil {
		return Enrichment{}, false
	}
	value, taken := fields[enrichmentKey]
	if json.Unmarshal(value, &e) != nil || e.TextDigest == "" {
		return Enrichment{}, taken
	}
	return e, true
}

// AwaitsEnrichment reports whether the memory is live, is of a kind that is enriched, and has neither
// an enrichment of its text nor a caller's value in that place.
func (m *Memory) AwaitsEnrichment() bool {
	if m.State() != Active || m.Document != "" || m.IsSection() || m.IsRecord() {
		return false
	}
	e, taken := m.Metadata.enrichment()
	return !taken || e.TextDigest != "" && e.TextDigest != textDigest(m.Content)
}

// Enriched returns m's labels with the enrichment, and with those of its tags that are new and fit.
func (m *Memory) Enriched(e Enrichment) (_ Labels, err error) {
	labels := Labels{Tags: slices.Clone(m.Tags)}
	for _, tag := range e.Tags {
		if !labels.HasTag(tag) && len(labels.Tags) < MaxTags-1 { // a typed tag may need the last place
			labels.Tags = append(labels.Tags, tag)
		}
	}
	e.Tags, e.TextDigest = labels.Tags[len(m.Tags):], textDigest(m.Content)
	labels.Metadata, err = m.Metadata.withEnrichment(e)
	return labels, err
}

func (m Metadata) withEnrichment(e Enrichment) (Metadata, error) {
	text, _ := EncodeJSON(e) // strings always encode
	return m.With(map[string]any{enrichmentKey: decodeExact(text)})
}

// Unenriched returns the labels without all that a model added, for another text to take.
func (l Labels) Unenriched() Labels {
	e, _ := l.Metadata.enrichment()
	if e.TextDigest == "" {
		return l
	}
	l.Tags = DistinctTags(slices.DeleteFunc(slices.Clone(l.Tags), func(tag string) bool { return slices.Contains(e.Tags, tag) }))
	l.Metadata, _ = l.Metadata.Patched(StoredMetadata(`{"` + enrichmentKey + `":null}`)) // it only shrinks
	return l
}

// OwningTags returns the labels with no tag counted as a model's, for a caller that has set them all.
func (l Labels) OwningTags() Labels {
	if e, _ := l.Metadata.enrichment(); len(e.Tags) > 0 {
		e.Tags = nil
		l.Metadata, _ = l.Metadata.withEnrichment(e) // it only shrinks
	}
	return l
}

// enrichmentText is what the keyword index holds of the enrichment, if that is of this text.
func (m *Memory) enrichmentText() string {
	e, _ := m.Metadata.enrichment()
	if e.TextDigest == "" || e.TextDigest != textDigest(m.Content) {
		return ""
	}
	return "\n" + strings.Join(e.Keywords, ", ") + "\n" + e.Context
}

// EnrichmentTags returns the tags that a model may give: the wanted ones, or without any those that the allowlist names.
// It refuses a wanted tag that is typed, or that no caller could give.
func (p TagPolicy) EnrichmentTags(wanted []string) ([]string, error) {
	typed := func(tag string) bool { return typedTag(strings.ToLower(tag)) }
	if len(wanted) == 0 {
		for _, entry := range p.allowed {
			if tag := strings.TrimSuffix(entry, "/*"); tag != "*" && !typed(tag) && p.Check([]string{tag}) == nil {
				wanted = append(wanted, tag)
			}
		}
		return DistinctTags(wanted), nil
	}
	for _, tag := range wanted {
		if typed(tag) {
			return nil, fmt.Errorf("%q is a typed tag, which only the server gives", tag)
		} else if strings.Contains(tag, "*") {
			return nil, fmt.Errorf("%q: name each tag, without a wildcard", tag)
		}
	}
	return DistinctTags(wanted), p.Check(wanted)
}
