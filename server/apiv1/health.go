package apiv1

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/server/wire"
)

type healthResponse struct {
	Status          string    `json:"status"`
	Store           string    `json:"store"`
	Version         string    `json:"version"`
	APIVersion      string    `json:"api_version"`
	ContractVersion string    `json:"contract_version"`
	Writes          string    `json:"writes"`
	Projects        []string  `json:"projects"`
	Mode            string    `json:"mode"`
	Supervisor      *struct{} `json:"supervisor"` // always null: a worker has none
	Reason          string    `json:"reason,omitempty"`
	Detail          string    `json:"detail,omitempty"`
}

func (v version1) health(c echo.Context, call wire.Call) error {
	health, err := api.GetHealth.Call(c.Request().Context(), v.gate.Client(call), api.None{})
	if err != nil {
		return err
	}
	status, writes := http.StatusOK, "transactional"
	if health.Status != api.StatusOK {
		status = http.StatusServiceUnavailable
	}
	if health.ReadOnly {
		writes = "unsupported"
	}
	err = wire.JSON(c, status, healthResponse{
		Status: health.Status, Store: call.Store, Version: v.version, APIVersion: apiVersion, ContractVersion: contractVersion,
		Writes: writes, Projects: health.Projects, Mode: searchMode, Reason: health.Reason, Detail: health.Detail,
	})
	if err != nil {
		return err
	}
	return health.Cause // the response has gone, so this reaches only the log
}
