package transfer

import (
	"maps"
	"strings"

	"github.com/memweir/memweir/internal/memory"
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

func graphFormat(all records) *format {
	return &format{"server-memory", func(c *converter) error {
		g := &graph{converter: c, entities: map[string]int64{}}
		err := all.each(g.record)
		for _, m := range g.mentions {
			if target := g.entities[m.entity]; target != 0 {
				c.link(m.at, memory.Link{From: m.id, To: target, Type: memory.LinkReferences})
			}
		}
		return err
	}}
}

func (g *graph) record(at place, o *object) {
	switch choice(o, "type", "", "entity", "relation") {
	case "entity":
		g.entity(g.draft(at), o)
	case "relation":
		g.relation(g.draft(at), o)
	default:
		g.write(at, nil, o.err)
	}
}

func (g *graph) entity(d *draft, o *object) {
	o.require("name")
	name, typ, observations := o.text("name"), o.text("entityType"), decodeField[[]string](o, "observations", "a list of strings")
	d.Metadata["entity"], d.Content = name, name
	if typ != "" {
		d.Metadata["entity_type"], d.Content = typ, name+" ("+typ+")"
	}
	if d.keepRest(o); d.err == nil && g.entities[name] == 0 {
		g.entities[name] = g.lastID + 1
	}
	if d.err != nil || len(observations) == 0 {
		g.number(d)
		return
	}
	for _, observation := range observations {
		one := *d
		one.Content, one.Metadata = d.Content+": "+observation, maps.Clone(d.Metadata)
		g.number(&one)
	}
}

func (g *graph) relation(d *draft, o *object) {
	o.require("from", "to", "relationType")
	from, to, typ := o.text("from"), o.text("to"), o.text("relationType")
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
