package apiv2

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/server/wire"
)

var candidateFields = []string{"config", "may_approve", "shadow"}

// maxFormBytes leaves room for a config beside the code.
const maxFormBytes = memory.MaxModuleBytes + maxBodyBytes

func (a api) modules(r *request) (any, error) {
	modules, err := a.service.Modules(r.ctx(), r.Caller, r.Store)
	return map[string]any{"modules": orEmpty(modules)}, err
}

func (a api) deployModule(r *request) (any, error) {
	candidate := readCandidate(r)
	if err := r.err(); err != nil {
		return nil, err
	}
	return a.service.DeployModule(r.ctx(), r.Caller, r.Store, r.key(), candidate)
}

func (a api) replayModule(r *request) (any, error) {
	return call(r, a.service.ReplayModule, readCandidate(r), func(replay service.Replay) service.Replay {
		replay.Changes = orEmpty(replay.Changes)
		return replay
	})
}

func (a api) removeModule(r *request) (any, error) {
	if r.refuseBody(); r.err() != nil {
		return nil, r.err()
	}
	return a.service.RemoveModule(r.ctx(), r.Caller, r.Store, r.key(), wire.Param(r.echo, "name"))
}

func (a api) rollbackModule(r *request) (any, error) {
	if r.refuseBody(); r.err() != nil {
		return nil, r.err()
	}
	return a.service.RollbackModule(r.ctx(), r.Caller, r.Store, r.key(), wire.Param(r.echo, "name"))
}

func (a api) moduleLogs(r *request) (any, error) {
	limit := r.query.Int("limit", limitRange, 50)
	if err := r.err(); err != nil {
		return nil, err
	}
	calls, err := a.service.ModuleLogs(r.ctx(), r.Caller, r.Store, wire.Param(r.echo, "name"), limit)
	return map[string]any{"calls": orEmpty(calls)}, err
}

func readCandidate(r *request) service.Candidate {
	code, err := readCode(r)
	r.query.Note(err)
	return service.Candidate{
		Name: wire.Param(r.echo, "name"), Code: code,
		Config: r.query.JSON("config"), MayApprove: r.query.Bool("may_approve"), Shadow: r.query.Bool("shadow"),
	}
}

func readCode(r *request) ([]byte, error) {
	kind, options, _ := mime.ParseMediaType(r.echo.Request().Header.Get(echo.HeaderContentType))
	if kind != echo.MIMEMultipartForm {
		return io.ReadAll(wire.NewUpload(r.echo, memory.MaxModuleBytes))
	}
	upload := wire.NewUpload(r.echo, maxFormBytes)
	code, err := readForm(multipart.NewReader(upload, options["boundary"]), r.query)
	if err == nil {
		_, err = io.Copy(io.Discard, upload) // only its end lifts the deadline
	}
	return code, cmp.Or(upload.Err(), err)
}

// readForm returns the part named module, and adds the others to the query.
func readForm(form *multipart.Reader, q *query) (code []byte, _ error) {
	for {
		name, content, err := nextPart(form)
		switch {
		case errors.Is(err, io.EOF) && code == nil:
			return nil, memory.Invalid("module", "is required, as the form's part that holds the .wasm file")
		case errors.Is(err, io.EOF):
			return code, nil
		case err != nil:
			return nil, memory.Invalid("body", "is not a well-formed multipart form")
		case q.Has(name) || name == "module" && code != nil:
			return nil, memory.Invalid(name, "is given more than once")
		case name == "module":
			code = content
		case slices.Contains(candidateFields, name):
			q.values.Set(name, string(content))
		default:
			return nil, memory.Invalid("body", "has the unknown part %.64q; its parts are module, config, may_approve and shadow", name)
		}
	}
}

func nextPart(form *multipart.Reader) (name string, content []byte, err error) {
	part, err := form.NextPart()
	if err != nil {
		return "", nil, err
	}
	content, err = io.ReadAll(part)
	return part.FormName(), content, err
}
