package apiv2

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/transfer"
	"github.com/memweir/memweir/server/strictjson"
	"github.com/memweir/memweir/server/wire"
	"github.com/memweir/memweir/store"
)

const maxImportBytes = 4 << 30

func (a api) importFile(r *request) (any, error) {
	q := r.query
	request := service.ImportRequest{
		Key: r.key(), Strategy: store.Strategy(q.String("strategy", someText)), Project: q.String("project", someText),
		Hints: q.StringMap("hints", anyText), DryRun: q.Bool("dry_run"), SkipInvalid: q.Bool("skip_invalid"),
	}
	options := transfer.Options{DateOrder: q.String("date_order", someText)}
	q.Note(options.Check())
	if !q.Has("strategy") { // said before the upload, which can be long
		q.Note(memory.Invalid("strategy", "is required: append, merge or replace"))
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	upload := wire.NewUpload(r.echo, maxImportBytes)
	file, err := options.Open(upload)
	if err != nil {
		return nil, cmp.Or(upload.Err(), err)
	}
	defer func() { _ = file.Close() }() // only a temporary copy
	q.Note(upload.Err())
	request.File = file
	return call(r, a.service.Import, request, asIs)
}

func (a api) undo(r *request) (any, error) {
	return call(r, a.service.UndoReplace, service.UndoRequest{Key: r.key(), Force: r.body("force").Bool("force")}, asIs)
}

func (a api) export(r *request) (any, error) {
	vectors := r.query.Bool("vectors")
	if err := r.err(); err != nil {
		return nil, err
	}
	_, err := a.service.Export(r.ctx(), r.Caller, r.Store, wire.Download{Response: r.echo.Response(), Header: http.Header{
		echo.HeaderContentType:        {"application/x-ndjson"},
		echo.HeaderContentDisposition: {fmt.Sprintf(`attachment; filename="%s.jsonl"`, r.Store)},
	}}, vectors)
	return nil, err
}

func (a api) sweep(r *request) (any, error) {
	o := r.body("import_age_seconds", "undo_window_seconds")
	request := service.SweepRequest{ImportAge: readSeconds(o, "import_age_seconds"), UndoWindow: readSeconds(o, "undo_window_seconds")}
	return call(r, a.service.Sweep, request, asIs)
}

func readSeconds(o *strictjson.Object, name string) *time.Duration {
	if !o.Has(name) {
		return nil
	}
	return new(time.Duration(o.Int(name, strictjson.Range{Max: math.MaxInt32}, 0)) * time.Second)
}

func (a api) purge(r *request) (any, error) {
	r.refuseBody()
	return call(r, a.service.Purge, r.id("id"), func(purged service.PurgeResult) service.PurgeResult {
		purged.Copies = orEmpty(purged.Copies)
		return purged
	})
}
