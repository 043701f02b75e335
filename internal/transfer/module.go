package transfer

import (
	"encoding/json"
	"regexp"

	"github.com/memweir/memweir/internal/memory"
)

var sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)

type moduleLine struct {
	Kind string `json:"kind"`
	memory.Module
}

type chunkLine struct {
	Kind string `json:"kind"`
	memory.Chunk
}

type filingLine struct {
	Kind string `json:"kind"`
	memory.Filing
}

func decodeModule(o *object) memory.Records {
	module := memory.Module{Name: o.text("name"), Versions: nestedList(o, "versions", decodeDeployment), Removed: o.flag("removed")}
	if !memory.ValidName(module.Name) {
		o.fail("name", "must be 1 to 64 of a-z, 0-9, _ and -")
	}
	if len(module.Versions) == 0 || len(module.Versions) > memory.KeptVersions {
		o.fail("versions", "must have 1 to %d entries", memory.KeptVersions)
	}
	return memory.Records{Modules: []memory.Module{module}}
}

func decodeDeployment(o *object) memory.Deployment {
	d := memory.Deployment{
		SHA256: o.sha256(), Size: int(o.integer("size", 1, memory.MaxModuleBytes)), Hooks: o.list("hooks"), Config: o.take("config"),
		MayApprove: o.flag("may_approve"), Shadow: o.flag("shadow"), At: o.time("deployed_at"), By: o.text("deployed_by"),
	}
	if d.Config == nil {
		d.Config = json.RawMessage("null")
	}
	if len(d.Config) > memory.MaxConfigBytes {
		o.fail("config", "has more than %d bytes", memory.MaxConfigBytes)
	}
	return d
}

func decodeChunk(o *object) memory.Records {
	chunk := memory.Chunk{
		SHA256: o.sha256(), Index: int(o.integer("index", 0, memory.MaxModuleBytes/memory.ChunkBytes-1)),
		Data: decodeField[[]byte](o, "data", "base64"),
	}
	if len(chunk.Data) == 0 || len(chunk.Data) > memory.ChunkBytes {
		o.fail("data", "must have 1 to %d bytes", memory.ChunkBytes)
	}
	return memory.Records{Chunks: []memory.Chunk{chunk}}
}

func decodeFiling(o *object) memory.Records {
	o.require("id", "at")
	return memory.Records{Filings: []memory.Filing{{ID: o.id("id"), At: o.time("at"), Rules: nestedList(o, "rules", decodeVerdict)}}}
}

func (o *object) sha256() string {
	sum := o.text("sha256")
	if !sha256Pattern.MatchString(sum) {
		o.fail("sha256", "must be 64 hexadecimal digits")
	}
	return sum
}
