package apiv1

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/service"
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
	TookMS     int64   `json:"took_ms"`
}

func (a api) absorb(c echo.Context, _ wire.Call) error {
	request, err := readRequest(c, decodeAbsorb)
	if err != nil {
		return err
	}
	result, err := withinRate(a.gate, c, request, a.service.Absorb)
	if err != nil {
		return withinContract(err)
	}
	return wire.JSON(c, http.StatusOK, absorbResponse{
		Status: "done", Created: result.Count(absorb.Created), Superseded: result.Count(absorb.Superseded),
		Skipped: result.Count(absorb.Skipped), Linked: result.Count(absorb.Linked),
		MemoryIDs: result.MemoryIDs(), TookMS: result.Took.Milliseconds(),
	})
}

// withinContract makes a 500 of the errors that the contract does not give to absorb.
func withinContract(err error) error {
	switch service.Code(err) {
	case "store_unavailable", "store_degraded", "conflict", "import_in_progress", "module_failed":
		return wire.Internal(err)
	}
	return err
}

func decodeAbsorb(body []byte) (service.AbsorbRequest, error) {
	o := strictjson.Parse(body, "idempotency_key", "project", "facts", "source", "context", "metadata", "tags")
	o.Require("idempotency_key", "project", "facts", "source")
	request := service.AbsorbRequest{
		Key:      o.String("idempotency_key", strictjson.Range{Min: 1, Max: 128}),
		Project:  o.String("project", projectChars),
		Facts:    o.Strings("facts", strictjson.Range{Min: 1, Max: 20}, strictjson.Range{Min: 1, Max: 10_000}),
		Source:   o.String("source", strictjson.Range{Min: 1, Max: 64}),
		Context:  o.String("context", strictjson.Range{Min: 1, Max: 2000}),
		Metadata: o.Metadata("metadata"),
		Tags:     o.Strings("tags", strictjson.Range{Min: 0, Max: 20}, tagChars),
	}
	return request, o.Err()
}
