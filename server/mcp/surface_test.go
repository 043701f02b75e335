package mcp

import (
	"testing"

	"github.com/memweir/memweir/contracts/surface"
)

func TestToolsAreAsPromised(t *testing.T) {
	var lines []string
	for _, profile := range []string{"default", "full"} {
		for _, tool := range must(overStdio(t, newService(t), writer(""), profile).ListTools(t.Context(), nil)).Tools {
			lines = append(lines, surface.Input(profile+" "+tool.Name, tool.InputSchema)...)
		}
	}
	surface.Check(t, "tools", lines)
}
