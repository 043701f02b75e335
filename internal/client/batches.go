package client

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"

	"github.com/google/uuid"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
)

// AbsorbAll takes any number of facts, and absorbs them in as few commits as it can, all under keys that derive
// from the request's. The result has the decisions and the profile of all, and no counts.
func AbsorbAll(ctx context.Context, c api.Client, request api.AbsorbRequest) (all api.Absorbed, _ error) {
	batches, err := factBatches(c, request)
	if err != nil {
		return all, err
	}
	key := cmp.Or(request.Key, uuid.NewString())
	for i, facts := range batches {
		request.Key, request.Facts = batchKey(key, i), facts
		absorbed, err := api.Absorb.Call(ctx, c, request)
		if err != nil && i > 0 {
			err = fmt.Errorf("after the first %d facts, which were absorbed: %w", len(all.Decisions), err)
		}
		if err != nil {
			return all, api.WithKey(err, key)
		}
		all.DryRun, all.Decisions = absorbed.DryRun, append(all.Decisions, absorbed.Decisions...)
		all.Profile = api.AddPhases(all.Profile, absorbed.Profile...)
	}
	return all, nil
}

// factBatches keeps to the limit on facts, and for a server to that on bytes.
func factBatches(c api.Client, request api.AbsorbRequest) (batches [][]string, _ error) {
	facts, room := request.Facts, math.MaxInt
	if overHTTP(c) {
		request.Facts = nil
		room = api.MaxBodyBytes - encodedSize(request)
	}
	left := 0
	for _, fact := range facts {
		size := encodedSize(fact) + len(",")
		if size > left || len(batches[len(batches)-1]) == api.MaxFacts {
			batches, left = append(batches, nil), room
		}
		batches[len(batches)-1], left = append(batches[len(batches)-1], fact), left-size
	}
	switch named, _ := request.Metadata.Supersedes(); {
	case len(batches) <= 1:
	case len(named) > 0 || request.Metadata.ClaimKey() != "": // A later commit would retire the facts of an earlier one.
		return nil, memory.Invalid("facts", "at most %d can share a claim key or supersede together, not %d", len(batches[0]), len(facts))
	case request.DryRun: // A later batch would not see an earlier one.
		return nil, memory.Invalid("facts", "a dry run takes at most %d, not %d", len(batches[0]), len(facts))
	}
	return batches, nil
}

// overHTTP looks through the clients that wrap another.
func overHTTP(c api.Client) bool {
	if wrapper, wraps := c.(interface{ Unwrap() api.Client }); wraps {
		return overHTTP(wrapper.Unwrap())
	}
	_, is := c.(*Client)
	return is
}

func encodedSize(value any) int {
	text, _ := memory.EncodeJSON(value) // what cannot be encoded is refused when it is sent
	return len(text)
}

// DeleteAll looks every id up first, so that a mistyped one deletes nothing. It returns the changes that it made, also with an error.
func DeleteAll(ctx context.Context, c api.Client, ids []int64, request api.DeleteRequest) (changes []api.Change, _ error) {
	for _, id := range ids {
		if _, err := api.Get.Call(ctx, c, api.GetRequest{ID: id}); err != nil {
			return nil, err
		}
	}
	key := cmp.Or(request.Key, uuid.NewString())
	for i, id := range ids {
		request.Key, request.ID = batchKey(key, i), id
		change, err := api.Delete.Call(ctx, c, request)
		if err != nil {
			return changes, api.WithKey(err, key)
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// batchKey is part of what receipts hold, and must not change.
func batchKey(key string, batch int) string {
	if batch == 0 {
		return key
	}
	return fmt.Sprintf("%x:%d", sha256.Sum256([]byte(key)), batch)
}

// ScanAll scans to the end of the store, and tells progress after each request. With an error, it returns what was done before it.
func ScanAll(ctx context.Context, c api.Client, request api.ScanRequest, progress func(done, total int)) (all api.Scanned, _ error) {
	for first := true; first || all.Remaining > 0; first, request.Restart = false, false {
		part, err := api.Scan.Call(ctx, c, request)
		if err != nil {
			return all, err
		}
		if first {
			all.Resumed = part.Resumed
		}
		all.Scanned, all.Remaining = all.Scanned+part.Scanned, part.Remaining
		all.Add(part.Reviewed)
		progress(all.Resumed+all.Scanned, all.Resumed+all.Scanned+all.Remaining)
	}
	return all, nil
}
