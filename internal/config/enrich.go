package config

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
)

// Enrichment says what the LLM adds to memories.
type Enrichment struct {
	// Writes enriches each new memory.
	Writes bool
	// Tags are the only ones that the LLM may give.
	Tags []string
}

func readEnrichment(r *reader, judge Judge, policy memory.TagPolicy) Enrichment {
	named, _ := policy.EnrichmentTags(nil) // only wanted tags are refused
	e := Enrichment{Writes: parse(r, r.own("ENRICH"), false, onOrOff)}
	e.Tags = parse(r, r.own("ENRICH_TAGS"), named, func(list string) ([]string, error) {
		wanted := strings.Split(list, ",")
		for i := range wanted {
			wanted[i] = strings.TrimSpace(wanted[i])
		}
		return policy.EnrichmentTags(slices.DeleteFunc(wanted, memory.Blank))
	})
	if e.Writes && judge.Fast.Model == "" {
		r.fail("MEMWEIR_ENRICH", "needs an LLM; set MEMWEIR_LLM_MODEL, with MEMWEIR_LLM_API_KEY or MEMWEIR_LLM_BASE_URL")
	}
	return e
}
