package api

import (
	"encoding/json"
	"time"

	"github.com/memweir/memweir/internal/memory"
)

// A DigestRequest asks for what is known of a topic.
type DigestRequest struct {
	Topic          string  `json:"topic" required:"true" chars:"1..2000"`
	K              int     `json:"k" range:"1..100" default:"20" doc:"The most hits, and the most further todos and issues."`
	IncludeLineage *bool   `json:"include_lineage" default:"true"`
	IncludeTodos   *bool   `json:"include_todos" default:"true" doc:"Todos and issues."`
	RelatedHops    *int    `json:"include_related_hops" range:"0..3" default:"1" doc:"How many links to follow from the memories."`
	PreviewChars   int     `json:"preview_chars" range:"1..50000" default:"240"`
	SeedIDs        []int64 `json:"seed_ids" count:"..100" doc:"Memories to include whatever the search finds, each in its latest version."`
	Filter         `without:"all_states"`
}

// A TopicDigest is a topic's memories and what bears on them.
type TopicDigest struct {
	Topic          string        `json:"topic"`
	MemoryIDs      []int64       `json:"memory_ids"`
	Memories       []DigestItem  `json:"memories" doc:"The hits, best first, and then the seeds."`
	LineageChains  []Lineage     `json:"lineage_chains" doc:"Of the memories that have other versions."`
	RelatedIDs     []int64       `json:"related_ids" doc:"The memories that the links lead to, the nearest first."`
	Related        []DigestItem  `json:"related" doc:"Those of them that are not in memories."`
	RelatedEdges   []RelatedEdge `json:"related_edges"`
	Todos          []DigestItem  `json:"todos" doc:"Those in memories, and then more that contain the topic, the open ones first."`
	Issues         []DigestItem  `json:"issues" doc:"As todos."`
	SourceIDs      []int64       `json:"source_ids" doc:"Every memory of the digest, once."`
	MissingSeedIDs []int64       `json:"missing_seed_ids,omitempty" doc:"The seeds that lead to no live memory."`
	Truncated      bool          `json:"truncated" doc:"A lineage or the links were cut at their limit."`
	Note           string        `json:"note,omitempty" doc:"Why nothing was found, if the project does not exist."`
}

// A DigestItem is one memory of a digest.
type DigestItem struct {
	ID           int64           `json:"id"`
	Preview      string          `json:"content_preview"`
	Heading      string          `json:"heading,omitempty"`
	Document     string          `json:"document,omitempty"`
	Project      NullString      `json:"project"`
	Tags         []string        `json:"tags"`
	Metadata     memory.Metadata `json:"metadata"`
	Status       string          `json:"status,omitempty" doc:"Of a todo or an issue."`
	State        memory.State    `json:"state"`
	CreatedAt    time.Time       `json:"created_at"`
	OccurredAt   time.Time       `json:"occurred_at,omitzero" doc:"metadata.occurred_at, if it has one."`
	Score        float64         `json:"score,omitempty" doc:"Of a hit."`
	StaleWarning string          `json:"stale_warning,omitempty"`
	ConflictIDs  []int64         `json:"conflict_ids,omitempty" doc:"The other sides of its open conflicts."`
}

// A Lineage is the versions of a memory, oldest first.
type Lineage struct {
	IDs       []int64      `json:"ids"`
	ActiveIDs []int64      `json:"active_ids"`
	Memories  []DigestItem `json:"memories"`
}

// A RelatedEdge is a link that a digest followed, from the end that it had to the one that it reached.
type RelatedEdge struct {
	From    int64           `json:"from"`
	To      int64           `json:"to"`
	Hop     int             `json:"hop"`
	Type    memory.LinkType `json:"edge_type"`
	Inbound bool            `json:"inbound,omitempty" doc:"The link itself points the other way."`
	Score   *float64        `json:"score" doc:"The cosine of the two, or null without vectors."`
}

// A HierarchyRequest asks for the tree of sections, or for a branch of it.
type HierarchyRequest struct {
	Query       string   `json:"query" chars:"..2000" doc:"Text that the memory has, in any letter case."`
	Path        []string `json:"path" count:"..16" chars:"1..200" doc:"Only the branch that these names lead to."`
	IncludeRoot bool     `json:"include_root" doc:"Give one node, root, which has the others and the memories without a place."`
	Compact     *bool    `json:"compact" default:"true" doc:"False adds each memory's content and metadata."`
	Limit       int      `json:"limit" range:"1..1000" default:"500" doc:"The most memories shown, which the nodes share evenly."`
	Filter
}

// A Hierarchy is memories in a tree. The counts are exact, whatever is left out.
type Hierarchy struct {
	Count     int    `json:"count" doc:"With those that have no place. A document counts once."`
	Unplaced  int    `json:"unplaced" doc:"The memories that have no place."`
	Hierarchy []Node `json:"hierarchy"`
	Truncated bool   `json:"truncated" doc:"Memories or nodes were left out; path asks for one branch."`
	Note      string `json:"note,omitempty" doc:"Why nothing was found, if the project does not exist."`
}

// A Node is one section of a hierarchy.
type Node struct {
	Name     string   `json:"name"`
	Path     []string `json:"path"`
	Memories []Leaf   `json:"memories" doc:"Its own, in the order of a list."`
	Children Nodes    `json:"children"`
	Count    int      `json:"count" doc:"With its descendants' memories."`
}

// Nodes are a node's children, by name.
type Nodes []Node

// A Leaf is one memory of a hierarchy.
type Leaf struct {
	ID        int64            `json:"id"`
	Preview   string           `json:"preview"`
	Tags      []string         `json:"tags"`
	Type      string           `json:"type,omitempty"`
	Status    string           `json:"status,omitempty" doc:"Of a todo or an issue."`
	Document  string           `json:"document,omitempty" doc:"The key of the document that it stands for."`
	State     memory.State     `json:"state,omitempty" doc:"Unless it is active."`
	Content   string           `json:"content,omitempty" doc:"Unless compact."`
	Metadata  *memory.Metadata `json:"metadata,omitempty"`
	CreatedAt time.Time        `json:"created_at,omitzero" doc:"Unless compact."`
}

// A SectionRequest stores a heading of the hierarchy.
type SectionRequest struct {
	Key        string `json:"-" in:"header"`
	Content    string `json:"content" required:"true" chars:"1..50000" doc:"Its title, which is also its place if nothing else gives one."`
	Section    string `json:"section,omitempty" chars:"..200"`
	Subsection string `json:"subsection,omitempty" chars:"..200"`
	Filing
}

// Suggestions are labels that a memory's first word hints at. They are not applied.
type Suggestions struct {
	Type string   `json:"type" doc:"For metadata.type."`
	Tags []string `json:"tags" doc:"The typed tag, which a memory of that type may have."`
}

// MaxBatchEntries is the most memories that one batch takes.
const MaxBatchEntries = 100

// A BatchRequest stores several memories as they are, in one commit.
type BatchRequest struct {
	Key string `json:"-" in:"header"`
	// Entries is a list of BatchEntry. The operation reads it, so that any fault of an entry is an InvalidBatch.
	Entries json.RawMessage `json:"entries" required:"true" form:"entries" count:"1..100" doc:"Of at most 1 MiB together."`
	Filing  `without:"tags,metadata"`
	CodeState
}

// A BatchEntry is one memory of a batch.
type BatchEntry struct {
	Content  string          `json:"content" required:"true" chars:"1..50000"`
	Tags     []string        `json:"tags,omitempty" count:"..100" chars:"1..100"`
	Metadata memory.Metadata `json:"metadata"`
	Project  string          `json:"project,omitempty" form:"name" doc:"In place of the batch's."`
}

// CreatedBatch has the memories, in the order of the entries. A repeat of the key gets them as they are now.
type CreatedBatch struct {
	Count    int      `json:"count"`
	Memories []Memory `json:"memories"`
	Redacted []string `json:"redacted" doc:"The kinds of secret that were taken out."`
	Warnings Warnings `json:"warnings,omitempty"`
}

// UsualBoost is the amount of a boost that names none.
const UsualBoost = 0.5

// A BoostRequest adds to a live memory's boost, which stays between 0 and memory.MaxBoost.
type BoostRequest struct {
	Key    string   `json:"-" in:"header"`
	ID     int64    `json:"id"`
	Amount *float64 `json:"boost_amount,omitempty" range:"-100..100" default:"0.5" doc:"A negative one takes a boost back."`
}

// A CloseRequest sets the status of a todo or an issue.
type CloseRequest struct {
	Key    string `json:"-" in:"header"`
	ID     int64  `json:"id"`
	Reason string `json:"reason,omitempty" chars:"..500" doc:"Kept as metadata.closed_reason."`
	Reopen bool   `json:"reopen,omitempty" doc:"Open it again instead."`
}
