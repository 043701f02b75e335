package faults

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/store/storetest"
)

const (
	oldRunbook = "# Runbook\n\n- Backups run at midnight\n- The pool holds 20 connections\n- Ask [[Oncall]] first\n"
	newRunbook = "# Runbook\n\n- Backups run at midnight\n- The pool holds 40 connections\n\n## Alerts\n\nPages go to [[oncall]].\n"
)

func (w worker) storeDocument(key, documentKey, text string) (api.StoredDocument, error) {
	return api.StoreDocument.Call(w.t.Context(), w.As(admin, name), api.StoreDocumentRequest{Key: key, DocumentKey: documentKey, Content: text})
}

func storeRunbook(w world) {
	for _, d := range [][2]string{{"oncall.md", "The steps are in [[Runbook]]."}, {"runbook.md", oldRunbook}} {
		_, err := w.worker().storeDocument("", d[0], d[1])
		check(w.t, err)
	}
}

func (w worker) document(key string) api.WholeDocument {
	w.t.Helper()
	whole, err := api.GetDocument.Call(w.t.Context(), w.As(admin, name), api.DocumentRequest{DocumentKey: key})
	check(w.t, err)
	return whole
}

func TestConcurrentStoresOfOneKeyLeaveOneWholeVersion(t *testing.T) {
	const workers = 4
	storetest.Each(t, func(t *testing.T, location string) {
		storetest.Init(t, location)
		var group sync.WaitGroup
		versions := make([]int, workers)
		for i := range workers {
			w := newWorker(t, connect(t, location), host.Options{})
			group.Go(func() {
				stored, err := w.storeDocument("", "plan.md", "- "+strings.Join(append(numbered(0, 1), numbered(10*i+1, 3)...), "\n- "))
				if versions[i] = stored.Version; err != nil {
					t.Error(err)
				}
			})
		}
		group.Wait()
		reader := newWorker(t, connect(t, location), host.Options{})
		last := slices.Index(versions, workers)
		if slices.Sort(versions); fmt.Sprint(versions) != "[1 2 3 4]" || !strings.HasSuffix(reader.document("plan.md").Content, numbered(10*last+3, 1)[0]) {
			t.Errorf("the versions are %v, and the text is %q", versions, reader.document("plan.md").Content)
		}
		reader.wantLive(append(numbered(0, 1), numbered(10*last+1, 3)...)...)
		reader.wantSound()
	})
}

func TestTheLargestDocumentFitsWithoutAllItsVectors(t *testing.T) {
	onD1(t, func(t *testing.T, backEnd string) {
		location := storetest.Database(t, backEnd)
		storetest.Init(t, location)
		w := newWorker(t, connect(t, location), host.Options{Embedder: crowded})
		var text strings.Builder
		for i := 0; text.Len() < api.MaxDocumentBytes; i++ {
			fmt.Fprintf(&text, "## Day %d\n\n%s.\n\n", i, strings.Join(numbered(6*i, 6), ".\n"))
		}
		first := text.String()[:api.MaxDocumentBytes]
		for _, content := range []string{first, strings.ReplaceAll(first, "evening", "morning")} {
			_, err := w.storeDocument("", "log.md", content)
			check(t, err)
			if w.document("log.md").Content != content {
				t.Error("the text differs")
			}
		}
		if filled, err := w.FillVectors(t.Context(), name); err != nil || filled == 0 {
			t.Errorf("%d vectors were filled in: %v", filled, err)
		}
		_, err := api.DeleteDocument.Call(t.Context(), w.As(admin, name), api.DeleteDocumentRequest{DocumentKey: "log.md"})
		check(t, err)
		w.wantLive()
	})
}
