package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
)

// filterFlags narrow search, list and context alike.
type filterFlags struct {
	Project  string       `short:"p" placeholder:"NAME" help:"Only memories in this project, or tagged with it."`
	Tags     []string     `short:"t" name:"tag" aliases:"tags" placeholder:"TAG" help:"Only memories with any of these tags."`
	Type     string       `placeholder:"WORD" help:"Only memories of this type; none is for plain facts."`
	Metadata metadataFlag `placeholder:"JSON" help:"Only memories with each of this object's fields. It takes operators, such as gte, in and OR."`
	Subject  string       `placeholder:"NAME" help:"Only memories about this subject, or about none."`
	From     outset       `placeholder:"TIME" help:"Only memories since then, by --at or else their creation: a time as for --as-of."`
	To       moment       `placeholder:"TIME" help:"Only memories until then."`
	All      bool         `short:"a" help:"Include memories that are no longer active."`
	asOfFlag
}

func (f filterFlags) filter() service.Filter {
	return service.Filter{
		Project: f.Project, TagsAny: f.Tags, Type: f.Type, Metadata: f.Metadata.fields, Subject: f.Subject,
		From: f.From.at, To: f.To.at, AllStates: f.All, AsOf: f.AsOf.at,
	}
}

type metadataFlag struct{ fields memory.Metadata }

func (f *metadataFlag) UnmarshalText(text []byte) (err error) {
	f.fields, err = memory.ParseMetadata(text)
	return err
}

// showStale warns of a memory that is past its metadata.stale_after.
func showStale(w io.Writer, m *memory.Memory) {
	if warning := m.StaleWarning(time.Now()); warning != "" {
		fmt.Fprintf(w, "#%d is %s\n", m.ID, warning)
	}
}

// memoryHeadings are the columns of memoryRow, with one of the command's own.
func memoryHeadings(own string) []string {
	return []string{"ID", own, "STATE", "PROJECT", "TYPE", "TAGS", "MEMORY"}
}

func memoryRow(m *memory.Memory, own string) []string {
	state := ""
	if m.State() != memory.Active {
		state = string(m.State())
	}
	return []string{fmt.Sprint(m.ID), own, state, m.Project, clip(m.Type(), 20), clip(strings.Join(m.Tags, ","), 30), excerpt(m.Content)}
}

// describeState says whether the memory is served, and if not, since when and why.
func describeState(m *memory.Memory) string {
	retirement, retired := m.InForce(m.State())
	text := string(m.State())
	if retirement.Successor != 0 {
		text += fmt.Sprintf(" by #%d", retirement.Successor)
	}
	if retired {
		text += " at " + timestamp(retirement.At)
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

func describeRival(r view.Rival) string {
	if r.Newer {
		return fmt.Sprintf("the newer #%d: %s", r.ID, excerpt(r.Content))
	}
	return fmt.Sprintf("the older #%d: %s", r.ID, excerpt(r.Content))
}

// showEvent says what happened to a memory, in the layout of absorb.
func showEvent(w io.Writer, what string, m *memory.Memory, detail string) {
	fmt.Fprintf(w, "%-10s  #%d  %s\n%-10s  %s\n", what, m.ID, excerpt(m.Content), "", safeLine(detail))
}

func idList[ID ~int64](ids []ID) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = fmt.Sprintf("#%d", id)
	}
	return strings.Join(names, ", ")
}

func memories(count int) string {
	if count == 1 {
		return "1 memory"
	}
	return fmt.Sprintf("%d memories", count)
}
