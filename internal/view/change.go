package view

import "github.com/memweir/memweir/internal/service"

// A WarnedChange is a Change with its warnings, which are left out if there are none.
type WarnedChange struct {
	Change
	Warnings []string `json:"warnings,omitempty"`
}

// NewWarnedChange is the view of an update or a restore.
func NewWarnedChange(c service.Changed) WarnedChange { return WarnedChange{NewChange(c), c.Warnings} }
