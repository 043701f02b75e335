package api

import (
	"cmp"
	"slices"
	"time"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
)

// NoType as a filter's Type takes the plain facts.
const NoType = "none"

// A Filter narrows a search or a list. The zero value takes every active memory.
type Filter struct {
	Project     string          `json:"project" form:"name" doc:"In this project, or tagged with it."`
	Type        string          `json:"type" chars:"1.." doc:"metadata.type, or none for plain facts. Only session and observation find those."`
	Structured  bool            `json:"structured" doc:"Leaves out the plain memories, such as those that only have the type of an experiment."`
	TagsAny     []string        `json:"tags_any" count:"..100" chars:"1..100" doc:"Tags match in any letter case."`
	TagsAll     []string        `json:"tags_all" count:"..100" chars:"1..100"`
	TagsNone    []string        `json:"tags_none" count:"..100" chars:"1..100"`
	Metadata    memory.Metadata `json:"metadata" form:"filter" doc:"Each field must be equal, or in a list, or pass its operators. A key with dots looks inside objects; null means absent."`
	From        time.Time       `json:"date_from" form:"start" doc:"It occurred, or else was created, then or later."`
	To          time.Time       `json:"date_to" form:"end" doc:"It occurred, or else was created, then or earlier."`
	Subject     string          `json:"subject" chars:"1.." doc:"About this subject, or about none."`
	SubjectOnly bool            `json:"subject_only" doc:"With subject, or a token that is bound to one: leaves out what is about nobody."`
	Author      string          `json:"author" chars:"1.." doc:"Written by this agent, or with a token of this label."`
	AsOf        time.Time       `json:"as_of" form:"end" doc:"What was live then, with its present labels."`
	AllStates   bool            `json:"all_states" doc:"Adds superseded and deleted memories."`
	// AllPlainTags has all of metadata.plain_tags count as tags, for version 1 of the API, which has no metadata to go by.
	AllPlainTags bool `json:"-"`
	// Unfiled has Project also take the memories that are in none, for a pack's WithUnfiled.
	Unfiled bool `json:"-"`
}

// A SearchRequest asks for the memories that best answer Query.
type SearchRequest struct {
	Query          string   `json:"query" required:"true" chars:"1..2000"`
	Limit          int      `json:"limit" range:"1..1000" default:"10"`
	SemanticWeight *float64 `json:"semantic_weight" range:"0..1" doc:"The share of meaning against keywords."`
	MinScore       *float64 `json:"min_score"`
	MinCosine      *float64 `json:"min_cosine"`
	OnlyRelevant   bool     `json:"only_relevant" default:"false" doc:"Leave out the hits that are not relevant."`
	Rerank         bool     `json:"rerank" default:"false" doc:"Have a cross-encoder read the best 30 hits: more exact, and slower."`
	Neighbours     int      `json:"neighbours" range:"0..10" default:"0" doc:"Give each hit this many turns on each side in its thread."`
	PreviewChars   int      `json:"preview_chars" range:"1..50000" doc:"Give each hit a preview of about this length."`
	State          string   `json:"state" enum:"active,superseded,deleted" doc:"Only the memories that are now in this state."`
	Filter
}

// Found is a search's hits, best first.
type Found struct {
	Count          int    `json:"count"`
	Results        []Hit  `json:"results"`
	EmbeddingModel string `json:"embedding_model" doc:"It is none if the search went by keyword alone."`
	Unscored       int    `json:"unscored" doc:"The active memories that have no vector."`
	Reranked       bool   `json:"reranked" doc:"False if rerank was not asked for, or its model could not be had."`
	TookMS         int    `json:"took_ms"`
	Note           string `json:"note,omitempty" doc:"Why nothing was found, if the project does not exist."`
	Hint           string `json:"hint,omitempty" doc:"How to change the model, if it is for English and the query or the memories are not."`
}

// What a reader is told of a search or a pack in which nothing is relevant.
const (
	NoMatch      = "No memory matches."
	NoClearMatch = "Nothing clearly matches; these are only the nearest."
)

// AnyRelevant reports whether a hit is relevant.
func (f Found) AnyRelevant() bool {
	return slices.ContainsFunc(f.Results, func(hit Hit) bool { return hit.Relevant })
}

// Verdict says that nothing matches, and why if that is known, or else is "".
func (f Found) Verdict() string {
	switch {
	case len(f.Results) == 0:
		return cmp.Or(f.Note, NoMatch)
	case !f.AnyRelevant():
		return NoClearMatch
	}
	return ""
}

// A Hit is one search result.
type Hit struct {
	Rank     int      `json:"rank"`
	Score    float64  `json:"score" doc:"Gives only the order."`
	Cosine   *float64 `json:"cosine" doc:"Null where there is no vector to compare."`
	Relevant bool     `json:"relevant" doc:"Whether it plausibly bears on the query."`
	Preview  string   `json:"preview,omitempty" doc:"With preview_chars: the part of the content that matches best."`
	ListedMemory
	Before []Memory `json:"before,omitempty" doc:"Its earlier neighbours, oldest first, if they were asked for."`
	After  []Memory `json:"after,omitempty" doc:"The later ones."`
}

// A ContextRequest asks for what a task needs to know.
type ContextRequest struct {
	Query          string        `json:"query" chars:"..2000" doc:"Without one, the hits are the newest memories."`
	Limit          int           `json:"limit" range:"1..1000" default:"25" doc:"The most direct hits."`
	BudgetChars    int           `json:"budget_chars" range:"1..1000000" default:"12000" unless:"budget_tokens" doc:"With budget_tokens, it has no default."`
	BudgetTokens   int           `json:"budget_tokens" range:"1..1000000" doc:"By an estimate that errs on the high side."`
	PreviewChars   int           `json:"preview_chars" range:"1..1000000" default:"600"`
	OnlyRelevant   bool          `json:"only_relevant" default:"false" doc:"Do not fill the pack up to five hits with the next best."`
	Format         string        `json:"format" enum:"json,text" doc:"text gives text and ids in place of the tiers, with the whole of text inside the budget."`
	WithUnfiled    bool          `json:"with_unfiled" doc:"With project: also take the memories that are in no project."`
	WithoutHistory bool          `json:"without_history" doc:"Leave out what the hits replaced."`
	Exclude        []int64       `json:"exclude" count:"..10000" doc:"Memories to leave out, such as those that the reader has been given."`
	CodeWarnings   []CodeWarning `json:"code_warnings" form:"objects" count:"..1000" doc:"Warnings to show with memories, from a client that has checked a pack's stamped."`
	Filter
}

// FormatText asks for a pack as one text.
const FormatText = "text"

// A Pack is memories in four tiers. Each is in it once, except that a hit may also have warnings.
type Pack struct {
	Hits       []PackItem      `json:"hits"`
	Supporting []PackItem      `json:"supporting" doc:"A typed link away from a hit."`
	History    []PackItem      `json:"history" doc:"What the hits replaced."`
	Warnings   []PackItem      `json:"warnings" doc:"Open conflicts, stale facts and dead ends."`
	Used       map[string]int  `json:"used" doc:"The characters of previews and notes in each tier."`
	BudgetUsed int             `json:"budget_used"`
	Omitted    []int64         `json:"omitted" doc:"The memories that did not fit."`
	Truncated  bool            `json:"truncated"`
	Dates      *dates.Mention  `json:"dates,omitempty" doc:"The time that the query mentions."`
	Note       string          `json:"note,omitempty" doc:"That nothing is relevant, that the project does not exist, or that the budget is too small for a text."`
	Hint       string          `json:"hint,omitempty" doc:"How to change the model, if it is for English and the query or the memories are not."`
	Text       *string         `json:"text,omitempty" doc:"In the text format: one line a memory, ready for a prompt."`
	IDs        []int64         `json:"ids,omitzero" doc:"The memories in text, in its order."`
	Cut        []int64         `json:"cut,omitzero" doc:"Those of which text has only a part."`
	Stamped    []StampedMemory `json:"stamped,omitempty" doc:"Its memories that are tied to code, for a client that sees the repository to check."`
}

// A Tier is one of a pack's lists, with the word for an item of it.
type Tier struct {
	Name  string
	Items []PackItem
}

// Tiers returns the pack's lists in the order in which they are shown.
func (p Pack) Tiers() []Tier {
	return []Tier{{"hit", p.Hits}, {"supporting", p.Supporting}, {"history", p.History}, {"warning", p.Warnings}}
}

// A PackItem is one memory of a pack.
type PackItem struct {
	ID         int64     `json:"id"`
	Score      float64   `json:"score,omitempty"`
	Relevant   *bool     `json:"relevant,omitempty" doc:"Of a hit: whether it plausibly bears on the query."`
	Preview    string    `json:"preview"`
	Tags       []string  `json:"tags"`
	Type       string    `json:"type,omitempty"`
	Status     string    `json:"status,omitempty" doc:"Of a todo or an issue."`
	CreatedAt  time.Time `json:"created_at"`
	OccurredAt time.Time `json:"occurred_at,omitzero" doc:"metadata.occurred_at, if it has one."`
	Note       string    `json:"note,omitempty" doc:"Why it is here, unless it is a plain hit."`
}

// AnyTask as a list's Task takes todos and issues.
const AnyTask = "any"

// A ListRequest asks for one page of memories.
type ListRequest struct {
	Limit      int     `json:"limit" range:"1..1000" default:"50"`
	Offset     int     `json:"offset" range:"0..2147483647" default:"0"`
	Cursor     string  `json:"cursor" doc:"The next_cursor of the page before. Unlike an offset, it holds while others write."`
	Containing string  `json:"contains" doc:"Text that the memory has, in any letter case."`
	IDs        []int64 `json:"ids" count:"..1000" doc:"Only these memories, in any state."`
	State      string  `json:"state" enum:"active,superseded,deleted" doc:"Only the memories that are now in this state."`
	Counted    string  `json:"counted" doc:"Only those behind one count of the stats: stale, unscored, or a map and its key, as in tags:ops or months:2026-12."`
	Task       string  `json:"task" enum:"todo,issue,any" doc:"Only todos, issues or both, by their type or their typed tag."`
	WithImages bool    `json:"with_images" doc:"Only those that have an image attached."`
	PerThread  bool    `json:"per_thread" doc:"Of each thread only the newest that passes, and none that is in no thread. contains then also finds a thread's name."`
	Filter
}

// A Page is part of a list: the boosted memories, the highest first, and then the others, newest first.
type Page struct {
	Memories   []ListedMemory `json:"memories"`
	Total      int            `json:"total" doc:"On all pages."`
	NextCursor NullString     `json:"next_cursor"`
	Note       string         `json:"note,omitempty" doc:"That the project does not exist, or which of ids were not found."`
}

// A MemoryRequest names one memory.
type MemoryRequest struct {
	ID int64 `json:"id"`
}

// A GetRequest asks for one memory, or for another version of it.
type GetRequest struct {
	ID             int64     `json:"id"`
	Follow         string    `json:"follow" enum:"latest,active" doc:"latest gets its last version instead. active finds it only if it is live."`
	AsOf           time.Time `json:"as_of" form:"end" doc:"Instead of follow: get the version that was live then."`
	StructuredType string    `json:"structured_type" enum:"experiment,artifact,evidence" doc:"Find it only if it is a structured memory of this type."`
}

// A HistoryRequest asks for a memory's lineage, or for one page of it.
type HistoryRequest struct {
	ID           int64  `json:"id"`
	Limit        int    `json:"limit" range:"1..1000" doc:"Versions on a page. Without it all, or 100 after a cursor."`
	Cursor       string `json:"cursor" chars:"1.." doc:"The next_cursor of the page before."`
	VersionsOnly bool   `json:"versions_only" doc:"Leave decisions and edits empty, which spares the database a request."`
}

// A History is a memory and all that supersessions join it to, oldest first.
type History struct {
	Versions   []Memory          `json:"versions" doc:"Deletions and restores are in each one's retirements."`
	Decisions  []memory.Decision `json:"decisions" doc:"Why new did or did not supersede old. Each is on the page of its new memory."`
	Edits      []memory.Edit     `json:"edits" doc:"Patches, each with the labels from before it."`
	NextCursor string            `json:"next_cursor,omitempty" doc:"Left out unless there is another page."`
}

// Relations are a memory's links.
type Relations struct {
	Links []Relation `json:"links"`
}

// A Relation is a link, with the memory at its other end.
type Relation struct {
	memory.Link
	Other  Memory   `json:"other"`
	Cosine *float64 `json:"cosine"`
}
