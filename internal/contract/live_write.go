package contract

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/sethvargo/go-retry"
)

// checkWrites is the only sender of an absorb that has a key or a fact.
func (l *live) checkWrites(ctx context.Context) {
	const name = "absorb: writing, replay and validation"
	switch {
	case !l.Write:
		l.skip(name, "needs --write")
	case l.readOnlyToken:
		l.skip(name, "the token may only read")
	case l.readOnlyStore:
		l.answers(ctx, "absorb: a read-only store is 501", "absorb", l.absorb(l.facts()), writesUnsupported, storeForbidden)
		l.checkFaults(ctx, "absorb")
	default:
		l.checkAbsorb(ctx)
		stray := l.facts()
		stray.Key, stray.Project = stray.Key+":undeclared", l.nonce
		l.checkUndeclared(ctx, "absorb", string(encode(stray)))
		l.checkFaults(ctx, "absorb")
	}
}

// facts is the one write of a run.
func (l *live) facts() absorbRequest {
	return absorbRequest{Key: "contract-check:" + l.nonce, Project: l.Project, Source: "contract-check", Facts: []string{
		"Café ✓ contract check " + l.nonce + " wrote this marker, which is safe to delete",
		"A second disposable marker came with contract check " + l.nonce,
	}}
}

func (l *live) absorb(body absorbRequest) request {
	return l.request("absorb", l.Store, string(encode(body)))
}

func (l *live) checkAbsorb(ctx context.Context) {
	var first reply
	stored := l.check("absorb: two facts go into project "+l.Project, func() (err error) {
		first, err = l.expect(ctx, "absorb", l.absorb(l.facts()), success)
		return err
	})
	if !stored {
		l.skip("absorb: replay and key_conflict", "nothing was written")
		return
	}
	body := l.facts()
	respelled := fmt.Sprintf("{ \"source\" : %s,\n \"facts\" : %s, \"project\" : %s, \"idempotency_key\" : %s }",
		encode(body.Source), encode(body.Facts), encode(body.Project), encode(body.Key))
	l.checkReplay(ctx, "absorb: a replay is byte-identical", l.absorb(body), first)
	l.checkReplay(ctx, "absorb: key order and spacing do not matter", l.request("absorb", l.Store, respelled), first)
	body.Facts = body.Facts[:1]
	l.answers(ctx, "absorb: the key with another request is 409", "absorb", l.absorb(body), keyConflict)
	l.checkReplay(ctx, "absorb: a conflict leaves the stored response", l.absorb(l.facts()), first)
	l.checkFound(ctx, first)
}

func (l *live) checkReplay(ctx context.Context, name string, r request, first reply) {
	l.check(name, func() error {
		again, err := l.expect(ctx, "absorb", r, success)
		if err == nil && !bytes.Equal(again.body, first.body) {
			return fmt.Errorf("expected the bytes %q, got %q", first.body, again.body)
		}
		return err
	})
}

// checkFound looks for the first fact, unless the server chose to skip or replace something.
func (l *live) checkFound(ctx context.Context, absorbed reply) {
	const name = "search: finds the fact, with a plain prefix as its preview"
	var done absorbResponse
	if err := json.Unmarshal(absorbed.body, &done); err != nil || done.Skipped+done.Superseded > 0 {
		l.skip(name, "the server skipped or replaced a marker")
		return
	}
	l.check(name, func() error {
		const previewChars = 12
		fact := l.facts().Facts[0]
		query := encode(map[string]any{"query": fact, "project": l.Project, "top_k": 20, "preview_chars": previewChars})
		found, err := l.await(ctx, l.request("search", l.Store, string(query)), done.MemoryIDs[0])
		if want := string([]rune(fact)[:previewChars]); err == nil && found.Preview != want {
			return fmt.Errorf("expected the preview %q, got %q", want, found.Preview)
		}
		return err
	})
}

// await repeats a search until it returns a memory: another worker may not see a write at once.
func (l *live) await(ctx context.Context, search request, id int64) (hit, error) {
	deadline := time.Now().Add(l.Timeout)
	backoff := func(uint64) (wait time.Duration, stop bool) {
		return 250 * time.Millisecond, time.Now().After(deadline)
	}
	return retry.DoValue(ctx, backoff, func(ctx context.Context) (hit, error) {
		got, err := l.expect(ctx, "search", search, success)
		if err != nil {
			return hit{}, err
		}
		var found searchResponse
		if err := json.Unmarshal(got.body, &found); err != nil {
			return hit{}, err
		}
		if i := slices.IndexFunc(found.Results, func(h hit) bool { return h.ID == id }); i >= 0 {
			return found.Results[i], nil
		}
		return hit{}, retry.RetryableError(fmt.Errorf("expected memory %d among the results, got %s", id, got))
	})
}
