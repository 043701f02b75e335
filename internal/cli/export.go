package cli

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/app"
	"github.com/memweir/memweir/internal/terminal"
)

type exportCmd struct {
	File    string `arg:"" optional:"" help:"The file to write (stdout). A name that ends in .gz is compressed."`
	Vectors bool   `help:"Include the vectors, so that an import need not compute them."`
}

func (*exportCmd) Help() string {
	return `It writes the store as of one commit, with its history and modules. Import reads it back.

Examples:

	memweir export backup.jsonl.gz --vectors
	memweir export --store old | memweir import - --store new --strategy replace`
}

func (c *exportCmd) Run(ctx context.Context, in *invocation) error {
	return c.write(ctx, in, func(store api.Client, to api.Download) (api.Exported, error) {
		return api.Export.Call(ctx, store, api.ExportRequest{To: to, Vectors: c.Vectors})
	})
}

// write sends what an operation exports to the command's file.
func (c *exportCmd) write(ctx context.Context, in *invocation, run func(api.Client, api.Download) (api.Exported, error)) error {
	// Import reads these, so a user may expect export to write them, or name the notes to be imported.
	if kind := strings.ToLower(filepath.Ext(c.File)); kind == ".csv" || kind == ".md" {
		return usageError{fmt.Errorf("an export is JSON Lines, not %s; name a file such as memories.jsonl", kind)}
	}
	return in.withClient(ctx, app.Needs{}, func(store api.Client) error {
		var result api.Exported
		export := func(to io.Writer) (err error) {
			var written exportTally
			result, err = run(store, api.WriteTo{Writer: io.MultiWriter(to, &written)})
			if err == nil && !written.complete() {
				return errors.New("the export is incomplete: it has fewer records than its header counts")
			}
			return err
		}
		if c.File == "" || c.File == "-" {
			return in.exportToStdout(export)
		}
		if strings.EqualFold(filepath.Ext(c.File), ".gz") {
			export = gzipped(export)
		}
		if err := writeFile(c.File, export); err != nil {
			return err
		}
		return in.print(result, func(w io.Writer) {
			fmt.Fprintf(w, "Exported %s, %s, %s and %s to %s.\n", memories(result.Memories), counted(result.Vectors, "vector"),
				counted(result.Links, "link"), counted(result.Decisions, "decision"), terminal.Line(c.File))
		})
	})
}

// An exportTally finds an export that was cut short, which a proxy may pass on as a whole response.
type exportTally struct {
	header []byte
	lines  int
}

func (t *exportTally) Write(p []byte) (int, error) {
	if t.lines == 0 {
		start, _, _ := bytes.Cut(p, []byte("\n"))
		t.header = append(t.header, start...)
	}
	t.lines += bytes.Count(p, []byte("\n"))
	return len(p), nil
}

func (t *exportTally) complete() bool {
	var header struct{ Records int }
	return json.Unmarshal(t.header, &header) == nil && t.lines > header.Records
}

// exportToStdout escapes what a terminal would act on. Pipes get the same bytes as files.
func (in *invocation) exportToStdout(export func(io.Writer) error) error {
	if !terminal.Is(in.stdout) {
		return export(in.stdout)
	}
	var text strings.Builder
	if err := export(&text); err != nil {
		return err
	}
	out := &stickyWriter{w: in.stdout}
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(out, terminal.JSON(strings.TrimSuffix(line, "\n")))
	}
	return out.err
}

func gzipped(write func(io.Writer) error) func(io.Writer) error {
	return func(to io.Writer) error {
		zip := gzip.NewWriter(to)
		if err := write(zip); err != nil {
			return err
		}
		return zip.Close()
	}
}
