package filesync

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/memweir/memweir/internal/api"
)

func TestOnlyWhatChangedIsSent(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "Alpha.", "n/sub/B.MD": "Beta.", "n/c.Markdown": "", "n/d.txt": "No.", "n/.e.md": "No.", "n/.trash/f.md": "No."})
	d.sync(Sync{DryRun: true}, "n", "added n/a.md", "added n/c.Markdown", "added n/sub/B.MD")
	d.holds(files{})
	d.sync(Sync{}, "n", "added n/a.md", "added n/c.Markdown", "added n/sub/B.MD")
	d.holds(files{"a.md": "Alpha.", "sub/B.MD": "Beta.", "c.Markdown": ""})

	d.writes.Store(0)
	if report := d.sync(Sync{}, "n"); report.Unchanged != 3 || d.writes.Load() != 0 {
		t.Errorf("%d writes for %+v", d.writes.Load(), report)
	}
	d.write(files{"n/a.md": "Alpha, revised."})
	d.remove("n/c.Markdown")
	d.sync(Sync{DryRun: true}, "n", "updated n/a.md", "retired n/c.Markdown")
	d.sync(Sync{}, "n", "updated n/a.md", "retired n/c.Markdown")
	d.holds(files{"a.md": "Alpha, revised.", "sub/B.MD": "Beta."})
}

func TestNewLabelsAreSentOnce(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "---\ntags: [own]\n---\nAlpha."})
	d.sync(Sync{}, "n", "added n/a.md")
	for _, labelled := range []Sync{{Tags: []string{"ops", "web"}}, {Tags: []string{"ops"}}, {Tags: []string{"ops"}, Subjects: []string{"ann"}}} {
		d.sync(labelled, "n", "updated n/a.md")
		d.writes.Store(0)
		if d.sync(labelled, "n"); d.writes.Load() != 0 {
			t.Errorf("%+v was sent again", labelled)
		}
	}
}

func TestOnlyTheFoldersOwnDocumentsAreRetired(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "Alpha.", "n2/b.md": "Beta.", "n/.private/c.md": "Gamma."})
	d.post("api.md", "Posted.")
	d.sync(Sync{}, "n n2 n/.private", "added n/.private/c.md", "added n/a.md", "added n2/b.md")
	d.remove("n/a.md", "n2/b.md", "n/.private/c.md")
	d.sync(Sync{Force: true}, "n", "retired n/a.md")
	d.holds(files{"api.md": "Posted.", "b.md": "Beta.", "c.md": "Gamma."})
}

func TestRetiringMostNeedsForce(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "A.", "n/b.md": "B.", "n/old/c.md": "C.", "n/old/d.md": "D.", "n/old/e.md": "E.", "n/old/f.md": "F."})
	_, err := d.job(Sync{}, "n").Run(t.Context())
	check(t, err)

	d.move("n/old", "n/new") // is no loss
	report, err := d.job(Sync{}, "n").Run(t.Context())
	if err != nil || report.Added != 4 || report.Retired != 4 || report.Failed != 0 {
		t.Fatalf("%+v, %v", report, err)
	}
	d.remove("n/new/d.md", "n/new/e.md", "n/new/f.md")
	d.sync(Sync{}, "n", "retired n/new/d.md", "retired n/new/e.md", "retired n/new/f.md")

	d.remove("n/a.md", "n/b.md")
	d.write(files{"n/g.md": "G."}) // If this were stored, the second run would find that only half are gone.
	for range 2 {
		d.sync(Sync{}, "n", "failed n: 2 of its 3 documents would be retired")
	}
	d.holds(files{"a.md": "A.", "b.md": "B.", "new/c.md": "C."})
	d.sync(Sync{Force: true}, "n", "retired n/a.md", "retired n/b.md", "added n/g.md")
	d.remove("n")
	d.sync(Sync{Force: true}, "n", "failed n: no such file")
	d.holds(files{"g.md": "G.", "new/c.md": "C."})
}

func TestAPartOfASyncedFolderKeepsItsKeys(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "A.", "n/sub/b.md": "B.", "n/sub/c.md": "C."})
	d.sync(Sync{}, "n n/sub/b.md n/sub n", "added n/a.md", "added n/sub/b.md", "added n/sub/c.md")
	d.write(files{"n/sub/b.md": "B2.", "n/sub/d.md": "D."})
	d.remove("n/a.md", "n/sub/c.md")
	d.sync(Sync{}, "n/sub/b.md n/sub/d.md", "updated n/sub/b.md", "added n/sub/d.md")
	d.sync(Sync{}, "n/sub", "retired n/sub/c.md")
	d.holds(files{"a.md": "A.", "sub/b.md": "B2.", "sub/d.md": "D."})
}

func TestAFolderTakesOverWhatWasSyncedFromInsideIt(t *testing.T) {
	d := newDesk(t, files{"n/top.md": "Top.", "n/README.md": "Outer.", "n/sub/README.md": "Inner.", "n/sub/gone.md": "Gone.", "n/x/lone.md": "Lone."})
	d.sync(Sync{}, "n/top.md n/sub", "added n/sub/README.md", "added n/sub/gone.md", "added n/top.md")
	d.sync(Sync{}, "n/x/lone.md", "added n/x/lone.md") // n is not a synced folder yet
	d.holds(files{"top.md": "Top.", "README.md": "Inner.", "gone.md": "Gone.", "lone.md": "Lone."})
	d.remove("n/sub/gone.md")
	_, err := d.job(Sync{}, "n").Run(t.Context())
	check(t, err)
	d.holds(files{"top.md": "Top.", "README.md": "Outer.", "sub/README.md": "Inner.", "x/lone.md": "Lone."})
	d.sync(Sync{}, "n/sub n/x/lone.md")
	d.sync(Sync{}, "n")
}

func TestAKeyFromElsewhereIsNeverSilentlyOverwritten(t *testing.T) {
	d := newDesk(t, files{"a/README.md": "Of a.", "b/README.md": "Of b.", "b/other.md": "Other.", "b/api.md": "Mine."})
	d.post("api.md", "Posted.")
	for range 2 { // against a put of the same pass, and then against its document
		report, err := d.job(Sync{Adopt: true}, "a/README.md", "b/README.md").Run(t.Context())
		if err != nil || report.Failed != 1 {
			t.Fatalf("%+v, %v", report, err)
		}
	}
	d.sync(Sync{Force: true}, "b", "failed b/README.md: a/README.md; replace that with --adopt", "failed b/api.md: which no sync stored", "added b/other.md")
	d.holds(files{"README.md": "Of a.", "api.md": "Posted.", "other.md": "Other."})

	d.sync(Sync{Adopt: true}, "b", "updated b/README.md", "updated b/api.md")
	d.sync(Sync{}, "a", "failed a/README.md: /b/;")
	d.sync(Sync{Project: "a"}, "a", "added a/README.md")
}

func TestAnAPIDocumentWithTheSameTextStaysTheAPIs(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "Same."})
	d.post("a.md", "Same.")
	d.sync(Sync{}, "n")
	d.remove("n/a.md")
	d.sync(Sync{Force: true}, "n")
	d.holds(files{"a.md": "Same."})
}

func TestAMovedOrCopiedFolderAdoptsItsDocuments(t *testing.T) {
	d := newDesk(t, files{"old/a.md": "A.", "copy/a.md": "A2."})
	d.sync(Sync{}, "old", "added old/a.md")
	d.move("old", "new")
	d.write(files{"new/a.md": "A2."})
	d.sync(Sync{}, "new", "updated new/a.md")
	d.sync(Sync{}, "copy new") // both at once do not take turns
	d.sync(Sync{}, "copy", "updated copy/a.md")
	d.remove("new/a.md")
	d.sync(Sync{Force: true}, "new")
	d.holds(files{"a.md": "A2."})
}

func TestTheSamePathOnAnotherMachineIsAnotherFolder(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "Here."})
	for key, text := range (files{"a.md": "There.", "b.md": "Only there."}) {
		_, err := api.StoreDocument.Call(t.Context(), d.store, api.StoreDocumentRequest{DocumentKey: key, Content: text, Folder: "elsewhere:" + d.path("n") + "/"})
		check(t, err)
	}
	d.sync(Sync{Force: true}, "n", "failed n/a.md: from elsewhere:")
	d.holds(files{"a.md": "There.", "b.md": "Only there."})
}

func TestClonesOfARepositoryAreOneFolder(t *testing.T) {
	d := newDesk(t, files{
		"ann/docs/a.md": "A.", "ann/docs/b.md": "B.", "ann/.gitignore": "private/", "ann/private/p.md": "Ann's.",
		"bob/docs/a.md": "A2.", "bob/.gitignore": "private/", "bob/private/q.md": "Bob's.",
	})
	d.sync(Sync{}, "ann/docs", "added ann/docs/a.md", "added ann/docs/b.md")
	d.clone("ann", "git@github.com:Acme/shop.git") // The folder gets another name, and is still itself.
	d.clone("bob", "https://bob:hunter2@github.com/acme/shop")
	d.sync(Sync{}, "ann/docs ann/private", "updated ann/docs/a.md", "updated ann/docs/b.md", "added ann/private/p.md")
	d.sync(Sync{}, "bob/docs bob/private", "updated bob/docs/a.md", "retired bob/docs/b.md", "added bob/private/q.md")
	d.holds(files{"a.md": "A2.", "p.md": "Ann's.", "q.md": "Bob's."})
	page, err := api.ListDocuments.Call(t.Context(), d.store, api.DocumentsRequest{Folder: "github.com/acme/shop:/docs/"})
	if err != nil || page.Total != 1 {
		t.Errorf("%+v, %v", page, err)
	}
}

func TestRemotesOfOneRepositoryHaveOneName(t *testing.T) {
	for remote, want := range map[string]string{
		"https://host.example/a/b.git/": "host.example/a/b", "ssh://git@host.example:2222/a/b": "host.example/a/b", "host.example:a/b.git": "host.example/a/b",
		"file:///srv/b.git": "/srv/b", "/srv/b.git": "/srv/b", "../b": "", "": "",
	} {
		if got := repositoryName(remote); got != want {
			t.Errorf("%q is named %q, want %q", remote, got, want)
		}
	}
}

func TestDocumentsStayInTheirProject(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "A.", "m/a.md": "Of m."})
	byDefault := Sync{Origin: func(string) api.Origin { return api.Origin{DefaultProjects: []string{"repo"}} }}
	d.sync(Sync{Project: "shop"}, "n", "added n/a.md")
	d.write(files{"n/a.md": "A2.", "n/b.md": "B."})
	d.sync(byDefault, "n m", "added m/a.md", "updated n/a.md", "added n/b.md")
	d.holds(files{"shop:a.md": "A2.", "shop:b.md": "B.", "repo:a.md": "Of m."})

	d.remove("n/b.md")
	d.sync(Sync{Project: "web"}, "n", "added n/a.md")
	d.write(files{"n/a.md": "A3."})
	d.sync(Sync{}, "n", "updated n/a.md", "updated n/a.md", "retired n/b.md")
	d.holds(files{"shop:a.md": "A3.", "web:a.md": "A3.", "repo:a.md": "Of m."})
}

func TestABadFileStopsNoOtherAndKeepsItsDocument(t *testing.T) {
	before := files{"big.md": "1.", "binary.md": "2.", "cyrillic.md": "3.", "link.md": "4.", "sub/c.md": "5.", "z.md": "6."}
	d := newDesk(t, nil)
	for name, text := range before {
		d.write(files{"n/" + name: text})
	}
	_, err := d.job(Sync{}, "n").Run(t.Context())
	check(t, err)
	d.remove("n/link.md")
	check(t, os.Symlink("nowhere", d.path("n/link.md")))
	d.write(files{
		"n/big.md": strings.Repeat("x", api.MaxDocumentBytes+1), "n/binary.md": "\x89PNG\r\n\x1a\n\x00\x00", "n/cyrillic.md": "\xcf\xf0\xe8\xe2\xe5\xf2",
		"n/sub/.gitignore/is-a-folder": "", "n/z.md": "Revised.", "notes.txt": "Plain.",
	})
	d.sync(Sync{Force: true}, "absent notes.txt n", "failed absent: no such file", "failed n/big.md: 512 KiB", "failed n/binary.md: not text",
		"failed n/cyrillic.md: save it as UTF-8", "failed n/link.md: broken link", "failed n/sub: cannot tell what to ignore", "updated n/z.md", "failed notes.txt: not Markdown")
	before["z.md"] = "Revised."
	d.holds(before)
}

func TestLinksAreFollowedOnlyWhenNamed(t *testing.T) {
	d := newDesk(t, files{"n/AGENTS.md": "Guide.", "outside/secret.md": "Secret."})
	for link, target := range map[string]string{"n/CLAUDE.md": "AGENTS.md", "n/loop": ".", "n/out.md": "../outside/secret.md", "alias": "n"} {
		check(t, os.Symlink(target, d.path(link)))
	}
	d.sync(Sync{}, "alias", "added alias/AGENTS.md", "skipped alias/CLAUDE.md", "skipped alias/loop", "skipped alias/out.md")
	d.sync(Sync{}, "n/out.md", "added n/out.md")
	d.sync(Sync{}, "n", "skipped n/CLAUDE.md", "skipped n/loop", "skipped n/out.md")
	d.holds(files{"AGENTS.md": "Guide.", "out.md": "Secret."})
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const windows = "\ufeff# Café\r\n\r\nOpen.\r\n"
	d := newDesk(t, files{"n/bom.md": windows, "n/utf16.md": "\xff\xfeC\x00a\x00f\x00\xe9\x00\r\x00\n\x00", "n/ansi.md": "Caf\xe9\r\n", "n/cut.md": "\xff\xfeC\x00a"})
	d.sync(Sync{}, "n", "added n/ansi.md", "added n/bom.md", "failed n/cut.md: truncated", "added n/utf16.md")
	d.sync(Sync{}, "n", "failed n/cut.md")
	d.holds(files{"bom.md": windows, "utf16.md": "Café\n", "ansi.md": "Café\n"})
}

func TestAFileThatIsBackIsNotRetired(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "A.", "n/b.md": "B."})
	d.sync(Sync{}, "n", "added n/a.md", "added n/b.md")
	d.write(files{"n/b.md": "B2."})
	d.move("n/a.md", "n/a.md~")
	d.sync(Sync{Progress: func(int, int) { _ = os.Rename(d.path("n/a.md~"), d.path("n/a.md")) }}, "n", "updated n/b.md")
}

func TestAnOutageStopsTheSyncBeforeItRetires(t *testing.T) {
	d := newDesk(t, files{"n/a.md": "A."})
	d.sync(Sync{}, "n", "added n/a.md")
	d.move("n/a.md", "n/b.md")
	refusing := func(refusal *api.Error) Sync {
		return Sync{Client: clientFunc(func(ctx context.Context, op *api.Operation, request, reply any) error {
			if op == api.StoreDocument.Operation {
				return refusal
			}
			return d.store.Do(ctx, op, request, reply)
		})}
	}
	down := &api.Error{Code: api.StoreUnavailable, Message: "down"}
	if _, err := d.job(refusing(down), "n").Run(t.Context()); !errors.Is(err, down) {
		t.Errorf("got %v", err)
	}
	d.sync(refusing(api.ErrNotWriter), "n", "failed n/b.md: not allowed")
	d.holds(files{"a.md": "A."})
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opens := time.Now().Add(10 * time.Minute)
		calls := 0
		limited := unhurried{clientFunc(func(context.Context, *api.Operation, any, any) error {
			if calls++; time.Now().Before(opens) {
				return &api.Error{Code: api.Admission, RetryAfter: 60}
			}
			return nil
		})}
		if _, err := api.ListDocuments.Call(t.Context(), limited, api.DocumentsRequest{}); err != nil || calls != 11 {
			t.Errorf("%v after %d calls", err, calls)
		}
	})
}
