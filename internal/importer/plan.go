// Package importer plans an import: it validates a whole file, decides which of
// its memories to write under which ids, and yields their records. It keeps a small
// struct for each line and reads the file again, so a file need not fit in RAM.
package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
)

const (
	// maxProblems bounds the refusals that a report lists. It counts them all.
	maxProblems = 100
	// problemsInError is how many of them an error spells out.
	problemsInError = 10
)

// Options say how a file is imported.
type Options struct {
	Strategy    store.Strategy
	SkipInvalid bool
	// Admit applies the store's rules to a memory, which it may change. It must answer alike
	// each time. An error other than a *memory.InvalidError ends the import.
	Admit func(*memory.Memory) error
	// Tags is the store's allowlist.
	Tags memory.TagPolicy
	// Redact takes the secrets out of a line's records, after Admit, and reports whether there were any.
	Redact func(memory.Records) (found bool, err error)
	// Now stands for the times that the file leaves out.
	Now time.Time
}

// A Plan is a validated file.
type Plan struct {
	file    *transfer.File
	options Options

	items       map[int]*item   // by the entry's ordinal
	order       []*item         // as in the file
	byFileID    map[int64]*item // those that have an id in the file
	refused     map[int]bool    // ordinals
	problems    []api.ImportProblem
	redacted    map[int]bool    // the ordinals that held a secret
	remarks     map[string]int  // how many memories each remark is about
	refusedTags map[string]bool // of a Markdown file
	code        codeCheck
	blobs       blobs
	orphans     int // superseded memories whose successor is missing
	// former is set for a merge of Markdown, and heldFormerly counts the items that it accounts for.
	former       []formerKeys
	heldFormerly int

	Extras
}

// Extras are what a file brings besides its memories.
type Extras struct {
	// Modules names the file's valid modules that are not removed.
	Modules []string
	// VectorModel and VectorDimension describe the file's vectors, if it has any.
	VectorModel     string
	VectorDimension int
}

// An item is one valid memory of the file.
type item struct {
	ordinal, line int
	fileID        int64
	successor     int64 // its id in the file
	linked        bool  // the file has the link from its successor
	state         memory.State
	key           placedKey // set for a merge
	formerly      []int     // as in transfer.Entry
	filing, label string    // as in transfer.Entry
	user          string    // metadata.user_id, set for a merge
	live          bool      // it is active, and not past its expiry

	document documentID
	images   []memory.Image

	action   action
	id       int64 // in the store
	original *item // the earlier line that it repeats
	// storedActive says that the store's memory, which it repeats, is active.
	storedActive bool
}

// An action is what an import does with one memory of the file.
type action int

const (
	written        action = iota
	inStoreAlready        // the store has it already
	repeat                // of an earlier line
	dropped               // a purged memory's stub, which only a replace keeps
)

// A reference is a line about other lines.
type reference struct {
	ordinal, line int
	ids           []int64
	link          *memory.Link // set if it is a supersedes link
	modules       []memory.Module
}

// Validate reads the whole file. It fails, naming the lines, if any is invalid and they are not to be skipped.
func Validate(ctx context.Context, file *transfer.File, options Options) (*Plan, error) {
	p := &Plan{file: file, options: options, items: map[int]*item{}, byFileID: map[int64]*item{}, refused: map[int]bool{}, redacted: map[int]bool{}, remarks: map[string]int{},
		refusedTags: map[string]bool{}, blobs: blobs{byKey: map[blobKey]*blob{}}}
	var references []reference
	ordinal := 0
	for entry, err := range file.Entries() {
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if options.Strategy == store.Replace && errors.Is(entry.Err, transfer.ErrMiscounted) {
			return nil, fmt.Errorf("line %d: %w", entry.Line, entry.Err) // skipping would drop all that is missing
		}
		ordinal++
		switch err := p.admit(ordinal, entry); {
		case err != nil && entry.Err == nil && !errors.As(err, new(*memory.InvalidError)):
			return nil, fmt.Errorf("line %d: %w", entry.Line, err) // not the line's fault, so not to be skipped
		case err != nil && entry.Label != "":
			p.refuse(ordinal, entry.Line, fmt.Errorf("%s: %w", entry.Label, err))
		case err != nil:
			p.refuse(ordinal, entry.Line, err)
		case len(entry.Records.Memories) == 0:
			references = append(references, referenceOf(ordinal, entry))
			p.refuse(ordinal, entry.Line, cmp.Or(p.code.add(entry.Records.Chunks), p.addAttachments(ctx, ordinal, entry)))
		default:
			p.refuse(ordinal, entry.Line, p.addItem(ordinal, entry))
		}
	}
	if options.Strategy == store.Merge {
		if err := p.readFormer(); err != nil {
			return nil, err
		}
	}
	references = p.checkImages(ctx, references)
	p.checkSuccessors()
	for _, r := range references {
		p.refuse(r.ordinal, r.line, p.checkReference(r))
		if len(r.modules) > 0 && !r.modules[0].Removed && !p.refused[r.ordinal] {
			p.Modules = append(p.Modules, r.modules[0].Name)
		}
	}
	return p, p.validationError()
}

// verbatim reports whether the file is our own export and is restored as it is.
func (p *Plan) verbatim() bool { return p.options.Strategy == store.Replace && p.file.Header().Native }

func (p *Plan) admit(ordinal int, entry transfer.Entry) error {
	if entry.Err != nil || p.verbatim() {
		return entry.Err
	}
	for _, m := range entry.Records.Memories {
		if m.State() != memory.Purged {
			if err := p.admitMemory(m); err != nil {
				return err
			}
		}
	}
	found, err := p.options.Redact(entry.Records)
	if found {
		p.redacted[ordinal] = true
	}
	return err
}

// admitMemory refuses a forged typed tag, and has a true one follow the memory to the project that Admit gives it.
func (p *Plan) admitMemory(m *memory.Memory) error {
	if p.file.Header().Native {
		return p.options.Admit(m)
	}
	if p.file.Header().Format == memory.SourceMarkdown {
		m.Tags = p.allowedTags(m.Tags)
	}
	named, _ := memory.Projects{}.Named(m.Project, m.Metadata) // Admit refuses a malformed one
	own := memory.OwnTags(m.Tags, m.Type(), named)
	typed := len(own) < len(m.Tags)
	m.Tags = own
	if err := p.options.Admit(m); err != nil {
		return err
	}
	if typed {
		m.Tags = memory.DistinctTags(append(m.Tags, memory.TypedTag(m.Type(), m.Project)))
	}
	return memory.CheckTypedTags(m.Tags, m.Type(), m.Project)
}

// allowedTags leaves out those of a note's tags that the store does not allow, since they were not written for it.
func (p *Plan) allowedTags(tags []string) []string {
	return slices.DeleteFunc(tags, func(tag string) bool {
		refused := p.options.Tags.Check([]string{tag}) != nil
		if refused {
			p.refusedTags[tag] = true
		}
		return refused
	})
}

func (p *Plan) addItem(ordinal int, entry transfer.Entry) error {
	m := entry.Records.Memories[0]
	if first := p.byFileID[m.ID]; first != nil {
		return fmt.Errorf("id: %d is also the id on line %d", m.ID, first.line)
	}
	for _, v := range entry.Records.Vectors {
		if p.VectorModel == "" {
			p.VectorModel, p.VectorDimension = v.Model, len(v.Embedding[0])
		}
		if v.Model != p.VectorModel || len(v.Embedding[0]) != p.VectorDimension {
			return fmt.Errorf("its vector is not of %s in %d dimensions, like those before it", p.VectorModel, p.VectorDimension)
		}
	}
	for _, remark := range append(m.Metadata.TaskWarnings(), m.AccessWarnings()...) {
		p.remarks[remark]++
	}
	it := &item{ordinal: ordinal, line: entry.Line, fileID: m.ID, successor: m.Successor(), state: m.State(), document: documentOf(m), images: m.Images}
	it.live = it.state == memory.Active && (m.ExpiresAt.IsZero() || m.ExpiresAt.After(p.options.Now))
	if p.options.Strategy == store.Merge {
		it.key, it.filing, it.label, it.user = placedKeyOf(m), entry.Filing+imagesFiling(m.Images), entry.Label, m.Metadata.UserID()
		it.formerly = entry.Formerly
	}
	p.items[ordinal], p.order = it, append(p.order, it)
	if m.ID != 0 {
		p.byFileID[m.ID] = it
	}
	return nil
}

// refuse notes a line's problem, if there is one.
func (p *Plan) refuse(ordinal, line int, problem error) {
	if problem == nil {
		return
	}
	p.refused[ordinal] = true
	if len(p.problems) < maxProblems {
		p.problems = append(p.problems, api.ImportProblem{Line: line, Message: problem.Error()})
	}
}

func (p *Plan) validationError() error {
	slices.SortStableFunc(p.problems, func(a, b api.ImportProblem) int { return cmp.Compare(a.Line, b.Line) })
	emptyReplace := p.options.Strategy == store.Replace && len(p.order) == 0
	switch {
	case len(p.refused) > 0 && (!p.options.SkipInvalid || emptyReplace):
		return p.invalidLines()
	case emptyReplace && !p.verbatim():
		return memory.Invalid("file", "it holds no memory, so a replace would only empty the store; nothing was written")
	}
	return nil
}

func (p *Plan) invalidLines() error {
	var lines []string
	for _, problem := range p.problems[:min(len(p.problems), problemsInError)] {
		lines = append(lines, fmt.Sprintf("line %d: %s", problem.Line, problem.Message))
	}
	if more := len(p.refused) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	ending := "nothing was written"
	if !p.options.SkipInvalid {
		ending += "; correct the file, or skip such lines with --skip-invalid"
	}
	return &memory.InvalidError{Field: "file", Message: strings.Join(append(lines, ending), "\n")}
}
