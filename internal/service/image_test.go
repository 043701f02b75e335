package service_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/judge"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/imagefile/imagetest"
	"github.com/memweir/memweir/internal/model/modeltest"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/store"
	"github.com/memweir/memweir/store/storetest"
)

var thumbnail, screenshot = imagetest.PNG(1, 100), imagetest.PNG(2, 3*memory.ChunkBytes)

// A gallery is a client with a view of the rows under it.
type gallery struct {
	client
	store *store.Store
	conn  *storetest.Conn
}

func newGallery(t *testing.T, location string) gallery {
	st, conn := storetest.Init(t, location)
	return gallery{newClient(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: st}}}), st, conn}
}

func localGallery(t *testing.T) gallery { return newGallery(t, storetest.Database(t, "sqlite")) }

func (c client) newNote(text string) int64 {
	c.Helper()
	return must(c, api.Create, api.CreateRequest{Content: text}).Memory.ID
}

func (c client) attach(id int64, data []byte, caption string) api.Image {
	c.Helper()
	return must(c, api.AddImage, api.AddImageRequest{ID: id, Data: data, Caption: caption}).Image
}

func (c client) reword(id int64, text string) int64 {
	c.Helper()
	return must(c, api.Update, api.UpdateRequest{ID: id, Content: &text}).Memory.ID
}

func (c client) download(id int64, hash string) ([]byte, error) {
	var data bytes.Buffer
	_, err := try(c, api.GetImage, api.ImageRequest{ID: id, SHA256: hash, To: api.WriteTo{Writer: &data}})
	return data.Bytes(), err
}

func (c client) wantImages(id int64, want ...[]byte) {
	c.Helper()
	got := api.Each(must(c, api.Get, api.GetRequest{ID: id}).Images, func(image api.Image) []byte {
		data, err := c.download(id, image.SHA256)
		c.check(err)
		return data
	})
	if !slices.EqualFunc(got, want, bytes.Equal) {
		c.Errorf("memory %d has %d images, which are not the %d wanted", id, len(got), len(want))
	}
}

func (c client) wantFailure(err error, code api.Code, part string) {
	c.Helper()
	if api.CodeOf(err) != code || !strings.Contains(err.Error(), part) {
		c.Errorf("got %v, want %s with %q", err, code, part)
	}
}

// wantChunks counts the rows with bytes, in every generation.
func (g gallery) wantChunks(want int) {
	g.Helper()
	rows, err := g.conn.Exec(g.Context(), `SELECT count(*) AS n FROM memweir_records WHERE kind = 'attachment' AND instr(body, '"data":null') = 0`)
	if g.check(err); rows[0][0] != fmt.Sprint(want) {
		g.Errorf("the database has %s chunks, want %d", rows[0][0], want)
	}
	problems, err := g.store.Check(g.Context())
	if g.check(err); len(problems) > 0 {
		g.Error(problems)
	}
}

func (c client) exported() string {
	var text strings.Builder
	must(c, api.Export, api.ExportRequest{To: api.WriteTo{Writer: &text}})
	return text.String()
}

func (c client) importExport(text string, request api.ImportRequest) (api.ImportReport, error) {
	file, err := transfer.Open(strings.NewReader(text))
	c.check(err)
	defer file.Close()
	request.File = file
	return try(c, api.Import, request)
}

func (c client) restoreFrom(text, strategy string) api.ImportReport {
	c.Helper()
	report, err := c.importExport(text, api.ImportRequest{Strategy: strategy})
	c.check(err)
	return report
}

func TestAnImageOfSeveralCommitsOnEveryBackEnd(t *testing.T) {
	large := screenshot
	if storetest.Long {
		large = imagetest.PNG(2, memory.MaxAttachmentBytes-50_000)
	}
	storetest.Each(t, func(t *testing.T, location string) {
		g := newGallery(t, location)
		first := g.newNote("The dashboard")
		g.attach(first, large, "latency")
		second := g.reword(first, "The new dashboard")
		must(g.client, api.Purge, api.MemoryRequest{ID: first})
		newGallery(t, location).wantImages(second, large)
		must(g.client, api.Purge, api.MemoryRequest{ID: second})
		g.wantChunks(0)
	})
}

func TestALoadReadsNoImage(t *testing.T) {
	g := localGallery(t)
	g.attach(g.newNote("The dashboard"), screenshot, "")
	var loaded loadedRecords
	_, err := g.store.Load(t.Context(), store.LoadRequest{}, &loaded)
	if g.check(err); len(loaded.Attachments) > 0 || len(loaded.Memories) != 1 {
		t.Errorf("it read %d attachments and %d memories", len(loaded.Attachments), len(loaded.Memories))
	}
}

type loadedRecords struct{ memory.Records }

func (l *loadedRecords) Restart() { l.Records = memory.Records{} }

func TestCaptionsAreFoundAndListed(t *testing.T) {
	c := newClient(t, host.Options{})
	id := c.newNote("The incident of Tuesday")
	c.newNote("Tea is at four")
	request := api.AddImageRequest{Key: "add", ID: id, Data: thumbnail, Caption: "A flamegraph, with ghp_" + strings.Repeat("a1B2", 9)}
	added := must(c, api.AddImage, request)
	c.wantFirst("flamegraph", "The incident of Tuesday")
	want := fmt.Sprintf(`{"images":[{"caption":%q,"src":"/api/v2/default/memories/1/images/%s"}]}`, added.Image.Caption, added.Image.SHA256)
	if got := added.Memory.Metadata.String(); got != want || strings.Contains(got, "a1B2") || len(added.Redacted) != 1 {
		t.Errorf("got %s, redacted %v, want %s", got, added.Redacted, want)
	}
	if again := must(c, api.AddImage, api.AddImageRequest{ID: id, Data: thumbnail}); again.Changed || again.Image != added.Image {
		t.Errorf("adding it again gave %+v", again)
	}
	c.attach(id, thumbnail, "A histogram")
	must(c, api.AddImage, request)
	request.Data = screenshot
	_, err := try(c, api.AddImage, request)
	c.wantFailure(err, api.KeyConflict, "")
	c.wantFirst("histogram", "The incident of Tuesday")
	must(c, api.AddImage, api.AddImageRequest{ID: id, Data: screenshot, Index: new(0)})
	c.wantImages(id, screenshot, thumbnail)

	read := must(c, api.Get, api.GetRequest{ID: id}).Metadata
	if written := must(c, api.Update, api.UpdateRequest{ID: id, Metadata: &read, ReplaceMetadata: true}).Memory; !written.Metadata.Equal(read) {
		t.Errorf("writing back %s gave %s", read, written.Metadata)
	}
	for _, image := range must(c, api.Get, api.GetRequest{ID: id}).Images {
		read = must(c, api.RemoveImage, api.RemoveImageRequest{ID: id, SHA256: image.SHA256}).Memory.Metadata
	}
	if hits := c.search("flamegraph histogram", api.Filter{}).Results; len(hits) > 0 || read.String() != "{}" {
		t.Errorf("the removal left %d hits, and %s", len(hits), read)
	}
}

func TestAnImageHasItsMemorysAccess(t *testing.T) {
	c := newClient(t, host.Options{})
	ann, bob := c.as("ann"), c.as("bob")
	id := ann.newNote("Ann's whiteboard")
	image := ann.attach(id, thumbnail, "okapi")
	forged := must(ann, api.Get, api.GetRequest{ID: id}).Metadata
	own := must(bob, api.Create, api.CreateRequest{Content: "Bob's note", Filing: api.Filing{Metadata: forged}})
	if !own.Memory.Metadata.Equal(forged) || own.Memory.Images != nil || len(own.Decision.Warnings) != 1 {
		t.Errorf("metadata.images is not plain data with a warning: %+v", own)
	}
	for _, id := range []int64{id, own.Memory.ID} {
		_, err := bob.download(id, image.SHA256)
		c.wantFailure(err, api.NotFound, "")
	}
	if hits := bob.search("okapi", api.Filter{}).Results; len(hits) > 0 {
		t.Errorf("another agent finds %+v", hits)
	}
	wantNoWrite := func(code api.Code) {
		t.Helper()
		_, err := try(bob, api.AddImage, api.AddImageRequest{ID: id, Data: screenshot})
		c.wantFailure(err, code, "")
		_, err = try(bob, api.RemoveImage, api.RemoveImageRequest{ID: id, SHA256: image.SHA256})
		c.wantFailure(err, code, "")
	}
	wantNoWrite(api.NotFound)
	must(ann, api.Update, api.UpdateRequest{ID: id, Sharing: api.Sharing{Readers: []string{"bob"}}})
	wantNoWrite(api.Forbidden)
	bob.wantImages(id, thumbnail)
}

func TestImagesPastALimitAreRefused(t *testing.T) {
	c := newClient(t, host.Options{})
	id := c.newNote("An album")
	refused := func(data []byte, code api.Code, part string) {
		t.Helper()
		_, err := try(c, api.AddImage, api.AddImageRequest{ID: id, Data: data})
		c.wantFailure(err, code, part)
	}
	refused(make([]byte, memory.MaxAttachmentBytes+1), api.PayloadTooLarge, "10 MiB")
	refused(screenshot[:len(screenshot)-1], api.BadRequest, "cut short")
	for seed := range byte(memory.MaxImages) {
		c.attach(id, imagetest.PNG(seed, 0), "")
	}
	refused(screenshot, api.StateConflict, "at most 20")
	c.reword(id, "The album")
	refused(thumbnail, api.StateConflict, "its latest version is 2")
}

func TestUploadsAtOnceAllLand(t *testing.T) {
	location := storetest.Database(t, "sqlite")
	workers := []gallery{newGallery(t, location), newGallery(t, location)}
	id := workers[0].newNote("The dashboard")
	var uploads sync.WaitGroup
	for i := range 6 {
		uploads.Go(func() {
			if _, err := try(workers[i%2].client, api.AddImage, api.AddImageRequest{ID: id, Data: imagetest.PNG(byte(i/2), memory.ChunkBytes)}); err != nil {
				t.Error(err)
			}
		})
	}
	uploads.Wait()
	if images := must(workers[0].client, api.Get, api.GetRequest{ID: id}).Images; len(images) != 3 {
		t.Errorf("got %+v", images)
	}
	workers[0].wantChunks(3 * 2)
}

// amidUpload runs another worker's change after the first chunks of an upload to memory 1, and returns the upload's error.
func amidUpload(t *testing.T, meanwhile func(other gallery, interrupt func())) (gallery, error) {
	location := storetest.Database(t, "sqlite")
	g, other := newGallery(t, location), newGallery(t, location)
	g.newNote("The dashboard")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	writes := 0
	g.conn.Follow(func(_ int, statement store.Statement) storetest.Fault {
		if statement.Write {
			if writes++; writes == 3 {
				meanwhile(other, cancel)
			}
		}
		return storetest.None
	})
	_, err := api.AddImage.Call(ctx, g.svc.As(g.caller, "default"), api.AddImageRequest{ID: 1, Data: screenshot})
	return other, err
}

func TestAnUploadThatIsOvertakenLeavesNothing(t *testing.T) {
	for name, meanwhile := range map[string]func(gallery, func()){
		"interrupted": func(_ gallery, interrupt func()) { interrupt() },
		"updated":     func(g gallery, _ func()) { g.reword(1, "The new dashboard") },
		"purged":      func(g gallery, _ func()) { must(g.client, api.Purge, api.MemoryRequest{ID: 1}) },
		"replaced": func(g gallery, _ func()) {
			g.restoreFrom(g.exported(), "replace")
			must(g.client, api.Sweep, api.SweepRequest{UndoWindowSeconds: new(0)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, err := amidUpload(t, meanwhile)
			if api.CodeOf(err) != api.StateConflict && !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			g.wantImages(1)
			g.wantChunks(0)
		})
	}
}

func TestARemovalErasesNothingThatAnUploadHasSent(t *testing.T) {
	g, err := amidUpload(t, func(g gallery, _ func()) {
		must(g.client, api.RemoveImage, api.RemoveImageRequest{ID: 1, SHA256: g.attach(1, screenshot, "").SHA256})
	})
	g.check(err)
	g.wantImages(1, screenshot)
}

func TestALaterUploadErasesAStaleOne(t *testing.T) {
	g, err := amidUpload(t, func(g gallery, _ func()) {
		id := g.newNote("Another")
		g.attach(id, thumbnail, "")
		g.wantChunks(2 + 1)
		_, err := g.conn.Exec(t.Context(), `UPDATE memweir_records SET body = replace(body, '"begun":"2', '"begun":"1') WHERE kind = 'memory'`)
		g.check(err)
		newClient(t, host.Options{Stores: []host.StoreOptions{{Name: "default", Store: store.New(unclosed{g.conn}, false)}}}).attach(id, thumbnail, "")
	})
	g.wantFailure(err, api.StateConflict, "send it again")
	g.wantChunks(1)
}

// An unclosed connection is another store's to close.
type unclosed struct{ store.Conn }

func (unclosed) Close() error { return nil }

func TestVersionsShareAnImageUntilTheLastLosesIt(t *testing.T) {
	g := localGallery(t)
	other := imagetest.PNG(3, 0)
	first, beside := g.newNote("The dashboard"), g.newNote("The board")
	image := g.attach(first, thumbnail, "")
	g.attach(beside, other, "")
	second := g.reword(first, "The new dashboard")
	merged := must(g.client, api.Merge, api.MergeRequest{IDs: []int64{second, beside}}).Memory.ID
	g.wantImages(merged, thumbnail, other)
	g.wantImages(first, thumbnail)

	must(g.client, api.Restore, api.RestoreRequest{ID: first})
	must(g.client, api.RemoveImage, api.RemoveImageRequest{ID: merged, SHA256: image.SHA256})
	g.wantImages(second)
	g.wantImages(first, thumbnail)
	g.restoreFrom(g.exported(), "replace")
	g.wantChunks(2 * 2)

	must(g.client, api.Purge, api.MemoryRequest{ID: beside})
	g.wantChunks(2 * 2)
	must(g.client, api.Purge, api.MemoryRequest{ID: merged})
	must(g.client, api.Purge, api.MemoryRequest{ID: first})
	g.wantChunks(0)
}

func TestAnImageFollowsARestatementButNotAnotherFact(t *testing.T) {
	for verdict, want := range map[judge.Verdict][][]byte{judge.Restates: {thumbnail}, judge.Replaces: nil} {
		c := newClient(t, host.Options{Embedder: modeltest.Embedder(t), Judges: judge.Judges{
			Local: func(judge.Pair) judge.Answer { return judge.Answer{Verdict: verdict, Reason: "scripted"} },
		}})
		c.remember("", "The billing service listens on port 8080")
		c.attach(1, thumbnail, "")
		c.remember("", "The billing service listens for requests on port 8080")
		c.wantLive(2)
		c.wantImages(1, thumbnail)
		c.wantImages(2, want...)
	}
}

func TestImagesGoThroughEveryKindOfImport(t *testing.T) {
	from := localGallery(t)
	first := from.newNote("The dashboard")
	from.attach(first, screenshot, "latency")
	early := from.exported()
	from.reword(from.reword(first, "The new dashboard"), "The last dashboard")
	must(from.client, api.Purge, api.MemoryRequest{ID: first})
	for seed := range byte(2) {
		from.attach(from.newNote("A photo"), imagetest.PNG(seed, 0), "")
	}
	export := from.exported()

	for _, strategy := range []string{"append", "merge", "replace"} {
		to := localGallery(t)
		to.attach(to.newNote("Here before"), thumbnail, "")
		to.restoreFrom(export, strategy)
		to.wantFirst("latency", "The last dashboard")
		to.wantImages(3, screenshot)
		to.wantImages(5, imagetest.PNG(1, 0))
		if strategy == "replace" && to.exported() != export {
			t.Error("the second export differs")
		} else if strategy == "merge" {
			wantNote := "whose images are skipped with them, as the store has their text: 4"
			if again := to.restoreFrom(export, strategy); again.Written > 0 || !strings.Contains(fmt.Sprint(again.Notes), wantNote) {
				t.Errorf("a second merge reports %+v", again)
			}
		}
		to.wantChunks(1 + 4 + 2)
	}

	lines := strings.SplitAfter(early, "\n")[1:]
	for cause, file := range map[string]string{
		"has no attachment":     lines[0],
		"incomplete or damaged": strings.Join(lines[:4], ""),
		"in order":              lines[0] + lines[2] + lines[1],
		"is not as listed":      strings.Replace(strings.Join(lines, ""), "image/png", "image/gif", 1),
		"must be one of":        strings.Replace(lines[0], "image/png", "text/html", 1),
	} {
		_, err := from.importExport(file, api.ImportRequest{Strategy: "append"})
		from.wantFailure(err, api.BadRequest, cause)
	}
}

func TestTheStoreHoldsJustTheBytesThatAreListed(t *testing.T) {
	g := localGallery(t)
	empty := g.exported()
	rapid.Check(t, func(r *rapid.T) {
		g.restoreFrom(empty, "replace")
		must(g.client, api.Sweep, api.SweepRequest{UndoWindowSeconds: new(0)})
		ids := []int64{g.newNote("A note")}
		g.attach(ids[0], thumbnail, "")
		for step := range rapid.IntRange(1, 6).Draw(r, "steps") {
			id := rapid.SampledFrom(ids).Draw(r, "id")
			var changed api.Change
			var err error
			switch _, hash := memory.Attach(id, thumbnail); rapid.IntRange(0, 5).Draw(r, "operation") {
			case 0:
				_, err = try(g.client, api.AddImage, api.AddImageRequest{ID: id, Data: thumbnail})
			case 1:
				_, err = try(g.client, api.RemoveImage, api.RemoveImageRequest{ID: id, SHA256: hash})
			case 2:
				_, err = try(g.client, api.Purge, api.MemoryRequest{ID: id})
			case 3:
				_, err = try(g.client, api.Restore, api.RestoreRequest{ID: id})
			default:
				if changed, err = try(g.client, api.Update, api.UpdateRequest{ID: id, Content: new(fmt.Sprint("Version ", step))}); err == nil {
					ids = append(ids, changed.Memory.ID)
				}
			}
			if api.CodeOf(err).IsFault() {
				r.Fatal(err)
			}
		}
		_, records, err := g.store.Dump(t.Context(), false)
		g.check(err)
		listed := map[memory.Blob]bool{}
		for _, m := range records.Memories {
			for _, image := range m.Images {
				listed[image.Blob] = true
			}
		}
		if problems := records.Problems(); len(problems) > 0 || len(records.Attachments) != len(listed) {
			r.Fatalf("%d are listed and %d held; %v", len(listed), len(records.Attachments), problems)
		}
	})
}
