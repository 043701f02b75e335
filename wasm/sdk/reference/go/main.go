// The reference guest that contracts/wasm-abi/v1 describes.
package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	memweir "github.com/memweir/memweir/wasm/sdk/go"
	"github.com/memweir/memweir/wasm/sdk/go/gate"
	"github.com/memweir/memweir/wasm/sdk/go/project"
)

type config struct {
	Verdict string `json:"verdict"`
	Hint    string `json:"hint"`
}

func decide(in gate.Input[config]) gate.Decision {
	fmt.Println("gate in", in.Store)
	cosine := "null"
	if in.Cosine != nil {
		cosine = strconv.Itoa(int(math.Round(*in.Cosine * 1000)))
	}
	reason := join(in.Now, in.Store, in.Caller, in.Context, cosine, in.Judge.Verdict, in.Judge.Reason, describe(in.Old), describe(in.New))
	switch in.Config.Verdict {
	case "veto":
		return gate.Veto(reason)
	case "approve":
		return gate.Approve(reason)
	}
	return gate.Pass(reason)
}

func choose(in project.Input[config]) project.Choice {
	reason := join(in.Now, in.Store, in.Caller, strings.Join(in.Projects, ","), describe(in.Memory), in.Hints["cwd"], in.Hints["git_remote"])
	if name := in.Hints[in.Config.Hint]; slices.Contains(in.Projects, name) {
		return project.Named(name, reason)
	}
	return project.None(reason)
}

func describe(m memweir.Memory) string {
	note, _ := m.Metadata["note"].(string)
	return strings.Join([]string{m.Content, m.Project, m.Type, strings.Join(m.Tags, ","), note, m.Source, m.CreatedAt}, ";")
}

func join(parts ...string) string { return strings.Join(parts, "|") }

var (
	_ = gate.Export(decide)
	_ = project.Export(choose)
)

func main() {}
