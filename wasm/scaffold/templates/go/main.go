// A memweir supersede gate.
package main

import (
	"slices"

	"github.com/memweir/memweir/wasm/sdk/go/gate"
)

type config struct {
	ProtectedTags []string `json:"protected_tags"`
}

// decide says whether in.New may supersede in.Old. What it prints goes to the module's log.
func decide(in gate.Input[config]) gate.Decision {
	protected := in.Config.ProtectedTags
	if protected == nil {
		protected = []string{"pinned"}
	}
	for _, tag := range in.Old.Tags {
		if slices.Contains(protected, tag) {
			return gate.Veto("the old memory is tagged " + tag)
		}
	}
	return gate.Pass("")
}

var _ = gate.Export(decide)

// main never runs in a module.
func main() {}
