package client

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/memweir/memweir/internal/api"
)

// PreviewAll reads every page of proposals, and tells progress after each.
func PreviewAll(ctx context.Context, c api.Client, progress func(done, total int)) (all api.RefilePreview, _ error) {
	for first := true; first || all.NextCursor != ""; first = false {
		page, err := api.PreviewRefile.Call(ctx, c, api.RefilePreviewRequest{Cursor: string(all.NextCursor)})
		if err != nil {
			return all, err
		}
		all.Rows, all.Examined, all.NextCursor = append(all.Rows, page.Rows...), all.Examined+page.Examined, page.NextCursor
		progress(all.Examined, all.Examined+page.Remaining)
	}
	return all, nil
}

// RefileAll takes any number of moves, and needs no key, as a move that is done is not made again.
func RefileAll(ctx context.Context, c api.Client, request api.RefileRequest, progress func(done, total int)) (results []api.RefileResult, _ error) {
	for moves := request.Moves; len(results) < len(moves); progress(len(results), len(moves)) {
		request.Moves = moves[len(results):min(len(moves), len(results)+api.MaxRefileMoves)]
		part, err := api.ApplyRefile.Call(ctx, c, request)
		if err != nil {
			return results, unfinished(err, len(results), "rows")
		}
		results = append(results, part.Results...)
	}
	return results, nil
}

// RenameAll renames a project of any size, and needs no key, as what has moved is not found again.
func RenameAll(ctx context.Context, c api.Client, request api.RenameRequest, progress func(done, total int)) (all api.Renamed, _ error) {
	for first := true; first || request.Cursor != ""; first = false {
		part, err := api.RenameProject.Call(ctx, c, request)
		if err != nil {
			return all, unfinished(err, all.Moved, "memories")
		}
		all.Add(part.RenameCounts)
		all.NotMoved, all.Examined, all.Note = append(all.NotMoved, part.NotMoved...), all.Examined+part.Examined, part.Note
		request.Cursor = string(part.NextCursor)
		progress(all.Examined, all.Examined+part.Remaining)
	}
	// A version that stays behind is met again if its id is the higher.
	slices.SortStableFunc(all.NotMoved, func(a, b api.NotMoved) int { return cmp.Compare(a.ID, b.ID) })
	all.NotMoved = api.OrEmpty(slices.CompactFunc(all.NotMoved, func(a, b api.NotMoved) bool { return a.ID == b.ID }))
	return all, nil
}

// unfinished says how far the work came. It advises no key, since none is needed to go on.
func unfinished(err error, done int, things string) error {
	switch {
	case api.ErrorOf(err).Retry != "":
		return &api.Error{Code: api.Internal, Message: "the outcome of the last commit is unknown; run it again, which is safe"}
	case done > 0:
		return fmt.Errorf("after %d %s; run it again for the rest: %w", done, things, err)
	}
	return err
}
