package api

import (
	"encoding/json"
	"time"
)

// An AppendTurnsRequest adds messages to the end of a thread.
type AppendTurnsRequest struct {
	Key      string          `json:"-" in:"header"`
	Thread   string          `json:"thread" required:"true" chars:"1..1000" doc:"Each project, owner and set of subjects has its own thread of a name."`
	Messages json.RawMessage `json:"messages" required:"true" form:"messages" count:"0..5000"`
	Project  string          `json:"project,omitempty" form:"name"`
	Origin
	Sharing
	Extract bool `json:"extract,omitempty" doc:"Also have the LLM extract facts from those of the messages that it has not read, and absorb them. With no messages, it reads what is left of the thread."`
}

// MaxMessages is the most messages that one request takes.
const MaxMessages = 5000

// MaxMessageIDChars bounds the id that a client gives a message.
const MaxMessageIDChars = 256

// A SentMessage describes one of a request's messages. Any other field is ignored.
type SentMessage struct {
	Role    NullString      `json:"role" doc:"Such as user or assistant, in at most 64 characters. Only an item with a type and no text, such as a tool call, may lack it."`
	Content json.RawMessage `json:"content" doc:"Text, or a list of parts, with at most 50,000 characters of text. A message without text is passed over."`
	Name    NullString      `json:"name" doc:"Who spoke, in at most 128 characters."`
	At      NullString      `json:"at" doc:"An ISO date or time, UTC without a zone. Now, if left out."`
	ID      json.RawMessage `json:"id" doc:"A string of at most 256 characters, or a number. A message whose id the thread has is skipped."`
}

// AppendedTurns says what became of the messages.
type AppendedTurns struct {
	TurnIDs     []int64    `json:"turn_ids" doc:"The new memories, in the order of their messages."`
	Skipped     int        `json:"skipped" doc:"Messages whose id the thread had."`
	WithoutText int        `json:"without_text" doc:"Messages that had no text to store, such as tool calls."`
	Project     NullString `json:"project"`
	Redacted    []string   `json:"redacted" doc:"The kinds of secret that were taken out."`
	Warnings    Warnings   `json:"warnings,omitempty"`
	Extracted
}

// Extracted is what an LLM made of a request's turns. It is empty unless the request asked for that.
type Extracted struct {
	Decisions  []ExtractedFact `json:"decisions,omitzero" doc:"What became of each extracted fact."`
	Extraction *Extraction     `json:"extraction,omitempty"`
}

// An ExtractedFact is what became of a fact, with the turns that it came from.
type ExtractedFact struct {
	FactDecision
	TurnIDs []int64 `json:"turn_ids" doc:"The turns that hold its evidence."`
}

// How an extraction can end. The turns are stored in each case.
const (
	ExtractionDone       = "done"
	ExtractionIncomplete = "incomplete"
	ExtractionFailed     = "failed"
)

// An Extraction says how far the LLM got.
type Extraction struct {
	Status  string `json:"status" enum:"done,incomplete,failed" doc:"Unless it is done, a warning says how to go on with the pending turns."`
	Error   string `json:"error,omitempty" doc:"Why it failed."`
	Turns   int    `json:"turns" doc:"People's turns that were read."`
	Pending int    `json:"pending" doc:"The request's turns that are still to be read."`
	Dropped int    `json:"dropped" doc:"The model's facts that were not kept, such as those without evidence."`
}

// A ConversationRequest asks for one page of a thread.
type ConversationRequest struct {
	Thread   string   `json:"thread" required:"true" chars:"1..1000"`
	TurnID   int64    `json:"turn_id" doc:"Picks the thread that this memory is in, in place of project, subject and owner."`
	Project  string   `json:"project" form:"name" doc:"Needed only if several projects have the thread."`
	Subjects []string `json:"subject" count:"..100" chars:"1..128" doc:"Whom it is about. Needed only if several subjects have the thread."`
	Owner    string   `json:"owner" chars:"1..128" doc:"Needed only for another agent's thread."`
	Limit    int      `json:"limit" range:"1..1000" default:"100"`
	Cursor   string   `json:"cursor" doc:"The next_cursor of the page before."`
}

// A Conversation is part of a thread, oldest first.
type Conversation struct {
	Thread     string     `json:"thread"`
	Project    NullString `json:"project"`
	Owner      string     `json:"owner,omitempty"`
	Subjects   []string   `json:"subjects,omitempty"`
	Messages   []Message  `json:"messages"`
	Total      int        `json:"total" doc:"On all pages."`
	NextCursor NullString `json:"next_cursor"`
}

// A Message is a turn, in the form in which it can be sent again.
type Message struct {
	TurnID  int64     `json:"turn_id" doc:"The memory that holds it."`
	ID      string    `json:"id,omitempty" doc:"The client's own."`
	Role    string    `json:"role" doc:"Empty for a memory of type turn that was stored without one."`
	Name    string    `json:"name,omitempty"`
	Content string    `json:"content"`
	At      time.Time `json:"at"`
}
