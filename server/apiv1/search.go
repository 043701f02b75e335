package apiv1

import (
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/server/strictjson"
	"github.com/memweir/memweir/server/wire"
)

// maxFused is the top of the contract's range for fused, onto which scores are scaled.
const maxFused = 0.08

type searchRequest struct {
	api.SearchRequest
	previewChars int
}

type searchResponse struct {
	Count          int         `json:"count"`
	Mode           string      `json:"mode"`
	EmbeddingModel string      `json:"embedding_model"`
	Unscored       int         `json:"unscored"`
	TookMS         int         `json:"took_ms"`
	Results        []searchHit `json:"results"`
}

type searchHit struct {
	ID        int64    `json:"id"`
	CreatedAt string   `json:"created_at"`
	Tags      []string `json:"tags"`
	Preview   string   `json:"preview"`
	Cosine    *float64 `json:"cosine"`
	Fused     float64  `json:"fused"`
	Rank      int      `json:"rank"`
}

func (v version1) search(c echo.Context, _ wire.Call) error {
	request, err := readRequest(c, decodeSearch)
	if err != nil {
		return err
	}
	result, err := withinRate(v.gate, c, api.Search, request.SearchRequest)
	if err != nil {
		return err
	}
	hits := api.Each(result.Results, func(hit api.Hit) searchHit { return renderHit(hit, request.previewChars) })
	return wire.JSON(c, http.StatusOK, searchResponse{
		Count: len(hits), Mode: searchMode, EmbeddingModel: result.EmbeddingModel, Unscored: result.Unscored,
		TookMS: result.TookMS, Results: hits,
	})
}

func decodeSearch(body []byte) (searchRequest, error) {
	o := strictjson.Parse(body, "query", "top_k", "preview_chars", "tags_any", "project")
	o.Require("query")
	var r searchRequest
	r.Query = o.String("query", strictjson.Range{Min: 1, Max: 2000})
	r.Limit = o.Int("top_k", strictjson.Range{Min: 1, Max: 20}, 5)
	r.previewChars = o.Int("preview_chars", strictjson.Range{Min: 0, Max: 400}, 200)
	r.TagsAny = o.Strings("tags_any", strictjson.Range{Min: 1, Max: 20}, tagChars)
	r.Project = o.String("project", projectChars)
	r.AllPlainTags = true
	return r, o.Err()
}

func renderHit(hit api.Hit, previewChars int) searchHit {
	rendered := searchHit{
		ID: hit.ID, CreatedAt: hit.CreatedAt.UTC().Format(time.DateTime), Tags: memory.Labels{Tags: hit.Tags, Metadata: hit.Metadata}.WithPlainTags().Tags,
		Preview: fmt.Sprintf("%.*s", previewChars, hit.Content), // a precision counts code points
		Fused:   sixDecimals(hit.Score*maxFused, 0, maxFused), Rank: hit.Rank,
	}
	if hit.Cosine != nil {
		rendered.Cosine = new(sixDecimals(*hit.Cosine, -1, 1))
	}
	return rendered
}

// sixDecimals also clamps, since quantized vectors can overshoot a bound by a step.
func sixDecimals(value, least, most float64) float64 {
	return min(max(math.Round(value*1e6)/1e6, least), most)
}
