package admin

import (
	"context"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/transfer"
)

// export writes all that the store holds as of one commit. It writes nothing until it has read all of it.
func export(ctx context.Context, c host.Call, r api.ExportRequest) (api.Exported, error) {
	leave, err := c.AdmitRead()
	if err != nil {
		return api.Exported{}, err
	}
	defer leave()
	head, records, err := c.DB.Dump(ctx, r.Vectors)
	if err != nil {
		return api.Exported{}, c.Unavailable(ctx, err)
	}
	return send(r.To, head.NextID, records)
}

// send begins the download with the records' counts, and writes them.
func send(to api.Download, nextID int64, records memory.Records) (api.Exported, error) {
	counts := api.Exported{Memories: len(records.Memories), Vectors: len(records.Vectors), Links: len(records.Links), Decisions: len(records.Decisions)}
	return counts, transfer.Export(to.Begin(counts), nextID, records)
}
