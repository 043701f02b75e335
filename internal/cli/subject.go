package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/terminal"
)

type subjectCmd struct {
	List   subjectListCmd   `cmd:"" default:"withargs" help:"Show the subjects, agents and threads. Plain subject does the same."`
	Export subjectExportCmd `cmd:"" help:"Write all about one subject as JSON Lines."`
	Erase  subjectEraseCmd  `cmd:"" help:"Destroy all about one subject for good, and revoke its tokens."`
}

func (*subjectCmd) Help() string {
	return `A subject is a person that memories are about.

Examples:

	memweir subject list
	memweir subject export ana ana.jsonl
	memweir subject erase ana --dry-run`
}

type subjectListCmd struct {
	Kind  string `placeholder:"KIND" help:"Only names of this kind: subject, agent or thread."`
	Query string `placeholder:"TEXT" help:"Only names that have this text."`
}

func (*subjectListCmd) Help() string {
	return `Examples:

	memweir subject list
	memweir subject list --kind subject --query example.com --json`
}

func (c *subjectListCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		all, err := c.inventory(ctx, store)
		if err != nil {
			return err
		}
		return in.print(all, func(w io.Writer) {
			rows := slices.Concat(scopeRows(api.KindSubject, all.Subjects), scopeRows(api.KindAgent, all.Agents), scopeRows(api.KindThread, all.Threads))
			terminal.Table(w, []string{"KIND", "NAME", "ACTIVE", "RETIRED", "LAST SEEN"}, rows)
			if len(rows) == 0 {
				in.note("No subjects, agents or threads.")
			}
		})
	})
}

// inventory joins all pages.
func (c *subjectListCmd) inventory(ctx context.Context, store api.Client) (api.Inventory, error) {
	request := api.SubjectsRequest{Kind: c.Kind, Query: c.Query, Limit: 10_000}
	all, err := api.ListSubjects.Call(ctx, store, request)
	for err == nil && all.NextCursor != "" {
		var page api.Inventory
		request.Cursor = string(all.NextCursor)
		page, err = api.ListSubjects.Call(ctx, store, request)
		all.Subjects, all.Agents, all.Threads = append(all.Subjects, page.Subjects...), append(all.Agents, page.Agents...), append(all.Threads, page.Threads...)
		all.NextCursor = page.NextCursor
	}
	return all, err
}

func scopeRows(kind string, scopes []api.Scope) [][]string {
	return api.Each(scopes, func(s api.Scope) []string {
		return []string{kind, s.Name, fmt.Sprint(s.Count), fmt.Sprint(s.Retired), terminal.Time(s.LastSeenAt)}
	})
}

type subjectExportCmd struct {
	Name   string    `arg:"" help:"The subject."`
	Export exportCmd `embed:""`
}

func (*subjectExportCmd) Help() string {
	return `It writes the subject's memories in every state, with their history, images and documents. Import reads it back.

Examples:

	memweir subject export ana ana.jsonl
	memweir subject export ana | memweir import - --store new --strategy append`
}

func (c *subjectExportCmd) Run(ctx context.Context, in *invocation) error {
	if c.Name == "" { // which no URL can carry
		return memory.Invalid("name", "must not be empty")
	}
	return c.Export.write(ctx, in, func(store api.Client, to api.Download) (api.Exported, error) {
		return api.ExportSubject.Call(ctx, store, api.SubjectExportRequest{Name: c.Name, To: to, Vectors: c.Export.Vectors})
	})
}
