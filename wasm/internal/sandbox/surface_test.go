package sandbox

import (
	"testing"

	"github.com/memweir/memweir/contracts/surface"
)

// What the hooks take and give is frozen in contracts/wasm-abi.
func TestExportsAreAsPromised(t *testing.T) {
	lines := []string{"marker " + markerExport, "allocator " + allocExport, "initializer " + initExport}
	for export, signature := range signatures {
		lines = append(lines, "export "+export+" "+signature)
	}
	for hook, export := range hookExports {
		lines = append(lines, "hook "+hook+" "+export)
	}
	surface.Check(t, "abi", lines)
}
