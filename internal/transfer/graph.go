package transfer

import (
	"maps"
	"slices"
	"strings"

	"github.com/memweir/memweir/internal/memory"
	"github.com/memweir/memweir/internal/memory/fields"
)

// A graph converts the file of the MCP server-memory.
type graph struct {
	*converter
	lastID   int64
	entities map[string]int64 // the first memory of each
	mentions []mention
}

// A mention is a relation's memory naming an entity, which may come later in the file.
type mention struct {
	at     place
	id     int64
	entity string
}

// graphLists are the fields of a graph that is one object.
var graphLists = []string{"entities", "relations"}

func graphFormat(all records) *format {
	return graphReadBy(func(g *graph) error { return all.each(g.recordOr("")) })
}

func wholeGraphFormat(entities, relations records) *format {
	return graphReadBy(func(g *graph) error {
		if err := entities.each(g.recordOr("entity")); err != nil {
			return err
		}
		return relations.each(g.recordOr("relation"))
	})
}

func graphReadBy(read func(*graph) error) *format {
	return &format{"server-memory", func(c *converter) error {
		g := &graph{converter: c, entities: map[string]int64{}}
		err := read(g)
		for _, m := range g.mentions {
			if target := g.entities[m.entity]; target != 0 {
				c.link(m.at, memory.Link{From: m.id, To: target, Type: memory.LinkReferences})
			}
		}
		return err
	}}
}

// recordOr returns a visitor that gives a record without a type this one.
func (g *graph) recordOr(typ string) func(place, *fields.Object) {
	return func(at place, o *fields.Object) { g.record(at, o, fields.Choice(o, "type", typ, "entity", "relation")) }
}

func (g *graph) record(at place, o *fields.Object, typ string) {
	switch typ {
	case "entity":
		g.entity(g.draft(at), o)
	case "relation":
		g.relation(g.draft(at), o)
	default:
		g.write(at, nil, o.Err())
	}
}

func (g *graph) entity(d *draft, o *fields.Object) {
	o.Require("name")
	name, typ, observations := o.Text("name"), o.Text("entityType"), fields.Decode[[]string](o, "observations", "a list of strings")
	d.Metadata["entity"], d.Content = name, name
	if typ != "" {
		d.Metadata["entity_type"], d.Content = typ, name+" ("+typ+")"
	}
	if d.keepRest(o); d.err == nil && g.entities[name] == 0 {
		g.entities[name] = g.lastID + 1
	}
	if observations = g.withoutBlanks(observations); d.err != nil || len(observations) == 0 {
		g.number(d)
		return
	}
	for _, observation := range observations {
		one := *d
		one.Content, one.Metadata = d.Content+": "+observation, maps.Clone(d.Metadata)
		g.number(&one)
	}
}

func (g *graph) withoutBlanks(observations []string) []string {
	for _, observation := range observations {
		if memory.Blank(observation) {
			g.count("Blank observations, which are left out")
		}
	}
	return slices.DeleteFunc(observations, memory.Blank)
}

func (g *graph) relation(d *draft, o *fields.Object) {
	o.Require("from", "to", "relationType")
	from, to, typ := o.Text("from"), o.Text("to"), o.Text("relationType")
	d.Content = from + " " + strings.ReplaceAll(typ, "_", " ") + " " + to
	d.Metadata["relation"] = map[string]string{"from": from, "to": to, "type": typ}
	d.keepRest(o)
	if g.number(d); d.err == nil {
		g.mentions = append(g.mentions, mention{d.place, d.ID, from}, mention{d.place, d.ID, to})
	}
}

func (g *graph) number(d *draft) {
	g.lastID++
	d.ID = g.lastID
	g.add(d)
}
