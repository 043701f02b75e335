package cli

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

// filterFlags narrow search, list and context alike.
type filterFlags struct {
	Project     string       `short:"p" placeholder:"NAME" help:"Only memories in this project, or tagged with it."`
	Tags        []string     `short:"t" name:"tag" aliases:"tags" placeholder:"TAG" help:"Only memories with any of these tags."`
	Type        string       `placeholder:"WORD" help:"Only memories of this type; none is for plain facts."`
	Metadata    metadataFlag `placeholder:"JSON" help:"Only memories with each of this object's fields. It takes operators, such as gte, in and OR."`
	Subject     string       `placeholder:"NAME" help:"Only memories about this subject, or about none."`
	SubjectOnly bool         `help:"With --subject: leave out the memories about nobody."`
	Author      string       `placeholder:"NAME" help:"Only memories written by this agent, or with a token of this label."`
	From        outset       `placeholder:"TIME" help:"Only memories since then, by --at or else their creation: a time as for --as-of."`
	To          moment       `placeholder:"TIME" help:"Only memories until then."`
	All         bool         `short:"a" help:"Include memories that are no longer active."`
	asOfFlag
}

func (f filterFlags) filter() api.Filter {
	return api.Filter{
		Project: f.Project, TagsAny: f.Tags, Type: f.Type, Metadata: f.Metadata.fields, Subject: f.Subject, SubjectOnly: f.SubjectOnly, Author: f.Author,
		From: f.From.at, To: f.To.at, AllStates: f.All, AsOf: f.AsOf.at,
	}
}

type metadataFlag struct{ fields memory.Metadata }

func (f *metadataFlag) UnmarshalText(text []byte) (err error) {
	f.fields, err = parseMetadata(text)
	return err
}

// parseMetadata refuses the bytes that JSON would silently replace.
func parseMetadata(text []byte) (memory.Metadata, error) {
	if !utf8.Valid(text) {
		return memory.Metadata{}, memory.Invalid("metadata", "is not valid UTF-8")
	}
	return memory.ParseMetadata(text)
}

// showStale warns of a memory that is past its metadata.stale_after, or whose files have changed.
func showStale(w io.Writer, m api.Memory) {
	if m.StaleWarning != "" {
		fmt.Fprintf(w, "#%d is %s\n", m.ID, terminal.Line(m.StaleWarning))
	}
}

// memoryHeadings are the columns of memoryRow, with one of the command's own.
func memoryHeadings(own string) []string {
	return []string{"ID", own, "STATE", "PROJECT", "TYPE", "TAGS", "MEMORY"}
}

func memoryRow(m api.Memory, own string) []string {
	state := terminal.Clip(m.Status, 20)
	if m.State != memory.Active {
		state = string(m.State)
	}
	return []string{fmt.Sprint(m.ID), own, state, string(m.Project), terminal.Clip(m.Metadata.Type(), 20), terminal.Clip(strings.Join(m.Tags, ","), 30), excerpt(m)}
}

// excerpt is as much of a memory as a row shows, under its heading.
func excerpt(m api.Memory) string {
	const headingChars = 60
	return memory.Headed(terminal.Line(memory.Place(m.Document, m.Heading)), terminal.Excerpt(m.Content), headingChars)
}

// describeState says whether the memory is served, and if not, since when and why.
func describeState(m api.Memory) string {
	retirement, retired := m.Retirements.InForce(m.State)
	text := string(m.State)
	if retirement.Successor != 0 {
		text += fmt.Sprintf(" by #%d", retirement.Successor)
	}
	if retired {
		text += " at " + terminal.Time(retirement.At)
	}
	if retirement.Reason != "" {
		text += ": " + retirement.Reason
	}
	return text
}

func describeLabels(l memory.Labels) string {
	if len(l.Tags) == 0 {
		return fmt.Sprintf("no tags; metadata %s", l.Metadata)
	}
	return fmt.Sprintf("tags %s; metadata %s", strings.Join(l.Tags, ", "), l.Metadata)
}

func describeRival(r api.Rival) string {
	if r.Newer {
		return fmt.Sprintf("the newer #%d: %s", r.ID, terminal.Excerpt(r.Content))
	}
	return fmt.Sprintf("the older #%d: %s", r.ID, terminal.Excerpt(r.Content))
}

// showEvent says what happened to a memory, in the layout of absorb.
func showEvent(w io.Writer, what string, m api.Memory, detail string) {
	fmt.Fprintf(w, "%-10s  #%d  %s\n%-10s  %s\n", what, m.ID, excerpt(m), "", terminal.Line(detail))
}
