package apiv1

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/server/strictjson"
	"github.com/memweir/memweir/server/wire"
)

// An absorbResponse is made from the service's result alone, so a replay is the same byte for byte.
type absorbResponse struct {
	Status     string  `json:"status"`
	Created    int     `json:"created"`
	Superseded int     `json:"superseded"`
	Skipped    int     `json:"skipped"`
	Linked     int     `json:"linked"`
	MemoryIDs  []int64 `json:"memory_ids"`
	TookMS     int     `json:"took_ms"`
}

func (v version1) absorb(c echo.Context, _ wire.Call) error {
	request, err := readRequest(c, decodeAbsorb)
	if err != nil {
		return err
	}
	result, err := withinRate(v.gate, c, api.Absorb, request)
	if err != nil {
		return withinContract(err)
	}
	return wire.JSON(c, http.StatusOK, absorbResponse{
		Status: "done", Created: result.Created, Superseded: result.Superseded, Skipped: result.Skipped, Linked: result.Linked,
		MemoryIDs: result.MemoryIDs, TookMS: result.TookMS,
	})
}

// withinContract makes a plain 500 of the errors that the contract does not give to absorb.
func withinContract(err error) error {
	switch told := api.ErrorOf(err); told.Code {
	case api.Internal, api.StoreUnavailable:
		return &api.Error{Code: api.Internal, Message: told.Message, Cause: err}
	case api.StoreDegraded, api.StateConflict, api.ImportInProgress, api.ModuleFailed:
		return &api.Error{Code: api.Internal, Message: api.InternalMessage, Cause: err}
	}
	return err
}

func decodeAbsorb(body []byte) (r api.AbsorbRequest, _ error) {
	o := strictjson.Parse(body, "idempotency_key", "project", "facts", "source", "context", "metadata", "tags")
	o.Require("idempotency_key", "project", "facts", "source")
	r.Key = o.String("idempotency_key", strictjson.Range{Min: 1, Max: 128})
	r.Project = o.String("project", projectChars)
	r.Facts = o.Strings("facts", strictjson.Range{Min: 1, Max: 20}, strictjson.Range{Min: 1, Max: 10_000})
	r.Source = o.String("source", strictjson.Range{Min: 1, Max: 64})
	r.Context = o.String("context", strictjson.Range{Min: 1, Max: 2000})
	r.Metadata = o.Metadata("metadata")
	r.Tags = o.Strings("tags", strictjson.Range{Min: 0, Max: 20}, tagChars)
	return r, o.Err()
}
