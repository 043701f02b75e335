package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
)

// filterFlags narrow search and list alike.
type filterFlags struct {
	Project string   `short:"p" placeholder:"NAME" help:"Only memories in this project, or tagged with it."`
	Tags    []string `short:"t" name:"tag" aliases:"tags" placeholder:"TAG" help:"Only memories with any of these tags."`
	All     bool     `short:"a" help:"Include memories that are no longer active."`
}

func (f filterFlags) filter() service.Filter {
	return service.Filter{Project: f.Project, TagsAny: f.Tags, AllStates: f.All}
}

// A memoryView is a memory as --json prints it.
type memoryView struct {
	ID           int64           `json:"id"`
	Content      string          `json:"content"`
	Project      string          `json:"project,omitempty"`
	Tags         []string        `json:"tags"`
	Metadata     memory.Metadata `json:"metadata"`
	Source       string          `json:"source,omitempty"`
	Author       string          `json:"author,omitempty"`
	CreatedAt    time.Time       `json:"created_at"`
	State        memory.State    `json:"state"`
	SupersededBy int64           `json:"superseded_by,omitempty"`
	memory.Access
	Retirements memory.Retirements `json:"retirements,omitempty"`
}

func view(m *memory.Memory) memoryView {
	return memoryView{
		ID: m.ID, Content: m.Content, Project: m.Project, Tags: orEmpty(m.Tags), Metadata: m.Metadata,
		Source: m.Source, Author: m.Author, CreatedAt: m.CreatedAt,
		State: m.State(), SupersededBy: m.Successor(), Access: m.Access, Retirements: m.Retirements,
	}
}

func views(list []*memory.Memory) []memoryView {
	all := make([]memoryView, len(list))
	for i, m := range list {
		all[i] = view(m)
	}
	return all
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

func memories(count int) string {
	if count == 1 {
		return "1 memory"
	}
	return fmt.Sprintf("%d memories", count)
}
