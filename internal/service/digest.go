package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

const (
	// maxChainVersions bounds one lineage of a digest, of which the nearest versions stay.
	maxChainVersions = 20
	// maxRelatedEdges bounds the links that a digest follows.
	maxRelatedEdges = 200
)

// A digester fills one digest.
type digester struct {
	api.TopicDigest
	call     host.Call
	snapshot *corpus.Snapshot
	request  api.DigestRequest
	previews previewer
	// accept is the request's filter. What a seed or a link leads to need only be live, and any version only visible.
	accept, live, visible func(*memory.Memory) bool
	listed                map[int64]bool // in SourceIDs
}

// digestTopic gathers a topic's hits with their versions, their links, and its todos and issues. It asks no judge.
func digestTopic(ctx context.Context, c host.Call, snapshot *corpus.Snapshot, r api.DigestRequest) (api.TopicDigest, error) {
	if r.Topic = strings.TrimSpace(r.Topic); memory.Blank(r.Topic) {
		return api.TopicDigest{}, memory.Invalid("topic", "must not be blank")
	}
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return api.TopicDigest{}, err
	}
	finder, err := newContextFinder(ctx, c, snapshot, r.Topic, r.Subject)
	if err != nil {
		return api.TopicDigest{}, err
	}
	d := digester{
		call: c, snapshot: snapshot, request: r, previews: finder.previewer, accept: accept, listed: map[int64]bool{},
		live:    filter{Subject: r.Subject, SubjectOnly: r.SubjectOnly, AsOf: r.AsOf}.accept(c.Caller, memory.Condition{}),
		visible: filter{Subject: r.Subject, SubjectOnly: r.SubjectOnly, AsOf: r.AsOf, AllStates: true}.accept(c.Caller, memory.Condition{}),
	}
	for _, hit := range finder.find(r.K, filter(r.Filter).withoutSections(accept)) {
		d.addMemory(hit.Memory, hit.Score)
	}
	d.addSeeds()
	if *r.IncludeLineage {
		d.addLineages()
	}
	d.addRelated()
	if *r.IncludeTodos {
		d.Todos, d.Issues = d.tasks(memory.TypeTodo), d.tasks(memory.TypeIssue)
	}
	return d.reply(), nil
}

func (d *digester) reply() api.TopicDigest {
	d.Topic, d.Note = d.request.Topic, projectNote(d.call, d.snapshot, d.request.Project, len(d.SourceIDs))
	d.MemoryIDs, d.RelatedIDs, d.SourceIDs = api.OrEmpty(d.MemoryIDs), api.OrEmpty(d.RelatedIDs), api.OrEmpty(d.SourceIDs)
	d.Memories, d.Related, d.Todos, d.Issues = api.OrEmpty(d.Memories), api.OrEmpty(d.Related), api.OrEmpty(d.Todos), api.OrEmpty(d.Issues)
	d.LineageChains, d.RelatedEdges = api.OrEmpty(d.LineageChains), api.OrEmpty(d.RelatedEdges)
	return d.TopicDigest
}

// cite returns the memory's item, and lists it as a source.
func (d *digester) cite(m *memory.Memory) api.DigestItem {
	if !d.listed[m.ID] {
		d.listed[m.ID], d.SourceIDs = true, append(d.SourceIDs, m.ID)
	}
	return api.DigestItem{
		ID: m.ID, Preview: d.previews.preview(m, d.request.PreviewChars), Heading: m.Metadata.Heading(), Document: m.Document,
		Project: api.NullString(m.Project), Tags: api.OrEmpty(m.Tags), Metadata: m.Metadata, Status: m.Status(), State: m.State(),
		CreatedAt: m.CreatedAt, OccurredAt: m.Metadata.OccurredAt(), StaleWarning: m.StaleWarning(time.Now()),
		ConflictIDs: api.Each(rivals(d.call, d.snapshot, m.ID), func(rival api.Rival) int64 { return rival.ID }),
	}
}

// previewOf returns that many characters of the text, and an ellipsis if there are more.
func previewOf(text string, chars int) string {
	if start := firstChars(text, chars); start != text {
		return start + "…"
	}
	return text
}

func firstChars(text string, chars int) string {
	for at := range text {
		if chars--; chars < 0 {
			return text[:at]
		}
	}
	return text
}

func (d *digester) addMemory(m *memory.Memory, score float64) {
	if !slices.Contains(d.MemoryIDs, m.ID) {
		item := d.cite(m)
		item.Score = score
		d.MemoryIDs, d.Memories = append(d.MemoryIDs, m.ID), append(d.Memories, item)
	}
}

func (d *digester) addSeeds() {
	for _, id := range d.request.SeedIDs {
		request := api.GetRequest{ID: id, AsOf: d.request.AsOf}
		if request.AsOf.IsZero() {
			request.Follow = "latest"
		}
		if m, err := version(d.call, d.snapshot, request); err == nil && d.live(m) {
			d.addMemory(m, 0)
		} else {
			d.MissingSeedIDs = append(d.MissingSeedIDs, id)
		}
	}
}

func (d *digester) addLineages() {
	chained := map[int64]bool{}
	for _, id := range d.MemoryIDs {
		if chained[id] {
			continue
		}
		versions := api.Each(lineage(d.call, d.snapshot, id), d.snapshot.Get)
		versions = slices.DeleteFunc(versions, func(m *memory.Memory) bool { return !d.visible(m) })
		if len(versions) < 2 {
			continue
		}
		d.Truncated = d.Truncated || len(versions) > maxChainVersions
		versions = pageOf(versions, 0, maxChainVersions)
		slices.SortFunc(versions, func(a, b *memory.Memory) int { return memory.LatestFirst(b, a) })
		chain := api.Lineage{ActiveIDs: []int64{}, Memories: api.Each(versions, d.cite)}
		for _, m := range versions {
			if chained[m.ID], chain.IDs = true, append(chain.IDs, m.ID); d.live(m) {
				chain.ActiveIDs = append(chain.ActiveIDs, m.ID)
			}
		}
		d.LineageChains = append(d.LineageChains, chain)
	}
}

// addRelated follows each link once, breadth first. It passes over supersessions, and the links that hold a document together.
func (d *digester) addRelated() {
	frontier, left := d.MemoryIDs, map[int64]bool{}
	for hop := 1; hop <= *d.request.RelatedHops; hop++ {
		var next []int64
		for _, id := range frontier {
			from := d.snapshot.Get(id)
			for _, link := range d.snapshot.Links(id) {
				to := d.snapshot.Get(link.Other(id))
				if link.Type == memory.LinkSupersedes || to == nil || left[to.ID] || !d.live(to) || withinDocument(from, to) {
					continue
				}
				if len(d.RelatedEdges) == maxRelatedEdges {
					d.Truncated = true
					return
				}
				if d.follow(link, hop, from, to) {
					next = append(next, to.ID)
				}
			}
			left[id] = true
		}
		frontier = next
	}
}

func withinDocument(a, b *memory.Memory) bool {
	return (a.IsRoot() || b.IsRoot()) && a.Document == b.Document && a.Project == b.Project
}

// follow adds one edge, and reports whether it leads to a memory whose own links are yet to be queued.
func (d *digester) follow(link memory.Link, hop int, from, to *memory.Memory) bool {
	edge := api.RelatedEdge{From: from.ID, To: to.ID, Hop: hop, Type: link.Type, Inbound: link.To == from.ID}
	if embedding := d.snapshot.Embedding(from.ID); embedding != nil {
		edge.Score = d.snapshot.Cosine(embedding[0], to.ID)
	}
	if d.RelatedEdges = append(d.RelatedEdges, edge); slices.Contains(d.RelatedIDs, to.ID) {
		return false
	}
	if d.RelatedIDs = append(d.RelatedIDs, to.ID); slices.Contains(d.MemoryIDs, to.ID) {
		return false
	}
	d.Related = append(d.Related, d.cite(to))
	return true
}

// tasks returns the digest's memories of that type, and then up to K more that contain the topic.
func (d *digester) tasks(typ string) []api.DigestItem {
	found := slices.DeleteFunc(slices.Clone(d.Memories), func(item api.DigestItem) bool { return d.snapshot.Get(item.ID).TaskType() != typ })
	var more []*memory.Memory
	contains := containing(d.request.Topic)
	if !corpus.HasWords(d.request.Topic) {
		contains = containing("")
	}
	for m := range d.snapshot.All() {
		if m.TaskType() == typ && contains(m) && d.accept(m) && !slices.Contains(d.MemoryIDs, m.ID) {
			more = append(more, m)
		}
	}
	closed := map[int64]int{}
	for _, m := range more {
		if m.Status() == memory.StatusClosed {
			closed[m.ID] = 1
		}
	}
	slices.SortFunc(more, func(a, b *memory.Memory) int { return cmp.Or(closed[a.ID]-closed[b.ID], memory.BoostedFirst(a, b)) })
	return append(found, api.Each(pageOf(more, 0, d.request.K), d.cite)...)
}
