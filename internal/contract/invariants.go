package contract

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

type searchRequest struct {
	TopK         int      `json:"top_k"`
	PreviewChars int      `json:"preview_chars"`
	TagsAny      []string `json:"tags_any"`
}

type searchResponse struct {
	Count   int   `json:"count"`
	Results []hit `json:"results"`
}

type hit struct {
	ID        int64    `json:"id"`
	CreatedAt string   `json:"created_at"`
	Tags      []string `json:"tags"`
	Preview   string   `json:"preview"`
	Cosine    float64  `json:"cosine"`
	Fused     float64  `json:"fused"`
	Rank      int      `json:"rank"`
}

type absorbRequest struct {
	Key     string   `json:"idempotency_key"`
	Project string   `json:"project"`
	Facts   []string `json:"facts"`
	Source  string   `json:"source"`
}

type absorbResponse struct {
	Created    int     `json:"created"`
	Superseded int     `json:"superseded"`
	Skipped    int     `json:"skipped"`
	Linked     int     `json:"linked"`
	MemoryIDs  []int64 `json:"memory_ids"`
}

// checkReply checks a reply against the contract, including what no schema can say.
func (a *api) checkReply(route string, sent request, got reply) error {
	if err := a.conform(route, got); err != nil || got.status != http.StatusOK {
		return err
	}
	switch route {
	case "search":
		return checkPair(sent, got, searchRequest{TopK: 5, PreviewChars: 200}, checkSearch)
	case "absorb":
		return checkPair(sent, got, absorbRequest{}, checkAbsorb)
	}
	return nil
}

// checkPair decodes a request over its defaults, and its response, for check.
func checkPair[Request, Response any](sent request, got reply, asked Request, check func(Request, Response) error) error {
	if err := json.Unmarshal(sent.payload(), &asked); err != nil {
		return fmt.Errorf("expected a malformed request to be refused, got %s", got)
	}
	var answer Response
	if err := json.Unmarshal(got.body, &answer); err != nil {
		return fmt.Errorf("expected a body that decodes, got: %w", err)
	}
	return check(asked, answer)
}

func checkSearch(asked searchRequest, found searchResponse) error {
	if found.Count != len(found.Results) {
		return fmt.Errorf("expected count %d, the length of results, got %d", len(found.Results), found.Count)
	}
	if found.Count > asked.TopK {
		return fmt.Errorf("expected at most top_k = %d results, got %d", asked.TopK, found.Count)
	}
	for i, h := range found.Results {
		if err := checkPlace(found.Results[:i], h); err != nil {
			return err
		}
		if err := checkHit(asked, h); err != nil {
			return err
		}
	}
	return nil
}

func checkPlace(above []hit, h hit) error {
	n := len(above)
	switch {
	case h.Rank != n+1:
		return fmt.Errorf("expected rank %d, got %d", n+1, h.Rank)
	case n > 0 && h.Fused > above[n-1].Fused:
		return fmt.Errorf("expected fused never to rise, got %v after %v", h.Fused, above[n-1].Fused)
	case slices.ContainsFunc(above, func(other hit) bool { return other.ID == h.ID }):
		return fmt.Errorf("expected each memory once, got id %d twice", h.ID)
	}
	return nil
}

func checkHit(asked searchRequest, h hit) error {
	if n := utf8.RuneCountInString(h.Preview); n > asked.PreviewChars {
		return fmt.Errorf("expected a preview of at most %d characters, got %d", asked.PreviewChars, n)
	}
	if _, err := time.Parse(time.DateTime, h.CreatedAt); err != nil {
		return fmt.Errorf("expected a real time in created_at, got %q", h.CreatedAt)
	}
	if millionths := h.Cosine * 1e6; math.Abs(millionths-math.Round(millionths)) > 1e-6 {
		return fmt.Errorf("expected a cosine to 6 decimals, got %v", h.Cosine)
	}
	wanted := func(tag string) bool { return slices.Contains(asked.TagsAny, tag) }
	if len(asked.TagsAny) > 0 && !slices.ContainsFunc(h.Tags, wanted) {
		return fmt.Errorf("expected a tag from tags_any on memory %d, got %q", h.ID, h.Tags)
	}
	return nil
}

func checkAbsorb(asked absorbRequest, done absorbResponse) error {
	stored := done.Created + done.Superseded + done.Linked
	switch {
	case stored+done.Skipped != len(asked.Facts):
		return fmt.Errorf("expected the counters to add up to %d facts, got %d", len(asked.Facts), stored+done.Skipped)
	case len(done.MemoryIDs) != stored:
		return fmt.Errorf("expected %d memory_ids, one per stored fact, got %v", stored, done.MemoryIDs)
	case !slices.IsSorted(done.MemoryIDs):
		return fmt.Errorf("expected ascending memory_ids, got %v", done.MemoryIDs)
	}
	return nil
}
