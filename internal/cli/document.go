package cli

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type documentCmd struct {
	List   documentListCmd   `cmd:"" default:"withargs" help:"Show the documents, by key. Plain document does the same."`
	Get    documentGetCmd    `cmd:"" help:"Print a document's text."`
	Delete documentDeleteCmd `cmd:"" help:"Take a document and its fragments out of service."`
}

func (*documentCmd) Help() string {
	return `A document is a Markdown text under a key, whose passages a search finds. The command sync stores them.

Examples:

	memweir document list --project billing
	memweir document get runbooks/deploy.md
	memweir document delete runbooks/deploy.md`
}

type documentListCmd struct {
	Project string `short:"p" placeholder:"NAME" help:"Only documents in this project."`
}

func (*documentListCmd) Help() string {
	return `Examples:

	memweir document list
	memweir document list --project billing --json`
}

func (c *documentListCmd) Run(ctx context.Context, in *invocation) error {
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		documents := []api.Document{}
		for request, more := (api.DocumentsRequest{Project: c.Project}), true; more; more = request.Cursor != "" {
			page, err := api.ListDocuments.Call(ctx, store, request)
			if err != nil {
				return err
			}
			documents, request.Cursor = append(documents, page.Documents...), string(page.NextCursor)
		}
		return in.print(map[string]any{"documents": documents, "total": len(documents)}, func(w io.Writer) {
			terminal.Table(w, []string{"ROOT", "UPDATED", "PROJECT", "VERSION", "FRAGMENTS", "KEY"}, api.Each(documents, func(d api.Document) []string {
				return []string{fmt.Sprint("#", d.RootID), d.UpdatedAt.UTC().Format(time.DateOnly), string(d.Project),
					fmt.Sprint(d.Version), fmt.Sprint(d.FragmentCount), terminal.Line(d.Key)}
			}))
			if len(documents) == 0 {
				in.note("No documents; `%s` stores Markdown files.", in.command("sync PATH"))
			}
		})
	})
}

// documentChoice names one document.
type documentChoice struct {
	Key     string   `arg:"" help:"The document's key, which for a synced file is its path below the folder."`
	Project string   `short:"p" placeholder:"NAME" help:"Needed only if several projects have the key."`
	RootID  memoryID `name:"root-id" placeholder:"ID" help:"Needed only if several agents have the key."`
}

type documentGetCmd struct {
	documentChoice
	Version int `placeholder:"N" help:"An earlier version."`
}

func (*documentGetCmd) Help() string {
	return `Into a file or a pipe, the text goes byte for byte. --json has the fragments too.

Examples:

	memweir document get runbooks/deploy.md
	memweir document get README.md --project billing --version 2`
}

func (c *documentGetCmd) Run(ctx context.Context, in *invocation) error {
	request := api.DocumentRequest{DocumentKey: c.Key, Project: c.Project, RootID: int64(c.RootID), Version: c.Version}
	return ask(ctx, in, app.Needs{}, api.GetDocument, request, func(w io.Writer, d api.WholeDocument) {
		if terminal.Is(in.stdout) {
			d.Content = terminal.Text(d.Content)
		}
		fmt.Fprint(w, d.Content)
	})
}

type documentDeleteCmd struct {
	documentChoice
	keyFlag
}

func (*documentDeleteCmd) Help() string {
	return `The text is kept, and restore brings it back. So does the next sync, if the file is still there.

Examples:

	memweir document delete runbooks/deploy.md`
}

func (c *documentDeleteCmd) Run(ctx context.Context, in *invocation) error {
	request := api.DeleteDocumentRequest{Key: c.IdempotencyKey, DocumentKey: c.Key, Project: c.Project, RootID: int64(c.RootID)}
	return ask(ctx, in, app.Needs{}, api.DeleteDocument, request, func(w io.Writer, d api.DeletedDocument) {
		fmt.Fprintf(w, "Deleted %s and its %s; `%s` brings it back.\n",
			terminal.Line(d.Key), counted(len(d.DeletedIDs)-d.Roots, "fragment"), in.command("restore %d", d.DeletedIDs[0]))
	})
}
