// Package sdk holds the source of the guest SDKs, so that a new module can carry its own copy.
package sdk

import "embed"

// Source has one directory for each language: go, rust and as.
//
//go:embed go rust/Cargo.toml rust/src as/package.json as/*.ts
var Source embed.FS
