package apiv2

import (
	"github.com/memweir/memweir/internal/absorb"
	"github.com/memweir/memweir/internal/service"
	"github.com/memweir/memweir/internal/view"
	"github.com/memweir/memweir/server/strictjson"
)

var (
	duplicatesParams = []string{"threshold", "limit", "judge", "project", "type", "tags_any", "tags_all", "tags_none", "metadata", "date_from", "date_to", "subject"}
	similarityFields = []string{"dedup", "dedup_threshold", "on_similar", "on_similar_threshold"}
)

func (a api) duplicates(r *request) (any, error) {
	q := r.query
	return call(r, a.service.Duplicates, service.DuplicatesRequest{
		Threshold: q.Float("threshold"), Limit: q.Int("limit", limitRange, 50), Unjudged: q.Has("judge") && !q.Bool("judge"), Filter: readFilter(q),
	}, view.NewDuplicates)
}

func (a api) merge(r *request) (any, error) {
	o := r.body("ids", "content", "strategy", "force")
	o.Require("ids")
	request := service.MergeRequest{
		Key: r.key(), IDs: o.Ints("ids", idRange), Strategy: service.MergeStrategy(o.String("strategy", someText)), Force: o.Bool("force"),
	}
	if o.Has("content") {
		request.Content = new(o.String("content", anyText))
	}
	return call(r, a.service.Merge, request, view.NewChange)
}

func readSimilarity(o *strictjson.Object) absorb.Similarity {
	s := absorb.Similarity{
		DedupThreshold: o.Float("dedup_threshold"),
		OnSimilar:      absorb.OnSimilar(o.String("on_similar", someText)), OnSimilarThreshold: o.Float("on_similar_threshold"),
	}
	if o.Has("dedup") {
		s.Dedup = new(o.Bool("dedup"))
	}
	return s
}
