package transfer

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"slices"
	"time"
)

// A claudeCodeHead is what places a line of a transcript in its session.
type claudeCodeHead struct {
	Type        string          `json:"type"`
	UUID        string          `json:"uuid"`
	Parent      json.RawMessage `json:"parentUuid"`
	Session     string          `json:"sessionId"`
	IsSidechain bool            `json:"isSidechain"`

	IsCompactSummary bool `json:"isCompactSummary"`
	// LogicalParent is the last line before a compaction.
	LogicalParent string `json:"logicalParentUuid"`

	CustomTitle string `json:"customTitle"`
	AITitle     string `json:"aiTitle"`
	Summary     string `json:"summary"`
	Leaf        string `json:"leafUuid"` // the line that the summary is of
}

type claudeCodeLine struct {
	claudeCodeHead
	Timestamp  chatTime `json:"timestamp"`
	Dir        string   `json:"cwd"`
	IsMeta     bool     `json:"isMeta"`
	IsAPIError bool     `json:"isApiErrorMessage"`
	ForkedFrom struct {
		UUID string `json:"messageUuid"`
	} `json:"forkedFrom"`
	Message struct {
		Model   string `json:"model"`
		Content blocks `json:"content"`
	} `json:"message"`
}

// A claudeCodeOutline is what a first pass learns of a transcript. It holds no message's text.
type claudeCodeOutline struct {
	byUUID   map[string]*claudeCodeNode
	byNumber map[int]*claudeCodeNode
	sessions map[string]*claudeCodeSession
	// summaries are by the line that they are of, which may be in another file.
	summaries map[string]string
}

type claudeCodeSession struct {
	thread, dir          string
	customTitle, aiTitle string
	summary              string
	last, lastMessage    *claudeCodeNode
	linked               bool // some line names its parent
}

type claudeCodeNode struct {
	session  *claudeCodeSession
	parent   *claudeCodeNode // nil unless it is earlier in the file
	previous *claudeCodeNode // in the file, of the same session
	isRoot   bool            // a message that says that it has no parent
	current  bool            // it is on the branch that the user last saw
}

func readClaudeCode(c *converter, text func() io.Reader) error {
	o := claudeCodeOutline{map[string]*claudeCodeNode{}, map[int]*claudeCodeNode{}, map[string]*claudeCodeSession{}, map[string]string{}}
	if err := eachRecord(text, func(string) {}, o.add); err != nil {
		return err
	}
	o.markBranches()
	var at time.Time
	return eachRecord(text, c.count, func(number int, line *claudeCodeLine) {
		switch at = line.Timestamp.or(at); {
		case !isSpeaker(line.Type):
			c.count(leftOutOther)
		case line.IsSidechain:
			c.count(leftOutSubagent)
		case line.IsMeta, line.IsCompactSummary, line.IsAPIError, line.Message.Model == "<synthetic>":
			c.count(leftOutSystem)
		case o.byNumber[number] == nil: // it repeats an earlier line
		case !o.byNumber[number].current:
			c.count(leftOutBranch)
		default:
			c.say(o.message(c, line, number, at))
		}
	})
}

func (o claudeCodeOutline) message(c *converter, line *claudeCodeLine, number int, at time.Time) Message {
	var clean func(string) string
	if line.Type == "user" {
		clean = c.withoutInjected
	}
	s, id := o.sessions[line.Session], orNumber(cmp.Or(line.ForkedFrom.UUID, line.UUID), number)
	if s.thread == "" {
		s.thread = cmp.Or(line.Session, id+"@"+at.Format(time.RFC3339Nano))
	}
	s.dir = cmp.Or(s.dir, line.Dir) // the agent may change it later
	return Message{Source: ClaudeCode, Thread: s.thread, Title: cmp.Or(s.customTitle, s.aiTitle, s.summary, o.summaries[""]), Dir: s.dir,
		ID: id, Role: line.Type, At: at, Text: c.textOf(line.Message.Content, clean)}
}

func (o claudeCodeOutline) add(number int, line *claudeCodeHead) {
	if line.Type == "summary" {
		o.summaries[line.Leaf] = line.Summary
		return
	}
	s := o.sessions[line.Session]
	if s == nil {
		s = &claudeCodeSession{}
		o.sessions[line.Session] = s
	}
	s.customTitle, s.aiTitle = cmp.Or(line.CustomTitle, s.customTitle), cmp.Or(line.AITitle, s.aiTitle)
	if line.IsSidechain || line.UUID == "" && !isSpeaker(line.Type) || isGlobalID(line.UUID) && o.byUUID[line.UUID] != nil {
		return
	}
	node := &claudeCodeNode{session: s, previous: s.last, isRoot: string(line.Parent) == "null" && line.Type == "user" && !line.IsCompactSummary}
	var parent string
	_ = json.Unmarshal(line.Parent, &parent) // it may be missing
	node.parent = o.byUUID[cmp.Or(parent, line.LogicalParent)]
	if o.byNumber[number], s.last, s.linked = node, node, s.linked || node.parent != nil; isSpeaker(line.Type) {
		s.lastMessage = node
	}
	if line.UUID != "" {
		o.byUUID[line.UUID] = node
	}
}

// markBranches walks back from each session's last message. Where a parent is missing, it goes on with the line before.
func (o claudeCodeOutline) markBranches() {
	for _, s := range o.sessions {
		for node := s.lastMessage; node != nil && !node.current; {
			node.current = true
			if node.parent == nil && (!node.isRoot || !node.session.linked) {
				node = node.previous
			} else {
				node = node.parent
			}
		}
	}
	for _, leaf := range slices.Sorted(maps.Keys(o.summaries)) {
		if node := o.byUUID[leaf]; node != nil {
			node.session.summary = o.summaries[leaf]
		}
	}
}
