package filesync

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service/servicetest"
)

// A desk is a directory of files, and a real store to sync them to.
type desk struct {
	t      *testing.T
	dir    string
	store  api.Client
	writes atomic.Int64 // dry runs too
}

// files are texts by their paths, with forward slashes.
type files map[string]string

func newDesk(t *testing.T, initial files) *desk {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	d := &desk{t: t, dir: dir, store: servicetest.New(t, host.Options{}).As(memory.Admin(), "default")}
	d.write(initial)
	return d
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) write(texts files) {
	d.t.Helper()
	for name, text := range texts {
		check(d.t, os.MkdirAll(filepath.Dir(d.path(name)), 0o700))
		check(d.t, os.WriteFile(d.path(name), []byte(text), 0o600))
	}
}

func (d *desk) remove(names ...string) {
	d.t.Helper()
	for _, name := range names {
		check(d.t, os.RemoveAll(d.path(name)))
	}
}

func (d *desk) move(from, to string) {
	d.t.Helper()
	check(d.t, os.Rename(d.path(from), d.path(to)))
}

// clone makes a directory look like a checkout of that remote.
func (d *desk) clone(name, remote string) {
	d.write(files{name + "/.git/HEAD": "ref: refs/heads/main\n", name + "/.git/config": "[remote \"origin\"]\n\turl = " + remote + "\n"})
}

type clientFunc func(ctx context.Context, op *api.Operation, request, reply any) error

func (f clientFunc) Do(ctx context.Context, op *api.Operation, request, reply any) error {
	return f(ctx, op, request, reply)
}

// job completes a Sync, for paths below the desk.
func (d *desk) job(s Sync, names ...string) Sync {
	s.Paths = api.Each(names, d.path)
	if s.Origin == nil {
		s.Origin = func(string) api.Origin { return api.Origin{} }
	}
	if s.Client == nil {
		s.Client = clientFunc(func(ctx context.Context, op *api.Operation, request, reply any) error {
			if op.Role != memory.RoleRead {
				d.writes.Add(1)
			}
			return d.store.Do(ctx, op, request, reply)
		})
	}
	return s
}

// sync runs a job on the paths between spaces, and checks the report's lines. Each is an action, a path, and perhaps a part of the reason.
func (d *desk) sync(s Sync, names string, want ...string) Report {
	d.t.Helper()
	report, err := d.job(s, strings.Fields(names)...).Run(d.t.Context())
	check(d.t, err)
	var got []string
	for _, o := range report.Files {
		name, _ := below(d.dir, o.Path)
		got = append(got, string(o.Action)+" "+name+": "+o.Reason)
	}
	if !slices.EqualFunc(got, want, func(got, want string) bool {
		head, reason, _ := strings.Cut(want, ": ")
		return strings.HasPrefix(got, head+": ") && strings.Contains(got, reason)
	}) {
		d.t.Fatalf("sync %s reported\n%s\nwant\n%s", names, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return report
}

// stored returns the live documents' texts, by "key" or "project:key".
func (d *desk) stored() files {
	d.t.Helper()
	page, err := api.ListDocuments.Call(d.t.Context(), d.store, api.DocumentsRequest{})
	check(d.t, err)
	texts := files{}
	for _, doc := range page.Documents {
		whole, err := api.GetDocument.Call(d.t.Context(), d.store, api.DocumentRequest{DocumentKey: doc.Key, Project: string(doc.Project)})
		if api.CodeOf(err) != api.NotFound { // A watch may just have retired it.
			check(d.t, err)
		}
		texts[strings.TrimPrefix(string(doc.Project)+":"+doc.Key, ":")] = whole.Content
	}
	return texts
}

func (d *desk) holds(want files) {
	d.t.Helper()
	if diff := cmp.Diff(want, d.stored()); diff != "" {
		d.t.Fatalf("the store differs (-want +got):\n%s", diff)
	}
}

func (d *desk) post(key, text string) {
	d.t.Helper()
	_, err := api.StoreDocument.Call(d.t.Context(), d.store, api.StoreDocumentRequest{DocumentKey: key, Content: text})
	check(d.t, err)
}
