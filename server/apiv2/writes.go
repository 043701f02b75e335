package apiv2

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/dates"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
	"github.com/memweir/memweir/server/strictjson"
)

// filingFields say how a new memory is filed, by absorb and by create.
var filingFields = []string{
	"project", "source", "context", "tags", "metadata", "hints", "owner", "readers", "writers", "subjects", "ttl_seconds", "expires_at",
}

func readFiling(o *strictjson.Object, key string) service.AbsorbRequest {
	return service.AbsorbRequest{
		Key: key, Project: o.String("project", someText), Source: o.String("source", anyText), Context: o.String("context", anyText),
		Tags: o.Strings("tags", anyCount, anyText), Metadata: o.Metadata("metadata"), Hints: o.StringMap("hints", anyText),
		Sharing: readSharing(o), Lifetime: readLifetime(o),
	}
}

func readSharing(o *strictjson.Object) service.Sharing {
	return service.Sharing{
		Owner: o.String("owner", someText), Readers: readList(o, "readers"), Writers: readList(o, "writers"), Subjects: readList(o, "subjects"),
	}
}

// readList tells an empty list from none, which is nil.
func readList(o *strictjson.Object, name string) []string {
	if !o.Has(name) {
		return nil
	}
	return orEmpty(o.Strings(name, anyCount, anyText))
}

func readLifetime(o *strictjson.Object) (l service.Lifetime) {
	if o.Has("ttl_seconds") {
		l.TTLSeconds = new(int64(o.Int("ttl_seconds", strictjson.Range{Max: memory.MaxID}, 0)))
	}
	if o.Has("expires_at") {
		var err error
		if l.ExpiresAt, err = dates.Instant(o.String("expires_at", someText)); err != nil {
			o.Note(memory.Invalid("expires_at", "%v", err))
		}
	}
	return l
}

func (a api) texts(r *request) view.Texts { return view.TextsIn(r.ctx(), a.service, r.Caller, r.Store) }

func (a api) absorb(r *request) (any, error) {
	o := r.body(slices.Concat([]string{"facts", "dry_run", "profile"}, filingFields)...)
	o.Require("facts")
	request, profile := readFiling(o, r.key()), o.Bool("profile")
	request.Facts, request.DryRun = o.Strings("facts", strictjson.Range{Min: 1, Max: service.MaxFacts}, anyText), o.Bool("dry_run")
	return call(r, a.service.Absorb, request, func(result service.AbsorbResult) view.Absorbed {
		absorbed := view.NewAbsorbed(request, result, a.texts(r))
		if profile {
			absorbed.Profile = orEmpty(result.Profile)
		}
		return absorbed
	})
}

func (a api) create(r *request) (any, error) {
	o := r.body(slices.Concat([]string{"content"}, filingFields, similarityFields)...)
	o.Require("content")
	request := service.CreateRequest{Content: o.String("content", anyText), AbsorbRequest: readFiling(o, r.key())}
	request.Similarity = readSimilarity(o)
	return call(r, a.service.Create, request, func(created service.Created) view.Created {
		if created.Outcome.Stored {
			r.status = http.StatusCreated
		}
		r.echo.Response().Header().Set(echo.HeaderLocation, fmt.Sprintf("/api/v2/%s/memories/%d", r.Store, created.Memory.ID))
		return view.NewCreated(request, created, a.texts(r))
	})
}

func (a api) update(r *request) (any, error) {
	o := r.body("content", "tags", "metadata", "replace_metadata", "readers", "writers", "subjects", "force")
	request := service.UpdateRequest{
		Key: r.key(), ID: r.id("id"), ReplaceMetadata: o.Bool("replace_metadata"), Sharing: readSharing(o), Force: o.Bool("force"),
	}
	if o.Has("content") {
		request.Content = new(o.String("content", anyText))
	}
	if o.Has("tags") {
		request.Tags = new(readList(o, "tags"))
	}
	if o.Has("metadata") {
		request.Metadata = new(o.Metadata("metadata"))
	}
	return call(r, a.service.Update, request, view.NewWarnedChange)
}

func (a api) delete(r *request) (any, error) {
	r.refuseBody()
	request := service.DeleteRequest{Key: r.key(), ID: r.id("id"), Reason: r.query.String("reason", anyText)}
	return call(r, a.service.Delete, request, view.NewChange)
}

func (a api) restore(r *request) (any, error) {
	r.refuseBody()
	return call(r, a.service.Restore, service.RestoreRequest{Key: r.key(), ID: r.id("id")}, view.NewWarnedChange)
}

func (a api) link(r *request) (any, error) {
	o := r.body("to", "type")
	o.Require("to")
	return call(r, a.service.Link, service.LinkRequest{
		Key: r.key(), From: r.id("id"), To: int64(o.Int("to", idRange, 0)), Type: memory.LinkType(o.String("type", someText)),
	}, view.NewChange)
}

func (a api) unlink(r *request) (any, error) {
	r.refuseBody()
	return call(r, a.service.Unlink, service.LinkRequest{
		Key: r.key(), From: r.id("id"), To: r.id("to"), Type: memory.LinkType(r.query.String("type", someText)),
	}, view.NewChange)
}

func (a api) resolve(r *request) (any, error) {
	o := r.body("id", "other_id", "keep", "force")
	o.Require("id", "keep")
	return call(r, a.service.Resolve, service.ResolveRequest{
		Key: r.key(), ID: int64(o.Int("id", idRange, 0)), OtherID: int64(o.Int("other_id", idRange, 0)),
		Keep: service.Keep(o.String("keep", anyText)), Force: o.Bool("force"),
	}, view.NewChange)
}
