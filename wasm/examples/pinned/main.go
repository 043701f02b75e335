// A gate that keeps pinned memories, and those from trusted sources, from being superseded.
package main

import (
	"slices"
	"strings"

	"github.com/memweir/memweir/wasm/sdk/go/gate"
)

type config struct {
	Tags           []string `json:"tags"`
	TrustedSources []string `json:"trusted_sources"`
}

func decide(in gate.Input[config]) gate.Decision {
	if in.Old.Metadata["pinned"] == true {
		return gate.Veto("the old memory's metadata pins it")
	}
	for _, tag := range in.Old.Tags {
		if in.Config.pins(tag) {
			return gate.Veto("the old memory is tagged " + tag)
		}
	}
	if in.Config.trusts(in.Old.Source) {
		return gate.Veto("the old memory is from the trusted source " + in.Old.Source)
	}
	return gate.Pass("")
}

func (c config) pins(tag string) bool {
	if c.Tags == nil {
		return tag == "pinned"
	}
	return slices.Contains(c.Tags, tag)
}

func (c config) trusts(source string) bool {
	return source != "" && slices.ContainsFunc(c.TrustedSources, func(pattern string) bool {
		prefix, wild := strings.CutSuffix(pattern, "*")
		return source == pattern || wild && strings.HasPrefix(source, prefix)
	})
}

var _ = gate.Export(decide)

func main() {}
