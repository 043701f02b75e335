package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/secrets"
	"github.com/memweir/memweir/internal/terminal"
)

type updateCmd struct {
	ID   memoryID `arg:"" help:"The memory's id."`
	Text *string  `arg:"" optional:"" help:"The new text, so quote it. - reads all of stdin."`

	Tags            []string `short:"t" name:"tag" aliases:"tags" xor:"tags" placeholder:"TAG" help:"The tags, in place of the present ones."`
	ClearTags       bool     `xor:"tags" help:"Remove all tags."`
	Metadata        *string  `placeholder:"JSON" help:"Keys to set in its metadata; null removes one."`
	ReplaceMetadata bool     `help:"Take --metadata as the whole of it."`
	Project         *string  `short:"p" xor:"project" placeholder:"NAME" help:"Move it to this project, with its earlier versions and typed tags."`
	ClearProject    bool     `xor:"project" help:"Move it to no project."`
	Force           bool     `help:"Overrule a module that objects to the new text."`
	keyFlag
}

func (*updateCmd) Help() string {
	return `A new text becomes a new memory, which supersedes the old one. Tags, metadata and the project change in place.

Examples:

	memweir update 7 "Staging listens on 8443"
	memweir update 7 --tag ops,staging --metadata '{"checked": true, "draft": null}'
	memweir update 7 --project billing`
}

// A changeReport is a memory as a command left it.
type changeReport struct {
	Memory  api.Memory `json:"memory"`
	Changed bool       `json:"changed"`
	// Redacted are the kinds of secret that were taken out.
	Redacted []string   `json:"redacted,omitempty"`
	Warnings []string   `json:"warnings,omitempty"`
	Moved    *api.Moved `json:"moved,omitempty"`
}

func reportChange(c api.Change) changeReport {
	return changeReport{c.Memory.Memory, c.Changed, c.Redacted, c.Warnings, c.Moved}
}

// showRemarks goes under a change's event.
func showRemarks(w io.Writer, c api.Change) {
	if len(c.Redacted) > 0 {
		fmt.Fprintf(w, "%-10s  %s\n", "", secrets.Note(c.Redacted))
	}
	showWarnings(w, c.Warnings)
}

func showWarnings(w io.Writer, warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintf(w, "%-10s  warning: %s\n", "", terminal.Line(warning))
	}
}

func (c *updateCmd) Run(ctx context.Context, in *invocation) error {
	request, err := c.request(ctx, in.stdin)
	if err != nil {
		return err
	}
	// A heading is part of what a vector stands for.
	embeds := c.Text != nil || c.ReplaceMetadata || request.Metadata != nil && strings.Contains(request.Metadata.String(), `"heading_path":`)
	return call(ctx, in, app.Needs{Vectors: embeds}, api.Update, request, func(result api.Change) error {
		return in.print(reportChange(result), func(w io.Writer) {
			switch m := result.Memory.Memory; {
			case !result.Changed:
				showEvent(w, "unchanged", m, "it is already so")
			case m.ID != request.ID:
				showEvent(w, "updated", m, fmt.Sprintf("supersedes #%d", request.ID))
			default:
				showEvent(w, "updated", m, describeLabels(memory.Labels{Tags: m.Tags, Metadata: m.Metadata}))
			}
			if result.Moved != nil {
				fmt.Fprintf(w, "%-10s  %s\n", "", in.describeMove(result.Memory.Memory, *result.Moved))
			}
			showRemarks(w, result)
		})
	})
}

func (in *invocation) describeMove(m api.Memory, moved api.Moved) string {
	back := "--clear-project"
	if moved.From != "" {
		back = "--project " + string(moved.From)
	}
	return terminal.Line(fmt.Sprintf("moved %s from %s to %s; ", memories(moved.Memories), memory.DescribeProject(string(moved.From)),
		memory.DescribeProject(string(m.Project)))) + fmt.Sprintf(" `%s` undoes that", in.command("update %d %s", m.ID, back))
}

func (c *updateCmd) request(ctx context.Context, stdin io.Reader) (api.UpdateRequest, error) {
	r := api.UpdateRequest{Key: c.IdempotencyKey, ID: int64(c.ID), Content: c.Text, ReplaceMetadata: c.ReplaceMetadata, Force: c.Force, Project: c.Project}
	if c.ClearProject {
		r.Project = new("")
	}
	if c.ClearTags || len(c.Tags) > 0 {
		r.Tags = new(api.OrEmpty(c.Tags))
	}
	switch {
	case c.Metadata != nil:
		metadata, err := parseMetadata([]byte(*c.Metadata))
		if err != nil {
			return r, err
		}
		r.Metadata = &metadata
	case c.ReplaceMetadata:
		return r, usageError{errors.New("--replace-metadata needs --metadata; '{}' removes all of it")}
	case r.Content == nil && r.Tags == nil && r.Project == nil:
		return r, usageError{errors.New("give a new text, --tag, --clear-tags or --metadata, or --project")}
	}
	if c.Text == nil || *c.Text != "-" {
		return r, nil
	}
	text, err := readStdin(ctx, stdin)
	r.Content = new(strings.TrimSpace(text))
	return r, err
}
