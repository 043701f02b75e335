// Package contracts embeds the frozen interfaces that outside programs are written against.
package contracts

import "embed"

// Files holds each contract in a directory NAME/VERSION, with a manifest.sha256 of its other files.
//
//go:embed all:*/v*
var Files embed.FS
