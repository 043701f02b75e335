package api

type RefilePreviewRequest struct{}
type RefilePreview struct{}
type RefileRequest struct{}
type Refiled struct{}
type RenameRequest struct{}
type Renamed struct{}
