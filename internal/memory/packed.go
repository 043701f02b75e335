package memory

import (
	"encoding/binary"
	"encoding/json"
	"math"
	"time"
)

// The packed form of a memory or a link is for caches on this machine: it is quick to read, and only this build reads it.
// Each walk below lists the fields once, for both directions.

// PackFiling appends what the memories of one call share.
func (m *Memory) PackFiling(to []byte) []byte {
	p := packer{data: to}
	p.filing(m)
	return p.data
}

// Pack appends the rest, without the id.
func (m *Memory) Pack(to []byte) []byte {
	p := packer{data: to}
	p.body(m)
	return p.data
}

// UnpackFiling sets what PackFiling wrote. It keeps no reference to data.
func (m *Memory) UnpackFiling(data []byte) {
	p := unpacker(data)
	p.filing(m)
}

// Unpack sets what Pack wrote, in a memory that has none of it. It keeps no reference to data.
func (m *Memory) Unpack(data []byte) {
	p := unpacker(data)
	p.body(m)
}

// Pack appends the link.
func (l Link) Pack(to []byte) []byte {
	p := packer{data: to}
	p.link(&l)
	return p.data
}

// UnpackLink returns what Link.Pack wrote. It keeps no reference to data.
func UnpackLink(data []byte) (l Link) {
	p := unpacker(data)
	p.link(&l)
	return l
}

func (p *packer) filing(m *Memory) {
	for _, text := range [...]*string{&m.Project, &m.Source, &m.Author, &m.Document, &m.Owner, &m.Metadata.text} {
		p.text(text)
	}
	p.flag(&m.Structured)
	for _, list := range [...]*[]string{&m.Tags, &m.Readers, &m.Writers, &m.Subjects} {
		for i := range sized(p, list) {
			p.text(&(*list)[i])
		}
	}
	if !p.present(m.Metadata.keys != nil) {
		return
	}
	if p.reading {
		m.Metadata.keys = new(metadataKeys)
	}
	k := m.Metadata.keys
	for _, text := range [...]*string{&k.typ, &k.claimKey, &k.thread, &k.heading, &k.session, &k.turn.role, &k.turn.speaker, &k.turn.messageID} {
		p.text(text)
	}
	for _, t := range [...]*time.Time{&k.staleAfter, &k.lastOccurred, &k.occurred.from, &k.occurred.until} {
		p.time(t)
	}
	number(p, &k.turn.position)
	number(p, &k.turn.toolBytes)
	p.flag(&k.turn.extracted)
}

func (p *packer) body(m *Memory) {
	p.text(&m.Content)
	p.time(&m.CreatedAt)
	p.time(&m.ExpiresAt)
	number(p, &m.Revision)
	p.flag(&m.Recheck)
	boost := int64(math.Float64bits(m.Boost))
	if number(p, &boost); p.reading {
		m.Boost = math.Float64frombits(uint64(boost))
	}
	seldom(p, &m.Images)
	seldom(p, &m.Uploads)
	for i := range sized(p, (*[]Retirement)(&m.Retirements)) {
		r := &m.Retirements[i]
		for _, text := range [...]*string{(*string)(&r.State), &r.By, &r.Reason, &r.UndoneBy} {
			p.text(text)
		}
		p.time(&r.At)
		p.time(&r.UndoneAt)
		number(p, &r.Successor)
		p.flag(&r.Expired)
	}
}

func (p *packer) link(l *Link) {
	number(p, &l.From)
	number(p, &l.To)
	p.text((*string)(&l.Type))
	p.text(&l.Reason)
	p.time(&l.CreatedAt)
	p.time(&l.RemovedAt)
}

// A packer appends the fields that it is shown to data, or if it is reading sets them from data. Packing changes no field.
type packer struct {
	data    []byte
	reading bool
	copied  string // of data when reading, so that all texts share one allocation
	at      int
}

func unpacker(data []byte) packer { return packer{data: data, reading: true, copied: string(data)} }

// either writes n and returns it, or returns the number that it reads.
func (p *packer) either(n int64) int64 {
	if !p.reading {
		p.data = binary.AppendVarint(p.data, n)
		return n
	}
	if p.data[p.at] == 0 { // most are
		p.at++
		return 0
	}
	n, size := binary.Varint(p.data[p.at:])
	p.at += size
	return n
}

func number[N int | int64](p *packer, n *N) {
	if read := p.either(int64(*n)); p.reading {
		*n = N(read)
	}
}

func (p *packer) present(is bool) bool {
	if is {
		return p.either(1) != 0
	}
	return p.either(0) != 0
}

func (p *packer) flag(f *bool) {
	if read := p.present(*f); p.reading {
		*f = read
	}
}

func (p *packer) text(text *string) {
	switch n := int(p.either(int64(len(*text)))); {
	case !p.reading:
		p.data = append(p.data, *text...)
	case n > 0:
		*text, p.at = p.copied[p.at:p.at+n], p.at+n
	}
}

func (p *packer) time(t *time.Time) {
	if !p.present(!t.IsZero()) {
		return
	}
	_, offset := t.Zone()
	seconds, nanos, east := p.either(t.Unix()), p.either(int64(t.Nanosecond())), p.either(int64(offset))
	if !p.reading {
		return
	}
	if *t = time.Unix(seconds, nanos).UTC(); east != 0 {
		*t = t.In(time.FixedZone("", int(east)))
	}
}

// sized returns the length of a list, which it makes if reading.
func sized[T any](p *packer, list *[]T) int {
	n := int(p.either(int64(len(*list))))
	if p.reading && n > 0 {
		*list = make([]T, n)
	}
	return n
}

// seldom keeps a list that few memories have as JSON.
func seldom[T any](p *packer, list *[]T) {
	var text string
	if len(*list) > 0 {
		data, _ := json.Marshal(*list) // the store holds it so
		text = string(data)
	}
	if p.text(&text); p.reading && text != "" {
		var read []T
		_ = json.Unmarshal([]byte(text), &read) // it was written above
		*list = read
	}
}
