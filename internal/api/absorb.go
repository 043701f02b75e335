package api

import (
	"slices"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// MaxFacts is the most facts that one absorb takes.
const MaxFacts = 100

// An AbsorbRequest is facts to remember, all filed alike.
type AbsorbRequest struct {
	Key     string   `json:"-" in:"header"`
	Facts   []string `json:"facts" required:"true" count:"1..100" chars:"1..50000"`
	DryRun  bool     `json:"dry_run,omitempty" hash:"-" doc:"Say what would happen, and write nothing."`
	Profile bool     `json:"profile,omitempty" hash:"-" doc:"Say what each phase cost."`
	Filing
	Similarity
	CodeState
}

// A CreateRequest stores one memory as it is.
type CreateRequest struct {
	Key     string `json:"-" in:"header"`
	Content string `json:"content" required:"true" chars:"1..50000"`
	Filing
	Similarity
	SuggestSimilar      bool     `json:"suggest_similar" doc:"Also return up to five similar memories."`
	SimilarityThreshold *float64 `json:"similarity_threshold" doc:"Their least cosine; 0.7 by default."`
	Infer               bool     `json:"infer,omitempty" doc:"Store the text as a turn, and have the LLM extract facts from it, which are absorbed."`
	CodeState
}

// Filing says how a new memory is filed.
type Filing struct {
	Project  string          `json:"project,omitempty" form:"name"`
	Source   string          `json:"source,omitempty" chars:"..64"`
	Context  string          `json:"context,omitempty" chars:"..2000"`
	Tags     []string        `json:"tags,omitempty" count:"..100" chars:"1..100"`
	Metadata memory.Metadata `json:"metadata"`
	Origin
	Sharing
	Lifetime
}

// Origin says where a write comes from, which decides the project of a memory that names none.
type Origin struct {
	Hints           map[string]string `json:"hints,omitempty" hash:"-" count:"..16" chars:"..4096" doc:"Tell project rules where a write comes from, such as cwd and git_remote."`
	DefaultProjects []string          `json:"default_projects,omitempty" hash:"-" count:"..4" form:"name" doc:"If no rule or tag gives a project, the first of these that the store allows, before the server's own default."`
}

// Sharing says whose a memory is to be, and whom it is about. A nil list takes the caller's default.
type Sharing struct {
	Owner    string   `json:"owner,omitempty" chars:"1..128" doc:"The token's own agent, unless it is an admin's."`
	Readers  []string `json:"readers,omitzero" count:"..100" chars:"1..128" doc:"Agents that may read it, or *."`
	Writers  []string `json:"writers,omitzero" count:"..100" chars:"1..128" doc:"Agents that may change it, or *."`
	Subjects []string `json:"subjects,omitzero" count:"..100" chars:"1..128" doc:"Whom it is about."`
}

// A Lifetime has a memory deleted by itself, after a time or at one.
type Lifetime struct {
	TTLSeconds *int      `json:"ttl_seconds,omitempty" range:"60..31622400" doc:"Needs MEMWEIR_ALLOW_TTL=1."`
	ExpiresAt  time.Time `json:"expires_at,omitzero" doc:"Instead of ttl_seconds."`
}

// OnSimilar is what to do with a fact that is close to a live memory.
type OnSimilar string

// The choices.
const (
	Warn          OnSimilar = "warn" // store it, and name that memory
	Skip          OnSimilar = "skip"
	MergeMetadata OnSimilar = "merge_metadata" // store it, with that memory's metadata under its own
)

// Similarity is a caller's own rule for near-duplicates. It goes by cosine alone, before any judge. The zero value has none.
type Similarity struct {
	Dedup              *bool     `json:"dedup,omitempty" doc:"Store nothing if a memory reaches dedup_threshold. That implies it, unless on_similar takes the threshold for its own."`
	DedupThreshold     *float64  `json:"dedup_threshold,omitempty" range:"0..1" doc:"A cosine; 0.92 by default."`
	OnSimilar          OnSimilar `json:"on_similar,omitempty"`
	OnSimilarThreshold *float64  `json:"on_similar_threshold,omitempty" range:"0..1" doc:"A cosine; 0.8 by default."`
}

// Absorbed says what became of each fact. A repeat of the key gets an equal one, but for its Profile.
type Absorbed struct {
	DryRun     bool           `json:"dry_run"`
	Created    int            `json:"created"`
	Superseded int            `json:"superseded"`
	Skipped    int            `json:"skipped"`
	Linked     int            `json:"linked"`
	MemoryIDs  []int64        `json:"memory_ids" doc:"The new memories; in a dry run, the ids that they would get."`
	Decisions  []FactDecision `json:"decisions" doc:"In the order of the facts."`
	TookMS     int            `json:"took_ms" doc:"Until the commit was planned."`
	Profile    []Phase        `json:"profile,omitzero"`
}

// Action is what became of a fact.
type Action string

// Each fact has exactly one action.
const (
	ActionCreated    Action = "created"
	ActionSuperseded Action = "superseded" // it replaced something
	ActionLinked     Action = "linked"     // stored beside a related or conflicting memory
	ActionSkipped    Action = "skipped"    // no memory went live: it is blank, or adds nothing
)

// A FactDecision is what became of one fact.
type FactDecision struct {
	Fact         string                 `json:"fact" doc:"As it was given, less its secrets."`
	Action       Action                 `json:"action"`
	Reason       string                 `json:"reason"`
	MemoryID     NullID                 `json:"memory_id" doc:"The new memory, or the one that the fact duplicates."`
	Stored       bool                   `json:"stored" doc:"The memory is new."`
	Project      NullString             `json:"project"`
	Supersedes   []int64                `json:"supersedes"`
	RelatedTo    int64                  `json:"related_to,omitempty"`
	Redacted     []string               `json:"redacted" doc:"The kinds of secret that were taken out."`
	Conflicts    []FactConflict         `json:"conflicts"`
	Near         []Side                 `json:"near,omitempty" count:"..3" doc:"Memories that the judge could not rule out. Each can be settled as a conflict is."`
	SupersededBy int64                  `json:"superseded_by,omitempty" doc:"The later fact behind which this one went into history."`
	WordingID    int64                  `json:"wording_id,omitempty" doc:"Where a skipped restatement is in history."`
	Similar      *Similar               `json:"similar,omitempty" doc:"What the request's own rule for near-duplicates found."`
	Provisional  bool                   `json:"provisional,omitempty" doc:"The judge's model has yet to read the fact."`
	Lifetime     *memory.LifetimeChange `json:"lifetime,omitempty" doc:"The duplicate's expiry before and after, if the fact changed it. Without to, it never expires."`
	Warnings     Warnings               `json:"warnings,omitempty"`
}

// Warnings are about what a write did, or took, that the caller may not have meant. They quote nothing, as a purge leaves them.
type Warnings []string

// A FactConflict is a conflict that a fact raised.
type FactConflict struct {
	New Side `json:"new"`
	Old Side `json:"old"`
}

// A Similar is the live memory that a fact came close to, under the caller's Similarity.
type Similar struct {
	ID        int64     `json:"id"`
	Score     float64   `json:"score" doc:"The cosine, or 1 for the same words."`
	Threshold float64   `json:"threshold"`
	Action    OnSimilar `json:"action"`
}

// A Phase is what one part of an operation cost.
type Phase struct {
	Name         string  `json:"phase"`
	Milliseconds float64 `json:"ms"`
	Requests     int     `json:"database_requests" doc:"All that the process sent to the store meanwhile, since operations share them."`
	ModelCalls   int     `json:"model_calls"`
}

// AddPhases adds each phase to the one of its name in the sum, or else at its end.
func AddPhases(sum []Phase, more ...Phase) []Phase {
	for _, phase := range more {
		i := slices.IndexFunc(sum, func(known Phase) bool { return known.Name == phase.Name })
		if i < 0 {
			i, sum = len(sum), append(sum, Phase{Name: phase.Name})
		}
		sum[i].Milliseconds += phase.Milliseconds
		sum[i].Requests += phase.Requests
		sum[i].ModelCalls += phase.ModelCalls
	}
	return sum
}

// Created is a new memory and what storing it did, or with DedupHit the memory that was there.
type Created struct {
	Memory   LinkedMemory `json:"memory"`
	Decision FactDecision `json:"decision"`
	Deduplication
	Suggestions     *Suggestions `json:"suggestions,omitempty"`
	SimilarMemories []Hit        `json:"similar_memories,omitzero"`
	Warning         string       `json:"warning,omitempty" doc:"Why similar_memories is empty, if the search for them failed."`
	Extracted
	Warnings []string `json:"warnings,omitempty" doc:"With infer: what failed, was dropped or was lost."`
}

// Deduplication says what a request's Similarity found. It is empty without one.
type Deduplication struct {
	DedupHit        *bool            `json:"dedup_hit,omitempty" doc:"Nothing was stored, and memory is the one that was there."`
	DedupScore      *float64         `json:"dedup_score,omitempty"`
	DedupThreshold  *float64         `json:"dedup_threshold,omitempty"`
	SimilarExisting *SimilarExisting `json:"similar_existing,omitempty"`
}

// A SimilarExisting is the memory that a new one came close to.
type SimilarExisting struct {
	Side
	Score float64 `json:"score"`
}
