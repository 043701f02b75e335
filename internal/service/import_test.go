package service_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

func (c client) tryImport(request api.ImportRequest, lines ...string) (api.ImportReport, error) {
	c.Helper()
	file, err := transfer.Open(strings.NewReader(strings.Join(lines, "\n")))
	c.check(err)
	defer file.Close()
	request.File = file
	return try(c, api.Import, request)
}

func (c client) importLines(strategy store.Strategy, lines ...string) api.ImportReport {
	c.Helper()
	report, err := c.tryImport(api.ImportRequest{Strategy: string(strategy)}, lines...)
	c.check(err)
	c.wantSound()
	return report
}

func (c client) export(withVectors bool) string {
	c.Helper()
	var out bytes.Buffer
	_, err := api.Export.Call(c.Context(), c.svc.As(memory.Admin(), "default"), api.ExportRequest{To: api.WriteTo{Writer: &out}, Vectors: withVectors})
	c.check(err)
	return out.String()
}

// store gives what no operation shows.
func (c client) store() host.Call {
	c.Helper()
	call, err := c.svc.Authorize(memory.Admin(), "default", memory.RoleAdmin)
	c.check(err)
	return call
}

func (c client) wantSound() {
	c.Helper()
	if problems, err := c.store().DB.Check(c.Context()); err != nil || len(problems) > 0 {
		c.Fatalf("the store has problems: %q, %v", problems, err)
	}
}

func (c client) get(id int64) api.LinkedMemory {
	c.Helper()
	return must(c, api.Get, api.GetRequest{ID: id})
}

// withHistory gives the store A, B, A under one claim key, and a memory of an agent's.
func (c client) withHistory() client {
	for _, version := range []string{"16", "18", "16"} {
		c.remember(`{"claim_key":"db","n":12345678901234567890}`, "Billing runs on PostgreSQL "+version)
	}
	c.as("ada").remember("", "Ada's key is under the mat \x00 \"quoted\" 😀")
	return c
}

func clientOn(t *testing.T, location string, embedder host.Embedder) client {
	storetest.Init(t, location)
	return clientAt(t, location, embedder)
}

func TestExportThenReplaceGivesTheSameExport(t *testing.T) {
	origin := newClient(t, host.Options{Embedder: modeltest.Embedder(t)}).withHistory()
	exported := origin.export(true)
	storetest.Each(t, func(t *testing.T, location string) {
		c := clientOn(t, location, nil)
		if report := c.importLines(store.Replace, exported); report.Written != 4 || report.Unscored != 0 || report.Decisions == 0 {
			t.Errorf("got %+v", report)
		}
		if again := c.export(true); again != exported {
			t.Errorf("the second export differs:\n%s\n%s", again, exported)
		}
		history, err := try(c, api.GetHistory, api.HistoryRequest{ID: 3})
		if err != nil || len(history.Versions) != 3 || len(history.Decisions) < 2 {
			t.Errorf("history is %+v, %v", history, err)
		}
	})
}

func TestReplaceWithoutVectorsEmbedsAgain(t *testing.T) {
	origin := newClient(t, host.Options{Embedder: modeltest.Embedder(t)}).withHistory()
	c := newClient(t, host.Options{Embedder: modeltest.Embedder(t)})
	c.importLines(store.Replace, origin.export(false))
	if c.export(true) != origin.export(true) {
		t.Error("the vectors differ from the origin's")
	}
}

func TestAppendRemapsIDsAndLeavesTheStoreAsItWas(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		c := clientOn(t, location, nil).withHistory()
		before := c.export(false)
		c.importLines(store.Append, before)
		c.wantLive(8, 4, 7, 3)
		if got := c.get(5).SupersededBy; got != 6 {
			t.Errorf("the copy of memory 1 is superseded by %d", got)
		}
		for _, line := range strings.Split(before, "\n")[1:] {
			if !strings.Contains(c.export(false), line) {
				t.Errorf("the store lost %s", line)
			}
		}
		if id := c.remember("", "a later fact").MemoryIDs; !slices.Equal(id, []int64{9}) {
			t.Errorf("the next memory got %v", id)
		}
	})
}

func TestMergeTwiceAddsNothing(t *testing.T) {
	file := newClient(t, host.Options{}).withHistory().export(false)
	c := newClient(t, host.Options{})
	if report := c.importLines(store.Merge, file); report.Written != 4 {
		t.Errorf("the first merge gave %+v", report)
	}
	before := c.export(false)
	if report := c.importLines(store.Merge, file); report.Written != 0 || report.Skipped != 4 || report.Links != 0 || c.export(false) != before {
		t.Errorf("the second merge gave %+v", report)
	}
	if report := c.importLines(store.Merge, `{"content":"New."}`, `{"content":"new"}`); report.Written != 1 || report.Skipped != 1 {
		t.Errorf("a file that repeats itself gave %+v", report)
	}
}

func TestMergeFlagsWhatItWouldHaveToRetire(t *testing.T) {
	origin, c := newClient(t, host.Options{}), newClient(t, host.Options{})
	origin.remember("", "port 80")
	origin.remember(`{"supersedes":1}`, "port 443")
	c.remember("", "port 80")
	if report := c.importLines(store.Merge, origin.export(false)); report.Conflicts != 1 {
		t.Errorf("got %+v", report)
	}
	if links := c.get(1).Links; len(links) != 1 || links[0].Type != memory.LinkContradicts || c.get(1).State != memory.Active {
		t.Errorf("memory 1 has the links %+v", links)
	}
}

func TestMergeChecksAgainBeforeItPublishes(t *testing.T) {
	c, raced := newClient(t, host.Options{}), false
	report, err := c.tryImport(api.ImportRequest{
		Strategy: "merge", Progress: func(int, int) {
			if !raced {
				raced = true
				c.remember("", "two")
			}
		},
	}, `{"content":"one"}`, `{"content":"two"}`)
	c.check(err)
	list, _ := try(c, api.List, api.ListRequest{Limit: 10})
	if report.Written != 1 || report.Skipped != 1 || list.Total != 2 {
		t.Errorf("got %+v and %d memories", report, list.Total)
	}
	c.wantSound()
}

func TestABadLineIsNamedAndNothingIsWritten(t *testing.T) {
	for _, bad := range []string{
		`{"content":`, `{"content":""}`, `{"id":1,"content":"same id"}`, `{"content":"x","project":"undeclared"}`,
		`{"content":"x","tags":["forbidden"]}`, `{"content":"x","metadata":{"import_attempt":1}}`,
		`{"id":7,"content":"x","state":"superseded","superseded_by":7}`,
	} {
		tags, _ := memory.ParseTagPolicy("ops")
		c := newClient(t, host.Options{Tags: tags, Stores: []host.StoreOptions{{Name: "default", Projects: []string{"web"}}}})
		lines := []string{`{"id":1,"content":"good"}`, bad, `{"content":"also good"}`}
		if _, err := c.tryImport(api.ImportRequest{Strategy: "append"}, lines...); err == nil || !strings.Contains(err.Error(), "line 2:") {
			t.Errorf("%s gave %v", bad, err)
		}
		c.wantLive()
		report, err := c.tryImport(api.ImportRequest{Strategy: "append", SkipInvalid: true}, lines...)
		if err != nil || report.Written != 2 || report.Refused != 1 || report.Problems[0].Line != 2 {
			t.Errorf("skipping %s gave %+v, %v", bad, report, err)
		}
	}
}

func TestSupersessionsInAFileMustHoldTogether(t *testing.T) {
	c := newClient(t, host.Options{})
	cycle := []string{`{"id":1,"content":"a","superseded_by":2}`, `{"id":2,"content":"b","superseded_by":1}`}
	for _, lines := range [][]string{cycle, cycle[:1]} {
		if _, err := c.tryImport(api.ImportRequest{Strategy: "replace"}, lines...); blamedField(err) != "file" {
			t.Errorf("%q gave %v", lines, err)
		}
	}
	_, err := c.tryImport(api.ImportRequest{Strategy: "replace", SkipInvalid: true}, cycle...)
	c.check(err)
	c.wantSound()
	c.wantLive()
}

func TestDryRunAndARepeatedKeyWriteNothing(t *testing.T) {
	c := newClient(t, host.Options{})
	report, err := c.tryImport(api.ImportRequest{Strategy: "append", DryRun: true}, `{"content":"one"}`)
	if err != nil || report.Written != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
	c.wantLive()
	for range 2 {
		_, err := c.tryImport(api.ImportRequest{Strategy: "append", Key: "k"}, `{"content":"one"}`)
		c.check(err)
	}
	c.wantLive(1)
	if _, err := c.tryImport(api.ImportRequest{Strategy: "append", Key: "k"}, `{"content":"two"}`); !errors.Is(err, api.ErrKeyConflict) {
		t.Errorf("another file under the key gave %v", err)
	}
}

func TestAReplaceHoldsOffWritesAndOtherImports(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		c, other := clientOn(t, location, nil), clientAt(t, location, nil)
		c.remember("", "old")
		_, err := c.tryImport(api.ImportRequest{
			Strategy: "replace", Progress: func(int, int) {
				_, absorbErr := try(other, api.Absorb, api.AbsorbRequest{Facts: []string{"late"}})
				_, importErr := other.tryImport(api.ImportRequest{Strategy: "append"}, `{"content":"late"}`)
				if api.CodeOf(absorbErr) != "in_progress" || api.CodeOf(importErr) != "import_in_progress" {
					t.Errorf("meanwhile an absorb gave %v, and an import %v", absorbErr, importErr)
				}
				other.wantLive(1)
			},
		}, `{"id":40,"content":"new"}`)
		c.check(err)
		other.wantLive(40)
	})
}

func TestUndoingAReplace(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		c := clientOn(t, location, nil)
		undo := func(force bool) string {
			_, err := try(c, api.UndoImport, api.UndoRequest{Force: force})
			return fmt.Sprint(err)
		}
		want := func(got, part string) {
			t.Helper()
			if !strings.Contains(got, part) {
				t.Fatalf("got %q, want %q", got, part)
			}
		}
		want(undo(true), "no replace")
		c.remember("", "old")
		c.importLines(store.Replace, `{"id":40,"content":"new"}`)
		c.remember("", "later")
		want(undo(false), "written to after")
		want(undo(true), "<nil>")
		c.wantLive(1)
		want(undo(false), "already undone")
		if ids := c.remember("", "the next id never falls").MemoryIDs; ids[0] != 42 {
			t.Errorf("got id %v", ids)
		}
		want(undo(true), "<nil>")
		c.wantLive(41, 40)

		swept, err := try(c, api.Sweep, api.SweepRequest{})
		if err != nil || swept != (api.Swept{}) {
			t.Errorf("inside the undo window the sweep gave %+v, %v", swept, err)
		}
		swept, err = try(c, api.Sweep, api.SweepRequest{UndoWindowSeconds: new(0)})
		if err != nil || swept.Generations != 1 || swept.Rows == 0 {
			t.Errorf("past it the sweep gave %+v, %v", swept, err)
		}
		want(undo(true), "no replace")
		c.wantLive(41, 40)
		c.wantSound()
	})
}

func TestAnEmptyFileReplacesNothing(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember("", "kept")
	if _, err := c.tryImport(api.ImportRequest{Strategy: "replace", SkipInvalid: true}, `{"content":""}`); blamedField(err) != "file" {
		t.Errorf("got %v", err)
	}
	c.wantLive(1)
}

func TestReembedResumesAndSwitchesOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, location string) {
		old := clientOn(t, location, modeltest.Embedder(t))
		old.remember("", nightlyDump)
		next := clientAt(t, location, renamedEmbedder{modeltest.Embedder(t)})
		raced := false
		result, err := next.svc.Reembed(t.Context(), "default", func(int, int) {
			if !raced {
				raced = true
				old.remember("", "written meanwhile")
				old.wantFirst("where do backups go", nightlyDump)
			}
		})
		if err != nil || result.Embedded != 2 || result.To != "another-model" {
			t.Fatalf("got %+v, %v", result, err)
		}
		if found := next.search("backups", api.Filter{}); found.Unscored != 0 || found.EmbeddingModel != "another-model" {
			t.Errorf("afterwards a search gave %+v", found)
		}
		if result, err = next.svc.Reembed(t.Context(), "default", nil); err != nil || result.Embedded != 0 || result.Kept != 2 {
			t.Errorf("run again it gave %+v, %v", result, err)
		}
		next.wantSound()
	})
}

func TestATruncatedExportNeverReplaces(t *testing.T) {
	c := newClient(t, host.Options{}).withHistory()
	lines := strings.Split(c.export(false), "\n")[:3]
	if _, err := c.tryImport(api.ImportRequest{Strategy: "replace", SkipInvalid: true}, lines...); blamedField(err) != "records" {
		t.Errorf("got %v", err)
	}
	c.wantLive(4, 3)
}

func TestFilledVectorsDoNotStandInTheWayOfAnUndo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "store.db")
	c, filler := clientOn(t, path, nil), clientAt(t, path, modeltest.Embedder(t))
	c.importLines(store.Replace, `{"content":"new"}`)
	c.importLines(store.Merge, `{"content":"new"}`)
	if filled, err := filler.svc.FillVectors(t.Context(), "default"); filled != 1 {
		t.Fatalf("filled %d, %v", filled, err)
	}
	must(c, api.UndoImport, api.UndoRequest{})
	c.wantLive()
}

// wantRestorable holds the store to what a backup needs: its export imports again.
func (c client) wantRestorable() {
	c.Helper()
	newClient(c.T, host.Options{}).importLines(store.Replace, c.export(false))
}

func TestAMergeOfRepeatsLeavesNothingAboutAMemoryAndItself(t *testing.T) {
	c := newClient(t, host.Options{})
	const at = `"at":"2026-01-01T00:00:00Z"`
	c.importLines(store.Merge,
		`{"id":1,"content":"port 80","retirements":[{"state":"superseded","successor":2,"undone_at":"2026-01-02T00:00:00Z",`+at+`}]}`,
		`{"id":2,"content":"Port 80.","revision":1}`,
		`{"kind":"decision","new":2,"old":1,"outcome":"superseded",`+at+`}`,
		`{"kind":"edit","id":2,"revision":0,"tags":["of the repeat"],`+at+`}`)
	c.wantRestorable()
	if history, err := try(c, api.GetHistory, api.HistoryRequest{ID: 1}); err != nil || len(history.Decisions)+len(history.Edits) > 0 {
		t.Errorf("history is %+v, %v", history, err)
	}
}

func TestAppendCarriesNamedTargetsToTheNewIDs(t *testing.T) {
	c := newClient(t, host.Options{})
	c.remember("", "one", "two")
	c.importLines(store.Append, `{"id":1,"content":"port 80","superseded_by":2}`, `{"id":2,"content":"port 443","metadata":{"supersedes":1}}`,
		`{"id":3,"state":"purged"}`, `{"content":"a list","metadata":{"n":1,"supersedes":["1",3,77]}}`,
		`{"content":"only a stub","metadata":{"supersedes":3}}`, `{"content":"no ids","metadata":{"supersedes":"the wiki"}}`)
	for id, want := range map[int64]string{4: `{"supersedes":3}`, 5: `{"n":1,"supersedes":[3,77]}`, 6: `{}`, 7: `{"supersedes":"the wiki"}`} {
		if got := c.get(id).Metadata.String(); got != want {
			t.Errorf("memory %d has the metadata %s, want %s", id, got, want)
		}
	}
}

// A client converts a file that a server could not read, and sends its Contents.
func TestAFilesContentsImportAsTheFileDoes(t *testing.T) {
	for _, name := range []string{"agentmemory.json", "mem0.json", "memora.json", "notes.csv", "notes.md", "server-memory.jsonl"} {
		t.Run(name, func(t *testing.T) {
			direct, sent := newClient(t, host.Options{AllowTTL: true}), newClient(t, host.Options{AllowTTL: true})
			text, err := os.ReadFile(filepath.Join("..", "transfer", "testdata", name))
			direct.check(err)
			file, err := transfer.Open(bytes.NewReader(text))
			direct.check(err)
			defer file.Close()

			request := api.ImportRequest{Key: "k", File: file, Strategy: "replace", SkipInvalid: true}
			upload := request
			upload.File = struct{ api.Upload }{file} // hides that it is open
			want := must(direct, api.Import, request)
			if got := must(sent, api.Import, upload); want.Written == 0 || !reflect.DeepEqual(got, want) {
				t.Errorf("the report is %+v, want %+v", got, want)
			}
			if got, want := sent.exportWithoutToday(), direct.exportWithoutToday(); got != want {
				t.Errorf("the store holds\n%s\nwant\n%s", got, want)
			}
			must(direct, api.Import, upload) // With another digest, the key would be refused.
		})
	}
}

// exportWithoutToday leaves out the times that an import takes from the clock.
func (c client) exportWithoutToday() string {
	now := time.Now().UTC()
	days := now.Format(time.DateOnly) + "|" + now.Add(-time.Hour).Format(time.DateOnly)
	return regexp.MustCompile(`(`+days+`)T[\d:.]+Z`).ReplaceAllString(c.export(false), "today")
}
