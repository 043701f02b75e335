// Package contracts embeds the interfaces that outside programs are written against.
package contracts

import "embed"

// Files holds each frozen contract in a directory NAME/VERSION, with a manifest.sha256 of its other files.
//
//go:embed all:*/v*
var Files embed.FS

// OpenAPI describes /api/v2. It is not frozen, since that API may gain routes and fields.
//
//go:embed memweir-api/openapi.json
var OpenAPI []byte
