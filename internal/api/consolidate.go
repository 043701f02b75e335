package api

// An EnrichRequest has the LLM describe the next memories that lack an enrichment, by id.
type EnrichRequest struct {
	Key     string `json:"-" in:"header"`
	Limit   int    `json:"limit,omitempty" range:"1..100" default:"20" doc:"The most memories, each of which is one call to the LLM."`
	After   int    `json:"after,omitempty" range:"0..9007199254740991" doc:"Only memories with a higher id: the last_id of the request before."`
	Project string `json:"project,omitempty" form:"name"`
}

// Enriched says what one request did. It quotes nothing.
type Enriched struct {
	Enriched  []int64       `json:"enriched"`
	Failed    []NotEnriched `json:"failed"`
	Remaining int           `json:"remaining" doc:"The memories after last_id that lack an enrichment."`
	LastID    int           `json:"last_id" doc:"The last memory that was tried, or else after."`
}

// NotEnriched is a memory that stays as it was.
type NotEnriched struct {
	ID     int64  `json:"id"`
	Reason string `json:"reason"`
}

// A ConsolidateRequest asks for merged notes, for the closest groups of memories first.
type ConsolidateRequest struct {
	Threshold *float64 `json:"threshold" range:"0..1" default:"0.75" doc:"The least cosine of any two memories in a group."`
	Limit     int      `json:"limit" range:"1..100" default:"15" doc:"The most groups, each of which is one call to the LLM."`
	Offset    int      `json:"offset" range:"0..2147483647" default:"0" doc:"How many groups to pass over first."`
	Filter    `without:"as_of,all_states"`
}

// A Consolidation has what became of each group that was examined.
type Consolidation struct {
	Proposals []MergeProposal `json:"proposals"`
	Refused   []Unmerged      `json:"refused" doc:"The model keeps them apart, or a check, a gate or a module refuses its note."`
	Failed    []Unmerged      `json:"failed" doc:"The model gave no usable answer."`
	Remaining int             `json:"remaining" doc:"The groups after those that were examined."`
}

// Examined counts the groups.
func (c Consolidation) Examined() int { return len(c.Proposals) + len(c.Refused) + len(c.Failed) }

// A MergeProposal is a note that can replace its sources.
type MergeProposal struct {
	IDs           []int64 `json:"ids" doc:"The newest first."`
	Content       string  `json:"content"`
	SourcesSHA256 string  `json:"sources_sha256"`
	Sources       []Side  `json:"sources"`
}

// Unmerged is a group that stays as it is.
type Unmerged struct {
	IDs     []int64 `json:"ids"`
	Reason  string  `json:"reason"`
	Content string  `json:"content,omitempty" doc:"The note that was refused, if there was one."`
}

// An ApplyMergeRequest makes one proposed note, which is checked again. It asks no LLM.
type ApplyMergeRequest struct {
	Key           string  `json:"-" in:"header"`
	IDs           []int64 `json:"ids" required:"true" count:"2..100"`
	Content       string  `json:"content" required:"true" chars:"1..50000"`
	SourcesSHA256 string  `json:"sources_sha256,omitempty" chars:"64..64" doc:"The proposal's. It is refused if the ids now have other texts."`
}

// An UndoMergeRequest names a merged note.
type UndoMergeRequest struct {
	Key string `json:"-" in:"header"`
	ID  int64  `json:"id"`
}
