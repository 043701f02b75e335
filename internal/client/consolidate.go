package client

import (
	"context"

	"github.com/memweir/memweir/internal/api"
)

// EnrichAll enriches up to most memories, and tells progress after each request. It stops after a request
// in which all failed. With an error, it returns what was done before it.
func EnrichAll(ctx context.Context, c api.Client, request api.EnrichRequest, most int, progress func(done, total int)) (api.Enriched, error) {
	const batch = 20
	all := api.Enriched{Enriched: []int64{}, Failed: []api.NotEnriched{}}
	for tried := 0; ; request.After = all.LastID {
		request.Limit = min(batch, most-tried)
		part, err := api.Enrich.Call(ctx, c, request)
		if err != nil {
			return all, err
		}
		all.Enriched, all.Failed = append(all.Enriched, part.Enriched...), append(all.Failed, part.Failed...)
		all.Remaining, all.LastID, tried = part.Remaining, part.LastID, len(all.Enriched)+len(all.Failed)
		progress(tried, min(most, tried+all.Remaining))
		if all.Remaining == 0 || tried == most || len(part.Enriched) == 0 {
			return all, nil
		}
	}
}

// ProposeAll examines as many groups as the request's limit, of which one request may have time for only some.
// It stops after a request in which all failed.
func ProposeAll(ctx context.Context, c api.Client, request api.ConsolidateRequest, progress func(done, total int)) (api.Consolidation, error) {
	all := api.Consolidation{Proposals: []api.MergeProposal{}, Refused: []api.Unmerged{}, Failed: []api.Unmerged{}}
	for {
		part, err := api.Consolidate.Call(ctx, c, request)
		if err != nil {
			return all, err
		}
		all.Proposals, all.Refused = append(all.Proposals, part.Proposals...), append(all.Refused, part.Refused...)
		all.Failed, all.Remaining = append(all.Failed, part.Failed...), part.Remaining
		request.Offset, request.Limit = request.Offset+part.Examined(), request.Limit-part.Examined()
		progress(all.Examined(), all.Examined()+min(request.Limit, all.Remaining))
		if all.Remaining == 0 || request.Limit == 0 || len(part.Failed) == part.Examined() {
			return all, nil
		}
	}
}
