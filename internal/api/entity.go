package api

import "time"

// An EntitiesRequest asks for one page of entities, or for one entity with a page of its memories.
type EntitiesRequest struct {
	Query        string `json:"query" chars:"..2000" doc:"Text that the name has, in any letter case, or a text that mentions the entity."`
	Name         string `json:"name" chars:"..2000" doc:"Instead of query: only the entity of this name. The pages are then of its memories."`
	Kind         string `json:"kind" enum:"path,identifier,url,ticket,name" doc:"Only entities of this kind."`
	Limit        int    `json:"limit" range:"1..1000" default:"50" doc:"Entities on a page, or with name, memories."`
	Memories     *int   `json:"memories" range:"0..100" default:"20" doc:"The most memories to show with each entity of a list. A page has at most 5,000, shared evenly."`
	PreviewChars int    `json:"preview_chars" range:"1..2000" default:"300"`
	Cursor       string `json:"cursor" doc:"The next_cursor of the page before."`
	Filter
}

// Entities are one page of what the memories that the caller may read mention. One whose whole name is the query comes first,
// and then the most mentioned.
type Entities struct {
	Entities   []Entity   `json:"entities"`
	Total      int        `json:"total" doc:"The entities on all pages."`
	NextCursor NullString `json:"next_cursor"`
	Note       string     `json:"note,omitempty" doc:"Why nothing was found, if the project does not exist."`
}

// An Entity is a path, an identifier, a URL, a ticket or a proper name.
type Entity struct {
	Name     string         `json:"name" doc:"As it was first written."`
	Kind     string         `json:"kind" enum:"path,identifier,url,ticket,name"`
	Count    int            `json:"count" doc:"All memories that mention it."`
	Memories []EntityMemory `json:"memories" doc:"The boosted ones, and then newest first."`
}

// An EntityMemory is a memory in brief, with its warnings.
type EntityMemory struct {
	ID           int64     `json:"id"`
	Preview      string    `json:"preview"`
	Project      string    `json:"project,omitempty"`
	Type         string    `json:"type,omitempty"`
	State        string    `json:"state,omitempty" doc:"Left out if it is active."`
	CreatedAt    time.Time `json:"created_at"`
	StaleWarning string    `json:"stale_warning,omitempty"`
	ConflictIDs  []int64   `json:"conflict_ids,omitempty" doc:"The memories with which it is in open conflict."`
}

// The types of a graph's nodes, and that of an edge from a memory to an entity.
const (
	NodeEntity   = "entity"
	NodeMemory   = "memory"
	EdgeMentions = "mentions"
)

// A GraphRequest asks for what lies around its starts, or for an overview if it has none.
type GraphRequest struct {
	Entity       string `json:"entity" chars:"..2000" doc:"Start from the entity of this name."`
	MemoryID     int64  `json:"memory_id" doc:"Start from this memory."`
	Query        string `json:"query" chars:"..2000" doc:"Start from the entities that a list with this query has."`
	Depth        int    `json:"depth" range:"1..6" default:"2" doc:"How many edges to follow from a start."`
	Limit        int    `json:"limit" range:"1..2000" default:"200" doc:"The most nodes. There are at most five times as many edges."`
	FanOut       int    `json:"fan_out" range:"1..2000" doc:"The most neighbours that one node adds, to leave room for those further away."`
	PreviewChars int    `json:"preview_chars" range:"1..2000" default:"120"`
	Filter
}

// A Graph is entities and memories, joined by mentions and links. Both ends of each edge are among its nodes.
type Graph struct {
	Nodes     []GraphNode `json:"nodes" doc:"The starts come first, and then the others by their distance."`
	Edges     []GraphEdge `json:"edges"`
	Truncated bool        `json:"truncated" doc:"Whether limit left out a node or an edge."`
	Totals    GraphTotals `json:"totals" doc:"Of the whole graph under the filter."`
	Note      string      `json:"note,omitempty" doc:"Why a start is missing."`
}

// GraphTotals count the nodes of each type.
type GraphTotals struct {
	Entities int `json:"entities"`
	Memories int `json:"memories"`
}

// A GraphNode is an entity or a memory.
type GraphNode struct {
	ID     string        `json:"id" doc:"entity: and the name in lower case, or memory: and the id."`
	Type   string        `json:"type" enum:"entity,memory"`
	Label  string        `json:"label" doc:"An entity's name, or a memory's preview."`
	Kind   string        `json:"kind,omitempty" doc:"Of an entity."`
	Degree int           `json:"degree" doc:"Its edges in the whole graph, shown or not."`
	Memory *EntityMemory `json:"memory,omitempty"`
}

// A GraphEdge leads from a memory to an entity that it mentions, or is a link between memories.
type GraphEdge struct {
	From string `json:"from"`
	To   string `json:"to"`
	Type string `json:"type" doc:"mentions, or the link's type."`
}
