package service

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/api"
	"github.com/memweir/memweir/internal/corpus"
	"github.com/memweir/memweir/internal/entity"
	"github.com/memweir/memweir/internal/host"
	"github.com/memweir/memweir/internal/memory"
)

// edgesPerNode bounds a graph's edges by its limit of nodes.
const edgesPerNode = 5

// A vertex is an entity or a memory's id. The other field is zero.
type vertex struct {
	entity *corpus.Entity
	memory int64
}

func (v vertex) id() string {
	if v.entity != nil {
		return api.NodeEntity + ":" + v.entity.Key
	}
	return fmt.Sprintf("%s:%d", api.NodeMemory, v.memory)
}

// An arc is an edge. It starts at a memory.
type arc struct {
	from, to vertex
	kind     string
}

func (a arc) other(v vertex) vertex {
	if a.from == v {
		return a.to
	}
	return a.from
}

// A graphWalk chooses a bounded part of the graph of the accepted memories.
type graphWalk struct {
	snapshot *corpus.Snapshot
	accept   func(*memory.Memory) bool
	entities []*corpus.Entity // the most mentioned first
	byKey    map[string]*corpus.Entity
	limit    int
	fanOut   int // 0 for any

	chosen    []vertex
	isChosen  map[vertex]bool
	followed  []arc // those by which a vertex was reached
	truncated bool
	thinned   bool // fanOut left a neighbour out, which does not end the walk
}

func graph(_ context.Context, c host.Call, snapshot *corpus.Snapshot, r api.GraphRequest) (api.Graph, error) {
	accept, err := resolveFilter(c, snapshot, r.Filter)
	if err != nil {
		return api.Graph{}, err
	}
	if r.MemoryID != 0 {
		if _, err := c.Find(snapshot, r.MemoryID); err != nil {
			return api.Graph{}, err
		}
	}
	w := &graphWalk{snapshot: snapshot, accept: accept, entities: snapshot.Entities(accept), byKey: map[string]*corpus.Entity{}, limit: r.Limit, fanOut: r.FanOut,
		isChosen: map[vertex]bool{}}
	for _, e := range w.entities {
		w.byKey[e.Key] = e
	}
	var memories []*memory.Memory
	for m := range snapshot.All() {
		if accept(m) {
			memories = append(memories, m)
		}
	}
	starts, missing := w.starts(r)
	if len(starts)+len(missing) == 0 {
		w.overview(inListOrder(memories))
	} else {
		w.spread(starts, r.Depth)
	}
	edges := w.edges()
	return api.Graph{
		Nodes: api.Each(w.chosen, func(v vertex) api.GraphNode { return w.show(c, v, r.PreviewChars) }), Edges: edges, Truncated: w.truncated || w.thinned,
		Totals: api.GraphTotals{Entities: len(w.entities), Memories: len(memories)},
		Note:   cmp.Or(projectNote(c, snapshot, r.Project, len(memories)), strings.Join(missing, " ")),
	}, nil
}

// starts returns the vertices that the request names, and a sentence for each start that is not in the graph.
func (w *graphWalk) starts(r api.GraphRequest) (starts []vertex, missing []string) {
	switch m := w.snapshot.Get(r.MemoryID); {
	case r.MemoryID == 0:
	case w.accept(m):
		starts = append(starts, vertex{memory: m.ID})
	case m.State() != memory.Active:
		missing = append(missing, fmt.Sprintf("Memory %d is %s.", m.ID, m.State()))
	default:
		missing = append(missing, fmt.Sprintf("The filter leaves out memory %d.", m.ID))
	}
	if e := w.byKey[entity.Key(r.Entity)]; e != nil {
		starts = append(starts, vertex{entity: e})
	} else if r.Entity != "" {
		missing = append(missing, "No entity has that name; a query also takes a part of one.")
	}
	if strings.TrimSpace(r.Query) != "" {
		found := matchingEntities(w.entities, r.Query)
		if starts = append(starts, entityVertices(found)...); len(found) == 0 {
			missing = append(missing, "No entity matches the query.")
		}
	}
	return starts, missing
}

func entityVertices(entities []*corpus.Entity) []vertex {
	return api.Each(entities, func(e *corpus.Entity) vertex { return vertex{entity: e} })
}

func memoryVertices(memories []*memory.Memory) []vertex {
	return api.Each(memories, func(m *memory.Memory) vertex { return vertex{memory: m.ID} })
}

// overview spreads from the most mentioned entities and the most linked memories, and fills up with the first of the others.
func (w *graphWalk) overview(memories []*memory.Memory) {
	links := map[int64]int{}
	var linked []*memory.Memory
	for _, m := range memories {
		if n := len(w.links(m.ID)); n > 0 {
			links[m.ID], linked = n, append(linked, m)
		}
	}
	slices.SortStableFunc(linked, func(a, b *memory.Memory) int { return links[b.ID] - links[a.ID] })
	w.spread(append(entityVertices(pageOf(w.entities, 0, (w.limit+3)/4)), memoryVertices(pageOf(linked, 0, w.limit/8))...), math.MaxInt)
	for _, m := range memories {
		if w.truncated {
			return
		}
		w.spread([]vertex{{memory: m.ID}}, math.MaxInt)
	}
}

// choose adds a vertex, and reports whether it is new and had room.
func (w *graphWalk) choose(v vertex) bool {
	if w.isChosen[v] {
		return false
	}
	if len(w.chosen) == w.limit {
		w.truncated = true
		return false
	}
	w.chosen, w.isChosen[v] = append(w.chosen, v), true
	return true
}

// spread goes breadth first. The vertices of one level take turns to add a neighbour, so that no hub uses up the limit.
func (w *graphWalk) spread(starts []vertex, depth int) {
	type frontier struct {
		at    vertex
		arcs  []arc // still to follow
		added int
	}
	level := slices.DeleteFunc(starts, func(v vertex) bool { return !w.choose(v) })
	for ; depth > 0 && len(level) > 0 && !w.truncated; depth-- {
		queue := api.Each(level, func(v vertex) frontier { return frontier{at: v, arcs: w.arcs(v)} })
		for level = nil; len(queue) > 0 && !w.truncated; queue = queue[1:] {
			f := queue[0]
			i := slices.IndexFunc(f.arcs, func(a arc) bool { return !w.isChosen[a.other(f.at)] })
			if i >= 0 && w.fanOut > 0 && f.added == w.fanOut {
				w.thinned = true
			} else if i >= 0 && w.choose(f.arcs[i].other(f.at)) {
				level, w.followed = append(level, f.arcs[i].other(f.at)), append(w.followed, f.arcs[i])
				queue = append(queue, frontier{f.at, f.arcs[i+1:], f.added + 1})
			}
		}
	}
}

// arcs returns all of a vertex's: an entity's in the order of a list, and a memory's links before its mentions.
func (w *graphWalk) arcs(v vertex) []arc {
	if v.entity != nil {
		return api.Each(inListOrder(v.entity.Memories), func(m *memory.Memory) arc { return arc{vertex{memory: m.ID}, v, api.EdgeMentions} })
	}
	arcs := w.links(v.memory)
	for _, mention := range w.snapshot.EntityMentions(w.snapshot.Get(v.memory)) {
		if e := w.byKey[mention.Key]; e != nil {
			arcs = append(arcs, arc{v, vertex{entity: e}, api.EdgeMentions})
		}
	}
	return arcs
}

func (w *graphWalk) links(id int64) (arcs []arc) {
	for _, link := range w.snapshot.Links(id) {
		if other := w.snapshot.Get(link.Other(id)); other != nil && w.accept(other) {
			arcs = append(arcs, arc{vertex{memory: link.From}, vertex{memory: link.To}, string(link.Type)})
		}
	}
	return arcs
}

// edges returns those between chosen vertices. The followed ones come first, so that a cut parts no vertex from its start.
func (w *graphWalk) edges() []api.GraphEdge {
	all, listed := w.followed, map[arc]bool{}
	for _, a := range all {
		listed[a] = true
	}
	for _, v := range w.chosen {
		if v.entity != nil {
			continue
		}
		for _, a := range w.arcs(v) {
			if a.from == v && w.isChosen[a.to] && !listed[a] {
				all = append(all, a)
			}
		}
		if len(all) > edgesPerNode*w.limit {
			all, w.truncated = all[:edgesPerNode*w.limit], true
			break
		}
	}
	return api.Each(all, func(a arc) api.GraphEdge { return api.GraphEdge{From: a.from.id(), To: a.to.id(), Type: a.kind} })
}

func (w *graphWalk) show(c host.Call, v vertex, chars int) api.GraphNode {
	if e := v.entity; e != nil {
		return api.GraphNode{ID: v.id(), Type: api.NodeEntity, Label: e.Text, Kind: string(e.Kind), Degree: len(e.Memories)}
	}
	shown := showBriefly(c, w.snapshot, w.snapshot.Get(v.memory), chars)
	return api.GraphNode{ID: v.id(), Type: api.NodeMemory, Label: shown.Preview, Degree: len(w.arcs(v)), Memory: &shown}
}
